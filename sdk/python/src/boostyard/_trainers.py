"""What a job is to run. Types that Kubeflow has keep its fields, in its order."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

from boostyard._records import Runtime

if TYPE_CHECKING:
    from boostyard._model import Model

Data: TypeAlias = Any
"""A DataFrame, Arrow table, array, sparse matrix, dict of columns, path, s3:// URI or dataset."""

Role: TypeAlias = Any
"""The name of a column, several names, or the values themselves, one per row."""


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
class HistConfig:
    """A job for Boostyard's own engine.

    Args:
        data: A DataFrame, Arrow table, array, sparse matrix, dict of columns, path, s3:// URI,
            `Dataset` or dataset id.
        label: The column to predict, several, or the values themselves. So too `weight`,
            `base_margin`, `qid`, `validation_group` and the two bounds of a censored label.
        params: XGBoost's parameters.
        num_boost_round: Rounds to add; 100 by default.
        evals: More data to report metrics on, by name. Where roles are given as values, each is
            `(data, label)` or `(data, {"label": ..., "qid": ...})`.
        early_stopping_rounds: Stops when the last metric on the last set has not improved for
            this long.
        keep_all_rounds: Keeps the rounds after the best one.
        validation_fraction: Holds out this share of the rows as the set "validation".
        features: The features in order; by default every column without a role.
        ignore: Columns to leave out.
        categorical: Numeric columns to read as categories.
        drop_missing_labels: Leaves out rows without a label, which are otherwise an error.
        continue_from: A model, or its id, to add rounds to.
        read_options: For files, such as `{"missing": ["?"], "header": False}`.
        num_nodes: The size of the gang, on which the model does not depend.
        resources_per_node: Such as `{"cpu": 4, "memory": "8Gi"}`. `cpu` is also the threads.
    """

    data: Data
    label: Role = None
    params: Mapping[str, Any] | None = None
    _: KW_ONLY
    num_boost_round: int | None = None
    evals: Mapping[str, Data] | None = None
    early_stopping_rounds: int | None = None
    keep_all_rounds: bool | None = None
    validation_fraction: float | None = None
    validation_group: Role = None
    weight: Role = None
    base_margin: Role = None
    qid: Role = None
    label_lower_bound: Role = None
    label_upper_bound: Role = None
    features: Sequence[str] | None = None
    ignore: Sequence[str] | None = None
    categorical: Sequence[str] | None = None
    drop_missing_labels: bool | None = None
    continue_from: Model | str | None = None
    read_options: Mapping[str, Any] | None = None
    num_nodes: int | None = None
    resources_per_node: dict[str, Any] | None = None


@dataclass
class BuiltinTrainer:
    """Trains with Boostyard's own engine, which needs no code."""

    config: HistConfig


@dataclass
class TrainJobTemplate:
    """Arguments for `client.train(**template)`."""

    trainer: CustomTrainer
    runtime: str | Runtime | None = None
    initializer: None = None

    def keys(self) -> list[str]:
        return ["trainer", "runtime", "initializer"]

    def __getitem__(self, key: str) -> Any:
        return getattr(self, key)


Trainer: TypeAlias = CustomTrainer | CommandTrainer | CustomTrainerContainer | BuiltinTrainer
