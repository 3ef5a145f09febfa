"""The trials of a search, as the service describes them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class CurvePoint:
    """The mean and standard deviation of the folds' scores after a round, counted from 1."""

    round: int
    mean: float
    spread: float


@dataclass(frozen=True)
class Trial:
    """One set of parameters that a search has tried. Its status is complete, pruned or failed.

    Attributes:
        number: From 1.
        params: Those that the search chose.
        score: The mean of `scores`; NaN if the trial failed. `spread` is their standard deviation.
        scores: Of each fold at the best round, or of the one evaluation set.
        rounds: The best round, from 1.
        curve: At some rounds, the last and the best among them.
        work: About how many additions its trees took.
        seconds: How long the search had run when the trial ended.
        error: Why it failed.
    """

    number: int
    status: str
    params: dict[str, Any]
    metric: str
    score: float
    spread: float
    scores: list[float]
    rounds: int
    curve: list[CurvePoint]
    work: int
    seconds: float
    error: str | None


@dataclass(frozen=True)
class SearchProgress:
    """Trials ended and planned, and the best so far."""

    ended: int
    total: int
    best: Trial | None


def trial_from(trial: Any) -> Trial:
    return Trial(
        number=trial["number"],
        status=trial["status"],
        params=trial["params"],
        metric=trial["metric"],
        score=number_from(trial["score"]),
        spread=number_from(trial["spread"]),
        scores=[number_from(score) for score in trial["scores"]],
        rounds=trial["rounds"],
        curve=[
            CurvePoint(point["round"], number_from(point["mean"]), number_from(point["spread"]))
            for point in trial["curve"]
        ],
        work=trial["work"],
        seconds=trial["seconds"],
        error=trial["error"],
    )


def search_progress_from(trials: Any) -> SearchProgress:
    best = trial_from(trials["best"]) if trials["best"] else None
    return SearchProgress(trials["ended"], trials["total"], best)


def number_from(value: float | None) -> float:
    """JSON has no NaN, so the service sends null."""
    return float("nan") if value is None else value
