"""scikit-learn estimators that train at the service."""

from __future__ import annotations

import dataclasses
import importlib.util
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.preprocessing import LabelEncoder
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    check_random_state,
    column_or_1d,
    validate_data,
)

from boostyard._client import TrainerClient
from boostyard._columns import Column, is_sparse, text_of
from boostyard._config import BackendConfig, locate
from boostyard._errors import AccessDeniedError, ServiceUnreachableError
from boostyard._hist_config import HistConfig
from boostyard._http import Transport
from boostyard._inputs import plain
from boostyard._model import detach, make_temporary, reconnect
from boostyard._offline import OfflineModel
from boostyard._train import run
from boostyard._writers import fits_libsvm
from boostyard.options import Labels

if TYPE_CHECKING:
    import xgboost

E = TypeVar("E", bound="_Estimator")

_NOT_FOR_ENGINE = (
    "params",
    "missing",
    "importance_type",
    "validation_fraction",
    "num_nodes",
    "resources_per_node",
    "backend_config",
)


@dataclasses.dataclass(eq=False, repr=False, kw_only=True)
class _Estimator(BaseEstimator):  # type: ignore[misc]
    n_estimators: int = 100
    learning_rate: float | None = None
    max_depth: int | None = None
    max_leaves: int | None = None
    max_bin: int | None = None
    grow_policy: str | None = None
    objective: str | None = None
    eval_metric: str | list[str] | None = None
    early_stopping_rounds: int | None = None
    validation_fraction: float | None = None
    gamma: float | None = None
    min_child_weight: float | None = None
    max_delta_step: float | None = None
    subsample: float | None = None
    sampling_method: str | None = None
    colsample_bytree: float | None = None
    colsample_bylevel: float | None = None
    colsample_bynode: float | None = None
    reg_alpha: float | None = None
    reg_lambda: float | None = None
    scale_pos_weight: float | None = None
    base_score: float | None = None
    num_parallel_tree: int | None = None
    monotone_constraints: Any = None
    interaction_constraints: Any = None
    max_cat_to_onehot: int | None = None
    max_cat_threshold: int | None = None
    random_state: Any = None
    device: str | None = None
    booster: str | None = None
    tree_method: str | None = None
    missing: float | None = None
    enable_categorical: bool | None = None
    verbosity: int | None = None
    n_jobs: int | None = None
    importance_type: str = "gain"
    params: dict[str, Any] | None = None
    num_nodes: int | None = None
    resources_per_node: dict[str, Any] | None = None
    backend_config: BackendConfig | None = None

    # scikit-learn fits a clone for each fold and candidate, and throws nearly all of them away.
    _is_clone = False

    def fit(
        self: E,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        eval_set: Sequence[tuple[Any, Any]] | None = None,
        sample_weight_eval_set: Sequence[Any] | None = None,
        verbose: bool = False,
    ) -> E:
        """Trains as one job. The sets of `eval_set` are named validation_0, validation_1, …"""
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        X = self._checked(X, reset=True)
        check_consistent_length(X, y)
        self._learn_target(y, is_sparse=is_sparse(X))
        if sample_weight is None and sample_weight_eval_set is not None:
            sample_weight = np.ones(X.shape[0])
        evals = self._evals(eval_set or [], sample_weight_eval_set)
        config = HistConfig(
            X,
            self._encoded(y),
            self._engine_params(),
            weight=None if sample_weight is None else _weights(sample_weight, X),
            evals=evals,
            validation_fraction=self.validation_fraction,
            read_options=self._read_options(y),
            num_nodes=self.num_nodes,
            resources_per_node=self._resources(),
        )
        tags = [Labels({"estimator": type(self).__name__})]
        client = TrainerClient(self.backend_config)
        self.model_ = run(client, config, tags, progress=verbose, keep_data=False)
        detach(self.model_)
        if self._is_clone:
            make_temporary(self.model_)
        self.evals_result_ = self.model_.evals_result
        self.best_iteration_ = self.model_.best_iteration
        return self

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """By `importance_type`, adding up to 1."""
        check_is_fitted(self)
        scores = self.model_.importance(self.importance_type)
        values = np.array([scores.get(name, 0) for name in self.model_.feature_names], np.float64)
        values /= values.sum() or 1
        return values

    def get_booster(self) -> xgboost.Booster:
        check_is_fitted(self)
        return self.model_.to_xgboost()

    def __sklearn_clone__(self: E) -> E:
        clone: E = super().__sklearn_clone__()
        clone._is_clone = True
        return clone

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.sparse = True
        return tags

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if hasattr(self, "model_"):
            reconnect(self.model_, Transport(self.backend_config or BackendConfig()))

    def _evals(
        self, sets: Sequence[tuple[Any, Any]], weights: Sequence[Any] | None
    ) -> dict[str, Any]:
        if not all(isinstance(pair, (tuple, list)) and len(pair) == 2 for pair in sets):
            raise ValueError("eval_set must be a list of pairs, such as [(X_valid, y_valid)]")
        if weights is not None and len(weights) != len(sets):
            raise ValueError("sample_weight_eval_set needs one entry for each pair in eval_set")
        evals = {}
        for at, (rows, target) in enumerate(sets):
            roles = {"label": self._encoded(target)}
            if weights is not None and weights[at] is not None:
                roles["weight"] = _weights(weights[at], rows)
            evals[f"validation_{at}"] = (self._checked(rows, reset=False), roles)
        return evals

    def _read_options(self, y: Any) -> dict[str, Any]:
        if self.missing is None or np.isnan(self.missing):
            return {}
        if any(plain(text_of(label)) == text_of(float(self.missing)) for label in np.unique(y)):
            raise ValueError(
                f"missing is {self.missing}, which y holds too; write NaN in X instead"
            )
        return {"missing": [float(self.missing)]}

    def _learn_target(self, y: Any, *, is_sparse: bool) -> None:
        pass

    def _encoded(self, y: Any) -> NDArray[Any] | Column:
        values: NDArray[Any] = check_array(y, ensure_2d=False, dtype=np.float64, input_name="y")
        return values

    def _engine_params(self) -> dict[str, Any]:
        params = {
            name: value
            for name, value in self.get_params(deep=False).items()
            if value is not None and name not in _NOT_FOR_ENGINE
        }
        if isinstance(self.random_state, np.random.RandomState):
            params["random_state"] = check_random_state(self.random_state).randint(2**31 - 1)
        return {**params, **(self.params or {})}

    def _resources(self) -> dict[str, Any]:
        """A node has as many threads as it has reserved cores."""
        cores = {"cpu": self.n_jobs} if (self.n_jobs or 0) > 0 else {}
        return {**cores, **(self.resources_per_node or {})}

    def _checked(self, X: Any, *, reset: bool) -> Any:
        """Frames stay as they are, with their text and categories."""
        if hasattr(X, "columns"):
            validate_data(self, X, reset=reset, skip_check_array=True)
            return X
        return validate_data(
            self, X, reset=reset, accept_sparse="csr", ensure_all_finite="allow-nan"
        )

    def _outputs(self, X: Any) -> NDArray[np.float32]:
        check_is_fitted(self)
        X = self._checked(X, reset=False)
        try:
            return self.model_.predict(X)
        except (ServiceUnreachableError, AccessDeniedError) as error:
            # A pickle may have gone where there is no service, or no token for it.
            config = self.backend_config or BackendConfig()
            is_refused = isinstance(error, AccessDeniedError) and locate(config).token is not None
            if is_refused or not importlib.util.find_spec("xgboost"):
                raise
        return OfflineModel(self.model_).predict(X)


class BoostyardRegressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """Takes the arguments of XGBoost's `XGBRegressor`; any other parameter goes in `params`.

    After `fit` it has `model_`, `evals_result_`, `best_iteration_` and `feature_importances_`.
    """

    def predict(self, X: Any) -> NDArray[np.float32]:
        return self._outputs(X)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


class BoostyardClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """Takes the arguments of XGBoost's `XGBClassifier`; any other parameter goes in `params`.

    Labels may be of any type. After `fit` it has `classes_`, and all that the regressor has.
    """

    def predict_proba(self, X: Any) -> NDArray[np.float32]:
        """A column for each of `classes_`."""
        outputs = self._outputs(X)
        if self.model_.params["objective"] == "binary:logitraw":
            outputs = np.exp(-np.logaddexp(0, -outputs))
        if outputs.ndim == 1:
            outputs = np.column_stack([1 - outputs, outputs])
        if self.model_.classes is None:
            return outputs
        # The model may order them otherwise, and lacks one whose rows all weigh nothing.
        places = {plain(text_of(label)): place for place, label in enumerate(self.classes_)}
        probabilities = np.zeros((len(outputs), len(places)), np.float32)
        probabilities[:, [places[plain(label)] for label in self.model_.classes]] = outputs
        return probabilities

    def predict(self, X: Any) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        labels: NDArray[Any] = self.classes_[likeliest]
        return labels

    def _learn_target(self, y: Any, *, is_sparse: bool) -> None:
        labels = column_or_1d(y, warn=True)
        check_classification_targets(labels)
        self._encoder = LabelEncoder().fit(labels)
        self.classes_ = self._encoder.classes_
        if len(self.classes_) < 2:
            raise ValueError("y has only one class; a classifier needs two")
        names = [text_of(label) for label in self.classes_]
        if len({plain(name) for name in names if name}) < len(names):
            raise ValueError(
                f"y has classes that are blank, or differ only in spacing or spelling: "
                f"{self.classes_.tolist()[:10]}"
            )
        self._names = None if names == [str(number) for number in range(len(names))] else names
        if is_sparse and self._names and not fits_libsvm(self._names):
            warnings.warn(
                "with a sparse X, the stored model numbers classes from 0 unless each is one word",
                stacklevel=3,
            )
            self._names = None

    def _encoded(self, y: Any) -> NDArray[Any] | Column:
        """With their names, so that the stored model gives the same labels to every caller."""
        codes: NDArray[Any] = self._encoder.transform(column_or_1d(y))
        if self._names is None:
            return codes
        return Column(codes, np.zeros(len(codes), bool), self._names, is_categorical=True)

    def _engine_params(self) -> dict[str, Any]:
        params = {"objective": "binary:logistic", **super()._engine_params()}
        if len(self.classes_) > 2 or params["objective"].startswith("multi:"):
            # multi:softmax grows the same trees, but gives no probabilities.
            params["objective"] = "multi:softprob"
            if self._names is None:
                params["num_class"] = len(self.classes_)
        return params


def _weights(given: Any, X: Any) -> NDArray[Any]:
    weights: NDArray[Any] = check_array(
        given, ensure_2d=False, dtype=np.float64, input_name="sample_weight"
    )
    check_consistent_length(X, weights)
    return weights
