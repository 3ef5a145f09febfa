"""`XGBModel`: what all estimators share."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import NotFittedError
from sklearn.utils import get_tags
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted

from boostyard._columns import is_instance
from boostyard._local import start_early
from boostyard._model import Model
from boostyard._model_loading import model_from_bytes
from boostyard.xgboost._booster import Booster, FileName, booster_of
from boostyard.xgboost._dmatrix import DMatrix
from boostyard.xgboost._errors import XGBoostError
from boostyard.xgboost._estimator_functions import metric_of, objective_of, split_metrics
from boostyard.xgboost._estimator_parameters import EstimatorParameters
from boostyard.xgboost._signatures import also_positional, with_other_keywords
from boostyard.xgboost._task import Placement
from boostyard.xgboost.callback import EvalsLog
from boostyard.xgboost.training import add_rounds, with_shortcuts

E = TypeVar("E", bound="XGBModel")


@dataclass
class Rows:
    """A set to train on or to evaluate. `roles` are keywords of `DMatrix`, such as `weight`."""

    X: Any
    y: Any
    roles: dict[str, Any] = field(default_factory=dict)


class derived:
    """A property that gives way to an attribute of its name, such as `fit` or a pickle has set."""

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, estimator: Any, owner: type | None = None) -> Any:
        return self if estimator is None else self._compute(estimator)


@with_other_keywords
@dataclass(eq=False, repr=False, kw_only=True)
class XGBModel(EstimatorParameters):
    """Takes XGBoost's parameters as keywords. `objective` and `eval_metric` may be functions.

    After early stopping it keeps all rounds, and predicts with those up to the best.
    """

    _importance_dtype: ClassVar[type[np.floating[Any]]] = np.float32

    @also_positional
    def fit(
        self: E,
        X: Any,
        y: Any,
        *,
        sample_weight: Any = None,
        base_margin: Any = None,
        eval_set: Sequence[tuple[Any, Any]] | None = None,
        verbose: bool | int | None = True,
        xgb_model: Any = None,
        sample_weight_eval_set: Sequence[Any] | None = None,
        base_margin_eval_set: Sequence[Any] | None = None,
        feature_weights: Any = None,
    ) -> E:
        """The sets of `eval_set` are named validation_0, validation_1, …"""
        evals = evaluation_sets(
            eval_set,
            weight=("sample_weight_eval_set", sample_weight_eval_set),
            base_margin=("base_margin_eval_set", base_margin_eval_set),
        )
        training = Rows(X, y, {"weight": sample_weight, "base_margin": base_margin})
        return self._fit(training, evals, verbose, xgb_model, feature_weights)

    @also_positional
    def predict(
        self,
        X: Any,
        *,
        output_margin: bool = False,
        validate_features: bool = True,
        base_margin: Any = None,
        iteration_range: Sequence[int] | None = None,
    ) -> NDArray[Any]:
        return self._outputs(X, output_margin, validate_features, base_margin, iteration_range)

    def apply(self, X: Any, iteration_range: Sequence[int] | None = None) -> NDArray[np.float32]:
        """The leaf that each row reaches in each tree."""
        booster = self._fitted_booster()
        rows = DMatrix(self._for_booster(X), missing=self.missing)
        return booster.predict(
            rows,
            pred_leaf=True,
            validate_features=rows.feature_names is not None,
            iteration_range=self._rounds(iteration_range),
        )

    def set_params(self: E, **params: Any) -> E:
        """A fitted booster gets them too, for its metrics and for training it further."""
        super().set_params(**params)
        if "_Booster" in vars(self):
            known = self._training_parameters()
            changed = [name for name in params if name in known and name != "objective"]
            self._Booster.set_param({name: known[name] for name in changed})
        return self

    def get_booster(self) -> Any:
        return self._fitted_booster()

    def evals_result(self) -> EvalsLog:
        check_is_fitted(self)
        if not getattr(self, "evals_result_", None):
            raise XGBoostError("there are no evaluation results, because fit was given no eval_set")
        return self.evals_result_

    def save_model(self, fname: FileName) -> None:
        """Writes a file that XGBoost's estimators load too. It holds no parameters."""
        self._as_saved().save_model(fname)

    def load_model(self, fname: Any) -> None:
        booster = Booster({"nthread": self.n_jobs}, model_file=fname)
        saved = json.loads(booster.attr("scikit_learn") or "{}").get("_estimator_type")
        if saved not in (None, self._kind()):
            raise TypeError(f"the file holds a {saved}, which a {type(self).__name__} cannot load")
        booster.set_attr(scikit_learn=None)
        booster._learner.placement = self._placement()
        self._forget()
        self._Booster = booster
        self.objective = booster._trained().objective
        # An array of codes does not say which of its columns are categorical, as a frame does.
        if "c" in (booster.feature_types or []) and not booster._trained().categories:
            self.feature_types = booster.feature_types

    @derived
    def model_(self) -> Model:
        """As the rest of Boostyard takes a model, such as to register it."""
        return model_from_bytes(bytes(self._as_saved().save_raw("json")), self.backend_config)

    @derived
    def n_features_in_(self) -> int:
        return self._fitted_booster().num_features()

    @derived
    def feature_names_in_(self) -> NDArray[Any]:
        names = self._fitted_booster().feature_names
        if names is None:
            raise AttributeError("feature_names_in_ is only defined if X had names")
        return np.array(names, object)

    @property
    def best_iteration(self) -> int:
        return self._fitted_booster().best_iteration

    @property
    def best_score(self) -> float:
        return self._fitted_booster().best_score

    @property
    def feature_importances_(self) -> NDArray[np.floating[Any]]:
        """By `importance_type`, or else by gain. They add up to 1."""
        booster = self._fitted_booster()
        scores = booster.get_score(importance_type=self.importance_type or "gain")
        names = map(booster._feature_map("").name, range(booster.num_features()))
        values = np.array([scores.get(name, 0) for name in names], np.float64)
        return (values / (values.sum() or 1)).astype(self._importance_dtype)

    @property
    def intercept_(self) -> NDArray[np.float32]:
        """The model's `base_score`, for each output."""
        return self._fitted_booster()._trained().intercept

    @property
    def coef_(self) -> Any:
        raise AttributeError("coef_ is only defined for gblinear, which Boostyard does not support")

    def __sklearn_is_fitted__(self) -> bool:
        return "_Booster" in vars(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        return tags

    def _fit(
        self: E, training: Rows, evals: list[Rows], verbose: Any, earlier: Any, feature_weights: Any
    ) -> E:
        start_early()
        if training.y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        if feature_weights is not None and self.feature_weights is not None:
            raise ValueError("feature_weights is given twice; give it only to the constructor")
        start = None if earlier is None else booster_of(earlier)
        self._forget()
        self._learn_target(training.y, start)
        for rows in (training, *evals):
            rows.roles = {role: cells for role, cells in rows.roles.items() if cells is not None}
            if "weight" in rows.roles:
                rows.roles["weight"] = _weights(rows)
        weights = self.feature_weights if feature_weights is None else feature_weights
        self._train(training, evals, verbose, start, weights)
        return self

    def _train(
        self, training: Rows, evals: list[Rows], verbose: Any, start: Booster | None, weights: Any
    ) -> None:
        matrix = self._matrix(training)
        matrix.set_info(feature_weights=weights)
        sets = [matrix if _is_same(rows, training) else self._matrix(rows) for rows in evals]
        booster = Booster(self._training_parameters(), model_file=start)
        booster._learner.placement = self._placement()
        self._Booster, history = add_rounds(
            booster,
            matrix,
            self.get_num_boosting_rounds(),
            [(each, f"validation_{at}") for at, each in enumerate(sets)],
            with_shortcuts(self.callbacks, verbose if sets else None, self.early_stopping_rounds),
            objective_of(self.objective),
            metric_of(split_metrics(self.eval_metric)[1]),
        )
        if history:
            self.evals_result_: EvalsLog = history

    def _training_parameters(self) -> dict[str, Any]:
        parameters = self.get_xgb_params()
        parameters["eval_metric"] = split_metrics(parameters.get("eval_metric"))[0] or None
        return {name: value for name, value in parameters.items() if value is not None}

    def _placement(self) -> Placement:
        return Placement(
            self.backend_config,
            self.num_nodes,
            self.resources_per_node,
            tags={"estimator": type(self).__name__},
            keeps_models=not self._is_clone,
        )

    def _matrix(self, rows: Rows) -> DMatrix:
        return DMatrix(
            _checked(rows.X),
            self._encoded(rows.y),
            missing=self.missing,
            feature_types=self.feature_types,
            enable_categorical=self.enable_categorical,
            **rows.roles,
        )

    def _learn_target(self, y: Any, start: Booster | None) -> None:
        pass

    def _encoded(self, y: Any) -> NDArray[Any]:
        values: NDArray[Any] = check_array(y, ensure_2d=False, dtype=np.float64, input_name="y")
        return values

    def _forget(self) -> None:
        for name in [name for name in vars(self) if name.endswith("_") or name == "_Booster"]:
            delattr(self, name)

    def _fitted_booster(self) -> Booster:
        # check_is_fitted would take a fifth of a one-row prediction's time.
        if "_Booster" not in vars(self):
            name = type(self).__name__
            raise NotFittedError(f"This {name} has no model yet; call fit or load_model first")
        return self._Booster

    def _as_saved(self) -> Booster:
        booster = self._fitted_booster().copy()
        booster.set_attr(scikit_learn=json.dumps({"_estimator_type": self._kind()}))
        return booster

    def _kind(self) -> str | None:
        kind: str | None = get_tags(self).estimator_type
        return kind

    def _rounds(self, given: Sequence[int] | None) -> Sequence[int]:
        start, end = given or (0, 0)
        best = self._fitted_booster().attr("best_iteration")
        return start, end or (0 if best is None else int(best) + 1)

    def _for_booster(self, X: Any) -> Any:
        X = _checked(X)
        if not hasattr(X, "columns") and X.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {X.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input"
            )
        return X

    def _outputs(
        self,
        X: Any,
        as_margins: bool,
        checks_names: bool,
        base_margin: Any,
        rounds: Sequence[int] | None,
    ) -> NDArray[np.float32]:
        return self._fitted_booster().inplace_predict(
            self._for_booster(X),
            iteration_range=self._rounds(rounds),
            predict_type="margin" if as_margins else "value",
            missing=self.missing,
            validate_features=checks_names,
            base_margin=base_margin,
        )


def evaluation_sets(
    sets: Sequence[tuple[Any, Any]] | None, **roles: tuple[str, Sequence[Any] | None]
) -> list[Rows]:
    """Each role comes with the name of its argument to `fit`, and that argument."""
    pairs = list(sets or [])
    if not all(isinstance(pair, (tuple, list)) and len(pair) == 2 for pair in pairs):
        raise ValueError("eval_set must be a list of pairs, such as [(X_valid, y_valid)]")
    evals = [Rows(*pair) for pair in pairs]
    for role, (argument, values) in roles.items():
        if values is not None and len(values) != len(evals):
            raise ValueError(f"{argument} needs one entry for each pair in eval_set")
        for rows, cells in zip(evals, () if values is None else values, strict=False):
            rows.roles[role] = cells
    return evals


def _is_same(one: Rows, other: Rows) -> bool:
    has_same_roles = one.roles.keys() == other.roles.keys() and all(
        np.array_equal(cells, other.roles[role]) for role, cells in one.roles.items()
    )
    return one.X is other.X and one.y is other.y and has_same_roles


def _checked(X: Any) -> Any:
    """Frames stay as they are, with their categories. So does a usual array, to save time."""
    if is_instance(X, "pandas", "Series"):
        return X.to_frame()
    if isinstance(X, DMatrix):
        raise TypeError("X is a DMatrix; give the data itself, or use get_booster() and train")
    is_usual = isinstance(X, np.ndarray) and X.ndim == 2 and X.shape[1] and X.dtype.kind in "fiub"
    if is_usual or hasattr(X, "columns"):
        return X
    return check_array(X, accept_sparse="csr", ensure_all_finite=False, input_name="X")


def _weights(rows: Rows) -> NDArray[Any]:
    weights: NDArray[Any] = check_array(
        rows.roles["weight"], ensure_2d=False, dtype=np.float64, input_name="sample_weight"
    )
    if "group" not in rows.roles and "qid" not in rows.roles:
        check_consistent_length(rows.X, weights)
    if weights.size != len(weights):
        raise ValueError(f"sample_weight has the shape {weights.shape}; give one column")
    if not weights.any():
        raise ValueError("every sample_weight is zero; at least one weight must be above zero")
    return weights.ravel()
