"""Predictions and metrics on a matrix, whose features stand by position as XGBoost has them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from boostyard._columns import Column, is_sparse
from boostyard._local.blobs import Blobs
from boostyard._local.tables import matrix_of
from boostyard._model import Model
from boostyard._prediction_options import Kind, spell

# No feature's name begins with a space, so these columns cannot be taken for one.
_OWN = " "


def predict_matrix(
    model: Model,
    matrix: Any,
    *,
    kind: Kind = "value",
    rounds: tuple[int, int] | None = None,
    base_margin: NDArray[Any] | None = None,
) -> NDArray[np.float32]:
    """Predicts a 2-D array or a sparse matrix. NaN is missing, and a category is the model's code.

    By default it takes all rounds, and starts from the intercept. The shapes are (rows, outputs),
    (rows, trees) for leaves, (rows, outputs, features + 1) for contributions, and one more such
    side for interactions.
    """
    margins = _columns("base_margin", base_margin, matrix)
    if not model._is_local():
        return _at_service(model, matrix, kind, rounds or "all", list(margins.values()))
    options = {"kind": kind, "rounds": spell(rounds or "all"), "base_margin": list(margins)}
    values, _ = model._local_file().predict(
        lambda blobs: {**options, "matrix": matrix_of(blobs, matrix, beside=margins)}
    )
    return values


def evaluate(
    model: Model, matrix: Any, roles: Mapping[str, NDArray[Any]], params: Mapping[str, Any]
) -> dict[str, float]:
    """The values of `params["eval_metric"]` after all rounds. It always uses the local engine."""
    given = {role: values for role, values in roles.items() if values is not None}
    if "qid" in given:
        given["qid"] = np.unique(given["qid"], return_inverse=True)[1]
    columns = {role: _columns(role, values, matrix) for role, values in given.items()}
    beside = {name: values for each in columns.values() for name, values in each.items()}
    names: dict[str, Any] = {role: next(iter(each)) for role, each in columns.items()}

    def request(blobs: Blobs) -> dict[str, Any]:
        return {
            "matrix": matrix_of(blobs, matrix, beside=beside),
            "roles": names | {"label": list(columns.get("label", [])), "base_margin": None},
            "base_margin": list(columns.get("base_margin", [])),
            "params": dict(params),
            "rounds": "all",
        }

    return dict(model._local_file().ask("evaluate", request)[-1].body["scores"])


def _columns(role: str, given: NDArray[Any] | None, matrix: Any) -> dict[str, NDArray[Any]]:
    if given is None:
        return {}
    values, rows = np.asarray(given), matrix.shape[0]
    if rows and (
        values.size % rows or not values.size or (values.ndim > 1 and len(values) != rows)
    ):
        raise ValueError(f"{role} has the shape {values.shape}, but the data has {rows} rows")
    table = values.reshape(rows, -1 if rows else 1)
    names = [role] if table.shape[1] == 1 else [f"{role}_{at}" for at in range(table.shape[1])]
    return {_OWN + name: table[:, at] for at, name in enumerate(names)}


def _at_service(
    model: Model,
    matrix: Any,
    kind: Kind,
    rounds: tuple[int, int] | Literal["all"],
    margins: list[NDArray[Any]],
) -> NDArray[np.float32]:
    signature = model._signature()
    if margins and (is_sparse(matrix) or len(margins) != len(signature.base_margin)):
        raise ValueError(
            "a service takes a base_margin only for dense data, and as the model was trained with "
            "one; add it to the margins yourself, or predict without a service"
        )
    data = matrix
    if not is_sparse(matrix):
        if matrix.shape[1] != len(signature.features):
            raise ValueError(
                f"the model has {len(signature.features)} features, "
                f"but the data has {matrix.shape[1]}"
            )
        data = dict(zip(signature.features, matrix.T, strict=True))
        for name, known in signature.categories.items():
            is_code = (data[name] >= 0) & (data[name] < len(known))
            codes = np.where(is_code, data[name], 0).astype(np.int32)
            data[name] = Column(codes, ~is_code, list(map(str, known)), is_categorical=True)
        data |= dict(zip(signature.base_margin, margins, strict=False))
    values = model.predict(
        data,
        output_margin=kind == "margin",
        pred_leaf=kind == "leaf",
        pred_contribs=kind == "contributions",
        pred_interactions=kind == "interactions",
        waive_base_margin=not margins,
        rounds=rounds,
    )
    sides = {"contributions": 1, "interactions": 2}.get(kind, 0)
    return values.reshape(len(values), -1, *[len(signature.features) + 1] * sides)
