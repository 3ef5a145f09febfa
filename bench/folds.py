"""Compares five folds with `xgboost.cv` in time, and with one training in memory."""

import argparse
import sys
from statistics import geometric_mean, median

from stock_cv import FOLDS
from timing import FOLDER, ROOT, keep_to_cores, measure, node_command
from workloads import WORKLOADS

USUAL = [name for name in ("small", "adult", "sampled", "classes", "deep") if name in WORKLOADS]


def one_turn(name: str, threads: int) -> list[float]:
    workload = WORKLOADS[name]
    data = workload.files(FOLDER, 1)._replace(valid=None)
    model = FOLDER / "folds.json"
    command = node_command(workload, data, model, threads)
    once = measure(*command)
    ours = measure(*command, f"--folds={FOLDS}")
    theirs = measure(
        sys.executable, ROOT / "bench/stock_cv.py", name, data.train, "", model, threads
    )
    print(f"{name}: {ours}; XGBoost: {theirs}", file=sys.stderr)
    seconds = ours.seconds["total"]
    return [
        theirs.seconds["total"] / seconds,
        (theirs.seconds["total"] - theirs.seconds["model"]) / seconds,
        ours.peak_mib / once.peak_mib,
        ours.peak_mib / theirs.peak_mib,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run folds", description=__doc__)
    parser.add_argument("workloads", nargs="*", choices=WORKLOADS, help=f"{USUAL} by default")
    parser.add_argument("--turns", type=int, default=1)
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    keep_to_cores(options.threads)

    rows = {}
    for name in options.workloads or USUAL:
        turns = [one_turn(name, options.threads) for _ in range(options.turns)]
        rows[name] = [median(column) for column in zip(*turns, strict=True)]
    means = [geometric_mean(column) for column in zip(*rows.values(), strict=True)]
    print(
        "| Workload | Speed ÷ `cv` and `train` | Speed ÷ `cv` alone"
        " | Memory ÷ one training | Memory ÷ `cv` |"
    )
    print("|---" * 5 + "|")
    for name, ratios in (rows | {"**Geometric mean**": means}).items():
        print("|", name, "|", " | ".join(f"{ratio:.2f}" for ratio in ratios), "|")


if __name__ == "__main__":
    main()
