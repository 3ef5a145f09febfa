"""Times jobs on one running service against XGBoost and LightGBM, in turn on the same cores."""

import argparse
import sys
from functools import partial
from statistics import geometric_mean, median

from local_service import Service, serving
from timing import FOLDER, keep_to_cores, seconds
from training import RIVALS, train_rival
from workloads import ORDINARY, PUBLIC, WORKLOADS, Files

COMPARED = ("xgboost", "lightgbm")
POLL_SECONDS = 0.05


def upload(service: Service, name: str, files: Files, threads: int) -> dict[str, object]:
    """Returns the job that trains on the uploads."""
    workload = WORKLOADS[name]
    data: dict[str, object] = {"train": service.upload(files.train), "label": "y"}
    data |= {role: role for role in workload.roles}
    if files.valid:
        data["evals"] = [{"name": "valid", "dataset": service.upload(files.valid)}]
    return {
        "data": data,
        "params": workload.parameters(),
        "num_boost_round": workload.rounds,
        "resources_per_node": {"cpu": threads},
    }


def compare(service: Service, name: str, options: argparse.Namespace) -> list[float]:
    """Against each rival, the speed of the first job with its uploads, and of later jobs."""
    files = WORKLOADS[name].files(FOLDER, options.scale)
    spec: dict[str, object] = {}
    uploading = seconds(lambda: spec.update(upload(service, name, files, options.threads)))
    job = partial(service.train, spec, POLL_SECONDS)
    first = uploading + seconds(job)
    later: list[float] = []
    theirs: dict[str, list[float]] = {rival: [] for rival in COMPARED}
    for _ in range(options.turns):
        later.append(seconds(job))
        for rival, times in theirs.items():
            times.append(train_rival(rival, name, files, options.threads).seconds["total"])
    print(f"{name}: first {first:.2f} s, later {later}, {theirs}", file=sys.stderr)
    return [
        speed
        for times in theirs.values()
        for speed in (
            median(times) / first,
            median(time / ours for time, ours in zip(times, later, strict=True)),
        )
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", choices=list(WORKLOADS), help="the ordinary ones")
    parser.add_argument("--turns", type=int, default=3, help="later jobs, and runs of each rival")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the rows")
    options = parser.parse_args()

    keep_to_cores(options.threads)
    names = options.workloads or ORDINARY | PUBLIC
    with serving("") as service:
        rows = {name: compare(service, name, options) for name in names}
    rows["Geometric mean"] = [geometric_mean(column) for column in zip(*rows.values(), strict=True)]
    titles = [f"{job} ÷ {RIVALS[rival]}" for rival in COMPARED for job in ("First", "Later")]
    print(f"| Speed | {' | '.join(titles)} |\n|---{'|---' * len(titles)}|")
    for name, speeds in rows.items():
        print(f"| {name} | {' | '.join(f'{speed:.2f}' for speed in speeds)} |")


if __name__ == "__main__":
    main()
