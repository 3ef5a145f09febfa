"""A model's predictions in the local engine."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from boostyard import _explaining, _predictions
from boostyard._local.models import rows_for_model
from boostyard._prediction_options import Kind, PredictionOptions, spell

if TYPE_CHECKING:
    from boostyard._hist_config import Data
    from boostyard._model import Model


class LocalPredictor:
    """Has the methods of `ServicePredictor`. Warnings point at the line that called the model."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def predict(
        self,
        data: Data,
        read_options: Mapping[str, Any] | None,
        kind: Kind,
        options: PredictionOptions,
    ) -> NDArray[np.float32]:
        values, _ = self._predict(data, read_options, kind, options)
        return values[:, 0] if values.shape[1] == 1 else values

    def labels(
        self, data: Data, read_options: Mapping[str, Any] | None, options: PredictionOptions
    ) -> NDArray[Any]:
        places, answer = self._predict(data, read_options, "label", options)
        classes = _predictions.labels(answer["classes"], self._model.classes or [])
        return classes[places.astype(np.intp)]

    def partial_dependence(
        self,
        data: Data,
        sample: int | None,
        features: str | int | Sequence[str | int],
        values: Mapping[Any, Iterable[Any]],
        fields: dict[str, Any],
        options: PredictionOptions,
    ) -> _explaining.PartialDependence:
        signature, marked = self._model._signature(), self._model._with_stored_markers(None)
        rows = _explaining.sample_of(signature, data, sample)
        fields = fields | _fields_of(options)

        def ask(body: dict[str, Any]) -> Any:
            (answer,) = self._model._local_file().ask(
                "partial_dependence",
                lambda blobs: body | fields | rows_for_model(blobs, signature, rows, marked),
            )
            for note in answer.body["warnings"]:
                warnings.warn(note, stacklevel=5)
            return answer.body

        return _explaining.partial_dependence(ask, signature, features, values)

    def describe(self) -> dict[str, Any]:
        return self._model._local_file().describe()

    def save_ubjson(self, file: Path) -> None:
        file.write_bytes(self._model._local_file().convert("ubjson"))

    def _predict(
        self,
        data: Data,
        read_options: Mapping[str, Any] | None,
        kind: str,
        options: PredictionOptions,
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        model = self._model
        signature, marked = model._signature(), model._with_stored_markers(read_options)
        fields = {"kind": kind, **_fields_of(options)}
        values, answer = model._local_file().predict_rows(signature, data, marked, fields)
        for note in answer["warnings"]:
            warnings.warn(note, stacklevel=4)
        return values, answer


def _fields_of(options: PredictionOptions) -> dict[str, Any]:
    return {
        "refuse_unseen": options.refuse_unseen,
        "base_margin": [] if options.waive_base_margin else None,
        "rounds": spell(options.rounds),
    }
