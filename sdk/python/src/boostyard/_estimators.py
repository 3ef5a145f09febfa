"""The scikit-learn estimators, for tables with text and dates, and with a model at the service.

They are those of `boostyard.xgboost`, except that `fit` hands the engine its data as it is.
"""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.multiclass import is_multilabel
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from boostyard._client import TrainerClient
from boostyard._columns import Column, is_sparse, text_of
from boostyard._config import BackendConfig
from boostyard._hist_config import HistConfig
from boostyard._http import Transport
from boostyard._inputs import plain
from boostyard._model_loading import model_from_bytes
from boostyard._model_storage import detach, make_temporary, reconnect
from boostyard._offline import predict_anywhere
from boostyard._train import run
from boostyard._writers import fits_libsvm
from boostyard.options import Labels
from boostyard.xgboost._booster import Booster
from boostyard.xgboost._estimator import Rows, XGBModel
from boostyard.xgboost._estimator_functions import split_metrics
from boostyard.xgboost._signatures import with_other_keywords
from boostyard.xgboost.sklearn import XGBClassifier, XGBRegressor

E = TypeVar("E", bound="_Estimator")


@dataclass(eq=False, repr=False, kw_only=True)
class _Estimator(XGBModel):
    n_estimators: int | None = 100
    objective: Any = None
    missing: float | None = None
    enable_categorical: bool | None = None
    importance_type: str | None = "gain"
    validation_fraction: float | None = None

    _importance_dtype = np.float64

    def fit(
        self: E,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        eval_set: Sequence[tuple[Any, Any]] | None = None,
        sample_weight_eval_set: Sequence[Any] | None = None,
        verbose: bool | int | None = False,
        **keywords: Any,
    ) -> E:
        """Trains as one job. It also takes the other keywords of `XGBModel.fit`."""
        return super().fit(
            X,
            y,
            sample_weight=sample_weight,
            eval_set=eval_set,
            sample_weight_eval_set=sample_weight_eval_set,
            verbose=verbose,
            **keywords,
        )

    def get_booster(self) -> Any:
        """The model in stock XGBoost."""
        check_is_fitted(self)
        return self.model_.to_xgboost()

    def __sklearn_is_fitted__(self) -> bool:
        return self._is_from_job() or super().__sklearn_is_fitted__()

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if self._is_from_job():
            reconnect(self.model_, Transport(self.backend_config or BackendConfig()))

    def _is_from_job(self) -> bool:
        """Otherwise it holds a booster, which it has loaded or has trained round by round."""
        return "model_" in vars(self)

    def _needs_booster(self, y: Any) -> bool:
        functions = callable(self.objective) or split_metrics(self.eval_metric)[1] or self.callbacks
        return bool(functions) or self.feature_types is not None

    def _train(
        self, training: Rows, evals: list[Rows], verbose: Any, start: Booster | None, weights: Any
    ) -> None:
        if self._needs_booster(training.y):
            if self.validation_fraction:
                raise ValueError(
                    "validation_fraction does not go with Python functions, callbacks, "
                    "feature_types or several labels; give an eval_set"
                )
            super()._train(training, evals, verbose, start, weights)
            self.best_iteration_ = getattr(self._Booster, "best_iteration", None)
            return
        X = self._checked(training.X, reset=True)
        check_consistent_length(X, training.y)
        if any("weight" in rows.roles for rows in evals):
            training.roles.setdefault("weight", np.ones(X.shape[0]))
        labels = [self._label_column(rows.y, is_sparse(X)) for rows in (training, *evals)]
        parameters = {
            "n_estimators": self.n_estimators,
            "early_stopping_rounds": self.early_stopping_rounds,
            "feature_weights": None if weights is None else np.asarray(weights).tolist(),
            **self._job_parameters(labels[0]),
        }
        earlier = None if start is None else bytes(start.save_raw("json"))
        cores = {"cpu": self.n_jobs} if (self.n_jobs or 0) > 0 else {}
        config = HistConfig(
            X,
            labels[0],
            {name: value for name, value in parameters.items() if value is not None},
            evals={
                f"validation_{at}": (
                    self._checked(rows.X, reset=False),
                    {"label": labels[at + 1], **rows.roles},
                )
                for at, rows in enumerate(evals)
            },
            validation_fraction=self.validation_fraction,
            continue_from=model_from_bytes(earlier, self.backend_config) if earlier else None,
            read_options=self._read_options(training.y),
            num_nodes=self.num_nodes,
            resources_per_node={**cores, **(self.resources_per_node or {})},
            **training.roles,
        )
        tags = [Labels({"estimator": type(self).__name__})]
        client = TrainerClient(self.backend_config)
        self.model_ = run(client, config, tags, progress=bool(verbose), keep_data=False)
        detach(self.model_)
        if self._is_clone:
            make_temporary(self.model_)
        self.evals_result_ = self.model_.evals_result
        self.best_iteration_ = self.model_.best_iteration

    def _read_options(self, y: Any) -> dict[str, Any]:
        if self.missing is None or np.isnan(self.missing):
            return {}
        if any(plain(text_of(label)) == text_of(float(self.missing)) for label in np.unique(y)):
            raise ValueError(
                f"missing is {self.missing}, which y holds too; write NaN in X instead"
            )
        return {"missing": [float(self.missing)]}

    def _label_column(self, y: Any, is_sparse: bool) -> NDArray[Any] | Column:
        return self._encoded(y)

    def _job_parameters(self, labels: NDArray[Any] | Column) -> dict[str, Any]:
        return self._training_parameters()

    def _checked(self, X: Any, *, reset: bool) -> Any:
        """Frames stay as they are, with their text and categories."""
        if hasattr(X, "columns"):
            validate_data(self, X, reset=reset, skip_check_array=True)
            return X
        return validate_data(
            self, X, reset=reset, accept_sparse="csr", ensure_all_finite="allow-nan"
        )

    def _fitted_booster(self) -> Booster:
        if not self._is_from_job():
            return super()._fitted_booster()
        booster = Booster(model_file=self.model_)
        booster._learner.placement = self._placement()
        return booster

    def _for_booster(self, X: Any) -> Any:
        if not self._is_from_job():
            return super()._for_booster(X)
        X = self._checked(X, reset=False)
        return self.model_.cast(X) if hasattr(X, "columns") or self.model_.categories else X

    def _outputs(
        self,
        X: Any,
        as_margins: bool,
        checks_names: bool,
        base_margin: Any,
        rounds: Sequence[int] | None,
    ) -> NDArray[np.float32]:
        is_plain = not as_margins and base_margin is None and rounds is None
        if is_plain and self._is_from_job() and not self.model_._signature().base_margin:
            return predict_anywhere(self.model_, self._checked(X, reset=False))
        return super()._outputs(X, as_margins, checks_names, base_margin, rounds)


@with_other_keywords
@dataclass(eq=False, repr=False, kw_only=True)
class BoostyardRegressor(_Estimator, XGBRegressor):
    """Takes the arguments of `XGBRegressor`, and `validation_fraction`.

    After `fit` it has `model_`, `evals_result_`, `best_iteration_` and `feature_importances_`.
    """


@with_other_keywords
@dataclass(eq=False, repr=False, kw_only=True)
class BoostyardClassifier(_Estimator, XGBClassifier):
    """Takes the arguments of `XGBClassifier`, and `validation_fraction`.

    Labels may be of any type. After `fit` it has `classes_`, and all that the regressor has.
    """

    def _classes_for(self, labels: NDArray[Any]) -> NDArray[Any]:
        return labels

    def _needs_booster(self, y: Any) -> bool:
        return bool(is_multilabel(y)) or super()._needs_booster(y)

    def _has_several_labels(self) -> bool:
        return not self._is_from_job() and super()._has_several_labels()

    def _trained_objective(self) -> str:
        if self._is_from_job():
            return str(self.model_.params["objective"])
        return super()._trained_objective()

    def _label_column(self, y: Any, is_sparse: bool) -> NDArray[Any] | Column:
        """With their names, so that the stored model gives the same labels to every caller."""
        codes, names = self._encoded(y), self._class_names()
        if names is None:
            return codes
        if len({plain(name) for name in names if name}) < len(names):
            raise ValueError(
                f"y has classes that are blank, or differ only in spacing or spelling: "
                f"{self.classes_.tolist()[:10]}"
            )
        if is_sparse and not fits_libsvm(names):
            warnings.warn(
                "with a sparse X, the stored model numbers classes from 0 unless each is one word",
                stacklevel=3,
            )
            return codes
        return Column(codes, np.zeros(len(codes), bool), names, is_categorical=True)

    def _job_parameters(self, labels: NDArray[Any] | Column) -> dict[str, Any]:
        parameters = self._training_parameters()
        if parameters["objective"].startswith("multi:"):
            # multi:softmax grows the same trees, but gives no probabilities.
            parameters["objective"] = "multi:softprob"
            if isinstance(labels, Column):
                parameters["num_class"] = self.get_xgb_params().get("num_class")
        return parameters

    def _outputs(
        self,
        X: Any,
        as_margins: bool,
        checks_names: bool,
        base_margin: Any,
        rounds: Sequence[int] | None,
    ) -> NDArray[np.float32]:
        """A job's model may order the classes otherwise, and lack one whose rows weigh nothing."""
        outputs = super()._outputs(X, as_margins, checks_names, base_margin, rounds)
        if not self._is_from_job() or self.model_.classes is None:
            return outputs
        places = {plain(text_of(label)): place for place, label in enumerate(self.classes_)}
        order = [places[plain(label)] for label in self.model_.classes]
        if order == list(range(len(places))):
            return outputs
        if outputs.ndim == 1:
            is_raw = as_margins or self._trained_objective() == "binary:logitraw"
            return -outputs if is_raw else np.column_stack([outputs, 1 - outputs])
        ordered = np.full((len(outputs), len(places)), -np.inf if as_margins else 0, np.float32)
        ordered[:, order] = outputs
        return ordered
