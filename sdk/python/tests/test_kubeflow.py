"""Holds our names, arguments, defaults and exceptions to the real `kubeflow` package."""

import dataclasses
import inspect
import re
from typing import Any

import pytest
from kubeflow import trainer as kubeflow
from kubeflow.trainer import options as kubeflow_options
from kubeflow.trainer.types import types as kubeflow_types

import boostyard
from boostyard import CommandTrainer, CustomTrainer, TrainerClient, options
from harness import ended, parameters

METHODS = [name for name in vars(kubeflow.TrainerClient) if name == "__init__" or name[0] != "_"]
TYPES = """BuiltinTrainer CustomTrainer CustomTrainerContainer Event Runtime RuntimeTrainer Step
TrainJob TrainJobTemplate""".split()  # noqa: SIM905
OPTIONS = "ActiveDeadlineSeconds Annotations Labels Name TrainerArgs TrainerCommand".split()  # noqa: SIM905


@pytest.mark.parametrize("name", METHODS)
def test_methods_have_the_same_arguments(name: str) -> None:
    ours, theirs = getattr(TrainerClient, name), getattr(kubeflow.TrainerClient, name)
    assert parameters(ours) == parameters(theirs)


@pytest.mark.parametrize("name", TYPES)
def test_types_begin_with_the_same_fields(name: str) -> None:
    ours, theirs = parameters(getattr(boostyard, name)), parameters(getattr(kubeflow_types, name))
    assert ours[: len(theirs)] == theirs
    assert all(default != repr(inspect.Parameter.empty) for *_, default in ours[len(theirs) :])


@pytest.mark.parametrize("name", OPTIONS)
def test_options_have_the_same_fields(name: str) -> None:
    assert parameters(getattr(options, name)) == parameters(getattr(kubeflow_options, name))


@pytest.mark.parametrize("name", ["TrainerType", "RuntimeKind"])
def test_enums_have_the_same_members(name: str) -> None:
    ours, theirs = getattr(boostyard, name), getattr(kubeflow, name)
    assert {each.name: each.value for each in ours} == {each.name: each.value for each in theirs}


def test_a_status_update_outside_a_job_does_nothing() -> None:
    assert parameters(boostyard.update_trainjob_status) == parameters(
        kubeflow.update_trainjob_status
    )
    assert boostyard.update_trainjob_status(50) is kubeflow.update_trainjob_status(50) is False


@pytest.mark.parametrize(
    "call",
    [
        lambda sdk, _: sdk.TrainerClient("local"),
        lambda _, client: client.wait_for_job_status("a", polling_interval=0),
        lambda _, client: client.wait_for_job_status("a", timeout=2, polling_interval=2),
        lambda sdk, _: sdk.options.ActiveDeadlineSeconds(0),
        lambda sdk, client: client.get_runtime_packages(
            sdk.Runtime(
                "hist",
                sdk.RuntimeTrainer(sdk.TrainerType.BUILTIN_TRAINER, "", ""),
                sdk.RuntimeKind.TRAINING_RUNTIME,
            )
        ),
        lambda _, client: client.wait_for_job_status("a", status={"Done"}),
    ],
)
def test_the_same_mistakes_are_value_errors(call: Any) -> None:
    # Without its constructor, which would look for a cluster. These calls end before they need one.
    theirs = object.__new__(kubeflow.TrainerClient)
    theirs.backend = object.__new__(inspect.getmodule(kubeflow.TrainerClient).KubernetesBackend)
    for sdk, client in [(kubeflow, theirs), (boostyard, TrainerClient())]:
        with pytest.raises(ValueError):
            call(sdk, client)


def test_a_job_reads_as_in_kubeflow(client: TrainerClient) -> None:
    def greet() -> None:
        print("hello")

    template = boostyard.TrainJobTemplate(
        CustomTrainer(greet, resources_per_node={"CPU": "1500m", "memory": "1G", "storage": "1Gi"}),
        client.get_runtime("xgboost-distributed"),
    )
    name = client.train(
        **template, options=[options.Labels({"a": "1"}), options.Annotations({"b": "2"})]
    )
    ended(client, name)
    polled: list[boostyard.TrainJob] = []
    job = client.wait_for_job_status(name, {"Running"}, callbacks=[polled.append])

    assert re.fullmatch("[a-z][0-9a-f]{11}", name)
    assert polled == [job]
    assert (job.status, job.tags, job.runtime) == (
        "Complete",
        {"a": "1", "b": "2"},
        template.runtime,
    )
    assert dataclasses.astuple(job.steps[0])[:5] == (
        "node-0",
        "Succeeded",
        f"{name}-node-0",
        "cpu",
        "2",
    )
    assert list(client.get_job_logs(name))[-1] == "hello"
    assert list(client.get_job_logs(name, "dataset-initializer", follow=True)) == []
    events = client.get_job_events(name)
    assert [event.reason for event in events] == ["Submitted", "Placed", "Running", "Complete"]
    assert events[0].event_time == job.creation_timestamp
    assert job in client.list_jobs(job.runtime)
    assert job not in client.list_jobs(client.get_runtime("hist"))

    client.delete_job(name)
    for call in (client.get_job, client.delete_job, client.get_job_events, client.get_runtime):
        with pytest.raises(RuntimeError, match=name):
            call(name)


def test_waiting_ends_at_the_timeout_or_at_once_for_a_cancelled_job(client: TrainerClient) -> None:
    nowhere = options.AgentLabels({"zone": "moon"})
    name = client.train(trainer=CommandTrainer(["true"]), options=[nowhere])
    with pytest.raises(TimeoutError, match=r"within 0\.3 s"):
        client.wait_for_job_status(name, timeout=0.3, polling_interval=0.1)

    assert client.suspend_job(name).status == "Suspended"
    assert client.resume_job(name, num_nodes=2).num_nodes == 2
    client.cancel_job(name)
    with pytest.raises(boostyard.JobCancelledError):
        client.wait_for_job_status(name, timeout=7200, polling_interval=3600)


def test_the_runtimes_packages_are_printed(client: TrainerClient, capsys: Any) -> None:
    before = len(client.list_jobs())
    client.get_runtime_packages(client.get_runtime("xgboost-distributed"))

    assert re.search(r"^Python: 3\..*^scikit-learn 1\.", capsys.readouterr().out, re.M | re.S)
    assert len(client.list_jobs()) == before
