"""Kubeflow's types for a search, with its fields in its order."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum
from typing import ClassVar, TypeAlias

from boostyard._records import TrainJob
from boostyard._search_space import Values


class Direction(Enum):
    MAXIMIZE = "maximize"
    MINIMIZE = "minimize"


@dataclass
class Objective:
    """An `eval_metric`, and the direction in which it improves. "loss" is the job's own metric."""

    metric: str = "loss"
    direction: Direction = Direction.MINIMIZE

    def __post_init__(self) -> None:
        self.direction = Direction(self.direction)


@dataclass
class TrialConfig:
    """Only `num_trials` counts: the engine runs as many at once as fit, and outlasts failures."""

    num_trials: int = 10
    parallel_trials: int = 1
    max_failed_trials: int | None = None


@dataclass
class GridSearch:
    algorithm_name: ClassVar[str] = "grid"


@dataclass
class RandomSearch:
    """`random_state` is the job's `seed`, which also fixes its folds and its sampling."""

    algorithm_name: ClassVar[str] = "random"
    random_state: int | None = None


@dataclass
class BayesianSearch:
    """What `boostyard.tune` does by default. Kubeflow lacks it."""

    algorithm_name: ClassVar[str] = "bayesian"
    random_state: int | None = None


Algorithm: TypeAlias = GridSearch | RandomSearch | BayesianSearch


@dataclass
class Metric:
    """`latest` is the trial's score. `min` and `max` are over the rounds of its curve."""

    name: str
    min: str
    max: str
    latest: str


@dataclass
class Result:
    parameters: dict[str, str]
    metrics: list[Metric]


@dataclass
class Trial:
    """All trials have the same `trainjob`, which is the search. A failed one has no metrics."""

    name: str
    parameters: dict[str, str]
    trainjob: TrainJob
    metrics: list[Metric] = field(default_factory=list)


@dataclass
class OptimizationJob:
    """`trials` are those that have ended. An empty `search_space` is the built-in one."""

    name: str
    search_space: dict[str, Values]
    objectives: list[Objective]
    algorithm: Algorithm
    trial_config: TrialConfig
    trials: list[Trial]
    creation_timestamp: datetime
    status: str = "Unknown"
