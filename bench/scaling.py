"""Shows how training scales: with rows, with nodes, and with the delay between them."""

import argparse
import secrets
import socket
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import slow_link
from timing import FOLDER, Run, keep_to_cores, measure, node_command
from workloads import WORKLOADS


def node(name: str, threads: int, scale: float = 1) -> list[object]:
    data = WORKLOADS[name].files(FOLDER, scale)
    return node_command(WORKLOADS[name], data, FOLDER / "boostyard.json", threads)


def gang(command: list[object], tracker: str, places: list[list[str]]) -> Run:
    """Rank 0's run. A place is the words that run a command there."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = ["env", f"DMLC_NUM_WORKER={len(places)}", f"DMLC_TRACKER_URI={tracker}"]
    settings += [f"DMLC_TRACKER_PORT={port}", f"BOOSTYARD_GANG_SECRET={secrets.token_hex()}"]
    with ThreadPoolExecutor(len(places)) as pool:
        runs = [
            pool.submit(measure, *place, *settings, f"DMLC_TASK_ID={rank}", *command)
            for rank, place in enumerate(places)
        ]
    first, *_ = [run.result() for run in runs]
    return first


def rows() -> dict[str, float]:
    tenth, whole = measure(*node("large", 2, scale=0.1)), measure(*node("large", 2))
    return {
        "Ten times the rows: time": whole.seconds["total"] / tenth.seconds["total"],
        "Ten times the rows: memory": whole.peak_mib / tenth.peak_mib,
    }


def nodes() -> dict[str, float]:
    """Each node has a core of its own, also for its compiler and collector."""
    first, second = (["taskset", "--cpu-list", str(core)] for core in keep_to_cores(2))
    one = measure(*first, *node("large", 1))
    two = gang(node("large", 1), "127.0.0.1", [first, second])
    return {
        f"Two nodes' speed against one's: {phase}": one.seconds[phase] / two.seconds[phase]
        for phase in ("total", "boosting")
    }


def delay() -> dict[str, float]:
    def run(seconds: float) -> dict[str, float]:
        with slow_link.linked(seconds) as places:
            return gang(node("dense", 1), slow_link.ADDRESSES[0], places).seconds

    near, far = run(0), run(0.001)
    extra = (far["boosting"] - near["boosting"]) / WORKLOADS["dense"].rounds
    return {
        "1 ms of delay: time": far["total"] / near["total"],
        "1 ms of delay: milliseconds added to a round": 1000 * extra,
    }


def main() -> None:
    measures = {each.__name__: each for each in (rows, nodes, delay)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", choices=list(measures), help="delay needs root")
    parser.add_argument("--turns", type=int, default=3)
    options = parser.parse_args()

    keep_to_cores(2)
    print("| Measure | Median |\n|---|---|")
    for name in options.measures or measures:
        turns = [measures[name]() for _ in range(options.turns)]
        for figure in turns[0]:
            print(f"| {figure} | {median(turn[figure] for turn in turns):.2f} |", flush=True)


if __name__ == "__main__":
    main()
