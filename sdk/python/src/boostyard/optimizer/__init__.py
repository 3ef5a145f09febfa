"""Kubeflow's `kubeflow.optimizer`, for searches by Boostyard's own engine."""

from boostyard._search_space import (
    CategoricalSearchSpace,
    ContinuousSearchSpace,
    Distribution,
    Search,
)
from boostyard._trainers import TrainJobTemplate
from boostyard.optimizer._client import OptimizerClient
from boostyard.optimizer._types import (
    BayesianSearch,
    Direction,
    GridSearch,
    Metric,
    Objective,
    OptimizationJob,
    RandomSearch,
    Result,
    Trial,
    TrialConfig,
)

__all__ = [
    "BayesianSearch",
    "CategoricalSearchSpace",
    "ContinuousSearchSpace",
    "Direction",
    "Distribution",
    "GridSearch",
    "Metric",
    "Objective",
    "OptimizationJob",
    "OptimizerClient",
    "RandomSearch",
    "Result",
    "Search",
    "TrainJobTemplate",
    "Trial",
    "TrialConfig",
]
