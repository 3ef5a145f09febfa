"""A job that the local engine runs."""

from __future__ import annotations

import dataclasses
import logging
import math
import queue
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime, timezone
from typing import TYPE_CHECKING, Any

from boostyard import _predictions, options
from boostyard._config import BackendConfig
from boostyard._errors import JobFailedError
from boostyard._hist import hist_spec
from boostyard._hist_config import HistConfig
from boostyard._local.blobs import Blobs
from boostyard._local.engine import Call, Reply, start
from boostyard._local.tables import needs_service, table_of
from boostyard._model import Model
from boostyard._model_file import signature_of
from boostyard._model_loading import description_of_file
from boostyard._records import HIST, JobError, Progress, Step, TrainJob, runtime_named
from boostyard._submission import refuse_command, submission_with
from boostyard._trials import SearchProgress, Trial, trial_from

if TYPE_CHECKING:
    import pandas as pd

_BEST_TRIAL_SET = "best_trial"


class _Inputs:
    """Gathers a job's tables and the model that it continues."""

    def __init__(self) -> None:
        self.blobs = Blobs()
        self.tables: dict[str, Any] = {}
        self.model: dict[str, Any] = {}

    def id_of(
        self, data: Any, read_options: Mapping[str, Any] | None, roles: Mapping[str, Any]
    ) -> str:
        name = f"evaluation set {len(self.tables)}" if self.tables else "the data"
        self.tables[name] = table_of(self.blobs, data, read_options, roles, name=name)
        return name

    def log_notes(self, unwanted: Collection[str]) -> None:
        """The engine has notes only once it has read the data, and only on what the job uses."""

    def reference_of(self, model: Model | str) -> str:
        if isinstance(model, str):
            raise needs_service(f"continuing from {model!r}, rather than from a Model,")
        if not isinstance(model, Model):
            raise ValueError(f"a {type(model).__name__} is no model; give what load_model returns")
        self.model = model._local_file().attach(self.blobs)
        return str(model._description["id"])


def training_call(config: HistConfig, **more: Any) -> tuple[Call, dict[str, Any]]:
    """The call, not yet open, and the job's spec."""
    for name in ("register", "sites"):
        if getattr(config, name) is not None:
            raise needs_service(name)
    start()
    inputs = _Inputs()
    spec = hist_spec(config, inputs)
    resources = spec["resources_per_node"]
    if resources.get("gpu"):
        spec["params"].setdefault("device", "cuda")
    request = {"operation": "train", "spec": spec, "tables": inputs.tables, **inputs.model, **more}
    if resources.get("cpu", 0) > 0:
        request["threads"] = resources["cpu"]
    return Call(request, inputs.blobs), spec


def log_note(reply: Reply, told: set[str]) -> None:
    """An evaluation set mostly has the notes of the training data."""
    if (note := reply.body.get("note")) and note not in told:
        told.add(note)
        logging.getLogger("boostyard").warning("%s", note)


class LocalJob:
    """Runs one job, and then answers for it as a `TrainerClient` would."""

    def __init__(self, config: BackendConfig) -> None:
        self.config = config
        self._job = TrainJob("", runtime_named(HIST), [], 1, datetime.now(timezone.utc), "Running")
        self._trials: dict[int, Trial] = {}
        self._out_of_fold = b""
        self._classes: Callable[[], list[str] | None] = list

    def run(
        self,
        config: HistConfig,
        chosen: Sequence[options.Option],
        callbacks: Sequence[Callable[[TrainJob], None]],
    ) -> tuple[dict[str, Any], dict[str, dict[str, list[float]]], bytes]:
        """The model's description, its curves and its file. Options that place a job do nothing."""
        submission = submission_with(chosen)
        refuse_command(submission)
        self._update(name=submission.spec["name"], tags=submission.spec.get("tags", {}))
        call, spec = training_call(config)
        with call:
            last = self._follow(call, submission.spec.get("deadline_seconds"), callbacks)
        file, curves = bytes(last.blobs[0]), last.body["curves"]
        description = description_of_file(file) | {
            key: last.body[key] for key in ("params", "rounds", "default_rounds", "best_iteration")
        }
        description |= {
            "job": self._job.name,
            "label": spec["data"].get("label"),
            "continued_from": spec["continue_from"],
            "metrics": self._scores(last.body),
        }
        self._out_of_fold = bytes(last.blobs[1]) if len(last.blobs) > 1 else b""
        self._classes = lambda: signature_of(file, {}).classes
        rounds = last.body["rounds"] - last.body["inherited_rounds"]
        self._update(
            status="Complete", progress=Progress(rounds, self._job.progress.total or rounds)
        )
        for callback in callbacks:
            callback(self._job)
        return description, curves, file

    def get_job(self, name: str) -> TrainJob:
        return self._job

    def list_job_trials(self, name: str) -> list[Trial]:
        return [self._trials[number] for number in sorted(self._trials)]

    def get_job_out_of_fold(self, name: str) -> pd.DataFrame:
        return _predictions.out_of_fold_frame(self._out_of_fold, self._classes() or [])

    def _follow(
        self, call: Call, seconds: int | None, callbacks: Sequence[Callable[[TrainJob], None]]
    ) -> Reply:
        deadline = None if seconds is None else time.monotonic() + seconds
        told: set[str] = set()
        while True:
            try:
                left = None if deadline is None else deadline - time.monotonic()
                reply = call.receive(None if left is None else max(left, 0))
            except queue.Empty:
                message = f"it had not ended within its deadline of {seconds} s"
                self._update(status="Failed", error=JobError("deadline_exceeded", message))
                raise JobFailedError(
                    f"job {self._job.name!r} is Failed: {message}", self._job
                ) from None
            if reply.body.get("done"):
                return reply
            log_note(reply, told)
            if self._take(reply.body):
                for callback in callbacks:
                    callback(self._job)

    def _take(self, news: Mapping[str, Any]) -> bool:
        if "phase" in news:
            self._update(steps=[Step("node-0", "Running", self._job.name, phase=news["phase"])])
        elif "round" in news:
            self._update(progress=Progress(news["round"], news["total"]))
        elif "trial" in news:
            self._trials[news["trial"]["number"]] = trial_from(news["trial"])
            best = self._trials.get(news["best"])
            self._update(trials=SearchProgress(len(self._trials), news["total"], best))
        return bool(self._job.steps)

    def _update(self, **changes: Any) -> None:
        self._job = dataclasses.replace(self._job, **changes)

    def _scores(self, result: Mapping[str, Any]) -> dict[str, dict[str, float | None]]:
        """At the best round, or else at the last."""
        best = result["best_iteration"]
        at = -1 if best is None else max(best - result["inherited_rounds"], 0)
        scores = {
            set_: {metric: _unless_nan(c[min(at, len(c) - 1)]) for metric, c in curves.items()}
            for set_, curves in result["curves"].items()
        }
        if self._job.trials and (winner := self._job.trials.best):
            scores[_BEST_TRIAL_SET] = {winner.metric: winner.score}
        return scores


def _unless_nan(value: float) -> float | None:
    return None if math.isnan(value) else value
