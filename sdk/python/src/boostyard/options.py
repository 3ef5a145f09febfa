"""Options of `TrainerClient.train`. The first six are Kubeflow's."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

__all__ = [
    "ActiveDeadlineSeconds",
    "AgentLabels",
    "Agents",
    "Annotations",
    "IdempotencyKey",
    "Labels",
    "MaxAttempts",
    "MinNodes",
    "Name",
    "Option",
    "Priority",
    "TrainerArgs",
    "TrainerCommand",
]


@dataclass
class Name:
    """The job's name: up to 63 letters, digits, '.', '_' and '-'."""

    name: str


@dataclass
class Labels:
    """Become the job's tags."""

    labels: dict[str, str]


@dataclass
class Annotations:
    """Become the job's tags too."""

    annotations: dict[str, str]


@dataclass
class ActiveDeadlineSeconds:
    """The job fails if it has not ended this long after its submission."""

    seconds: int

    def __post_init__(self) -> None:
        if type(self.seconds) is not int or self.seconds < 1:
            raise ValueError(f"the deadline is {self.seconds!r}; give whole seconds, from 1")


@dataclass
class TrainerCommand:
    """The command of a `CustomTrainerContainer`, or of a job without a trainer."""

    command: list[str]


@dataclass
class TrainerArgs:
    """More arguments for a command."""

    args: list[str]


@dataclass
class Priority:
    """From -100 up to what the token allows. A job may pre-empt those of a lower one."""

    priority: int


@dataclass
class MinNodes:
    """The smallest gang that will do while there is no room for a full one."""

    nodes: int


@dataclass
class MaxAttempts:
    """How many attempts may be lost to machines that fail before the job fails."""

    attempts: int


@dataclass
class AgentLabels:
    """Labels that the agents of the job's nodes must have."""

    labels: dict[str, str]


@dataclass
class Agents:
    """Where the job's agents come from: "shared", "kubernetes" or "own"."""

    source: str


@dataclass
class IdempotencyKey:
    """With the same key and settings, a second submission gives the first one's job."""

    key: str


Option: TypeAlias = (
    Name
    | Labels
    | Annotations
    | ActiveDeadlineSeconds
    | TrainerCommand
    | TrainerArgs
    | Priority
    | MinNodes
    | MaxAttempts
    | AgentLabels
    | Agents
    | IdempotencyKey
)
