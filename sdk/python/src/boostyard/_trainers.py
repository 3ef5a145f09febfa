"""What a job is to run. Types that Kubeflow has keep its fields, in its order."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, TypeAlias

from boostyard._hist_config import HistConfig
from boostyard._records import Runtime


def _default_indexes() -> list[str]:
    return [url for url in os.environ.get("DEFAULT_PIP_INDEX_URLS", "").split(",") if url]


@dataclass
class CustomTrainer:
    """Runs a function on each node.

    Only the function's source travels, so it must import and define all that it uses.

    Args:
        func: The function.
        func_args: Its keyword arguments, made of Python's literals.
        image: Must be left out, since nodes are not containers.
        packages_to_install: pip requirements.
        pip_index_urls: pip's index, then any extra ones; by default, as the agent's pip is set up.
        num_nodes: The size of the gang; 1 by default.
        resources_per_node: Such as `{"cpu": 4, "memory": "8Gi", "gpu": 1}`.
        env: Environment variables. The service never shows their values again.
    """

    func: Callable[..., Any]
    func_args: dict[str, Any] | None = None
    image: str | None = None
    packages_to_install: list[str] | None = None
    pip_index_urls: list[str] = field(default_factory=_default_indexes, repr=False)
    num_nodes: int | None = None
    resources_per_node: dict[str, Any] | None = None
    env: dict[str, str] | None = field(default=None, repr=False)


@dataclass
class CommandTrainer:
    """Runs a program with its arguments on each node. The rest is as in `CustomTrainer`."""

    command: list[str]
    _: KW_ONLY
    packages_to_install: list[str] | None = None
    pip_index_urls: list[str] = field(default_factory=_default_indexes, repr=False)
    num_nodes: int | None = None
    resources_per_node: dict[str, Any] | None = None
    env: dict[str, str] | None = field(default=None, repr=False)


@dataclass
class CustomTrainerContainer:
    """Kubeflow's way to run the option `TrainerCommand`. `image` must be the runtime's: empty."""

    image: str
    num_nodes: int | None = None
    resources_per_node: dict[str, Any] | None = None
    env: dict[str, str] | None = field(default=None, repr=False)


@dataclass
class BuiltinTrainer:
    """Trains with Boostyard's own engine, which needs no code."""

    config: HistConfig


@dataclass
class TrainJobTemplate:
    """Arguments for `client.train(**template)`, or the trials of `OptimizerClient.optimize`."""

    trainer: Trainer
    runtime: str | Runtime | None = None
    initializer: None = None

    def keys(self) -> list[str]:
        return ["trainer", "runtime", "initializer"]

    def __getitem__(self, key: str) -> Any:
        return getattr(self, key)


Trainer: TypeAlias = CustomTrainer | CommandTrainer | CustomTrainerContainer | BuiltinTrainer
