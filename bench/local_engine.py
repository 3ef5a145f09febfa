"""Times the installed wheel: the first fit, a warm fit beside XGBoost's, and one row's score."""

import argparse
import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
FEATURES = 30
PARAMS = {"objective": "binary:logistic"}
ROUNDS = 100
OURS = ["boostyard", "boostyard.xgboost"]


def table(rows: int) -> tuple[Any, Any]:
    import numpy as np

    random = np.random.default_rng(0)
    X = random.normal(size=(rows, FEATURES)).astype(np.float32)
    signal = X[:, :10] @ random.normal(size=10) + X[:, 10] * X[:, 11] + np.sin(2 * X[:, 12])
    return X, (signal + random.logistic(size=rows) > 0).astype(np.float32)


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def fit(library: str, X: Any, y: Any) -> Any:
    module = importlib.import_module(library)
    if library == "boostyard":
        return module.train(PARAMS, X, y, num_boost_round=ROUNDS)
    return module.train(PARAMS, module.QuantileDMatrix(X, y), ROUNDS)


def first_fit(library: str) -> float:
    """In a new Python, which has imported neither the package nor NumPy."""
    return seconds(lambda: fit(library, *table(1000)))


def warm_fit(library: str, rows: int, turns: int) -> float:
    """From arrays to a model, after two fits that do not count."""
    X, y = table(rows)
    return median([seconds(lambda: fit(library, X, y)) for _ in range(2 + turns)][2:])


def one_row(library: str, rows: int, calls: int) -> dict[str, list[float]]:
    """The median and the 99th percentile, after as many calls again to warm up."""
    import pandas as pd

    X, y = table(rows)
    found = {}
    frame = pd.DataFrame(X).add_prefix("x")
    tables = {"an array": X, "a frame": frame}
    if library == "boostyard":
        tables["a frame with text"] = frame.assign(x0=[f"k{row % 9}" for row in range(rows)])
    for kind, data in tables.items():
        model = fit(library, data, y)
        predict = model.predict if library == "boostyard" else model.inplace_predict
        each = [data[at : at + 1] for at in range(100)]
        times = []
        for call in range(2 * calls):
            began = time.perf_counter()
            predict(each[call % len(each)])
            times.append(time.perf_counter() - began)
        found[kind] = [median(times[calls:]), quantiles(times[calls:], n=100)[-1]]
    return found


def measured(python: Path | str, function: Callable[..., Any], *arguments: Any) -> Any:
    """Runs a function of this file in a new Python that has no settings and finds no service."""
    ignored = ("BOOSTYARD_", "PYTHON", "OMP_")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(ignored)}
    script = f"import local_engine as b; print(b.json.dumps(b.{function.__name__}(*{arguments!r})))"
    with tempfile.TemporaryDirectory() as home:
        environment |= {"HOME": home, "BOOSTYARD_HOME": home}
        printed = subprocess.check_output(
            [python, "-c", script], cwd=ROOT / "bench", env=environment
        )
    return json.loads(printed)


def install(wheel: Path | None, folder: Path) -> Path:
    """Into a new environment, as a user would. Returns its Python."""
    if wheel is None:
        build = [
            sys.executable,
            f"{ROOT}/scripts/lib/wheels.py",
            "--only=engine",
            f"--out={folder}",
        ]
        subprocess.run(build, stdout=sys.stderr, check=True)
        (wheel,) = folder.glob("*.whl")
    python = folder / "env/bin/python"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "env"], check=True)
    pip = [sys.executable, "-m", "pip", f"--python={python}"]
    subprocess.run([*pip, "install", "--quiet", wheel, "pandas"], check=True)
    return python


def report(python: Path, rows: int, turns: int, calls: int) -> None:
    def line(measure: str, library: str, result: str, goal: str) -> None:
        print(f"| {measure} | `{library}` | {result} | {goal} |", flush=True)

    print("| Measure | Through | Result | Goal |\n|---|---|---|---|")
    first = "From `import` to a model of 1,000 rows"
    once = measured(python, first_fit, OURS[0])
    line(f"{first}, just after installing", OURS[0], f"{once:.2f} s", "2 s")
    for library in OURS:
        usual = median(measured(python, first_fit, library) for _ in range(turns))
        line(first, library, f"{usual:.2f} s", "2 s")
    theirs = measured(sys.executable, warm_fit, "xgboost", rows, turns)
    for library in OURS:
        ours = measured(python, warm_fit, library, rows, turns)
        result = f"{ours:.3f} s, and XGBoost {theirs:.3f} s: {theirs / ours:.2f} times as fast"
        line(f"A warm fit of {rows:,} by {FEATURES}", library, result, "1.5 times")
    for library in OURS:
        for kind, (usual, slow) in measured(python, one_row, library, rows, calls).items():
            result = f"{1000 * usual:.2f} ms; 99% within {1000 * slow:.2f} ms"
            line(f"One row of {kind}", library, result, "1 ms")


def main() -> None:
    from timing import keep_to_cores

    parser = argparse.ArgumentParser(prog="bench/run local_engine", description=__doc__)
    parser.add_argument("--wheel", type=Path, help="by default, one is made from the last build")
    parser.add_argument("--rows", type=int, default=40_000)
    parser.add_argument("--turns", type=int, default=5)
    parser.add_argument("--calls", type=int, default=2000)
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        python = install(options.wheel, Path(folder))
        keep_to_cores(options.threads)
        report(python, options.rows, options.turns, options.calls)


if __name__ == "__main__":
    main()
