"""Logs a job's parameters, curves and trials to an MLflow run."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import mlflow
from mlflow.entities import Metric
from mlflow.models.model import ModelInfo

from boostyard._client import TrainerClient, transport_of
from boostyard._http import segment
from boostyard._model import Model
from boostyard._model_storage import detach
from boostyard._records import job_from
from boostyard._trials import Trial
from boostyard._tuning_results import CvResult, TuneResult
from boostyard.mlflow._pyfunc import log_model


def log_job(
    job: str | Model | CvResult | TuneResult,
    *,
    name: str = "model",
    registered_model_name: str | None = None,
    client: TrainerClient | None = None,
) -> ModelInfo:
    """Logs a Complete job to MLflow's active run, or else to a new one that has the job's name.

    `mlflow.pyfunc.load_model(result.model_uri)` then predicts as `Model.predict` does, with no
    service.

    Args:
        job: Its name, or what `train`, `cv` or `tune` returned.
        name: What MLflow calls the model.
        registered_model_name: Also registers the model in MLflow's registry.
        client: Reaches Boostyard; by default as the given result does.
    """
    given = job.model if isinstance(job, (CvResult, TuneResult)) else job
    if given is None:
        raise ValueError("the search was interrupted, and has no model to log")
    job_name = given if isinstance(given, str) else given.job
    if job_name is None:
        raise ValueError("the model was imported, and has no job to log")
    client = client or TrainerClient(None if isinstance(given, str) else given._transport.config)
    model = client.get_job_model(job_name) if isinstance(given, str) else given
    detach(model)
    stored = transport_of(client).get(f"/jobs/{segment(job_name)}")
    if model._description.get("job_id") not in (None, stored["id"]):
        raise ValueError(f"the job that is now named {job_name!r} did not train this model")
    described = job_from(stored)
    trials = client.list_job_trials(job_name) if described.trials else []
    metrics = list(_metrics(client.get_job_metrics(job_name), model, trials))

    with contextlib.ExitStack() as stack:
        run = mlflow.active_run() or stack.enter_context(mlflow.start_run(run_name=job_name))
        mlflow.log_params(_parameters(model))
        mlflow.set_tags(_tags(model, described.tags))
        mlflow.MlflowClient().log_batch(run.info.run_id, metrics)
        if trials:
            mlflow.log_dict({"trials": list(map(dataclasses.asdict, trials))}, "trials.json")
        return log_model(model, name, registered_model_name)


def _parameters(model: Model) -> dict[str, str]:
    return {
        name: value if isinstance(value, str) else json.dumps(value)
        for name, value in {**model.params, "num_boost_round": model.rounds}.items()
    }


def _tags(model: Model, job_tags: Mapping[str, str]) -> dict[str, str]:
    lineage = model.lineage
    tags: dict[str, Any] = {
        "job": lineage.job,
        "model": model.id,
        "versions": ",".join(f"{name}@{number}" for name, number in model.versions.items()),
        "dataset": lineage.dataset_name,
        "dataset_hash": lineage.dataset_hash,
        "label": ",".join(lineage.label),
        "continued_from": lineage.continued_from_version or lineage.continued_from,
        **{f"tag.{key}": value for key, value in job_tags.items()},
    }
    return {_key(f"boostyard.{key}"): value for key, value in tags.items() if value}


def _metrics(
    curves: Mapping[str, Mapping[str, Sequence[float]]], model: Model, trials: Sequence[Trial]
) -> Iterator[Metric]:
    now = round(time.time() * 1000)
    for set_, metrics in curves.items():
        # The mean and the spread stand for the folds.
        if "cv" in curves and re.fullmatch(r"fold_\d+", set_):
            continue
        for metric, values in metrics.items():
            key = _key(f"{set_}-{metric}")
            yield from (Metric(key, value, now, step) for step, value in enumerate(values))
            # MLflow's lists show a curve's last value, which early stopping has gone past.
            score = model.scores.get(set_, {}).get(metric)
            if model.best_iteration is not None and score is not None:
                yield Metric(f"best-{key}", score, now, model.best_iteration)
    for trial in trials:
        if trial.status != "failed":
            yield Metric(_key(f"trial-{trial.metric}"), trial.score, now, trial.number)


def _key(name: str) -> str:
    """In the characters that MLflow takes. It spells ndcg@5 like this for XGBoost too."""
    return re.sub(r"[^\w. -]", "_", name.replace("@", "_at_"))
