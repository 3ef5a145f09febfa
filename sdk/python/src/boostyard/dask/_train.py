"""Training on Dask collections."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from distributed import Client, default_client

from boostyard._client import TrainerClient, transport_of
from boostyard._errors import BoostyardError, ConflictError, InvalidRequestError
from boostyard._hist import ROLES, hist_spec
from boostyard._hist_config import DaskKeywords, check_keywords
from boostyard._http import segment
from boostyard._progress import ProgressBar
from boostyard._records import TrainJob
from boostyard._submission import Submission, submission_with
from boostyard._train import TrainResult, await_result, config_among, options_among
from boostyard.dask._command import Service, require_java
from boostyard.dask._gang import Gang
from boostyard.dask._tables import LocalInputs, Table

if TYPE_CHECKING:
    from typing_extensions import Unpack


def train(
    client: Client | None,
    params: Mapping[str, Any] | None,
    X: Any,
    y: Any = None,
    *,
    sample_weight: Any = None,
    evals: Mapping[str, Any] | Sequence[tuple[Any, str]] | None = None,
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
    check_keywords(keywords, DaskKeywords)
    arguments: dict[str, Any] = {**keywords, "params": params, "label": y, "weight": sample_weight}
    client, service = client or default_client(), service or TrainerClient()
    training = Table("training", X, {role: arguments.get(role) for role in ROLES})
    pairs = evals.items() if isinstance(evals, Mapping) else [pair[::-1] for pair in evals or []]
    sets = {set_name: _evaluation(set_name, given) for set_name, given in pairs}
    tables = [training, *sets.values()]

    data, values = training.outline()
    arguments |= {"data": data, **training.named, **values}
    arguments["evals"] = {set_name: table.outline() for set_name, table in sets.items()}
    config = config_among(arguments)
    submission = submission_with(options_among(arguments))
    submission.spec |= hist_spec(config, LocalInputs(transport_of(service), tables))

    # The job would be refused too, but only once all partitions have been computed.
    check = transport_of(service).post("/parameters/check", {"params": submission.spec["params"]})
    if check["errors"]:
        raise InvalidRequestError("; ".join(check["errors"].values()), 400, "invalid_parameter")
    require_java(client)
    bar = ProgressBar(progress)
    with contextlib.closing(bar):
        bar.show("computing partitions")
        gang = Gang(client, [part for table in tables for part in table.partitions(client)])
        try:
            gang.gather(lambda: bar.show("writing partitions"))
            submission.spec["resources_per_node"] = {"cpu": max(client.nthreads().values())}
            return _Run(service, gang, bar, submission).finish()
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

    def finish(self) -> TrainResult:
        try:
            token = self._transport.post(f"/jobs/{segment(self._name)}/agent-token")["secret"]
            self._for_agents = Service.behind(self._transport, token)
            self._gang.start_agents(self._for_agents)
            return await_result(self._service, self._name, [self._bar, self._mend])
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
