"""Gradient-boosted trees, trained on this machine or at a Boostyard service."""

from typing import TYPE_CHECKING, Any

from boostyard import options
from boostyard._client import TrainerClient
from boostyard._config import BackendConfig
from boostyard._errors import (
    AccessDeniedError,
    ApiError,
    BoostyardError,
    ConflictError,
    InvalidRequestError,
    JobCancelledError,
    JobFailedError,
    NotFoundError,
    ServiceUnreachableError,
)
from boostyard._explaining import PartialDependence
from boostyard._hist_config import HistConfig
from boostyard._model import Model
from boostyard._model_loading import load_model
from boostyard._records import (
    Artifact,
    Dataset,
    DatasetColumn,
    Event,
    JobError,
    Lineage,
    OutputPart,
    Progress,
    Runtime,
    RuntimeKind,
    RuntimeTrainer,
    ScoringProgress,
    Step,
    TrainerType,
    TrainJob,
)
from boostyard._registry import Registry
from boostyard._registry_records import AliasChange, ModelScores, ModelVersion, RegisteredModel
from boostyard._reporting import report_progress, update_trainjob_status
from boostyard._scoring import ScoreResult, score
from boostyard._search_space import Search
from boostyard._train import TrainResult, train
from boostyard._trainers import (
    BuiltinTrainer,
    CommandTrainer,
    CustomTrainer,
    CustomTrainerContainer,
    TrainJobTemplate,
)
from boostyard._trials import CurvePoint, SearchProgress, Trial
from boostyard._tuning import cv, tune
from boostyard._tuning_results import CvResult, TuneResult
from boostyard.optimizer import OptimizerClient

if TYPE_CHECKING:
    from boostyard._estimators import BoostyardClassifier as BoostyardClassifier
    from boostyard._estimators import BoostyardRegressor as BoostyardRegressor

__all__ = [
    "AccessDeniedError",
    "AliasChange",
    "ApiError",
    "Artifact",
    "BackendConfig",
    "BoostyardError",
    "BuiltinTrainer",
    "CommandTrainer",
    "ConflictError",
    "CurvePoint",
    "CustomTrainer",
    "CustomTrainerContainer",
    "CvResult",
    "Dataset",
    "DatasetColumn",
    "Event",
    "HistConfig",
    "InvalidRequestError",
    "JobCancelledError",
    "JobError",
    "JobFailedError",
    "Lineage",
    "Model",
    "ModelScores",
    "ModelVersion",
    "NotFoundError",
    "OptimizerClient",
    "OutputPart",
    "PartialDependence",
    "Progress",
    "RegisteredModel",
    "Registry",
    "Runtime",
    "RuntimeKind",
    "RuntimeTrainer",
    "ScoreResult",
    "ScoringProgress",
    "Search",
    "SearchProgress",
    "ServiceUnreachableError",
    "Step",
    "TrainJob",
    "TrainJobTemplate",
    "TrainResult",
    "TrainerClient",
    "TrainerType",
    "Trial",
    "TuneResult",
    "cv",
    "load_model",
    "options",
    "report_progress",
    "score",
    "train",
    "tune",
    "update_trainjob_status",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # Only these two need scikit-learn, which is optional and slow to import.
        if name in ("BoostyardClassifier", "BoostyardRegressor"):
            from boostyard import _estimators

            return getattr(_estimators, name)
        raise AttributeError(f"module 'boostyard' has no attribute {name!r}")
