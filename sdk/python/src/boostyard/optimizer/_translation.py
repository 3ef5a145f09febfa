"""Between Kubeflow's description of a search and our job."""

from __future__ import annotations

import dataclasses
import json
import re
from collections.abc import Sequence
from typing import Any

from boostyard import _trials
from boostyard._hist import parameters_spec
from boostyard._hist_config import SEARCH_FIELDS, HistConfig
from boostyard._records import job_from
from boostyard._search_space import Space, space_from
from boostyard.optimizer._types import (
    Algorithm,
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

_OWN_METRIC = Objective().metric
_HIGHER_IS_BETTER = re.compile(r"(auc|aucpr|ams|map|ndcg|pre|interval-regression-accuracy)(@.*|-)?")
_SEEDS = ("seed", "random_state")


def search_config(
    template: HistConfig,
    space: Space,
    trials: TrialConfig,
    objectives: Sequence[Objective],
    algorithm: Algorithm,
) -> HistConfig:
    for name in SEARCH_FIELDS.keys() - {"time_budget_seconds"}:
        if getattr(template, name) is not None:
            raise ValueError(f"the template has {name}; leave that to the arguments of optimize")
    if not isinstance(algorithm, Algorithm):
        raise ValueError(f"algorithm is {algorithm!r}; give one of boostyard.optimizer's searches")
    for objective in objectives:
        if objective.direction is not _direction_of(objective.metric):
            raise ValueError(
                f"the direction of {objective.metric} is {objective.direction.value}; "
                f'choose direction="{_direction_of(objective.metric).value}"'
            )
    params = parameters_spec(template.params or {})
    seed = None if isinstance(algorithm, GridSearch) else algorithm.random_state
    if seed is not None:
        if any(params.pop(name, None) not in (None, seed) for name in _SEEDS):
            raise ValueError("random_state is the job's seed, and params has another; keep one")
        params["seed"] = seed
    first, *others = [objective.metric for objective in objectives]
    if reported := [metric for metric in others if metric != _OWN_METRIC]:
        own = _metrics_in(params)
        if first == _OWN_METRIC and not own:
            raise ValueError('with several objectives, name the first one\'s metric, not "loss"')
        params["eval_metric"] = [*(metric for metric in reported if metric not in own), *own]
    return dataclasses.replace(
        template,
        params=params,
        trials=trials.num_trials,
        space=space,
        search_method=algorithm.algorithm_name,
        search_metric=None if first == _OWN_METRIC else first,
    )


def optimization_job_from(job: Any, trials: Sequence[_trials.Trial]) -> OptimizationJob:
    search, params, trainjob = job["search"], job["submitted_params"], job_from(job)
    own = _metrics_in(params)
    first = search["metric"] or (own[-1] if own else _OWN_METRIC)
    metrics = dict.fromkeys([first, *own])
    seed = next((int(params[name]) for name in _SEEDS if params.get(name) is not None), None)
    algorithms: dict[str, Algorithm] = {"grid": GridSearch(), "random": RandomSearch(seed)}
    return OptimizationJob(
        name=trainjob.name,
        search_space=space_from(search["space"] or {}),
        objectives=[Objective(metric, _direction_of(metric)) for metric in metrics],
        algorithm=algorithms.get(search["method"], BayesianSearch(seed)),
        trial_config=TrialConfig(search["trials"] or job["trials"]["total"]),
        trials=[
            Trial(f"{trainjob.name}-{trial.number}", _texts(trial), trainjob, _metrics(trial))
            for trial in trials
        ],
        creation_timestamp=trainjob.creation_timestamp,
        status=trainjob.status,
    )


def result_from(trial: _trials.Trial) -> Result:
    return Result(_texts(trial), _metrics(trial))


def _direction_of(metric: str) -> Direction:
    return Direction.MAXIMIZE if _HIGHER_IS_BETTER.fullmatch(metric) else Direction.MINIMIZE


def _metrics_in(params: dict[str, Any]) -> list[str]:
    given = params.get("eval_metric") or []
    return [name.strip() for name in (given.split(",") if isinstance(given, str) else given)]


def _texts(trial: _trials.Trial) -> dict[str, str]:
    """Kubeflow gives all values as text, and our parameters take them back as such."""
    return {
        name: value if isinstance(value, str) else json.dumps(value)
        for name, value in trial.params.items()
    }


def _metrics(trial: _trials.Trial) -> list[Metric]:
    if trial.status == "failed":
        return []
    means = [trial.score, *(point.mean for point in trial.curve)]
    return [Metric(trial.metric, str(min(means)), str(max(means)), str(trial.score))]
