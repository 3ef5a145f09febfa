"""Prediction without a service: stock XGBoost, on rows that are read by the model's signature."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from boostyard._columns import convert, is_sparse
from boostyard._model import Model


class OfflineModel:
    """Gives what `Model.predict` does by default, to within XGBoost's rounding."""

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
