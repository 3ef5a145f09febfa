"""Holds `boostyard.optimizer` to the real `kubeflow.optimizer`, and runs a search through it."""

import dataclasses
from typing import Any

import pytest
from kubeflow import optimizer as kubeflow
from kubeflow.optimizer.types import algorithm_types, optimization_types, search_types

from boostyard import (
    BuiltinTrainer,
    CommandTrainer,
    HistConfig,
    NotFoundError,
    TrainerClient,
    optimizer,
    options,
)
from boostyard.optimizer import (
    Objective,
    OptimizerClient,
    RandomSearch,
    Search,
    TrainJobTemplate,
    TrialConfig,
)
from harness import CHURN, PATIENCE, parameters

METHODS = [name for name in vars(kubeflow.OptimizerClient) if name == "__init__" or name[0] != "_"]
TYPES = [
    kind
    for module in (algorithm_types, optimization_types, search_types)
    for kind in vars(module).values()
    if dataclasses.is_dataclass(kind) and kind.__module__ == module.__name__
]
CONFIG = HistConfig(CHURN, "churned", ignore=["customer_id"], folds=2, num_boost_round=5)
SPACE = {"eta": Search.loguniform(0.1, 0.9), "max_depth": Search.choice([2, 3])}


def test_the_names_and_arguments_are_kubeflows() -> None:
    assert set(kubeflow.__all__) - set(optimizer.__all__) == {"KubernetesBackendConfig"}
    assert len(METHODS) == 9 and len(TYPES) == 10
    for name in METHODS:
        theirs = getattr(kubeflow.OptimizerClient, name)
        assert parameters(getattr(OptimizerClient, name)) == parameters(theirs)
    for kind in TYPES:
        assert parameters(getattr(optimizer, kind.__name__)) == parameters(kind)
    for name in ("uniform", "loguniform", "choice"):
        assert parameters(getattr(Search, name)) == parameters(getattr(kubeflow.Search, name))
    for kind in (optimization_types.Direction, search_types.Distribution):
        assert repr(list(getattr(optimizer, kind.__name__))) == repr(list(kind))
    for name, kind in algorithm_types.ALGORITHM_REGISTRY.items():
        assert getattr(optimizer, kind.__name__)().algorithm_name == name


@pytest.mark.parametrize(
    ("trainer", "arguments", "cause"),
    [
        (CommandTrainer(["true"]), {}, "BuiltinTrainer"),
        (BuiltinTrainer(CONFIG), {"search_space": {}}, "search_space is empty"),
        (BuiltinTrainer(CONFIG), {"objectives": [Objective("ndcg@3")]}, 'direction="maximize"'),
        (BuiltinTrainer(CONFIG), {"algorithm": "random"}, "algorithm is 'random'"),
        (BuiltinTrainer(dataclasses.replace(CONFIG, trials=3)), {}, "the template has trials"),
        (
            BuiltinTrainer(dataclasses.replace(CONFIG, params={"seed": 1})),
            {"algorithm": RandomSearch(2)},
            "params has another",
        ),
    ],
)
def test_mistakes_are_value_errors(trainer: Any, arguments: Any, cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        OptimizerClient().optimize(
            TrainJobTemplate(trainer), **{"search_space": SPACE, **arguments}
        )


def test_a_search_reads_as_in_kubeflow(client: TrainerClient) -> None:
    searches = OptimizerClient()
    asked: dict[str, Any] = {
        "search_space": SPACE,
        "objectives": [Objective("auc", "maximize"), Objective("logloss")],
        "algorithm": RandomSearch(7),
        "trial_config": TrialConfig(3),
    }
    name = searches.optimize(TrainJobTemplate(BuiltinTrainer(CONFIG)), **asked)
    polled: list[optimizer.OptimizationJob] = []
    job = searches.wait_for_job_status(name, {"Complete"}, PATIENCE, 0.1, [polled.append])

    assert {field: getattr(job, field) for field in asked} == asked
    assert polled[-1] == job and job in searches.list_jobs()
    assert [trial.name for trial in job.trials] == [f"{name}-{n}" for n in (1, 2, 3)]
    best = max(job.trials, key=lambda trial: float(trial.metrics[0].latest))
    assert searches.get_best_results(name) == optimizer.Result(best.parameters, best.metrics)
    winner = client.get_job_model(name)
    assert winner.params["eta"] == pytest.approx(float(best.parameters["eta"]))
    assert winner.scores["train"].keys() == {"auc", "logloss"}
    (line,) = searches.get_job_logs(name, best.name)
    assert "auc" in line and line in searches.get_job_logs(name)
    assert searches.get_job_events(name)[-1].reason == "Complete"

    plain = client.train(
        trainer=CommandTrainer(["true"]), options=[options.AgentLabels({"zone": "moon"})]
    )
    searches.delete_job(name)
    for absent in (name, plain):
        with pytest.raises(NotFoundError, match=absent):
            searches.delete_job(absent)
    client.delete_job(plain)
