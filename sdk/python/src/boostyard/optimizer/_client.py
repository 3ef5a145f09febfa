"""Kubeflow's `OptimizerClient`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

from boostyard._client import TrainerClient, transport_of
from boostyard._config import BackendConfig
from boostyard._errors import NotFoundError
from boostyard._hist_config import HistConfig
from boostyard._http import segment
from boostyard._records import Event, TrainJob, job_from
from boostyard._search_space import Space
from boostyard._trainers import BuiltinTrainer, TrainJobTemplate
from boostyard.optimizer._translation import optimization_job_from, result_from, search_config
from boostyard.optimizer._types import (
    Algorithm,
    Objective,
    OptimizationJob,
    RandomSearch,
    Result,
    TrialConfig,
)


class OptimizerClient:
    """Submits searches, and reads their trials. It connects as `TrainerClient` does.

    A search is one job, which also trains the winner: `TrainerClient.get_job_model` gives that.
    """

    def __init__(self, backend_config: BackendConfig | None = None) -> None:
        self._jobs = TrainerClient(backend_config)
        self._transport = transport_of(self._jobs)

    def optimize(
        self,
        trial_template: TrainJobTemplate,
        *,
        trial_config: TrialConfig | None = None,
        search_space: Space,
        objectives: list[Objective] | None = None,
        algorithm: Algorithm | None = None,
    ) -> str:
        """Submits a search, and returns its name without waiting.

        The template's trainer is a `BuiltinTrainer`. Trials are compared by the first objective,
        and the others are reported as the winner trains. As in Kubeflow, the default is a random
        search of ten trials.
        """
        if not search_space:
            raise ValueError("search_space is empty; boostyard.tune has a built-in one")
        trainer = trial_template.trainer
        if not (isinstance(trainer, BuiltinTrainer) and isinstance(trainer.config, HistConfig)):
            raise ValueError(
                "only Boostyard's own engine can search; give the template "
                "trainer=BuiltinTrainer(HistConfig(...))"
            )
        config = search_config(
            trainer.config,
            search_space,
            trial_config or TrialConfig(),
            objectives or [Objective()],
            algorithm or RandomSearch(),
        )
        return self._jobs.train(
            trial_template.runtime, trial_template.initializer, BuiltinTrainer(config)
        )

    def list_jobs(self) -> list[OptimizationJob]:
        """The team's searches, newest first."""
        return [self._with_trials(job) for job in self._transport.items("/jobs") if job["search"]]

    def get_job(self, name: str) -> OptimizationJob:
        return self._with_trials(self._search(name))

    def get_job_logs(
        self, name: str, trial_name: str | None = None, follow: bool = False
    ) -> Iterator[str]:
        """The search's log, or just its lines on one trial."""
        self._search(name)
        lines = self._jobs.get_job_logs(name, follow=follow)
        if trial_name is None:
            return lines
        number = trial_name.removeprefix(f"{name}-")
        if not number.isdecimal():
            raise ValueError(f"trial_name is {trial_name!r}; give a name such as '{name}-1'")
        return filter(re.compile(rf"trial {number}\b").match, lines)

    def get_best_results(self, name: str) -> Result | None:
        """The best trial so far, whose score is the best of many and so optimistic."""
        trials = job_from(self._search(name)).trials
        return result_from(trials.best) if trials and trials.best else None

    def wait_for_job_status(
        self,
        name: str,
        status: set[str] = {"Complete"},  # noqa: B006
        timeout: float = 3600,
        polling_interval: float = 2,
        callbacks: list[Callable[[OptimizationJob], None]] | None = None,
    ) -> OptimizationJob:
        """As `TrainerClient.wait_for_job_status`."""

        def notify(_: TrainJob) -> None:
            job = self.get_job(name)
            for callback in callbacks or []:
                callback(job)

        watchers: list[Callable[[TrainJob], None]] = [notify] if callbacks else []
        self._jobs.wait_for_job_status(name, status, timeout, polling_interval, watchers)
        return self.get_job(name)

    def delete_job(self, name: str) -> None:
        """Stops the search, and deletes its trials. The winner's model stays."""
        self._search(name)
        self._jobs.delete_job(name)

    def get_job_events(self, name: str) -> list[Event]:
        self._search(name)
        return self._jobs.get_job_events(name)

    def _search(self, name: str) -> Any:
        job = self._transport.get(f"/jobs/{segment(name)}")
        if not job["search"]:
            message = f"job {name!r} is no search; TrainerClient has it"
            raise NotFoundError(message, 404, "job_not_found")
        return job

    def _with_trials(self, job: Any) -> OptimizationJob:
        return optimization_job_from(job, self._jobs.list_job_trials(job["name"]))
