"""What the service describes. Types that Kubeflow has begin with its fields, in its order."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum
from typing import Any

from boostyard._trials import SearchProgress, search_progress_from

HIST = "hist"
XGBOOST_DISTRIBUTED = "xgboost-distributed"
_UNKNOWN = "Unknown"


class RuntimeKind(Enum):
    CLUSTER_TRAINING_RUNTIME = "ClusterTrainingRuntime"
    TRAINING_RUNTIME = "TrainingRuntime"


class TrainerType(Enum):
    CUSTOM_TRAINER = "CustomTrainer"
    BUILTIN_TRAINER = "BuiltinTrainer"


@dataclass
class RuntimeTrainer:
    """`image` is always empty: nodes are processes on agents, not containers."""

    trainer_type: TrainerType
    framework: str
    image: str
    num_nodes: int = 1
    device: str = _UNKNOWN
    device_count: str = _UNKNOWN


@dataclass
class Runtime:
    """What a job's nodes run: `hist` or `xgboost-distributed`."""

    name: str
    trainer: RuntimeTrainer
    kind: RuntimeKind
    pretrained_model: str | None = None


@dataclass
class Step:
    """One node. Its status is Pending, Running, Succeeded or Failed."""

    name: str
    status: str | None
    pod_name: str
    device: str = _UNKNOWN
    device_count: str = _UNKNOWN
    phase: str | None = None
    agent: str | None = None


@dataclass(frozen=True)
class Progress:
    """Rounds finished and planned. The total is 0 while a function has not said."""

    round: int = 0
    total: int = 0


@dataclass(frozen=True)
class ScoringProgress:
    """`model_version` is what answered to a name, such as "churn@3"; None for an id."""

    rows: int
    total_rows: int
    model_version: str | None


@dataclass(frozen=True)
class JobError:
    """The first real cause of a failure."""

    code: str
    message: str
    step: str | None = None


@dataclass
class TrainJob:
    """Its status is Created, Running, Suspended, Complete, Failed or Cancelled.

    `reason` is what the job waits for, and `model` the id of a complete job's model. Only a
    search has `trials`, and only batch scoring has `scored`.
    """

    name: str
    runtime: Runtime
    steps: list[Step]
    num_nodes: int
    creation_timestamp: datetime
    status: str = _UNKNOWN
    reason: str | None = None
    attempt: int = 1
    progress: Progress = Progress()
    best_iteration: int | None = None
    model: str | None = None
    error: JobError | None = None
    tags: dict[str, str] = field(default_factory=dict)
    trials: SearchProgress | None = None
    scored: ScoringProgress | None = None


@dataclass
class Event:
    """Something that happened to a job (kind `TrainJob`) or to one of its steps (`Pod`)."""

    involved_object_kind: str
    involved_object_name: str
    message: str
    reason: str
    event_time: datetime


@dataclass(frozen=True)
class DatasetColumn:
    """Its type is numeric or categorical."""

    name: str
    type: str
    missing_count: int


@dataclass(frozen=True)
class Dataset:
    """A table that the service has read. `notes` say what it skipped or assumed."""

    id: str
    filename: str
    status: str
    rows: int
    columns: list[DatasetColumn]
    size_bytes: int
    content_hash: str | None
    notes: list[str]
    created_at: datetime


@dataclass(frozen=True)
class Artifact:
    """A file that a node left in its working folder."""

    step: str
    path: str
    size_bytes: int
    content_hash: str


@dataclass(frozen=True)
class OutputPart:
    """One file of batch scoring. Parts are numbered from 0, in the order of their rows."""

    number: int
    name: str
    rows: int
    size_bytes: int
    content_hash: str


@dataclass(frozen=True)
class Lineage:
    """Where a model came from. The service knows none of this of an imported one.

    Attributes:
        dataset: The id of the training data, which may have been deleted since.
        continued_from: The id of the model that it added rounds to.
        continued_from_version: That model's version, such as "churn@2", if the job named one.
    """

    job: str | None
    dataset: str | None
    dataset_name: str | None
    dataset_hash: str | None
    label: list[str]
    continued_from: str | None
    continued_from_version: str | None
    created_at: datetime


def runtime_named(name: str) -> Runtime:
    trainer = (
        RuntimeTrainer(TrainerType.BUILTIN_TRAINER, "boostyard", "")
        if name == HIST
        else RuntimeTrainer(TrainerType.CUSTOM_TRAINER, "xgboost", "")
    )
    return Runtime(name, trainer, RuntimeKind.CLUSTER_TRAINING_RUNTIME)


def job_from(job: Any) -> TrainJob:
    error = job["error"]
    return TrainJob(
        name=job["name"],
        runtime=runtime_named(job["runtime"]),
        steps=[_step_from(job["name"], step) for step in job["steps"]],
        num_nodes=job["num_nodes"],
        creation_timestamp=time_from(job["created_at"]),
        status=job["status"],
        reason=job["reason"],
        attempt=job["attempt"],
        progress=Progress(job["progress"]["round"], job["progress"]["total"]),
        best_iteration=job["best_iteration"],
        model=job["model"],
        error=JobError(error["code"], error["message"], error["step"]) if error else None,
        tags=job["tags"],
        trials=search_progress_from(job["trials"]) if job.get("trials") else None,
        scored=_scoring_progress_from(job["scored"]) if job.get("scored") else None,
    )


def _scoring_progress_from(scored: Any) -> ScoringProgress:
    return ScoringProgress(scored["rows"], scored["total_rows"], scored["model_version"])


def _step_from(job: str, step: Any) -> Step:
    return Step(
        name=step["name"],
        status=step["status"],
        pod_name=f"{job}-{step['name']}",
        device=step["device"],
        device_count=str(step["device_count"]),
        phase=step["phase"],
        agent=step["agent"],
    )


def event_from(job: str, event: Any) -> Event:
    kind, name = ("Pod", f"{job}-{event['step']}") if event["step"] else ("TrainJob", job)
    return Event(kind, name, event["message"], event["reason"], time_from(event["time"]))


def dataset_from(dataset: Any) -> Dataset:
    return Dataset(
        id=dataset["id"],
        filename=dataset["filename"],
        status=dataset["status"],
        rows=dataset["rows"],
        columns=[
            DatasetColumn(column["name"], column["type"], column["missing_count"])
            for column in dataset["columns"]
        ],
        size_bytes=dataset["size_bytes"],
        content_hash=dataset["content_hash"],
        notes=dataset["notes"],
        created_at=time_from(dataset["created_at"]),
    )


def artifact_from(file: Any) -> Artifact:
    return Artifact(file["step"], file["path"], file["size_bytes"], file["content_hash"])


def part_from(part: Any) -> OutputPart:
    return OutputPart(
        part["number"], part["name"], part["rows"], part["size_bytes"], part["content_hash"]
    )


def lineage_from(model: Any) -> Lineage:
    """A pickle holds the description of its day, which may lack fields."""
    return Lineage(
        job=model["job"],
        dataset=model.get("dataset"),
        dataset_name=model.get("dataset_name"),
        dataset_hash=model.get("dataset_hash"),
        label=model.get("label") or [],
        continued_from=model.get("continued_from"),
        continued_from_version=model.get("continued_from_version"),
        created_at=time_from(model["created_at"]),
    )


def time_from(text: str) -> datetime:
    # Python 3.10 reads neither a Z nor nanoseconds.
    return datetime.fromisoformat(re.sub(r"(\.\d{6})\d+", r"\1", text).replace("Z", "+00:00"))
