"""The package in environments that have nothing else."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

from harness import CHECKOUT, PATIENCE, skip_unless_ci

TRAIN = """
import importlib.util, pathlib, sys
import boostyard
assert not any(map(importlib.util.find_spec, ["pandas", "pyarrow", "sklearn", "xgboost"]))
assert pathlib.Path(boostyard.__file__).with_name("py.typed").is_relative_to(sys.prefix)
assert pathlib.Path(boostyard.__file__).with_name("py.typed").exists()
rows = [[row % 7, ["a", "NA", None][row % 3]] for row in range(100)]
labels = ["yes" if row[1] == "NA" else "no" for row in rows]
model = boostyard.train({}, rows, labels, num_boost_round=3)
print(*model.predict_labels(rows[:3]), boostyard.TrainerClient().get_job(model.job).status)
"""


def run(*command: Any, **options: Any) -> str:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        command, capture_output=True, text=True, timeout=PATIENCE, env=environment, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install_and_train(python: str, requirement: Any, folder: Path) -> None:
    run(python, "-m", "venv", "--without-pip", folder / "env")
    clean = folder / "env/bin/python"
    run(sys.executable, "-m", "pip", "--python", clean, "install", "--no-compile", requirement)
    assert run(clean, "-c", TRAIN, cwd=folder) == "no yes no Complete\n"


@pytest.mark.usefixtures("service")
def test_a_wheel_installs_and_trains_on_the_oldest_python(tmp_path: Path) -> None:
    python = os.environ.get("OLDEST_PYTHON", "python3.10")
    if not shutil.which(python) or subprocess.run([python, "-V"], capture_output=True).returncode:
        skip_unless_ci("there is no python3.10; OLDEST_PYTHON can name one")
    run(
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "-t",
        "wheel",
        "-d",
        tmp_path,
        cwd=CHECKOUT / "sdk/python",
    )
    (wheel,) = tmp_path.glob("*.whl")
    install_and_train(python, wheel, tmp_path)


@pytest.mark.usefixtures("service")
def test_a_git_url_installs_and_trains(tmp_path: Path) -> None:
    # A repository of its own, so that what is tested need not have been committed.
    repository = tmp_path / "repository"
    shutil.copytree(
        CHECKOUT / "sdk/python",
        repository / "sdk/python",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=test"]):
        run(*git, *arguments)
    install_and_train(
        sys.executable, f"git+{repository.as_uri()}#subdirectory=sdk/python", tmp_path
    )
