"""Turns matrices and parameters into the settings of a job, and its model back into ours."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boostyard._columns import Column, clean
from boostyard._config import BackendConfig, is_local
from boostyard._hist_config import HistConfig
from boostyard._model_loading import model_from_bytes
from boostyard.xgboost import _category_codes, _features, _objectives, _parameters
from boostyard.xgboost._dmatrix import DMatrix, QuantileDMatrix
from boostyard.xgboost._document import Document, parse
from boostyard.xgboost._errors import XGBoostError
from boostyard.xgboost._features import Features, SparseRows
from boostyard.xgboost.config import warn

TRAINING_SET = "train"
_NEARLY_NO_WEIGHT = np.float32(1e-30)


@dataclass(frozen=True)
class Placement:
    """Where a booster's jobs run, if on a service, and whether that keeps their models."""

    backend_config: BackendConfig | None = None
    num_nodes: int | None = None
    resources_per_node: Mapping[str, Any] | None = None
    tags: Mapping[str, str] | None = None
    keeps_models: bool = True


class Task:
    """Training on one matrix from one model on, while the engine scores the `watched` matrices."""

    def __init__(
        self,
        parameters: Mapping[str, Any],
        training: DMatrix,
        watched: Sequence[DMatrix],
        start: Document | None,
        placement: Placement,
    ) -> None:
        _objectives.check_trainable(parameters, start)
        self.parameters = dict(parameters)
        self.training = training
        self.start = start
        self.placement = placement
        roles = _shape_of_roles(training)
        others = [each for each in watched if each is not training and each.num_row()]
        others = [each for each in others if _shape_of_roles(each) == roles]
        self._sets = {each: f"eval_{at}" for at, each in enumerate(dict.fromkeys(others))}
        self._changes = {each: each._changes for each in [training, *self._sets]}
        self._scores_training = training in watched
        has_sets = bool(self._sets) or self._scores_training
        self._is_scored = has_sets and _parameters.has_metric(parameters)

        features = training._features
        if start is not None:
            features = features.widened(start.features).recoded(start.categories)
            features = features.changed(categories=start.categories or features.categories)
        self._tables = {training: features} | {
            each: each._features.widened(features.width).recoded(features.categories)
            for each in self._sets
        }
        self._counts = _category_codes.code_counts(list(self._tables.values()), start)

    @property
    def has_categories(self) -> bool:
        return bool(self._counts)

    @property
    def objective(self) -> str:
        return _objectives.objective_of(self.parameters, self.start)

    @property
    def updates_trees(self) -> bool:
        return self.parameters.get("process_type") == "update"

    def is_current(self) -> bool:
        """Whether no matrix has been given other labels or the like since."""
        return all(matrix._changes == seen for matrix, seen in self._changes.items())

    def set_of(self, matrix: DMatrix) -> str | None:
        """The engine's name for it, if the engine scores it as it is now."""
        if self._changes.get(matrix) != matrix._changes:
            return None
        return (
            TRAINING_SET
            if matrix is self.training and self._scores_training
            else self._sets.get(matrix)
        )

    def config(self, *, has_own_objective: bool = False) -> HistConfig:
        features, roles = self._tables[self.training], self._roles(self.training, has_own_objective)
        parameters = self._engine_parameters(features)
        if has_own_objective and "weight" in roles:
            # The engine would leave out rows of weight 0, whatever their gradients are.
            roles["weight"] = np.maximum(roles["weight"], _NEARLY_NO_WEIGHT)
        evals = {}
        for matrix, name in self._sets.items():
            theirs = self._roles(matrix, has_own_objective)
            if "weight" in theirs:
                roles.setdefault("weight", np.ones(features.rows, np.float32))
            evals[name] = (self._table(self._tables[matrix]), self._checked(theirs))
        threads = int(parameters.get("nthread", 0))
        return HistConfig(
            self._table(features),
            params=parameters,
            evals=evals,
            continue_from=self._continued(),
            num_nodes=self.placement.num_nodes,
            resources_per_node=({"cpu": threads} if threads > 0 else {})
            | dict(self.placement.resources_per_node or {}),
            **self._checked(roles),
        )

    def document_of(self, file: bytes) -> Document:
        categories = self._tables[self.training].categories
        return _category_codes.restored(parse(file), self._counts, categories)

    def _engine_parameters(self, features: Features) -> dict[str, Any]:
        parameters = _parameters.for_engine(self.parameters, features.names, features.width)
        parameters["objective"] = self.objective
        parameters["training_metric"] = self._scores_training
        if not self._is_scored:
            # The engine would refuse a metric that does not suit the objective or the labels.
            parameters.pop("eval_metric", None)
            if self.objective.startswith("rank:"):
                parameters["disable_default_eval_metric"] = True
        if len(weights := self.training.get_float_info("feature_weights")):
            parameters["feature_weights"] = weights.tolist()
        if isinstance(self.training, QuantileDMatrix):
            bound = self.training.max_bin
            if bound is not None and bound != int(parameters.get("max_bin", 256)):
                raise XGBoostError(
                    f"the QuantileDMatrix has max_bin={bound}; give the booster the same max_bin"
                )
            if self.training.ref is not None:
                warn("Boostyard bins a training matrix by its own values, not by those of its ref")
        return parameters

    def _roles(self, matrix: DMatrix, has_own_objective: bool) -> dict[str, NDArray[Any]]:
        """Labels that only Python functions read may be anything, so the engine gets ones."""
        roles = matrix._roles()
        has_labels = roles.keys() & {"label", "label_lower_bound"}
        if has_own_objective and not (self._is_scored and has_labels):
            width = roles["label"].size // matrix.num_row() if "label" in roles else 1
            default = 1 if self.objective.startswith("multi:") else width
            shape = self.start.shape if self.start else self.parameters
            ones = np.ones((matrix.num_row(), int(shape.get("num_target", default))), np.float32)
            roles["label"] = ones[:, 0] if ones.shape[1] == 1 else ones
        return roles_for(self.objective, roles, matrix.num_row())

    def _checked(self, roles: dict[str, Any]) -> dict[str, Any]:
        """The engine would number other labels as classes, which a booster has no names for."""
        if "label" not in roles:
            return roles
        labels = roles["label"]
        targets = labels.size // len(labels) if len(labels) else 1
        if int(self.parameters.get("num_target", targets)) != targets:
            raise XGBoostError(
                f"num_target is {self.parameters['num_target']}, but label has {targets}"
            )
        objective = self.objective
        classes = int((self.start.shape if self.start else self.parameters).get("num_class", 0))
        if objective.startswith("multi:") and not classes:
            raise XGBoostError(f"{objective} needs the parameter num_class")
        highest = 1 if objective.startswith("binary:") else classes - 1
        if highest > 0 and len(labels) and (labels.min() < 0 or labels.max() > highest):
            raise XGBoostError(
                f"label runs from {labels.min():g} to {labels.max():g}, but "
                f"{objective} needs labels from 0 to {highest}"
            )
        return roles

    def _is_sparse(self) -> bool:
        """A service is sent sparse rows as LIBSVM, which has no room for other roles."""
        if self._counts or not isinstance(self._tables[self.training].values, SparseRows):
            return False
        roles = _shape_of_roles(self.training)
        fits_libsvm = roles.keys() <= {"label", "qid"} and not any(roles.values())
        return fits_libsvm or is_local(self.placement.backend_config)

    def _names(self) -> list[str]:
        """Those that the engine gets. It would change one with spaces at its ends."""
        features = self._tables[self.training]
        if features.names and all(name and clean(name) == name for name in features.names):
            return features.names
        return [f"f{feature}" for feature in range(features.width)]

    def _table(self, features: Features) -> Any:
        if self._is_sparse():
            return _features.for_engine(_features.sparse(features.values))
        values = _features.dense(features.values)
        if not (self._counts or self._tables[self.training].names):
            return values
        columns: list[Any] = list(values.T)
        for feature, count in self._counts.items():
            missing = ~((columns[feature] >= 0) & (columns[feature] < count))
            codes = np.where(missing, 0, columns[feature]).astype(np.int32)
            names = [str(code) for code in range(max(count, 1))]
            columns[feature] = Column(codes, missing, names, is_categorical=True)
        return dict(zip(self._names(), columns, strict=True))

    def _continued(self) -> Any:
        if self.start is None:
            return None
        names = [] if self._is_sparse() else self._names()
        types = ["c" if feature in self._counts else "float" for feature in range(len(names))]
        model = self.start.without_attributes().with_learner(
            feature_names=names, feature_types=types
        )
        file = _category_codes.named_by_codes(model, self._counts).json()
        return model_from_bytes(file, self.placement.backend_config)


def roles_for(objective: str, given: Mapping[str, Any], rows: int) -> dict[str, NDArray[Any]]:
    """A matrix may have a label and bounds at once, but the engine takes just the objective's."""
    bounds = ("label_lower_bound", "label_upper_bound")
    wanted, unused = (bounds, ("label",)) if objective == "survival:aft" else (("label",), bounds)
    for role in wanted:
        if role not in given:
            raise XGBoostError(f"the matrix has no {role}, which {objective} needs")
    roles = {role: values for role, values in given.items() if role not in unused}
    if objective.startswith("rank:"):
        roles.setdefault("qid", np.zeros(rows, np.int64))
    return roles


def for_rounds(config: HistConfig, rounds: int, patience: int | None) -> HistConfig:
    keep = True if patience else None
    return dataclasses.replace(
        config, num_boost_round=rounds, early_stopping_rounds=patience, keep_all_rounds=keep
    )


def _shape_of_roles(matrix: DMatrix) -> dict[str, Any]:
    """The engine scores a set only if it has the training data's roles, weights aside."""
    return {role: each.shape[1:] for role, each in matrix._roles().items() if role != "weight"}
