"""Times `boostyard node` and XGBoost in turn on the same cores, and prints medians of ratios."""

import argparse
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from stock_xgboost import held_out_loss
from workloads import WORKLOADS

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "target" / "bench"


@dataclass(frozen=True)
class Run:
    seconds: dict[str, float]
    peak_mib: float

    def __str__(self) -> str:
        phases = ", ".join(f"{phase} {seconds:.2f} s" for phase, seconds in self.seconds.items())
        return f"{phases}, {self.peak_mib:.0f} MiB"


def measure(*command: object) -> Run:
    """A program that reports no total is charged for its whole life, start-up included."""
    start = time.perf_counter()
    with subprocess.Popen(
        [str(word) for word in command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{command[0]} failed:\n{output}")
    times = output[output.index("seconds:") :].splitlines()[0]
    seconds = {phase: float(value) for phase, value in re.findall(r"(\w+)=(\S+)", times)}
    seconds.setdefault("total", wall)
    return Run(seconds, usage.ru_maxrss / 1024)


def run_boostyard(name: str, data: Path, model: Path, threads: int) -> Run:
    workload = WORKLOADS[name]
    flags = [f"-p{key}={value}" for key, value in workload.parameters().items()]
    flags += [f"--rounds={workload.rounds}", f"--threads={threads}", f"--out={model}"]
    flags += ["--label=y" if data.suffix == ".csv" else "--label=label"]
    flags += ["--weight=weight"] if workload.weighted else []
    return measure(ROOT / "cli/target/boostyard/bin/boostyard", "node", data, *flags)


def run_xgboost(name: str, data: Path, model: Path, threads: int) -> Run:
    return measure(sys.executable, ROOT / "bench/stock_xgboost.py", name, data, model, threads)


def compare(name: str, pairs: int, threads: int, scale: float) -> str:
    data, held_out = WORKLOADS[name].files(FOLDER, scale)
    our_model, their_model = FOLDER / "boostyard.json", FOLDER / "xgboost.json"
    runs = []
    for _ in range(pairs):
        ours = run_boostyard(name, data, our_model, threads)
        theirs = run_xgboost(name, data, their_model, threads)
        print(f"{name}: Boostyard {ours}\n{name}: XGBoost   {theirs}", file=sys.stderr)
        runs.append((ours, theirs))

    def ratio(figure: Callable[[Run], float]) -> float:
        return median(figure(theirs) / figure(ours) for ours, theirs in runs)

    loss = held_out_loss(our_model, held_out) / held_out_loss(their_model, held_out)
    return (
        f"| {name} | {ratio(lambda run: run.seconds['total']):.2f} "
        f"| {ratio(lambda run: run.seconds['boosting']):.2f} "
        f"| {1 / ratio(lambda run: run.peak_mib):.2f} | {loss:.3f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", choices=list(WORKLOADS), help="all by default")
    parser.add_argument("--pairs", type=int, default=3, help="runs of each side")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the rows")
    options = parser.parse_args()

    if hasattr(os, "sched_setaffinity"):  # Inherited, so the JIT and the collector share them too.
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.threads])
    print("| Workload | Speed, file to model | Speed, boosting | Peak memory | Held-out loss |")
    print("|---|---|---|---|---|")
    for name in options.workloads or WORKLOADS:
        print(compare(name, options.pairs, options.threads, options.scale), flush=True)


if __name__ == "__main__":
    main()
