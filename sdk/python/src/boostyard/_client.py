"""The client: Kubeflow's `TrainerClient`, and what Boostyard has beyond it."""

from __future__ import annotations

import itertools
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime, timezone
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from boostyard import _datasets, _predictions, _records
from boostyard._config import BackendConfig
from boostyard._errors import ApiError, BoostyardError, ConflictError, NotFoundError
from boostyard._hist import Uploads, hist_spec
from boostyard._hist_config import Data, HistConfig, check_keywords
from boostyard._http import Transport, segment
from boostyard._logs import read_log
from boostyard._model import Model
from boostyard._records import Artifact, Dataset, Event, OutputPart, Runtime, TrainerType, TrainJob
from boostyard._registry import Registry
from boostyard._scoring_spec import ScoringKeywords, folder_for_parts, scoring_spec
from boostyard._service_predictor import import_file
from boostyard._submission import Submission, code_spec, refuse_command, submission_with
from boostyard._trainers import (
    BuiltinTrainer,
    CommandTrainer,
    CustomTrainerContainer,
    Trainer,
)
from boostyard._trials import Trial, number_from, trial_from
from boostyard._waiting import STATUSES, wait_for
from boostyard.options import Option

if TYPE_CHECKING:
    import pandas as pd
    from typing_extensions import Unpack

_LIST_PACKAGES = """\
import importlib.metadata, sys
print("Python:", sys.version)
found = {d.name: d.version for d in reversed(list(importlib.metadata.distributions())) if d.name}
for name in sorted(found, key=str.lower):
    print(name, found[name])
"""


class TrainerClient:
    """Submits jobs and manages what they use and make. It is safe to share between threads.

    With no `backend_config` it uses BOOSTYARD_URL and BOOSTYARD_TOKEN, or else the local service.
    Bad arguments raise `ValueError`, time limits `TimeoutError`, and all else `RuntimeError`.
    """

    def __init__(self, backend_config: BackendConfig | None = None) -> None:
        if not isinstance(backend_config or BackendConfig(), BackendConfig):
            raise ValueError(
                f"backend_config must be a BackendConfig, not a {type(backend_config).__name__}"
            )
        self._transport = Transport(backend_config or BackendConfig())

    @property
    def registry(self) -> Registry:
        """Models' names, versions and aliases."""
        return Registry(self._transport)

    def list_runtimes(self) -> list[Runtime]:
        return [_records.runtime_named(item["name"]) for item in self._transport.items("/runtimes")]

    def get_runtime(self, name: str) -> Runtime:
        runtimes = {runtime.name: runtime for runtime in self.list_runtimes()}
        if name not in runtimes:
            message = f"there is no runtime {name!r}; choose from {', '.join(runtimes)}"
            raise NotFoundError(message, 404, "runtime_not_found")
        return runtimes[name]

    def get_runtime_packages(self, runtime: Runtime) -> None:
        """Prints the Python and the packages that a function gets, by way of a temporary job."""
        if runtime.trainer.trainer_type == TrainerType.BUILTIN_TRAINER:
            raise ValueError(f"the runtime {runtime.name} runs no Python, and has no packages")
        name = self.train(runtime, trainer=CommandTrainer(["python", "-c", _LIST_PACKAGES]))
        try:
            self.wait_for_job_status(name, polling_interval=0.25)
            print("\n".join(self.get_job_logs(name)))
        finally:
            self.delete_job(name)

    def train(
        self,
        runtime: str | Runtime | None = None,
        initializer: None = None,
        trainer: Trainer | None = None,
        options: Sequence[Option] | None = None,
    ) -> str:
        """Submits a job, and returns its name without waiting. The trainer implies the runtime."""
        if initializer is not None:
            raise ValueError(
                "Boostyard has no initializers; give data to a BuiltinTrainer as trainer=, "
                "or let the function fetch it"
            )
        inputs = Uploads(self._transport, reuse=True)
        return submit(inputs, runtime, trainer, options)

    def score(
        self,
        model: Model | str,
        data: Data,
        *,
        options: Sequence[Option] | None = None,
        **keywords: Unpack[ScoringKeywords],
    ) -> str:
        """Submits a job that scores a table on the agents, and returns its name without waiting."""
        check_keywords("score", keywords, ScoringKeywords)
        inputs = _datasets.JobInputs(self._transport, reuse=True, is_for_model=True)
        submission = submission_with(options or [])
        refuse_command(submission)
        return _post_job(inputs, submission, lambda: scoring_spec(model, data, keywords, inputs))

    def list_jobs(self, runtime: Runtime | None = None) -> list[TrainJob]:
        """The team's jobs, newest first."""
        jobs = map(_records.job_from, self._transport.items("/jobs"))
        wanted = getattr(runtime, "name", runtime)
        return [job for job in jobs if wanted in (None, job.runtime.name)]

    def get_job(self, name: str) -> TrainJob:
        return _records.job_from(self._transport.get(_job(name)))

    def get_job_logs(
        self, name: str, step: str | None = "node-0", follow: bool | None = False
    ) -> Iterator[str]:
        """A step's lines, or with `step=None` all steps'. An unknown step has none.

        With `follow`, it waits for more until the job has ended, through restarts of the service.
        """
        return read_log(self._transport, name, step, bool(follow))

    def get_job_events(self, name: str) -> list[Event]:
        """Oldest first."""
        events = self._transport.items(f"{_job(name)}/events")
        return [_records.event_from(name, event) for event in events]

    def wait_for_job_status(
        self,
        name: str,
        status: set[str] = {"Complete"},  # noqa: B006
        timeout: float = 600,
        polling_interval: float = 2,
        callbacks: list[Callable[[TrainJob], None]] | None = None,
    ) -> TrainJob:
        """Returns the job once it has one of the statuses. A Complete job has been Running.

        Raises at once if it ends otherwise: `JobFailedError` or `JobCancelledError`.
        """
        wanted = {status} if isinstance(status, str) else set(status)
        if not wanted or not wanted <= STATUSES:
            raise ValueError(f"status is {status!r}; choose from {', '.join(sorted(STATUSES))}")
        if not 0 < polling_interval < timeout:
            raise ValueError(
                f"polling_interval is {polling_interval}; choose above 0 and below the timeout "
                f"of {timeout}"
            )
        pauses = itertools.repeat(polling_interval)
        return wait_for(self._transport, name, wanted, timeout, pauses, callbacks or [])

    def delete_job(self, name: str) -> None:
        """Stops the job, and deletes its log, metrics and artifacts. Its model stays."""
        self._transport.delete(_job(name))

    def cancel_job(self, name: str) -> TrainJob:
        """A job that has ended stays as it is."""
        return _records.job_from(self._transport.post(f"{_job(name)}/cancel"))

    def suspend_job(self, name: str) -> TrainJob:
        """Stops the job's nodes. Our engine later goes on from its checkpoint; code starts over."""
        return _records.job_from(self._transport.post(f"{_job(name)}/suspend"))

    def resume_job(
        self, name: str, *, num_nodes: int | None = None, min_nodes: int | None = None
    ) -> TrainJob:
        """Queues a suspended job again, at another size if one is given."""
        size = {"num_nodes": num_nodes, "min_nodes": min_nodes}
        return _records.job_from(self._transport.post(f"{_job(name)}/resume", size))

    def get_job_metrics(self, name: str) -> dict[str, dict[str, list[float]]]:
        """`{set: {metric: [value per round]}}` so far, as XGBoost's `evals_result`."""
        return {
            set_: {metric: list(map(number_from, values)) for metric, values in curves.items()}
            for set_, curves in self._transport.get(f"{_job(name)}/metrics").items()
        }

    def list_job_trials(self, name: str) -> list[Trial]:
        """Those of a search that have ended, by number."""
        return [trial_from(trial) for trial in self._transport.items(f"{_job(name)}/trials")]

    def get_job_out_of_fold(self, name: str) -> pd.DataFrame:
        """Of a Complete job with `out_of_fold`: each row's `fold` and prediction, in order."""
        content = self._transport.read(f"{_job(name)}/out-of-fold")
        return _predictions.out_of_fold_frame(content, self.get_job_model(name).classes or [])

    def get_job_model(self, name: str) -> Model:
        job = self.get_job(name)
        if job.status != "Complete":
            message = f"job {name!r} is {job.status}; only a Complete job has a model"
            raise ConflictError(message, 409, "model_not_ready")
        if job.model is None:
            raise NotFoundError(f"job {name!r} left no XGBoost model", 404, "model_not_found")
        return self.get_model(job.model)

    def list_job_artifacts(self, name: str, step: str | None = None) -> list[Artifact]:
        """The files that the job's code left in the working folder of one step, or of all."""
        files = self._transport.items(f"{_job(name)}/artifacts", step=step)
        return [_records.artifact_from(file) for file in files]

    def read_job_artifact(self, name: str, path: str, step: str = "node-0") -> bytes:
        return self._transport.read(f"{_job(name)}/artifacts/file", step=step, path=path)

    def download_job_artifacts(
        self, name: str, folder: str | os.PathLike[str], step: str | None = None
    ) -> list[Path]:
        """Writes each artifact to `folder/<step>/<path>`, and returns those files."""
        root = Path(folder).expanduser().resolve()
        files = []
        for artifact in self.list_job_artifacts(name, step):
            file = (root / artifact.step / artifact.path).resolve()
            if not file.is_relative_to(root):
                raise BoostyardError(f"the artifact {artifact.path!r} would lie outside {root}")
            file.parent.mkdir(parents=True, exist_ok=True)
            route = f"{_job(name)}/artifacts/file"
            self._transport.download(route, file, step=artifact.step, path=artifact.path)
            files.append(file)
        return files

    def list_job_parts(self, name: str) -> list[OutputPart]:
        """What a Complete scoring job wrote, in the order of the rows."""
        return [_records.part_from(part) for part in self._transport.items(f"{_job(name)}/parts")]

    def download_job_parts(self, name: str, folder: str | os.PathLike[str]) -> list[Path]:
        """Writes them to a new or empty folder once all have come, and returns those files."""
        target = folder_for_parts(folder)
        parts = {part.number: Path(part.name).name for part in self.list_job_parts(name)}
        target.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=target) as draft:
            for number, file in parts.items():
                self._transport.download(f"{_job(name)}/parts/{number}", Path(draft, file))
            return [Path(draft, file).replace(target / file) for file in parts.values()]

    def upload_dataset(
        self, data: Data, *, name: str | None = None, read_options: Mapping[str, Any] | None = None
    ) -> Dataset:
        """Uploads a table in memory, a file or a folder of parts, for many jobs to use."""
        with _datasets.as_files(data, read_options) as files:
            named = {"filename": name} if name else {}
            return _records.dataset_from(_datasets.upload(self._transport, files, **named))

    def register_dataset(
        self, source: str | os.PathLike[str], *, read_options: Mapping[str, Any] | None = None
    ) -> Dataset:
        """Registers an s3:// URI or a path of the service's, and waits until it has been read."""
        registered = _datasets.register(self._transport, os.fspath(source), read_options)
        return _records.dataset_from(registered)

    def list_datasets(self) -> list[Dataset]:
        return [_records.dataset_from(item) for item in self._transport.items("/datasets")]

    def get_dataset(self, id: str) -> Dataset:
        return _records.dataset_from(self._transport.get(f"/datasets/{segment(id)}"))

    def delete_dataset(self, id: str) -> None:
        self._transport.delete(f"/datasets/{segment(id)}")

    def list_models(
        self,
        *,
        search: str | None = None,
        registered: bool | None = None,
        imported: bool | None = None,
        objective: str | None = None,
        since: datetime | None = None,
        sort: Literal["created", "job", "rounds", "size"] | None = None,
        order: Literal["asc", "desc"] | None = None,
    ) -> list[Model]:
        """Newest first. `search` looks in ids, names, jobs, datasets, labels and objectives."""
        items = self._transport.items(
            "/models",
            search=search,
            registered=registered,
            imported=imported,
            objective=objective,
            since=since and since.astimezone(timezone.utc).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
            sort=sort,
            order=order,
        )
        return [Model(self._transport, item) for item in items]

    def get_model(self, id: str) -> Model:
        """By its id, or such as "churn@champion". It stays that model when the alias moves."""
        return Model(self._transport, self._transport.get(f"/models/{segment(id)}"))

    def import_model(self, model: Any, *, register: str | None = None) -> Model:
        """Stores an XGBoost model: a `Booster`, the path of its file, or the file's bytes.

        Bytes that the team has already give that model. `register` makes it a version of a name.
        """
        if hasattr(model, "save_raw"):
            model = model.save_raw()
        is_content = isinstance(model, (bytes, bytearray))
        file = bytes(model) if is_content else Path(model).expanduser().read_bytes()
        return Model(self._transport, import_file(self._transport, file, register=register))

    def delete_model(self, id: str) -> None:
        """By its id if it is not registered, or else one version by its number, with no alias."""
        self._transport.delete(f"/models/{segment(id)}")


def submit(
    inputs: Uploads,
    runtime: str | Runtime | None,
    trainer: Trainer | None,
    options: Sequence[Option] | None,
) -> str:
    if not isinstance(trainer, Trainer | None):
        raise ValueError(f"trainer is a {type(trainer).__name__}; give one of boostyard's trainers")
    implied = _records.HIST if isinstance(trainer, BuiltinTrainer) else _records.XGBOOST_DISTRIBUTED
    asked = getattr(runtime, "name", runtime) or implied
    if asked != implied and asked in (_records.HIST, _records.XGBOOST_DISTRIBUTED):
        raise ValueError(f"the runtime {asked} cannot run this trainer; choose {implied}")
    submission = submission_with(options or [])

    def spec() -> dict[str, Any]:
        if not isinstance(trainer, BuiltinTrainer):
            return code_spec(trainer or CustomTrainerContainer(""), submission)
        if not isinstance(trainer.config, HistConfig):
            raise ValueError("a BuiltinTrainer's config must be a HistConfig")
        refuse_command(submission)
        return hist_spec(trainer.config, inputs)

    return _post_job(inputs, submission, lambda: {**spec(), "runtime": asked})


def _post_job(
    inputs: _datasets.JobInputs, submission: Submission, make_spec: Callable[[], dict[str, Any]]
) -> str:
    """Making the spec uploads data, which is deleted again if the job is refused."""
    try:
        spec = {**submission.spec, **make_spec()}
        return str(inputs.transport.post("/jobs", spec, key=submission.key)["name"])
    except (ApiError, ValueError):
        inputs.delete_added()
        raise


def transport_of(client: TrainerClient) -> Transport:
    return client._transport


def _job(name: str) -> str:
    return f"/jobs/{segment(name)}"
