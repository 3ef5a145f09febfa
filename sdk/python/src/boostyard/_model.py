"""A trained model."""

from __future__ import annotations

import csv
import io
import json
import os
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from boostyard import _predictions
from boostyard._columns import is_sparse
from boostyard._datasets import as_files, dataset_id, is_in_memory, listed
from boostyard._errors import NotFoundError
from boostyard._hist_config import Data
from boostyard._http import PATIENT, Transport, segment
from boostyard._model_file import Signature, signature_of

if TYPE_CHECKING:
    import pandas as pd
    import xgboost

T = TypeVar("T")
Rounds = Literal["best", "all"] | int | tuple[int, int]


class Model:
    """A model that the service keeps. Get one from `train` or from a `TrainerClient`.

    Its pickle holds the model's file and no token. Where the service that it then meets lacks the
    model, it is imported there.
    """

    def __init__(self, transport: Transport, description: Mapping[str, Any]) -> None:
        self._transport = transport
        self._description = dict(description)
        self._file: bytes | None = None
        self._known_signature: Signature | None = None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}: {self.rounds} rounds>"

    def __getstate__(self) -> dict[str, Any]:
        self._json()
        transport = Transport(self._transport.config)
        return {**vars(self), "_transport": transport, "_known_signature": None}

    @property
    def id(self) -> str:
        return str(self._description["id"])

    @property
    def job(self) -> str | None:
        """The name of the job that trained it; None if it was imported."""
        name: str | None = self._description["job"]
        return name

    @property
    def params(self) -> dict[str, Any]:
        return dict(self._description["params"])

    @property
    def rounds(self) -> int:
        return int(self._description["rounds"])

    @property
    def best_iteration(self) -> int | None:
        """The best round under early stopping, from 0."""
        best: int | None = self._description["best_iteration"]
        return best

    @property
    def scores(self) -> dict[str, dict[str, float | None]]:
        """By set and metric, the value at the best round, or else at the last."""
        return dict(self._description["metrics"])

    @property
    def feature_names(self) -> list[str]:
        return list(self._signature().features)

    @property
    def categories(self) -> dict[str, list[str] | list[int]]:
        """Those of each categorical feature, in the order of their codes."""
        return dict(self._signature().categories)

    @property
    def classes(self) -> list[str] | None:
        """The labels in the order of the outputs, unless they were 0, 1, 2 and so on."""
        return self._signature().classes

    def importance(self, kind: str = "gain") -> dict[str, float]:
        """XGBoost's weight, gain, cover, total_gain or total_cover, of the features in use."""
        if not self._description["importances"]:
            stored = self._call(lambda route: self._transport.get(route))
            self._description["importances"] = stored["importances"]
        kinds = self._description["importances"]
        if kind not in kinds:
            raise ValueError(f"there is no importance {kind!r}; choose from {', '.join(kinds)}")
        return dict(kinds[kind])

    def predict(
        self,
        data: Data,
        *,
        output_margin: bool = False,
        pred_leaf: bool = False,
        pred_contribs: bool = False,
        refuse_unseen: bool = False,
        waive_base_margin: bool = False,
        rounds: Rounds | None = None,
        read_options: Mapping[str, Any] | None = None,
    ) -> NDArray[np.float32]:
        """Gives what XGBoost's `Booster.predict` does, in the same shapes.

        Columns match by name, or those of an array by position. An unseen category counts as
        missing, with a warning, or is an error with `refuse_unseen`. `rounds` is "best", "all", a
        number of first rounds, or XGBoost's `iteration_range`; by default it is as in the tool that
        saved the model.
        """
        if output_margin + pred_leaf + pred_contribs > 1:
            raise ValueError("choose one of output_margin, pred_leaf and pred_contribs")
        header, text = self._batch(
            data,
            read_options,
            margins=output_margin,
            leaf_indices=pred_leaf,
            contributions=pred_contribs,
            refuse_unseen=refuse_unseen,
            waive_base_margin=waive_base_margin,
            rounds=_spell(rounds),
        )
        if pred_contribs:
            values = _predictions.numbers(text, header, "(contribution_.*|bias(_\\d+)?)")
            outputs = values.shape[1] // (len(self.feature_names) + 1)
            return values if outputs == 1 else values.reshape(len(values), outputs, -1)
        name = "leaf" if pred_leaf else "margin" if output_margin else "prediction"
        values = _predictions.numbers(text, header, name + "(_\\d+)?")
        return values[:, 0] if values.shape[1] == 1 else values

    def predict_labels(
        self,
        data: Data,
        *,
        rounds: Rounds | None = None,
        read_options: Mapping[str, Any] | None = None,
    ) -> NDArray[Any]:
        """Each row's likeliest class: integers or booleans if all are, or else text."""
        header, text = self._batch(data, read_options, rounds=_spell(rounds))
        if "predicted_label" not in header:
            raise ValueError("the model is no classifier")
        at = header.index("predicted_label")
        cells = [row[at] for row in csv.reader(io.StringIO(text, newline=""))]
        return _predictions.labels(cells, self.classes or [])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a file that XGBoost loads: JSON if the name ends in .json, or else UBJSON."""
        file = Path(path).expanduser()
        if file.suffix == ".json":
            file.write_bytes(self._json())
        else:
            self._call(
                lambda route: self._transport.download(f"{route}/file", file, format="ubjson")
            )

    def to_xgboost(self) -> xgboost.Booster:
        """The model in stock XGBoost. Give that a frame through `cast`."""
        import xgboost

        booster = xgboost.Booster(model_file=bytearray(self._json()))
        if not self._signature().is_named:
            # Or it would refuse the arrays that it was trained on.
            booster.feature_names = None
        return booster

    def cast(self, data: Data) -> pd.DataFrame:
        """The model's features in order, as XGBoost needs them.

        Categorical ones get the model's categories, and an unseen category becomes missing. Dates
        and durations become days, and the markers of missing values NaN.
        """
        return self._signature().cast(data)

    def _json(self) -> bytes:
        if self._file is None:
            self._file = self._transport.read(f"/models/{segment(self.id)}/file")
        return self._file

    def _signature(self) -> Signature:
        if self._known_signature is None:
            self._known_signature = signature_of(self._json(), self._stored_options())
        return self._known_signature

    def _stored_options(self) -> dict[str, Any]:
        return self._description.get("read_options") or {}

    def _with_stored_markers(self, read_options: Mapping[str, Any] | None) -> dict[str, Any]:
        """A file without a signature loses them where a pickle imports it, and on a Dask worker."""
        options = dict(read_options or {})
        if self._stored_options().get("missing") and not self._signature().is_recorded:
            options["missing"] = [*self._signature().missing, *listed(options.get("missing", []))]
        return options

    def _call(self, call: Callable[[str], T]) -> T:
        try:
            return call(f"/models/{segment(self.id)}")
        except NotFoundError as error:
            if error.code != "model_not_found" or self._file is None:
                raise
        self._description["id"] = import_file(self._transport, self._file)["id"]
        return call(f"/models/{segment(self.id)}")

    def _batch(
        self, data: Data, read_options: Mapping[str, Any] | None, **params: bool | str | None
    ) -> tuple[list[str], str]:
        if known := dataset_id(data):
            query = {"dataset": known, **(read_options or {}), **params}
            return self._ask(lambda: {"params": query, "timeout": PATIENT})
        if is_in_memory(data) and not is_sparse(data):
            data = self._signature().to_send(data)
        with as_files(data, self._with_stored_markers(read_options), is_for_model=True) as files:
            # A refusal would otherwise come as a broken connection, or after gigabytes.
            stored_id(self, self._transport)
            return self._ask(lambda: files.request(**params))

    def _ask(self, request: Callable[[], dict[str, Any]]) -> tuple[list[str], str]:
        def attempt(route: str) -> tuple[str, str]:
            with self._transport.open("POST", f"{route}/batch-predict", **request()) as response:
                return response.read().decode(), response.headers.get("Boostyard-Warnings", "[]")

        text, notes = self._call(lambda route: self._transport.outlast(lambda: attempt(route)))
        for note in json.loads(notes):
            warnings.warn(note, stacklevel=4)
        lines = io.StringIO(text, newline="")
        return next(csv.reader(lines)), lines.read()


def stored_id(model: Model, transport: Transport) -> str:
    """The model's id at a service, where it is imported if need be."""
    try:
        transport.get(f"/models/{segment(model.id)}")
    except NotFoundError:
        stored = import_file(transport, model._json())
        if transport is not model._transport:
            return str(stored["id"])
        model._description["id"] = stored["id"]
    return model.id


def for_xgboost(model: Model, data: Any) -> Any:
    """As `cast`, but a sparse matrix stays one."""
    if not is_sparse(data):
        return model.cast(data)
    rows = data.tocsr().astype(np.float64)
    rows.data = model._signature().input("").unless_marked(rows.data)
    return rows


def detach(model: Model) -> None:
    """Fetches all that the model would otherwise ask its service for later."""
    model._json()
    model.importance()


def reconnect(model: Model, transport: Transport) -> None:
    model._transport = transport


def import_file(transport: Transport, file: bytes) -> Any:
    headers = {"Content-Type": "application/octet-stream"}
    return transport.outlast(
        lambda: transport.once("POST", "/models", content=file, headers=headers),
        is_repeatable=False,
    )


def _spell(rounds: Rounds | None) -> str | None:
    if isinstance(rounds, tuple):
        return ":".join(map(str, rounds))
    return None if rounds is None else str(rounds)
