"""The settings of a job for our own engine: as a class, and as the keywords of `train`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

from boostyard._search_space import Space

if TYPE_CHECKING:
    from boostyard._model import Model

Data: TypeAlias = Any
"""A DataFrame, Arrow table, array, sparse matrix, dict of columns, path, s3:// URI or dataset."""

Role: TypeAlias = Any
"""The name of a column, several names, or the values themselves, one per row."""


@dataclass
class HistConfig:
    """A job for Boostyard's own engine.

    Args:
        data: A DataFrame, Arrow table, array, sparse matrix, dict of columns, path, s3:// URI,
            `Dataset` or dataset id.
        label: The column to predict, several, or the values themselves. So too `weight`,
            `base_margin`, `qid`, `validation_group`, `fold_time`, `fold_column` and the two
            bounds of a censored label.
        params: XGBoost's parameters.
        num_boost_round: Rounds to add; 100 by default. In a search, the most rounds of a trial.
        evals: More data to report metrics on, by name. Where roles are given as values, each is
            `(data, label)` or `(data, {"label": ..., "qid": ...})`.
        early_stopping_rounds: Stops when the last metric on the last set has not improved for
            this long.
        keep_all_rounds: Keeps the rounds after the best one.
        validation_fraction: Holds out this share of the rows as the set "validation".
        folds: Cross-validates on this many folds. The set "cv" is their mean, which early stopping
            watches. Rows of one `validation_group` or `qid` share a fold.
        stratified: Whether random folds keep the classes' shares, as they do by default.
        fold_time: Each fold trains on earlier rows than it is scored on, by this column.
        fold_column: Says each row's fold.
        out_of_fold: Keeps each row's prediction by the model that did not see it.
        trials: Searches this many sets of parameters, and trains the best. `params` stay fixed.
        space: What to search in place of the built-in space, such as
            `{"eta": Search.loguniform(0.01, 0.3), "max_depth": [3, 6, 9]}`.
        search_method: "bayesian" (the default), "random" or "grid".
        search_metric: What trials are compared by; the last `eval_metric` by default.
        time_budget_seconds: Cuts the search short.
        features: The features in order; by default every column without a role.
        ignore: Columns to leave out.
        categorical: Numeric columns to read as categories.
        drop_missing_labels: Leaves out rows without a label, which are otherwise an error.
        continue_from: A model, its id or a reference such as "churn@3", to add rounds to.
        register: Makes the model the next version of this name.
        read_options: For files, such as `{"missing": ["?"], "header": False}`.
        num_nodes: The size of the gang, on which the model does not depend.
        resources_per_node: Such as `{"cpu": 4, "memory": "8Gi"}`. `cpu` is also the threads.
        sites: Makes the job federated. `data` and `evals` are then names that the sites list.
        site_timeout_seconds: How long a site may be silent once all have joined.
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
    folds: int | None = None
    stratified: bool | None = None
    fold_time: Role = None
    fold_column: Role = None
    out_of_fold: bool | None = None
    trials: int | None = None
    space: Space | None = None
    search_method: str | None = None
    search_metric: str | None = None
    time_budget_seconds: int | None = None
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
    register: str | None = None
    read_options: Mapping[str, Any] | None = None
    num_nodes: int | None = None
    resources_per_node: dict[str, Any] | None = None
    sites: Sequence[str] | None = None
    site_timeout_seconds: int | None = None


SPEC_FIELDS = (
    "num_boost_round",
    "early_stopping_rounds",
    "keep_all_rounds",
    "register",
    "num_nodes",
    "sites",
    "site_timeout_seconds",
)
"""Those of `HistConfig` that go into a job's spec as they are."""

DATA_FIELDS = ("validation_fraction", "drop_missing_labels", "folds", "stratified", "out_of_fold")
"""The same for the spec's `data`."""

SEARCH_FIELDS = {
    "trials": "trials",
    "space": "space",
    "search_method": "method",
    "search_metric": "metric",
    "time_budget_seconds": "time_budget_seconds",
}
"""Those that go into the spec's `search`, with their names there."""


class JobKeywords(TypedDict, total=False):
    """Those that stand for a class in `boostyard.options`, and apply on any agents."""

    name: str | None
    tags: dict[str, str] | None
    max_attempts: int | None
    deadline_seconds: int | None


class OptionKeywords(JobKeywords, total=False):
    """All that stand for a class in `boostyard.options`."""

    min_nodes: int | None
    priority: int | None
    agent_labels: dict[str, str] | None
    agents: str | None
    idempotency_key: str | None


class DaskKeywords(JobKeywords, total=False):
    """The keywords that `boostyard.dask.train` shares with `boostyard.train`."""

    num_boost_round: int | None
    early_stopping_rounds: int | None
    keep_all_rounds: bool | None
    validation_fraction: float | None
    validation_group: Role
    folds: int | None
    stratified: bool | None
    fold_time: Role
    fold_column: Role
    out_of_fold: bool | None
    trials: int | None
    space: Space | None
    search_method: str | None
    search_metric: str | None
    time_budget_seconds: int | None
    base_margin: Role
    qid: Role
    label_lower_bound: Role
    label_upper_bound: Role
    features: Sequence[str] | None
    ignore: Sequence[str] | None
    categorical: Sequence[str] | None
    drop_missing_labels: bool | None
    continue_from: Model | str | None
    register: str | None


class TrainKeywords(DaskKeywords, OptionKeywords, total=False):
    """Each is a field of `HistConfig`, or stands for a class in `boostyard.options`."""

    evals: Mapping[str, Data] | None
    weight: Role
    read_options: Mapping[str, Any] | None
    num_nodes: int | None
    resources_per_node: dict[str, Any] | None
    sites: Sequence[str] | None
    site_timeout_seconds: int | None


def check_keywords(function: str, given: Mapping[str, Any], known: type) -> None:
    """Refuses an unknown keyword as Python would."""
    for name in given:
        if name not in known.__annotations__:
            raise TypeError(f"{function}() got an unexpected keyword argument {name!r}")
