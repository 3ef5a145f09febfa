"""What a caller can ask of a model's prediction, wherever that runs."""

from __future__ import annotations

from typing import Literal, NamedTuple

Kind = Literal["value", "margin", "leaf", "contributions", "interactions"]
Rounds = Literal["best", "all"] | int | tuple[int, int]


class PredictionOptions(NamedTuple):
    """`Model.predict` explains them."""

    refuse_unseen: bool = False
    waive_base_margin: bool = False
    rounds: Rounds | None = None


def spell(rounds: Rounds | None) -> str | None:
    if isinstance(rounds, tuple):
        return ":".join(map(str, rounds))
    return None if rounds is None else str(rounds)
