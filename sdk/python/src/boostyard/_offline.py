"""Prediction for a model that has gone where its service cannot be reached."""

from __future__ import annotations

import functools
import importlib.util
import logging
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boostyard._columns import convert, is_sparse
from boostyard._config import locate
from boostyard._errors import AccessDeniedError, ServiceUnreachableError
from boostyard._local.predictor import LocalPredictor
from boostyard._model import Model
from boostyard._prediction_options import PredictionOptions


def predict_anywhere(model: Model, data: Any) -> NDArray[np.float32]:
    """Where a pickle finds no service or no token, the local engine predicts, or else XGBoost."""
    try:
        return model.predict(data)
    except (ServiceUnreachableError, AccessDeniedError) as error:
        if isinstance(error, AccessDeniedError) and locate(model._transport.config).token:
            raise
        unreachable = error
    _warn_once(str(unreachable))
    try:
        return LocalPredictor(model).predict(data, None, "value", PredictionOptions())
    except ServiceUnreachableError:
        if not importlib.util.find_spec("xgboost"):
            raise unreachable from unreachable.__cause__
        return OfflineModel(model).predict(data)


@functools.cache
def _warn_once(reason: str) -> None:
    logging.getLogger("boostyard").warning("predicting on this machine, because: %s", reason)


class OfflineModel:
    """Stock XGBoost, on rows that are read by the signature. It rounds a little differently."""

    def __init__(self, model: Model) -> None:
        self._booster = model.to_xgboost()
        self._signature = model._signature()
        # To XGBoost, 0 means all.
        self._rounds = model._description.get("default_rounds") or 0

    def predict(self, data: Any) -> NDArray[np.float32]:
        outputs = self._booster.inplace_predict(
            self._features(data),
            iteration_range=(0, self._rounds),
            base_margin=self._base_margin(data),
        )
        return np.asarray(outputs)

    def _features(self, data: Any) -> Any:
        if not is_sparse(data):
            return self._signature.cast(data)
        rows = data.tocsr().astype(np.float64)
        rows.data = self._signature.input("").unless_marked(rows.data)
        return rows

    def _base_margin(self, data: Any) -> NDArray[np.float32] | None:
        names = self._signature.base_margin
        if not names:
            return None
        columns = {} if is_sparse(data) else convert(self._signature.select(data, also=names))
        margins = []
        for name in names:
            if name not in columns:
                raise ValueError(f"the data lacks the model's base margin {name!r}")
            margins.append(self._signature.input(name).numbers(columns[name]))
            if np.isnan(margins[-1]).any():
                raise ValueError(f"the base margin {name!r} has missing values")
        return np.column_stack(margins)
