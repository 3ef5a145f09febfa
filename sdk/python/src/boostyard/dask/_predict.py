"""Prediction on Dask collections."""

from __future__ import annotations

import csv
import io
import subprocess
import warnings
from collections.abc import Mapping
from typing import Any

import dask
import dask.array as da
import numpy as np
import pandas as pd
from distributed import Client, default_client
from numpy.typing import NDArray

from boostyard._errors import BoostyardError
from boostyard._model import Model
from boostyard._prediction_options import Rounds
from boostyard._service_predictor import ServicePredictor
from boostyard.dask._command import Service, command, require_java, scratch
from boostyard.dask._tables import by_rows, sample_of, write_columns

_FLAGS = {
    "margins": "--margins",
    "leaf_indices": "--leaves",
    "contributions": "--contributions",
    "refuse_unseen": "--refuse-unseen",
    "waive_base_margin": "--waive-base-margin",
    "rounds": "--rounds={}",
}


def predict(
    client: Client | None,
    model: Model,
    data: Any,
    *,
    output_margin: bool = False,
    pred_leaf: bool = False,
    pred_contribs: bool = False,
    refuse_unseen: bool = False,
    waive_base_margin: bool = False,
    rounds: Rounds | None = None,
) -> Any:
    """A lazy collection of what `model.predict` gives, computed where each partition lies.

    A frame gives a series or a frame with its index. An array gives an array, as does any result
    of three dimensions.
    """
    data = by_rows(data, "the data")
    flags: dict[str, Any] = {
        "output_margin": output_margin,
        "pred_leaf": pred_leaf,
        "pred_contribs": pred_contribs,
        "waive_base_margin": waive_base_margin,
        "rounds": rounds,
    }
    # Dask's sample has made-up cells, so only its columns are taken.
    signature = model._signature()
    columns = signature.select(sample_of(data), also=signature.base_margin)
    blank = {name: [0.0 if name in signature.base_margin else np.nan] for name in columns}
    shape = model.predict(blank, read_options=None, **flags).shape[1:]
    require_java(client or default_client())
    on_worker = dask.delayed(
        _WorkerModel(model, shape, {**flags, "refuse_unseen": refuse_unseen}), traverse=False
    )
    is_frame = hasattr(data, "columns")
    if is_frame and len(shape) < 2:
        meta = _indexed(np.empty((0, *shape), np.float32), data._meta)
        return data.map_partitions(_predict_frame, on_worker, meta=meta)
    lengths = [np.nan] * data.npartitions if is_frame else data.chunks[0]
    parts = data.to_delayed() if is_frame else data.to_delayed().ravel()
    return da.concatenate(
        [
            da.from_delayed(on_worker.predict_partition(part), (rows, *shape), np.float32)
            for part, rows in zip(parts, lengths, strict=True)
        ]
    )


class _WorkerModel(Model):
    """A model with the flags of one call, which predicts partitions on a worker."""

    def __init__(self, model: Model, shape: tuple[int, ...], flags: dict[str, Any]) -> None:
        super().__init__(model._transport, model._description, model._json())
        self._service = Service.behind(model._transport)
        self._shape = shape
        self._flags = flags

    def predict_partition(self, data: Any) -> NDArray[np.float32]:
        if len(data) == 0:
            return np.empty((0, *self._shape), np.float32)
        return self.predict(data, read_options=None, **self._flags)

    def _predictor(self) -> ServicePredictor:
        return _CommandPredictor(self)


class _CommandPredictor(ServicePredictor):
    """Asks the worker's own `boostyard predict` where a model would ask the service."""

    _model: _WorkerModel

    def _batch(
        self, data: Any, read_options: Mapping[str, Any] | None, **params: bool | str | None
    ) -> tuple[list[str], str]:
        model = self._model
        flags = [_FLAGS[name].format(value) for name, value in params.items() if value]
        flags += [
            f"--missing={marker}" for marker in model._with_stored_markers(None).get("missing", [])
        ]
        with scratch() as folder:
            (folder / "model.json").write_bytes(model._json())
            write_columns(model._signature().to_send(data), folder / "data.parquet")
            words = [
                command(model._service),
                "predict",
                "model.json",
                "data.parquet",
                "--threads=1",
            ]
            done = subprocess.run(
                [*words, *flags], cwd=folder, capture_output=True, encoding="utf-8"
            )
        if done.returncode:
            raise BoostyardError(done.stderr.strip())
        for line in done.stderr.splitlines():
            if line.startswith("warning: "):
                warnings.warn(line.removeprefix("warning: "), stacklevel=1)
        lines = io.StringIO(done.stdout, newline="")
        return next(csv.reader(lines)), lines.read()


def _predict_frame(frame: pd.DataFrame, model: _WorkerModel) -> Any:
    return _indexed(model.predict_partition(frame), frame)


def _indexed(values: NDArray[np.float32], frame: pd.DataFrame) -> Any:
    if values.ndim == 1:
        return pd.Series(values, frame.index, name="prediction")
    return pd.DataFrame(values, frame.index)
