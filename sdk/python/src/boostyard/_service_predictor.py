"""A model's predictions at a service."""

from __future__ import annotations

import contextlib
import csv
import io
import json
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from boostyard import _explaining, _predictions
from boostyard._columns import is_sparse
from boostyard._datasets import as_files, dataset_id, is_in_memory
from boostyard._errors import NotFoundError
from boostyard._http import PATIENT, Transport
from boostyard._prediction_options import Kind, PredictionOptions, spell

if TYPE_CHECKING:
    from boostyard._hist_config import Data
    from boostyard._model import Model

T = TypeVar("T")

# An import may find the same bytes in a model that another estimator is about to delete.
_IMPORTS = 3


class ServicePredictor:
    """Has the methods of `LocalPredictor`. Warnings point at the line that called the model."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._transport = model._transport

    def predict(
        self,
        data: Data,
        read_options: Mapping[str, Any] | None,
        kind: Kind,
        options: PredictionOptions,
    ) -> NDArray[np.float32]:
        if kind == "interactions":
            if read_options:
                raise ValueError("pred_interactions takes no read_options")
            with self._asking("interactions", options) as ask:
                return _explaining.interactions(ask, self._model._signature(), data)
        header, text = self._batch(
            data,
            read_options,
            margins=kind == "margin",
            leaf_indices=kind == "leaf",
            contributions=kind == "contributions",
            **_fields_of(options),
        )
        if kind == "contributions":
            values = _predictions.numbers(text, header, "(contribution_.*|bias(_\\d+)?)")
            outputs = values.shape[1] // (len(self._model.feature_names) + 1)
            return values if outputs == 1 else values.reshape(len(values), outputs, -1)
        name = "prediction" if kind == "value" else kind
        values = _predictions.numbers(text, header, name + "(_\\d+)?")
        return values[:, 0] if values.shape[1] == 1 else values

    def labels(
        self, data: Data, read_options: Mapping[str, Any] | None, options: PredictionOptions
    ) -> NDArray[Any]:
        header, text = self._batch(data, read_options, **_fields_of(options))
        if "predicted_label" not in header:
            raise ValueError("the model is no classifier")
        at = header.index("predicted_label")
        cells = [row[at] for row in csv.reader(io.StringIO(text, newline=""))]
        return _predictions.labels(cells, self._model.classes or [])

    def partial_dependence(
        self,
        data: Data,
        sample: int | None,
        features: str | int | Sequence[str | int],
        values: Mapping[Any, Iterable[Any]],
        fields: dict[str, Any],
        options: PredictionOptions,
    ) -> _explaining.PartialDependence:
        signature = self._model._signature()
        fields = fields | _explaining.rows_to_average(signature, data, sample)
        with self._asking("partial-dependence", options) as ask:
            return _explaining.partial_dependence(
                lambda body: ask(body | fields), signature, features, values
            )

    def describe(self) -> dict[str, Any]:
        description: dict[str, Any] = self._call(self._transport.get)
        return description

    def save_ubjson(self, file: Path) -> None:
        self._call(lambda route: self._transport.download(f"{route}/file", file, format="ubjson"))

    def _call(self, call: Callable[[str], T]) -> T:
        """Gives it the model's route. A service that lacks the model is sent its file."""
        model = self._model
        for _ in range(_IMPORTS):
            try:
                return call(model._route())
            except NotFoundError as error:
                if error.code != "model_not_found" or model._file is None:
                    raise
            stored = import_file(self._transport, model._file, temporary=model._is_temporary)
            model._description["id"] = stored["id"]
        return call(model._route())

    @contextlib.contextmanager
    def _asking(self, action: str, options: PredictionOptions) -> Iterator[_explaining.Ask]:
        """For one or more JSON requests, whose warnings are given once at the end."""
        fields = _fields_of(options)
        notes: list[str] = []

        def ask(body: dict[str, Any]) -> Any:
            answer = self._call(lambda at: self._transport.post(f"{at}/{action}", body | fields))
            notes.extend(answer["warnings"])
            return answer

        yield ask
        for note in dict.fromkeys(notes):
            warnings.warn(note, stacklevel=5)

    def _batch(
        self, data: Data, read_options: Mapping[str, Any] | None, **params: bool | str | None
    ) -> tuple[list[str], str]:
        if known := dataset_id(data):
            query = {"dataset": known, **(read_options or {}), **params}
            return self._ask(lambda: {"params": query, "timeout": PATIENT})
        if is_in_memory(data) and not is_sparse(data):
            data = self._model._signature().to_send(data)
        marked = self._model._with_stored_markers(read_options)
        with as_files(data, marked, is_for_model=True) as files:
            # A refusal would otherwise come as a broken connection, or after gigabytes.
            self._call(self._transport.get)
            return self._ask(lambda: files.request(**params))

    def _ask(self, request: Callable[[], dict[str, Any]]) -> tuple[list[str], str]:
        def attempt(route: str) -> tuple[str, str]:
            with self._transport.open("POST", f"{route}/batch-predict", **request()) as response:
                return response.read().decode(), response.headers.get("Boostyard-Warnings", "[]")

        text, notes = self._call(lambda route: self._transport.outlast(lambda: attempt(route)))
        for note in json.loads(notes):
            warnings.warn(note, stacklevel=5)
        lines = io.StringIO(text, newline="")
        return next(csv.reader(lines)), lines.read()


def import_file(
    transport: Transport, file: bytes, *, register: str | None = None, temporary: bool = False
) -> Any:
    """Safe to repeat, since bytes that the team has already give the same model."""
    request = {
        "content": file,
        "headers": {"Content-Type": "application/octet-stream"},
        "params": {"register": register, "temporary": temporary or None},
    }
    return transport.outlast(lambda: transport.once("POST", "/models", **request))


def _fields_of(options: PredictionOptions) -> dict[str, Any]:
    return {**options._asdict(), "rounds": spell(options.rounds)}
