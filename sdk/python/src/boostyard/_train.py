"""Training in one call."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from boostyard import options
from boostyard._client import TrainerClient, submit, transport_of
from boostyard._datasets import JobInputs
from boostyard._http import Transport, segment
from boostyard._model import Model
from boostyard._progress import ProgressBar
from boostyard._records import TrainJob
from boostyard._trainers import BuiltinTrainer, Data, HistConfig, Role
from boostyard._waiting import wait_for

if TYPE_CHECKING:
    import pandas as pd


class TrainResult(Model):
    """A model, with the history of its training."""

    def __init__(
        self,
        transport: Transport,
        description: Mapping[str, Any],
        evals_result: dict[str, dict[str, list[float]]],
    ) -> None:
        super().__init__(transport, description)
        self.evals_result = evals_result
        """`{set: {metric: [value per round]}}`, as in XGBoost."""

    @property
    def metrics(self) -> pd.DataFrame:
        """The same as a frame: a row for each round from 0, and a column for each (set, metric)."""
        import pandas as pd

        curves = {
            (set_, metric): values
            for set_, metrics in self.evals_result.items()
            for metric, values in metrics.items()
        }
        frame = pd.DataFrame(curves).rename_axis("iteration")
        return frame.rename_axis(columns=["set", "metric"]) if curves else frame


def train(
    params: Mapping[str, Any] | None,
    data: Data,
    label: Role = None,
    *,
    num_boost_round: int | None = None,
    evals: Mapping[str, Data] | None = None,
    early_stopping_rounds: int | None = None,
    keep_all_rounds: bool | None = None,
    validation_fraction: float | None = None,
    validation_group: Role = None,
    weight: Role = None,
    base_margin: Role = None,
    qid: Role = None,
    label_lower_bound: Role = None,
    label_upper_bound: Role = None,
    features: Sequence[str] | None = None,
    ignore: Sequence[str] | None = None,
    categorical: Sequence[str] | None = None,
    drop_missing_labels: bool | None = None,
    continue_from: Model | str | None = None,
    read_options: Mapping[str, Any] | None = None,
    num_nodes: int | None = None,
    resources_per_node: dict[str, Any] | None = None,
    name: str | None = None,
    tags: dict[str, str] | None = None,
    min_nodes: int | None = None,
    priority: int | None = None,
    max_attempts: int | None = None,
    deadline_seconds: int | None = None,
    agent_labels: dict[str, str] | None = None,
    agents: str | None = None,
    idempotency_key: str | None = None,
    progress: bool | None = None,
    client: TrainerClient | None = None,
) -> TrainResult:
    """Uploads the data, trains on it and waits for the model. Ctrl-C cancels the job.

    The arguments up to `resources_per_node` are those of `HistConfig`, and those from `name` to
    `idempotency_key` stand for the classes in `boostyard.options`. The `progress` bar shows by
    default in terminals and notebooks.
    """
    arguments = dict(locals())
    config = HistConfig(**{f.name: arguments[f.name] for f in dataclasses.fields(HistConfig)})
    chosen = options_among(arguments)
    return run(client or TrainerClient(), config, chosen, progress=progress, keep_data=True)


def options_among(arguments: Mapping[str, Any]) -> list[options.Option]:
    kinds: dict[str, Any] = {
        "name": options.Name,
        "tags": options.Labels,
        "min_nodes": options.MinNodes,
        "priority": options.Priority,
        "max_attempts": options.MaxAttempts,
        "deadline_seconds": options.ActiveDeadlineSeconds,
        "agent_labels": options.AgentLabels,
        "agents": options.Agents,
        "idempotency_key": options.IdempotencyKey,
    }
    return [kinds[name](arguments[name]) for name in kinds if arguments.get(name) is not None]


def run(
    client: TrainerClient,
    config: HistConfig,
    chosen: Sequence[options.Option],
    *,
    progress: bool | None,
    keep_data: bool,
) -> TrainResult:
    transport = transport_of(client)
    inputs = JobInputs(transport, reuse=keep_data)
    bar = ProgressBar(progress)
    name = None
    try:
        bar.show("uploading")
        name = submit(inputs, None, BuiltinTrainer(config), chosen)
        return await_result(client, name, [bar])
    except KeyboardInterrupt:
        if name is not None:
            client.cancel_job(name)
        raise
    finally:
        bar.close()
        if not keep_data:
            inputs.delete_added()


def await_result(
    client: TrainerClient, name: str, callbacks: Sequence[Callable[[TrainJob], None]]
) -> TrainResult:
    transport = transport_of(client)
    pauses = (min(0.05 + 0.01 * poll, 1.0) for poll in itertools.count())
    job = wait_for(transport, name, {"Complete"}, None, pauses, callbacks)
    description = transport.get(f"/models/{segment(str(job.model))}")
    return TrainResult(transport, description, client.get_job_metrics(name))
