"""Training in one call."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from boostyard import options
from boostyard._client import TrainerClient, submit, transport_of
from boostyard._datasets import JobInputs
from boostyard._http import Transport, segment
from boostyard._model import Model
from boostyard._progress import ProgressBar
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
    settings: list[tuple[Any, Any]] = [
        (options.Name, name),
        (options.Labels, tags),
        (options.MinNodes, min_nodes),
        (options.Priority, priority),
        (options.MaxAttempts, max_attempts),
        (options.ActiveDeadlineSeconds, deadline_seconds),
        (options.AgentLabels, agent_labels),
        (options.IdempotencyKey, idempotency_key),
    ]
    chosen = [option(value) for option, value in settings if value is not None]
    return run(client or TrainerClient(), config, chosen, progress=progress, keep_data=True)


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
        pauses = (min(0.05 + 0.01 * poll, 1.0) for poll in itertools.count())
        job = wait_for(transport, name, {"Complete"}, None, pauses, [bar])
    except KeyboardInterrupt:
        if name is not None:
            client.cancel_job(name)
        raise
    finally:
        bar.close()
        if not keep_data:
            inputs.delete_added()
    description = transport.get(f"/models/{segment(str(job.model))}")
    return TrainResult(transport, description, client.get_job_metrics(name))
