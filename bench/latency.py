"""Times what a user waits for beside training: starts, small jobs, and the service's overhead."""

import argparse
import os
import subprocess
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

from local_service import Service, serving
from timing import BOOSTYARD, FOLDER, keep_to_cores, measure, node_command, seconds
from workloads import DENSE, WORKLOADS, Workload

SMALL = Workload(replace(DENSE, rows=10_000), rounds=50)


def train(service: Service, workload: Workload, dataset: str, nodes: int, cpu: int) -> None:
    """From submission until the model is downloaded."""
    spec: dict[str, object] = {
        "data": {"train": dataset, "label": "y"},
        "params": workload.parameters(),
        "num_boost_round": workload.rounds,
        "num_nodes": nodes,
        "resources_per_node": {"cpu": cpu},
    }
    service.train(spec, 0.02 if workload is SMALL else 0.2)


def list_jobs(service: Service) -> None:
    environment = os.environ | {"BOOSTYARD_HOME": str(service.home)}
    subprocess.run([BOOSTYARD, "jobs", "list"], env=environment, capture_output=True, check=True)


def overheads(service: Service, turns: int) -> list[float]:
    """The first job also fetches the dataset and fills the agent's cache."""
    large = WORKLOADS["large"]
    data = large.files(FOLDER, 1)
    dataset = service.upload(data.train)
    alone = node_command(large, data, FOLDER / "boostyard.json", 2)
    return [
        seconds(partial(train, service, large, dataset, 1, 2)) / measure(*alone).seconds["total"]
        for _ in range(turns)
    ]


def small_jobs_against(program: Path, turns: int) -> list[float]:
    """Our time for a warm job over the other build's, taking turns."""
    with serving("") as ours, serving("", program=program) as theirs:
        file = SMALL.files(FOLDER, 1).train
        jobs = [
            partial(train, service, SMALL, service.upload(file), 1, 1) for service in (ours, theirs)
        ]
        return [seconds(jobs[0]) / seconds(jobs[1]) for _ in range(turns)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=9, help="of each small measure")
    parser.add_argument("--large-turns", type=int, default=3, help="0 leaves the overhead out")
    parser.add_argument("--against", type=Path, help="another build's bin/boostyard")
    options = parser.parse_args()

    def report(what: str, figures: list[float], unit: str) -> None:
        usual, first = median(figures), figures[0]
        print(f"| {what} | {usual:.2f}{unit}; the first, {first:.2f}{unit} |", flush=True)

    def show(what: str, action: Callable[[], object]) -> None:
        report(what, [seconds(action) for _ in range(options.turns)], " s")

    keep_to_cores(2)
    print("| Measure | Median |\n|---|---|")
    start = time.perf_counter()
    with serving("") as service:
        print(f"| `boostyard serve` ready, in a new home | {time.perf_counter() - start:.1f} s |")
        dataset = service.upload(SMALL.files(FOLDER, 1).train)
        show("A small job on one node", partial(train, service, SMALL, dataset, 1, 1))
        show("A small job on three nodes", partial(train, service, SMALL, dataset, 3, 1))
        show("`boostyard jobs list`", partial(list_jobs, service))
        if options.large_turns:
            report("Large, service over node", overheads(service, options.large_turns), "")
    if options.against:
        ratios = small_jobs_against(options.against, options.turns)
        report("A small job, over the other build's", ratios, "")


if __name__ == "__main__":
    main()
