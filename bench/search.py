"""Compares the default search's test loss with Optuna's and FLAML's, given the same time."""

import argparse
import re
import subprocess
import time
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pandas as pd
import stock_search
from public_tables import DEVELOPMENT, REPORTED, PublicTable
from sklearn.metrics import log_loss, root_mean_squared_error
from timing import BOOSTYARD, FOLDER, keep_to_cores

RIVALS = {"Optuna": stock_search.with_optuna, "FLAML": stock_search.with_flaml}


def with_boostyard(
    train: Path, test: Path, classes: int, budget: int, threads: int
) -> tuple[np.ndarray, int, float]:
    """The predictions, the number of trials, and the seconds of the whole process."""
    model, scores = FOLDER / "searched.json", FOLDER / "searched.csv"
    flags = [f"-p{key}={value}" for key, value in stock_search.task_parameters(classes).items()]
    flags += ["--label=y", "--trials=1000", f"--time-budget={budget}s", f"--threads={threads}"]
    start = time.perf_counter()
    log = subprocess.check_output(
        [BOOSTYARD, "node", train, *flags, f"--out={model}"], stderr=subprocess.STDOUT, text=True
    )
    seconds = time.perf_counter() - start
    with scores.open("w") as file:
        subprocess.run([BOOSTYARD, "predict", model, test], stdout=file, check=True)
    predictions = pd.read_csv(scores).filter(regex="^prediction").to_numpy().squeeze()
    return predictions, int(re.findall(r"best of (\d+) trials", log)[0]), seconds


def loss(labels: "pd.Series[float]", predictions: np.ndarray, classes: int) -> float:
    if classes:
        return float(log_loss(labels, predictions.astype(np.float32), labels=range(classes)))
    return float(root_mean_squared_error(labels, predictions))


def compare(name: str, table: PublicTable, options: argparse.Namespace) -> list[float]:
    """Prints a row, and returns our loss as a multiple of each rival's."""
    files = table.files(FOLDER / name, options.seed)
    train, test = map(pd.read_parquet, files)
    classes = train["y"].nunique() if table.has_classes else 0
    predictions, trials, seconds = with_boostyard(*files, classes, options.seconds, options.threads)
    ours = loss(test["y"], predictions, classes)
    cells = [name, f"{len(train):,}", f"{seconds:.1f}", f"{ours:.5g} ({trials})"]
    ratios = []
    for rival in RIVALS.values():
        predictions, trials = rival(train, test, classes, seconds, options.threads)
        ratios.append(ours / loss(test["y"], predictions, classes))
        cells.append(f"{ratios[-1]:.3f} ({trials})")
    print("|", " | ".join(cells), "|", flush=True)
    return ratios


def main() -> None:
    tables = REPORTED | DEVELOPMENT
    parser = argparse.ArgumentParser(prog="bench/run search", description=__doc__)
    parser.add_argument("datasets", nargs="*", choices=tables, help="the reported ones by default")
    parser.add_argument("--seconds", type=int, default=15, help="the time budget of each search")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1, help="of the split into training and test")
    options = parser.parse_args()
    keep_to_cores(options.threads)
    FOLDER.mkdir(parents=True, exist_ok=True)

    print("| Dataset | Rows | Seconds | Our loss (trials) | ÷ Optuna's | ÷ FLAML's |")
    print("|---" * 6 + "|")
    rows = [compare(name, tables[name], options) for name in options.datasets or REPORTED]
    means = [f"{geometric_mean(column):.3f}" for column in zip(*rows, strict=True)]
    print("| **Geometric mean** | | | |", " | ".join(means), "|")


if __name__ == "__main__":
    main()
