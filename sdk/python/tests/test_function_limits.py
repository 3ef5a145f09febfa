"""The memory and disk that users' code may use, with and without bubblewrap."""

import os
import shutil
from collections.abc import Callable, Iterator
from typing import Any

import pytest

from boostyard import CustomTrainer, JobError, TrainerClient, options
from harness import PATIENCE, Service, ended

pytestmark = pytest.mark.usefixtures("sandbox", "agents")

MIB = 1 << 20
KINDS = ["isolated", "unisolated"]


@pytest.fixture(scope="module")
def agents(service: Service, tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    broken = tmp_path_factory.mktemp("bin")
    (broken / "bwrap").write_text("#!/bin/sh\nexit 1\n")
    (broken / "bwrap").chmod(0o755)
    paths = {"isolated": os.environ["PATH"], "unisolated": f"{broken}:{os.environ['PATH']}"}
    flags = ["--allow-code", "--code-disk=32Mi", "--drain-timeout=0"]
    started = [
        service.launch("agent", f"--name={kind}", f"--label=limits={kind}", *flags, PATH=path)
        for kind, path in paths.items()
    ]
    try:
        for kind in KINDS:
            assert service.await_agent(kind)["code"] == kind
        yield
    finally:
        for agent in started:
            agent.terminate()
            agent.wait(PATIENCE)


def run(
    client: TrainerClient,
    kind: str,
    function: Callable[..., None],
    memory: str | None = "128Mi",
    **arguments: Any,
) -> tuple[str, JobError | None]:
    resources = {"memory": memory} if memory else None
    trainer = CustomTrainer(function, arguments, resources_per_node=resources)
    name = client.train(trainer=trainer, options=[options.AgentLabels({"limits": kind})])
    return name, ended(client, name).error


def hold(where: str) -> None:
    """Takes 200 MiB, and waits to be ended."""
    import os
    import tempfile
    import time

    held = []
    if where == "children":
        os.fork()
        os.fork()
        held.append(b"x" * (50 << 20))
    elif where == "heap":
        held.append(b"x" * (200 << 20))
    else:
        if where == "memfd":
            descriptor = os.memfd_create("held")
        elif where == "deleted":
            descriptor, name = tempfile.mkstemp(dir=".")
            os.remove(name)
        else:
            descriptor = os.open(where, os.O_CREAT | os.O_WRONLY)
        for _ in range(200):
            os.write(descriptor, bytes(1 << 20))
    time.sleep(600)


@pytest.mark.parametrize(
    ("kind", "where"),
    [
        ("isolated", "heap"),
        ("isolated", "memfd"),
        ("isolated", "/dev/shm/held"),
        ("isolated", "/held"),
        ("unisolated", "children"),
    ],
)
def test_code_over_its_memory_is_ended(client: TrainerClient, kind: str, where: str) -> None:
    _, error = run(client, kind, hold, where=where)

    assert error is not None and error.code == "out_of_memory"
    assert "may hold 128Mi" in error.message


@pytest.mark.parametrize(
    ("kind", "where"), [("isolated", "/tmp/held"), ("isolated", "deleted"), ("unisolated", "held")]
)
def test_code_over_its_disk_is_ended(client: TrainerClient, kind: str, where: str) -> None:
    name, error = run(client, kind, hold, where=where)

    assert error is not None and error.code == "out_of_disk"
    assert "may use 32Mi" in error.message
    assert client.list_job_artifacts(name) == []


def test_files_are_measured_once_more_at_the_end(client: TrainerClient) -> None:
    def leave() -> None:
        import os

        os.ftruncate(os.open("large", os.O_CREAT | os.O_WRONLY), 40 << 20)
        os._exit(0)

    _, error = run(client, "isolated", leave)

    assert error is not None and error.code == "out_of_disk"


def test_code_may_use_no_more_disk_than_it_leaves(client: TrainerClient, service: Service) -> None:
    def claim(size: int) -> None:
        import os

        os.ftruncate(os.open("/tmp/sparse", os.O_CREAT | os.O_WRONLY), size)

    flags = ["--name=roomy", "--label=limits=roomy", "--allow-code", "--drain-timeout=0"]
    size = shutil.disk_usage(service.home).total
    agent = service.launch("agent", *flags, f"--code-disk={2 * size // MIB}Mi")
    try:
        _, error = run(client, "roomy", claim, size=size)
    finally:
        agent.terminate()
        agent.wait(PATIENCE)

    assert error is not None and error.code == "out_of_disk"
    assert "make room on the agent's disk" in error.message


@pytest.mark.parametrize(("memory", "size"), [("128Mi", 60 * MIB), (None, 300 * MIB)])
def test_shared_pages_count_once_and_the_default_is_no_limit(
    client: TrainerClient, memory: str | None, size: int
) -> None:
    def share(size: int) -> None:
        import os
        import time

        held = b"x" * size
        os.fork()
        os.fork()
        time.sleep(1)
        del held

    assert run(client, "isolated", share, memory, size=size)[1] is None


def test_a_missing_workspace_says_what_to_install(client: TrainerClient) -> None:
    def save(path: str) -> None:
        import os

        import xgboost

        rows = xgboost.DMatrix([[0.0], [1.0]], label=[0, 1])
        xgboost.train({}, rows, 1).save_model(os.path.abspath(path))

    _, missing = run(client, "unisolated", save, None, path="/workspace/absent/model.json")
    _, other = run(client, "unisolated", save, None, path="absent/model.json")

    assert missing is not None and "apt install bubblewrap" in missing.message
    assert other is not None and "bubblewrap" not in other.message
