"""`XGBClassifier`."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets, is_multilabel
from sklearn.utils.validation import column_or_1d

from boostyard import _predictions
from boostyard._columns import text_of
from boostyard._inputs import plain
from boostyard.xgboost._booster import Booster
from boostyard.xgboost._conversion import floats_of
from boostyard.xgboost._errors import XGBoostError
from boostyard.xgboost._estimator import Rows, XGBModel, derived
from boostyard.xgboost._signatures import also_positional, with_other_keywords

_CLASS_LABELS = "boostyard_class_labels"
_NUMBERS = (int, float, np.number, np.bool_)


@with_other_keywords
@dataclass(eq=False, repr=False, kw_only=True)
class XGBClassifier(ClassifierMixin, XGBModel):  # type: ignore[misc]
    """Labels may be of any type. Several columns of 0 and 1 are several labels."""

    objective: Any = "binary:logistic"

    @derived
    def classes_(self) -> NDArray[Any]:
        return classes_of(self._fitted_booster())

    @derived
    def n_classes_(self) -> int:
        return len(self.classes_)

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
        if output_margin:
            return self._outputs(X, True, validate_features, base_margin, iteration_range)
        probabilities = self.predict_proba(X, validate_features, base_margin, iteration_range)
        if self._has_several_labels():
            return (probabilities > 0.5).astype(np.int64)
        places = probabilities.argmax(axis=1)
        # num_class can add classes that y lacks, but only where they are numbered.
        has_more = probabilities.shape[1] > len(self.classes_)
        labels: NDArray[Any] = places if has_more else self.classes_[places]
        return labels

    def predict_proba(
        self,
        X: Any,
        validate_features: bool = True,
        base_margin: Any = None,
        iteration_range: Sequence[int] | None = None,
    ) -> NDArray[np.float32]:
        """A column for each class, or for each of several labels."""
        objective = self._trained_objective()
        is_softmax = objective == "multi:softmax"
        outputs = self._outputs(X, is_softmax, validate_features, base_margin, iteration_range)
        if is_softmax:
            outputs = softmax(outputs, axis=1)
        elif objective == "binary:logitraw":
            outputs = expit(outputs)
        return np.column_stack([1 - outputs, outputs]) if outputs.ndim == 1 else outputs

    def get_xgb_params(self) -> dict[str, Any]:
        """Once it knows of several classes, with an objective for them."""
        parameters = super().get_xgb_params()
        if (
            len(getattr(self, "classes_", ())) > 2
            and parameters.get("objective") != "multi:softmax"
        ):
            parameters["objective"] = "multi:softprob"
        return parameters

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

    def _trained_objective(self) -> str:
        return self._fitted_booster()._trained().objective

    def _has_several_labels(self) -> bool:
        return int(self._fitted_booster()._trained().shape.get("num_target", 1)) > 1

    def _learn_target(self, y: Any, start: Booster | None) -> None:
        if is_multilabel(y):
            classes = np.arange(2)
        else:
            labels = column_or_1d(y, warn=True)
            if labels.dtype == object and all(isinstance(each, _NUMBERS) for each in labels):
                # Such as a column of the values of a frame that also has text.
                labels = np.array(labels.tolist())
            check_classification_targets(labels)
            classes = self._classes_for(np.unique(labels))
        if start is not None:
            # The new rows need not have every class.
            known = classes_of(start)
            is_alike = _names_of(classes) == _names_of(known)
            classes = classes if is_alike else known
        if len(classes) < 2:
            raise ValueError("y has only one class; a classifier needs two")
        self.classes_ = classes
        self._check_num_class()

    def _check_num_class(self) -> None:
        parameters = self._training_parameters()
        count, objective = int(parameters.get("num_class", 0)), parameters["objective"]
        if count <= len(self.classes_):
            return
        fault = f"num_class is {count}, but y has the two classes {self.classes_.tolist()}"
        if not objective.startswith("multi:"):
            raise XGBoostError(
                f"{fault} and the objective is {objective}; leave num_class out, or choose "
                "multi:softprob"
            )
        if self._class_names():
            raise XGBoostError(
                f"{fault}, so the others have no labels; leave num_class out, or number the "
                "classes 0 and 1"
            )

    def _classes_for(self, labels: NDArray[Any]) -> NDArray[Any]:
        """As in XGBoost, 0.0 and False are the class 0, which may be the only one in the rows."""
        is_numbered = labels.dtype.kind in "biuf" and np.array_equal(labels, range(len(labels)))
        return np.arange(max(len(labels), 2)) if is_numbered and len(labels) else labels

    def _encoded(self, y: Any) -> NDArray[Any]:
        if is_multilabel(y):
            return floats_of(y, "y")
        given, codes = np.unique(column_or_1d(y), return_inverse=True)
        places = {label: place for place, label in enumerate(self.classes_.tolist())}
        if unseen := [label for label in given.tolist() if label not in places]:
            raise ValueError(f"y has labels that the model was not trained on: {unseen[:10]}")
        return np.array([places[label] for label in given.tolist()])[codes]

    def _training_parameters(self) -> dict[str, Any]:
        parameters = {"objective": "binary:logistic", **super()._training_parameters()}
        # As in XGBoost, only more than two classes override a given num_class.
        is_counted = len(self.classes_) > 2 or not parameters.get("num_class")
        if is_counted and parameters["objective"].startswith("multi:"):
            parameters["num_class"] = len(self.classes_)
        return parameters

    def _train(
        self, training: Rows, evals: list[Rows], verbose: Any, start: Booster | None, weights: Any
    ) -> None:
        super()._train(training, evals, verbose, start, weights)
        if names := self._class_names():
            self._Booster.set_attr(**{_CLASS_LABELS: json.dumps(names, ensure_ascii=False)})

    def _class_names(self) -> list[str] | None:
        """For the model's file, so that it gives the same labels to every caller."""
        names = [text_of(label) for label in self.classes_]
        return None if names == [str(number) for number in range(len(names))] else names


def classes_of(booster: Booster) -> NDArray[Any]:
    if names := json.loads(booster.attr(_CLASS_LABELS) or "null", strict=False):
        return _predictions.labels(names, names)
    return np.arange(max(int(booster._trained().shape["num_class"]), 2))


def _names_of(classes: NDArray[Any]) -> list[str]:
    return [plain(text_of(label)) for label in classes]
