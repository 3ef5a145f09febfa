"""The local engine's process: how it starts, is shared and interrupted, and ends."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import boostyard
from boostyard import HistConfig, TrainerClient, TrainJob
from boostyard._local import engine
from boostyard._train import run
from harness import CHECKOUT, PATIENCE, eventually

pytestmark = pytest.mark.usefixtures("without_service")

X = np.random.default_rng(0).normal(size=(20_000, 4))
Y = X[:, 0] * X[:, 1]
ENDLESS = HistConfig(X, Y, num_boost_round=1_000_000, resources_per_node={"cpu": 1})

FORKING = """
import ctypes, os, sys
import boostyard
from boostyard._local import engine

model = boostyard.load_model(sys.argv[1])
expected = model.predict([[1, 2, 3, 4]])
parents = engine._engine.process.pid
if os.fork() == 0:
    assert model.predict([[1, 2, 3, 4]]) == expected and engine._engine.process.pid != parents
    sys.exit()
assert os.wait()[1] == 0 and model.predict([[1, 2, 3, 4]]) == expected
assert engine._engine.process.pid == parents

# Python's handlers do not run in this child, which therefore keeps the engine's pipes open.
if ctypes.PyDLL(None).fork() == 0:
    os.read(0, 1)
    os._exit(0)
print(parents, flush=True)
os.read(0, 1)
"""


@pytest.fixture
def model() -> boostyard.Model:
    return boostyard.train({}, X[:100], Y[:100], num_boost_round=2)


def running() -> Any:
    assert engine._engine is not None
    return engine._engine


def has_ended(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        return True


def shared_files() -> list[Path]:
    return [file for file in Path("/proc/self/fd").iterdir() if "memfd:boo" in str(file.resolve())]


def test_ctrl_c_cancels_a_training_during_which_other_threads_predict(
    model: boostyard.Model,
) -> None:
    process, expected = running().process, model.predict(X)

    def interrupt(job: TrainJob) -> None:
        if job.progress.round:
            assert len(shared_files()) == 1
            with ThreadPoolExecutor(3) as threads:
                found = threads.map(model.predict, np.array_split(X, 12))
                assert_array_equal(np.concatenate(list(found)), expected)
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        run(TrainerClient(), ENDLESS, [], progress=False, callbacks=[interrupt])

    eventually(lambda: not running().calls and not shared_files())
    assert_array_equal(model.predict(X), expected)
    assert running().process is process and os.getpgid(process.pid) != os.getpgid(0)


def test_ctrl_c_ends_a_search_with_the_trials_so_far(monkeypatch: pytest.MonkeyPatch) -> None:
    def interrupt(_: object, job: TrainJob) -> None:
        if job.trials:
            raise KeyboardInterrupt

    monkeypatch.setattr("boostyard._progress.ProgressBar.__call__", interrupt)

    tuned = boostyard.tune({}, X[:200], Y[:200], trials=1000, folds=2, num_boost_round=3)

    assert tuned.model is None and list(tuned.trials.index) == [tuned.best.number]


def test_ctrl_c_before_a_request_is_sent_leaves_no_call_or_file(
    model: boostyard.Model, monkeypatch: pytest.MonkeyPatch
) -> None:
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(running(), "write", lambda _: signal.raise_signal(signal.SIGINT))
        model.predict(X)

    eventually(lambda: not running().calls and not shared_files())


def test_a_path_is_opened_as_python_would_in_any_locale(
    model: boostyard.Model, monkeypatch: pytest.MonkeyPatch, tmp_path: Path
) -> None:
    (tmp_path / "données 1/inner").mkdir(parents=True)
    (tmp_path / "données 1/é.csv").write_text("f0,f1,f2,f3\n1,2,3,4\n")
    (tmp_path / "link").symlink_to("données 1/inner")
    running().close()
    monkeypatch.setenv("LC_ALL", "C")

    assert model.predict(tmp_path / "link/../é.csv") == model.predict([[1, 2, 3, 4]])


def test_a_killed_engine_fails_its_calls_and_is_replaced(model: boostyard.Model) -> None:
    process, expected = running().process, model.predict(X[:3])

    with pytest.raises(boostyard.BoostyardError, match="the local engine has ended: it got signal"):
        run(TrainerClient(), ENDLESS, [], progress=False, callbacks=[lambda _: process.kill()])

    assert_array_equal(model.predict(X[:3]), expected)
    assert running().process is not process


def test_a_fork_gets_its_own_engine_and_none_outlives_a_killed_python(
    model: boostyard.Model, tmp_path: Path
) -> None:
    model.save(tmp_path / "model.json")
    with subprocess.Popen(
        [sys.executable, "-c", FORKING, tmp_path / "model.json"],
        env={**os.environ, "PYTHONPATH": str(CHECKOUT / "sdk/python/src")},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as python:
        assert python.stdout
        pid = int(python.stdout.readline())
        assert not has_ended(pid)

        python.kill()

        eventually(lambda: has_ended(pid))


def test_an_idle_engine_ends_and_the_next_call_starts_another(
    model: boostyard.Model, monkeypatch: pytest.MonkeyPatch
) -> None:
    expected = model.predict(X[:3])
    running().close()
    with monkeypatch.context() as patch:
        patch.setenv("BOOSTYARD_JAVA_OPTS", "-Dboostyard.engine.idleSeconds=0")
        engine.start()

    assert running().process.wait(PATIENCE) == 0
    assert_array_equal(model.predict(X[:3]), expected)


@pytest.mark.long
def test_an_engine_says_when_data_goes_to_its_disk_and_trains_the_same_model(
    monkeypatch: pytest.MonkeyPatch, caplog: pytest.LogCaptureFixture
) -> None:
    x = np.random.default_rng(0).random((600_000, 20), dtype=np.float32)
    expected = boostyard.train({}, x, x[:, 0], num_boost_round=1).predict(x[:100])
    assert "go to disk" not in caplog.text
    running().close()
    with monkeypatch.context() as patch:
        patch.setenv("BOOSTYARD_JAVA_OPTS", "-Xmx104m -XX:MaxNewSize=24m")
        engine.start()

    try:
        model = boostyard.train({}, x, x[:, 0], num_boost_round=1, resources_per_node={"cpu": 1})
    finally:
        running().close()

    assert "The raw values do not fit" in caplog.text
    assert_array_equal(model.predict(x[:100]), expected)


def test_an_engine_that_cannot_start_is_quoted(
    model: boostyard.Model, monkeypatch: pytest.MonkeyPatch
) -> None:
    running().close()
    monkeypatch.setenv("BOOSTYARD_JAVA_OPTS", "-XX:+NoSuchFlag")

    with pytest.raises(boostyard.BoostyardError, match="NoSuchFlag"):
        model.predict(X[:3])


@pytest.mark.long
def test_a_deadline_ends_a_training() -> None:
    with pytest.raises(boostyard.JobFailedError, match="deadline of 1 s"):
        boostyard.train({}, X, Y, num_boost_round=1_000_000, deadline_seconds=1)

    eventually(lambda: not running().calls)


@pytest.mark.long
def test_joblibs_workers_train_and_predict(model: boostyard.Model) -> None:
    tasks = [
        joblib.delayed(boostyard.train)({}, X[:100], Y[:100], num_boost_round=2),
        joblib.delayed(model.predict)(X),
    ]

    trained, scores = joblib.Parallel(2)(tasks)

    assert trained._json() == model._json()
    assert_array_equal(scores, model.predict(X))
