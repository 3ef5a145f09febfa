"""Users' functions and commands, on a real agent."""

import json
import os
import uuid
import zipfile
from pathlib import Path
from typing import Any

import pytest

import boostyard
from boostyard import CommandTrainer, CustomTrainer, TrainerClient, options
from harness import PATIENCE, Service, ended, eventually, processes_with

pytestmark = pytest.mark.usefixtures("sandbox")

SHELL_TRAPS = "$HOME `id` $(id) \\\\n \\ 'é' \"中\"\nEOF"


def succeed(client: TrainerClient, trainer: Any, *chosen: options.Option) -> str:
    name = client.train(trainer=trainer, options=chosen)
    client.wait_for_job_status(name, timeout=PATIENCE, polling_interval=0.05)
    return name


def test_text_and_variables_reach_each_node_unaltered(client: TrainerClient) -> None:
    def show(text: str, numbers: list[float]) -> None:
        import json
        import os
        import sys

        gang = {name: value for name, value in os.environ.items() if name.startswith("DMLC_")}
        print(json.dumps([text, repr(numbers), os.environ["TEXT"], r"$HOME `id` \\ é", gang]))
        print("", "a\rb", "x" * 20_000, sep="\n", file=sys.stderr)
        sys.stdout.buffer.write(b"\xff no newline")

    numbers = [1.0, 1e-7, 2**70, None]
    arguments = {"text": SHELL_TRAPS + "\0", "numbers": numbers}
    name = succeed(client, CustomTrainer(show, arguments, num_nodes=2, env={"TEXT": SHELL_TRAPS}))

    trackers = set()
    for rank in range(2):
        first, *rest = client.get_job_logs(name, f"node-{rank}")
        *texts, gang = json.loads(first)
        assert texts == [SHELL_TRAPS + "\0", repr(numbers), SHELL_TRAPS, r"$HOME `id` \\ é"]
        assert (gang["DMLC_TASK_ID"], gang["DMLC_NUM_WORKER"]) == (str(rank), "2")
        assert rest[:3] == ["", "a", "b"]
        assert "".join(rest[3:]) == "x" * 20_000 + "\ufffd no newline"
        trackers.add((gang["DMLC_TRACKER_URI"], gang["DMLC_TRACKER_PORT"]))
    assert len(trackers) == 1


def test_a_command_gets_its_words_and_its_failure_quotes_it(client: TrainerClient) -> None:
    script = "import sys; print(sys.argv[1:]); sys.exit(3)"
    chosen = [
        options.TrainerCommand(["python", "-c", script]),
        options.TrainerArgs([SHELL_TRAPS, "*"]),
    ]
    failing, absent = client.train(options=chosen), client.train(trainer=CommandTrainer(["nope"]))

    assert ended(client, failing).error == boostyard.JobError(
        "command_failed",
        f"the command exited with code 3; its last output:\n{[SHELL_TRAPS, '*']}",
        "node-0",
    )
    with pytest.raises(boostyard.JobFailedError, match="cannot start nope: No such file"):
        client.wait_for_job_status(absent, polling_interval=0.05)


def test_one_traceback_stops_the_gang_and_is_the_jobs_error(client: TrainerClient) -> None:
    def train(marker: str) -> None:
        import os
        import subprocess

        node, host = os.environ["DMLC_TASK_ID"], os.environ["DMLC_TRACKER_URI"]
        port = int(os.environ["DMLC_TRACKER_PORT"])
        with open("so-far.txt", "w") as file:
            file.write(node)
        if node == "2":
            subprocess.run(["sleep", marker])
        import numpy as np
        from xgboost import collective, tracker

        if node == "0":
            rabit = tracker.RabitTracker(2, host, port)
            rabit.start()
        with collective.CommunicatorContext(
            dmlc_tracker_uri=host, dmlc_tracker_port=port, dmlc_task_id=node, dmlc_retry=6
        ):
            if node == "1":
                raise KeyError("the real cause")
            collective.allreduce(np.ones(1), collective.Op.SUM)

    marker = f"600.{uuid.uuid4().int}"
    job = ended(client, client.train(trainer=CustomTrainer(train, {"marker": marker}, num_nodes=3)))

    assert job.error is not None
    assert (job.error.code, job.error.step, job.attempt) == ("function_failed", "node-1", 1)
    assert job.error.message.startswith("KeyError: 'the real cause'\nTraceback")
    assert 'raise KeyError("the real cause")' in job.error.message
    assert "run.py" not in job.error.message
    eventually(lambda: not processes_with(marker))
    eventually(lambda: len(client.list_job_artifacts(job.name)) == 3)


def leave_a_daemon(marker: str) -> None:
    import subprocess
    import time

    subprocess.run(["sh", "-c", 'trap "" TERM; setsid sleep "$0" &', marker])
    print("started")
    time.sleep(600)


def cancel_a_daemons_job(client: TrainerClient, *chosen: options.Option) -> list[str]:
    marker = f"600.{uuid.uuid4().int}"
    name = client.train(trainer=CustomTrainer(leave_a_daemon, {"marker": marker}), options=chosen)
    log = client.get_job_logs(name, follow=True)
    before = list(iter(log.__next__, "started"))
    eventually(lambda: processes_with(marker))

    assert client.get_job(name).status == "Running"
    client.cancel_job(name)
    assert list(log) == []
    eventually(lambda: not processes_with(marker))
    return before


def test_output_is_live_and_cancelling_ends_the_whole_tree(client: TrainerClient) -> None:
    assert cancel_a_daemons_job(client) == []


def test_without_bubblewrap_only_admins_run_code(
    client: TrainerClient, service: Service, tmp_path: Path
) -> None:
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho no namespaces here; exit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    flags = ["--name=open", "--label=kind=open", "--allow-code", "--drain-timeout=0"]
    agent = service.launch("agent", *flags, PATH=f"{tmp_path}:{os.environ['PATH']}")
    there = options.AgentLabels({"kind": "open"})
    try:
        assert service.await_agent("open")["code"] == "unisolated"
        member = service.client_for(role="member", allow_code=True)
        waiting = member.train(trainer=CommandTrainer(["true"]), options=[there])

        (warning,) = cancel_a_daemons_job(client, there)
        assert "not isolated" in warning and "no namespaces here" in warning and "token" in warning
        assert "that may run this code" in str(member.get_job(waiting).reason)
        member.delete_job(waiting)
        with pytest.raises(boostyard.AccessDeniedError, match="allow_code"):
            service.client_for(role="member").train(trainer=CommandTrainer(["true"]))
    finally:
        agent.terminate()
        agent.wait(PATIENCE)


def test_files_progress_and_a_model_are_kept(
    client: TrainerClient, service: Service, tmp_path: Path
) -> None:
    def work(model: str, token_file: str) -> None:
        import os
        from pathlib import Path

        import boostyard

        if os.environ["DMLC_TASK_ID"] == "0":
            return
        for round_ in (1, 2, 2):
            boostyard.report_progress(round_, 4, {"valid": {"auc": [0, round_ / 4]}, "loss": "nan"})
        boostyard.update_trainjob_status(75, metrics={"rows": 10})
        Path("out/é").mkdir(parents=True)
        Path("out/é/big").write_bytes(bytes(range(256)) * 4096)
        Path("final").write_text(model)
        Path("config.json").write_text('{"learner": {}}')
        Path("back\\slash").touch()
        os.utime("final", (1, 1))
        os.symlink(token_file, "token")
        os.symlink(os.path.dirname(token_file), "home")
        os.mkfifo("pipe")

    model = (
        Path(__file__).parents[3] / "api-service/src/test/resources/two-trees.json"
    ).read_text()
    arguments = {"model": model, "token_file": str(service.home / "token")}
    name = succeed(client, CustomTrainer(work, arguments, num_nodes=2))

    files = client.download_job_artifacts(name, tmp_path)
    assert [str(file.relative_to(tmp_path)) for file in files] == [
        "node-1/config.json",
        "node-1/final",
        "node-1/out/é/big",
    ]
    assert files[2].read_bytes() == bytes(range(256)) * 4096
    log = "\n".join(client.get_job_logs(name, "node-1"))
    for note in ("token is not kept: it is a link", "home is not kept", "pipe is not kept"):
        assert note in log
    assert "back\\slash is not kept" in log and "config.json is not stored as a model" in log
    client.get_job_model(name).save(tmp_path / "model.json")
    assert (tmp_path / "model.json").read_text() == model
    assert client.get_job(name).progress == boostyard.Progress(75, 100)
    assert json.dumps(client.get_job_metrics(name)) == (
        '{"valid": {"auc": [0.25, 0.5]}, "train": {"loss": [NaN, NaN], "rows": [10.0]}}'
    )


# Prints what code can find of its agent. A source package runs it while it is being installed.
LOOK_AROUND = """
import glob, json, os
print("sees", json.dumps({{
    "home": os.listdir({home!r}),
    "shared": os.path.exists({log!r}),
    "variables": [name for name in os.environ if name in ("AGENT_SECRET", "BOOSTYARD_HOME")],
    "java": [f for f in glob.glob("/proc/[0-9]*/comm") if open(f).read() == "java\\n"],
    "writable": [folder for folder in ("/usr", {shared!r}) if os.access(folder, os.W_OK)],
}}))
"""
SEES_NOTHING = 'sees {"home": [], "shared": true, "variables": [], "java": [], "writable": []}'


def look_around(service: Service) -> str:
    return LOOK_AROUND.format(
        home=str(service.home), log=str(service.log), shared=str(service.shared)
    )


def write_wheel(folder: Path, module: str) -> Path:
    wheel = folder / "tiny-1.0-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as files:
        files.writestr("tiny.py", module)
        files.writestr(
            "tiny-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n"
        )
        files.writestr(
            "tiny-1.0.dist-info/WHEEL",
            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        )
        files.writestr("tiny-1.0.dist-info/RECORD", "")
    return wheel


def test_packages_are_installed_once_for_each_team(client: TrainerClient, service: Service) -> None:
    def use_package() -> None:
        import os

        import tiny

        with open("/workspace/fetched.py", "w") as module:
            module.write("NAME = 'fetched'")
        assert __import__("fetched").NAME == "fetched" and os.getcwd() == "/workspace"
        assert not os.access(os.path.dirname(tiny.__file__), os.W_OK)

    index = service.shared / "index"
    (index / "tiny").mkdir(parents=True)
    wheel = write_wheel(index / "tiny", look_around(service))
    (index / "tiny/index.html").write_text(f'<a href="{wheel.name}">{wheel.name}</a>')
    trainer = CustomTrainer(
        use_package, packages_to_install=["tiny==1.0"], pip_index_urls=[index.as_uri()], num_nodes=2
    )
    stranger = service.client_for(role="member", team="other", allow_code=True)
    theirs = stranger.train(trainer=trainer)
    ours = succeed(client, trainer)

    for team, name in [(client, ours), (stranger, ended(stranger, theirs).name)]:
        lines = [line.split("] ", 1)[1] for line in team.get_job_logs(name, step=None)]
        assert lines.count("installing tiny==1.0") == 1
        assert lines.count("using the cached environment with tiny==1.0") == 1
        assert lines[-2:] == [SEES_NOTHING] * 2
        assert team.get_job(name).status == "Complete"


def test_an_installation_is_isolated_too_and_its_failure_is_the_jobs(
    client: TrainerClient, service: Service, tmp_path: Path
) -> None:
    (tmp_path / "pyproject.toml").write_text(
        '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    )
    (tmp_path / "backend.py").write_text(look_around(service) + "raise SystemExit(1)")
    trainer = CommandTrainer(
        ["echo", "ran"], packages_to_install=[str(tmp_path)], pip_index_urls=[tmp_path.as_uri()]
    )
    member = service.client_for(role="member", allow_code=True)
    operators, members = client.train(trainer=trainer), member.train(trainer=trainer)

    for name, sees_package in [(operators, True), (members, False)]:
        error = ended(client, name).error
        lines = [line.strip() for line in client.get_job_logs(name)]
        assert error is not None and error.code == "install_failed"
        assert (SEES_NOTHING in lines) == sees_package
        assert "ran" not in lines


def test_secrets_reach_the_code_and_never_come_back(client: TrainerClient) -> None:
    def fail() -> None:
        import os

        print("\x1b]0;title\x07\x1b[2J\x1b[32mlength\x1b[0m", len(os.environ["KEY"]))
        raise ValueError(f"refused: {os.environ['KEY']}")

    trainer = CustomTrainer(
        fail, env={"KEY": "open-sesame"}, pip_index_urls=["https://me:open-sesame@index.invalid/"]
    )
    name = client.train(trainer=trainer)
    lines = list(client.get_job_logs(name, follow=True))

    assert "\x1b[32mlength\x1b[0m 11" in lines
    shown = repr([trainer, client.get_job(name), client.get_job_events(name)])
    assert "refused: ***" in shown
    assert "open-sesame" not in shown
