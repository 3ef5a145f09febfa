"""Turns the arguments of `TrainerClient.train` into a job's spec."""

from __future__ import annotations

import hashlib
import math
import string
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from boostyard import options
from boostyard._function import function_code
from boostyard._trainers import CommandTrainer, CustomTrainer, CustomTrainerContainer

_RESOURCE_NAMES = {"cpu": "cpu", "memory": "memory", "gpu": "gpu", "nvidia.com/gpu": "gpu"}
_NOT_RESERVED = ("storage", "ephemeral-storage")


@dataclass
class Submission:
    spec: dict[str, Any] = field(default_factory=dict)
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    command: list[str] = field(default_factory=list)
    args: list[str] = field(default_factory=list)


def submission_with(given: Iterable[options.Option]) -> Submission:
    submission = Submission()
    spec = submission.spec
    for option in given:
        match option:
            case options.Name(name):
                spec["name"] = name
            case options.Labels(tags) | options.Annotations(tags):
                spec["tags"] = {**spec.get("tags", {}), **tags}
            case options.ActiveDeadlineSeconds(seconds):
                spec["deadline_seconds"] = seconds
            case options.Priority(priority):
                spec["priority"] = priority
            case options.MinNodes(nodes):
                spec["min_nodes"] = nodes
            case options.MaxAttempts(attempts):
                spec["max_attempts"] = attempts
            case options.AgentLabels(labels):
                spec["agent_labels"] = labels
            case options.Agents(source):
                spec["agents"] = source
            case options.IdempotencyKey(key):
                if not (key.isascii() and key.isprintable() and key and " " not in key):
                    raise ValueError(f"the key is {key!r}; use visible ASCII characters")
                submission.key = key
            case options.TrainerCommand(command):
                submission.command = _words("TrainerCommand", command)
            case options.TrainerArgs(args):
                submission.args = _words("TrainerArgs", args)
            case _:
                raise ValueError(f"{option!r} is not one of boostyard.options")
    spec.setdefault("name", _name_for(submission.key))
    return submission


def _name_for(key: str) -> str:
    """In Kubeflow's form. It follows from the key, so that a repeat has the same spec."""
    digest = hashlib.sha256(key.encode()).hexdigest()
    return string.ascii_lowercase[int(digest[-8:], 16) % 26] + digest[:11]


def code_spec(
    trainer: CustomTrainer | CommandTrainer | CustomTrainerContainer, submission: Submission
) -> dict[str, Any]:
    if not isinstance(trainer, CommandTrainer) and trainer.image:
        raise ValueError(
            f"image is {trainer.image!r}, but nodes run in their agents' Python and not in "
            "containers; name what you need in packages_to_install"
        )
    code: dict[str, Any]
    if isinstance(trainer, CustomTrainer):
        refuse_command(submission)
        code = function_code(trainer.func, trainer.func_args)
    else:
        own = _words("command", trainer.command) if isinstance(trainer, CommandTrainer) else []
        if not (submission.command or own):
            raise ValueError("there is nothing to run; give a trainer, or a TrainerCommand")
        code = {"command": [*(submission.command or own), *submission.args]}
    if not isinstance(trainer, CustomTrainerContainer):
        code["packages_to_install"] = _words("packages_to_install", trainer.packages_to_install)
        code["pip_index_urls"] = _words("pip_index_urls", trainer.pip_index_urls)
    return {
        "code": {**code, "env": trainer.env},
        "num_nodes": trainer.num_nodes,
        "resources_per_node": resources_spec(trainer.resources_per_node),
    }


def refuse_command(submission: Submission) -> None:
    if submission.command or submission.args:
        raise ValueError("TrainerCommand and TrainerArgs are only for a job that runs a command")


def resources_spec(given: Mapping[str, Any] | None) -> dict[str, Any]:
    """Takes Kubernetes' quantities. A part of a core counts as a whole one."""
    resources: dict[str, Any] = {}
    for key, amount in (given or {}).items():
        name = _RESOURCE_NAMES.get(key.lower())
        if name is None and key.lower() not in _NOT_RESERVED:
            raise ValueError(f"there is no resource {key!r}; choose from cpu, memory and gpu")
        if name is None or amount is None:
            continue
        text = str(amount)
        try:
            resources[name] = text if name == "memory" else _count(text)
        except (ValueError, OverflowError):
            raise ValueError(f"resources_per_node[{key!r}] is {amount!r}; give a number") from None
    return resources


def _count(quantity: str) -> int:
    return math.ceil(float(quantity[:-1]) / 1000 if quantity.endswith("m") else float(quantity))


def _words(name: str, given: Iterable[object] | None) -> list[str]:
    if isinstance(given, str):
        raise ValueError(f"{name} is one string; give a list of them")
    return [str(word) for word in given or []]
