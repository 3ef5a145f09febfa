"""Training on Dask collections."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from distributed import Client, default_client

from boostyard._client import TrainerClient, transport_of
from boostyard._errors import BoostyardError, ConflictError, InvalidRequestError
from boostyard._hist import ROLES, hist_spec
from boostyard._hist_config import DaskKeywords, check_keywords
from boostyard._http import segment
from boostyard._progress import ProgressBar
from boostyard._records import TrainJob
from boostyard._submission import Submission, submission_with
from boostyard._train import TrainResult, await_completion, config_among, options_among, result_of
from boostyard.dask._command import Service, require_java
from boostyard.dask._gang import Gang
from boostyard.dask._tables import LocalInputs, Table, index_of

if TYPE_CHECKING:
    import pandas as pd
    from typing_extensions import Unpack

Evals: TypeAlias = Mapping[str, Any] | Sequence[tuple[Any, str]]


def train(
    client: Client | None,
    params: Mapping[str, Any] | None,
    X: Any,
    y: Any = None,
    *,
    sample_weight: Any = None,
    evals: Evals | None = None,
    progress: bool | None = None,
    service: TrainerClient | None = None,
    **keywords: Unpack[DaskKeywords],
) -> TrainResult:
    """Gives the model that `boostyard.train` would for the same rows. Ctrl-C cancels the job.

    Args:
        client: The Dask client; the current one if None.
        X: A Dask frame or array.
        y: A Dask collection with a value for each row, or names of columns of `X`. So too
            `sample_weight` and the other roles.
        evals: By name, or as XGBoost's list of (data, name). Where roles are collections, each is
            `(X, y)` or `(X, {"label": ..., "weight": ...})`.
        service: Reaches Boostyard, at a URL that the workers can reach too.

    The other arguments are those of `boostyard.train`.
    """
    check_keywords("train", keywords, DaskKeywords)
    arguments = {**keywords, "params": params, "label": y, "weight": sample_weight}
    return DaskJob(client, service, X, evals, arguments).run(progress)


class DaskJob:
    """A job on Dask collections. Making it checks what can be known before they are computed."""

    def __init__(
        self,
        client: Client | None,
        service: TrainerClient | None,
        X: Any,
        evals: Evals | None,
        arguments: Mapping[str, Any],
    ) -> None:
        self._client = client or default_client()
        self.service = service or TrainerClient()
        self.index: pd.Index[Any] | None = None
        """The training frame's, once a job with `out_of_fold` has run."""
        transport = transport_of(self.service)
        training = Table("training", X, {role: arguments.get(role) for role in ROLES})
        pairs = evals.items() if isinstance(evals, Mapping) else [p[::-1] for p in evals or []]
        sets = {name: _evaluation(name, given) for name, given in pairs}
        self._tables = [training, *sets.values()]

        data, values = training.outline()
        outlines = {name: table.outline() for name, table in sets.items()}
        config = config_among(
            {**arguments, "data": data, **training.named, **values, "evals": outlines}
        )
        self._needs_index = bool(config.out_of_fold) and hasattr(X, "columns")
        self._submission = submission_with(options_among(arguments))
        self._submission.spec |= hist_spec(config, LocalInputs(transport, self._tables))

        # The job would be refused too, but only once all partitions have been computed.
        check = transport.post("/parameters/check", {"params": self._submission.spec["params"]})
        if check["errors"]:
            raise InvalidRequestError("; ".join(check["errors"].values()), 400, "invalid_parameter")
        require_java(self._client)

    def run(self, progress: bool | None, *callbacks: Callable[[TrainJob], None]) -> TrainResult:
        client, submission = self._client, self._submission
        with contextlib.closing(ProgressBar(progress)) as bar:
            bar.show("computing partitions")
            partitions = [table.partitions(client) for table in self._tables]
            if self._needs_index:
                self.index = index_of(client, partitions[0])
            gang = Gang(client, list(itertools.chain(*partitions)))
            try:
                gang.gather(lambda: bar.show("writing partitions"))
                submission.spec["resources_per_node"] = {"cpu": max(client.nthreads().values())}
                return _Run(self.service, gang, bar, submission).finish(callbacks)
            finally:
                gang.disband()


def _evaluation(name: str, given: Any) -> Table:
    if not isinstance(given, tuple):
        return Table(repr(name), given, {})
    if len(given) != 2:
        raise ValueError(f"evals[{name!r}] must be X, (X, y) or (X, {{role: values}})")
    data, roles = given
    return Table(repr(name), data, roles if isinstance(roles, dict) else {"label": roles})


class _Run:
    """A job on a gang. When members are lost, it is suspended until others hold their rows."""

    def __init__(
        self, service: TrainerClient, gang: Gang, bar: ProgressBar, submission: Submission
    ) -> None:
        self._service = service
        self._transport = transport_of(service)
        self._gang = gang
        self._bar = bar
        spec = {**submission.spec, "agents": "own", "num_nodes": len(gang)}
        self._name = str(self._transport.post("/jobs", spec, key=submission.key)["name"])

    def finish(self, callbacks: Sequence[Callable[[TrainJob], None]]) -> TrainResult:
        try:
            token = self._transport.post(f"/jobs/{segment(self._name)}/agent-token")["secret"]
            self._for_agents = Service.behind(self._transport, token)
            self._gang.start_agents(self._for_agents)
            job = await_completion(self._service, self._name, [*callbacks, self._bar, self._mend])
            return result_of(self._service, job)
        except BaseException:
            # Nothing else would ever supply it with agents.
            with contextlib.suppress(BoostyardError, TimeoutError):
                self._service.cancel_job(self._name)
            raise

    def _mend(self, job: TrainJob) -> None:
        if job.status not in ("Created", "Running") or self._gang.is_whole():
            return
        # A conflict says that the job has ended, which the next poll will see.
        with contextlib.suppress(ConflictError):
            self._service.suspend_job(self._name)
            self._gang.gather(self._require_unfinished)
            size = len(self._gang)
            self._service.resume_job(self._name, num_nodes=size, min_nodes=size)
            self._gang.start_agents(self._for_agents)

    def _require_unfinished(self) -> None:
        self._bar.show(f"{self._name}: waiting for Dask to recompute lost partitions")
        if self._service.get_job(self._name).status in ("Cancelled", "Failed"):
            raise ConflictError("the job has ended")
