"""Predictions of the engine, in XGBoost's shapes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boostyard._matrix import predict_matrix
from boostyard._model import Model
from boostyard._prediction_options import Kind
from boostyard.xgboost._document import Document
from boostyard.xgboost._errors import XGBoostError, engine_errors
from boostyard.xgboost._features import Features, dense, for_engine
from boostyard.xgboost._summaries import path_contributions


def engine_rows(document: Document, features: Features) -> Any:
    values = features.widened(document.features).recoded(document.categories).values
    return dense(values) if document.categories else for_engine(values)


def round_range(document: Document, given: Sequence[Any]) -> tuple[int, int]:
    """An end of 0 stands for the model's last round."""
    start, end = int(given[0]), int(given[1]) or document.rounds
    if not 0 <= start <= end <= document.rounds:
        raise XGBoostError(
            f"iteration_range is {tuple(given)}, but the model has {document.rounds} rounds"
        )
    return start, end


def predict(
    document: Document,
    model: Model,
    features: Features,
    kind: Kind,
    rounds: tuple[int, int],
    base_margin: NDArray[np.float32] | None,
) -> NDArray[np.float32]:
    """In XGBoost's strict shape, but with a column of leaves for each tree."""
    if base_margin is not None:
        if base_margin.size != features.rows * document.outputs:
            raise XGBoostError(
                f"base_margin has the shape {base_margin.shape}, but the margins "
                f"{(features.rows, document.outputs)}"
            )
        base_margin = base_margin.reshape(features.rows, document.outputs)
    rows = engine_rows(document, features)
    if base_margin is not None and not model._is_local():
        # A service takes base margins only beside dense columns.
        rows = engine_rows(document, features.changed(values=dense(features.values)))
    if not features.rows:
        blank = Features(np.full((1, document.features), np.nan, np.float32))
        return predict(document, model, blank, kind, rounds, None)[:0]
    span = None if rounds == (0, document.rounds) else rounds
    with engine_errors():
        return predict_matrix(model, rows, kind=kind, rounds=span, base_margin=base_margin)


def approximate_contributions(
    document: Document,
    model: Model,
    features: Features,
    rounds: tuple[int, int],
    base_margin: NDArray[np.float32] | None,
) -> NDArray[np.float32]:
    leaves = predict(document, model, features, "leaf", rounds, None)
    margins = predict(document, model, features, "margin", rounds, base_margin)
    values = path_contributions(document.with_rounds(range(*rounds)), leaves)
    values[:, :, -1] = margins - values[:, :, :-1].sum(axis=2)
    return values.astype(np.float32)


def in_shape(
    values: NDArray[np.float32], document: Document | None, kind: Kind, is_strict: bool
) -> NDArray[np.float32]:
    if not is_strict:
        return values[:, 0] if values.shape[1] == 1 else values
    if kind != "leaf" or document is None or not document.rounds:
        return values
    per_round = document.round_starts[1]
    groups = per_round // document.parallel_trees
    return values.reshape(
        len(values), values.shape[1] // per_round, groups, document.parallel_trees
    )
