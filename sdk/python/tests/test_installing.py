"""The package in environments that have nothing else."""

import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from typing import Any

import httpx
import pytest

from harness import CHECKOUT, PATIENCE, QUICK_START, eventually, skip_unless_ci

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


WITHOUT_SERVICE = """
import importlib.util, pickle, sys
import numpy as np
import boostyard
import boostyard.xgboost as xgb
assert not any(map(importlib.util.find_spec, ["pandas", "pyarrow", "sklearn", "xgboost"]))
X = np.random.default_rng(0).normal(size=(200, 3))
y = X[:, 0] > 0
model = boostyard.train({"objective": "binary:logistic"}, X, y, num_boost_round=3)
model.save("model.ubj")
scores = boostyard.load_model("model.ubj").predict(X)
assert list(scores > 0.5) == list(y)
assert list(pickle.loads(pickle.dumps(model)).predict(X)) == list(scores)
booster = xgb.train({"objective": "binary:logistic"}, xgb.DMatrix(X, y), 3)
assert list(booster.predict(xgb.DMatrix(X))) == list(scores)
tuned = boostyard.tune({}, X, y, trials=2, folds=2, num_boost_round=3)
assert "the best of 2 trials" in repr(tuned) and tuned.model.predict(X).shape == (200,)
assert "httpx" not in sys.modules, "it would slow the first fit"
"""


def run(*command: Any, **options: Any) -> str:
    options.setdefault("env", {k: v for k, v in os.environ.items() if k != "PYTHONPATH"})
    done = subprocess.run(command, capture_output=True, text=True, timeout=3 * PATIENCE, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(python: str, folder: Path, *requirement: Any) -> Path:
    """Returns the Python of a new environment."""
    run(python, "-m", "venv", "--without-pip", folder / "env")
    clean = folder / "env/bin/python"
    run(sys.executable, "-m", "pip", "--python", clean, "install", "--no-compile", *requirement)
    return clean


def own_home(folder: Path) -> dict[str, str]:
    """With $HOME alone, the account's own .boostyard would be used."""
    return {"HOME": str(folder), "BOOSTYARD_HOME": str(folder / ".boostyard")}


def install_and_train(python: str, requirement: Any, folder: Path) -> None:
    clean = install(python, folder, requirement)
    assert run(clean, "-c", TRAIN, cwd=folder) == "no yes no Complete\n"


def build_wheel(kind: str, folder: Path) -> Path:
    """As scripts/wheel does, once it has brought the jars up to date."""
    run(sys.executable, CHECKOUT / "scripts/lib/wheels.py", "--only", kind, "--out", folder)
    (wheel,) = folder.glob("*.whl")
    assert wheel.stat().st_size < 100_000_000
    return wheel


@pytest.fixture(scope="module")
def platform_wheel(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return build_wheel("engine", tmp_path_factory.mktemp("wheel"))


def git_url(folder: Path) -> str:
    # A repository of its own, so that what is tested need not have been committed.
    repository = folder / "repository"
    shutil.copytree(
        CHECKOUT / "sdk/python",
        repository / "sdk/python",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=test"]):
        run(*git, *arguments)
    return f"git+{repository.as_uri()}#subdirectory=sdk/python"


def test_the_platform_wheel_trains_tunes_and_scores_with_no_java_or_service(
    platform_wheel: Path, tmp_path: Path
) -> None:
    folder = tmp_path / "with a space"
    python = install(sys.executable, folder, platform_wheel)
    environment = {
        **own_home(folder),
        "PATH": str(python.parent),
        # Java refuses to start in this mode if the wheel's class cache does not suit it.
        "BOOSTYARD_JAVA_OPTS": "-XX:AOTMode=on",
        # Meant for another program, and at odds with the engine's collector.
        "JAVA_TOOL_OPTIONS": "-XX:+UseG1GC",
    }

    run(python, "-c", WITHOUT_SERVICE, cwd=folder, env=environment)


@pytest.mark.long
def test_the_service_extra_serves_and_trains(platform_wheel: Path, tmp_path: Path) -> None:
    service_wheel = build_wheel("service", tmp_path / "wheels")
    python = install(sys.executable, tmp_path, f"{platform_wheel}[service]", service_wheel)
    # The launcher needs the shell's usual programs, among which there may be a Java.
    (python.parent / "java").symlink_to(shutil.which("false") or "")
    environment = {
        **own_home(tmp_path),
        "PATH": f"{python.parent}:{os.defpath}",
        **QUICK_START,
    }
    url, token = (tmp_path / ".boostyard" / name for name in ("url", "token"))

    serve = ["boostyard", "serve", "--port=0", "--grpc-port=0"]
    with subprocess.Popen(serve, env=environment, cwd=tmp_path) as service:
        try:
            eventually(lambda: service.poll() is not None or (url.exists() and url.read_text()))
            assert run(python, "-c", TRAIN, cwd=tmp_path, env=environment) == "no yes no Complete\n"
            headers = {"Authorization": f"Bearer {token.read_text().strip()}"}
            with httpx.Client(base_url=url.read_text().strip(), trust_env=False) as browser:
                assert "<script" in browser.get("/", follow_redirects=True).text
                archive = browser.get("/api/v1/archive", headers=headers, timeout=PATIENCE)
        finally:
            service.terminate()

    # Dask's workers fetch this, and run it on their own Java.
    (tmp_path / "archive.zip").write_bytes(archive.content)
    with zipfile.ZipFile(tmp_path / "archive.zip") as files:
        files.extractall(tmp_path / "release")
    assert "0.1.0" in run("bash", tmp_path / "release/bin/boostyard", "--version")


@pytest.mark.long
def test_a_git_url_uses_the_release_archives_command_as_its_engine(tmp_path: Path) -> None:
    (archive,) = (CHECKOUT / "cli/target").glob("boostyard-*.tar.gz")
    with tarfile.open(archive) as files:
        files.extractall(tmp_path / "release", filter="data")
    (commands,) = tmp_path.glob("release/*/bin")
    python = install(sys.executable, tmp_path, git_url(tmp_path))
    environment = {
        **own_home(tmp_path),
        "PATH": f"{commands}:{os.defpath}",
        "JAVA_HOME": os.environ["JAVA_HOME"],
    }

    run(python, "-c", WITHOUT_SERVICE, cwd=tmp_path, env=environment)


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
    install_and_train(sys.executable, git_url(tmp_path), tmp_path)
