"""Runs a trainer as a process, and takes its phases' times and its peak memory."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from workloads import Files, Workload

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "target" / "bench"
BOOSTYARD = ROOT / "cli/target/boostyard/bin/boostyard"


@dataclass(frozen=True)
class Run:
    seconds: dict[str, float]
    peak_mib: float

    def __str__(self) -> str:
        phases = ", ".join(f"{phase} {seconds:.2f} s" for phase, seconds in self.seconds.items())
        return f"{phases}, {self.peak_mib:.0f} MiB"


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def load_into_page_cache(path: Path) -> None:
    """Or the first trainer to read a file would wait for the disk on behalf of the others."""
    with path.open("rb", buffering=0) as file:
        while file.read(1 << 20):
            pass


def measure(*command: object) -> Run:
    """A program that reports no total is charged for its whole life, start-up included."""
    for word in command:
        if isinstance(word, Path) and word.is_file():
            load_into_page_cache(word)
    words = [str(word) for word in (sys.executable, ROOT / "bench/stopwatch.py", *command)]
    process = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    output = process.stdout
    if process.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{output}")
    wall, peak_kib = map(float, output.splitlines()[-1].split())
    times = output[output.index("seconds:") :].splitlines()[0]
    phases = {phase: float(value) for phase, value in re.findall(r"(\w+)=(\S+)", times)}
    phases.setdefault("total", wall)
    return Run(phases, peak_kib / 1024)


def node_command(
    workload: Workload, data: Files, model: Path, threads: int, program: Path = BOOSTYARD
) -> list[object]:
    """Unlike its rivals, it reports the training set's metric too, as it does by default."""
    flags: list[object] = [f"-p{key}={value}" for key, value in workload.parameters().items()]
    flags += [f"--rounds={workload.rounds}", f"--threads={threads}", f"--out={model}"]
    flags += ["--label=label" if data.train.suffix == ".libsvm" else "--label=y"]
    flags += [f"--{role}={role}" for role in workload.roles]
    flags += ["--valid", data.valid] if data.valid else []
    return [program, "node", data.train, *flags]


def keep_to_cores(count: int) -> list[int]:
    """Children inherit it, so the JIT and the collector share these cores too."""
    if not hasattr(os, "sched_setaffinity"):
        return []
    cores = sorted(os.sched_getaffinity(0))[:count]
    os.sched_setaffinity(0, cores)
    return cores
