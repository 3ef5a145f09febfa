"""Client for Boostyard, a training service for gradient-boosted trees."""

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
from boostyard._hist_config import HistConfig
from boostyard._model import Model
from boostyard._records import (
    Artifact,
    Dataset,
    DatasetColumn,
    Event,
    JobError,
    Progress,
    Runtime,
    RuntimeKind,
    RuntimeTrainer,
    Step,
    TrainerType,
    TrainJob,
)
from boostyard._reporting import report_progress, update_trainjob_status
from boostyard._train import TrainResult, train
from boostyard._trainers import (
    BuiltinTrainer,
    CommandTrainer,
    CustomTrainer,
    CustomTrainerContainer,
    TrainJobTemplate,
)

if TYPE_CHECKING:
    from boostyard._estimators import BoostyardClassifier as BoostyardClassifier
    from boostyard._estimators import BoostyardRegressor as BoostyardRegressor

__all__ = [
    "AccessDeniedError",
    "ApiError",
    "Artifact",
    "BackendConfig",
    "BoostyardError",
    "BuiltinTrainer",
    "CommandTrainer",
    "ConflictError",
    "CustomTrainer",
    "CustomTrainerContainer",
    "Dataset",
    "DatasetColumn",
    "Event",
    "HistConfig",
    "InvalidRequestError",
    "JobCancelledError",
    "JobError",
    "JobFailedError",
    "Model",
    "NotFoundError",
    "Progress",
    "Runtime",
    "RuntimeKind",
    "RuntimeTrainer",
    "ServiceUnreachableError",
    "Step",
    "TrainJob",
    "TrainJobTemplate",
    "TrainResult",
    "TrainerClient",
    "TrainerType",
    "options",
    "report_progress",
    "train",
    "update_trainjob_status",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # Only these two need scikit-learn, which is optional and slow to import.
        if name in ("BoostyardClassifier", "BoostyardRegressor"):
            from boostyard import _estimators

            return getattr(_estimators, name)
        raise AttributeError(f"module 'boostyard' has no attribute {name!r}")
