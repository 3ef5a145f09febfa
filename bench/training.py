"""Times Boostyard, XGBoost and LightGBM in turn on the same cores, and prints medians of ratios."""

import argparse
import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

import chart
import stock_lightgbm
import stock_xgboost
from losses import loss
from timing import FOLDER, Run, keep_to_cores, measure, node_command
from workloads import METHODS, USUAL, WORKLOADS, Files

US = "boostyard"
RIVALS = {"xgboost": "XGBoost", "lightgbm": "LightGBM", "quantized": "LightGBM, quantized"}
OTHER_BUILD = "other"


@dataclass(frozen=True)
class Ratios:
    """Boostyard's figures as multiples of a rival's."""

    whole_speed: float
    boosting_speed: float
    memory: float
    loss: float

    def __str__(self) -> str:
        speeds = f"{self.whole_speed:.2f} | {self.boosting_speed:.2f}"
        return f"{speeds} | {self.memory:.2f} | {self.loss:.3f}"


def model_of(trainer: str) -> Path:
    return FOLDER / f"{trainer}.json"


def train_rival(rival: str, name: str, data: Files, threads: int) -> Run:
    program = stock_xgboost if rival == "xgboost" else stock_lightgbm
    files = (data.train, data.valid or "", model_of(rival))
    return measure(sys.executable, program.__file__, name, *files, threads, rival)


def train(trainer: str, name: str, data: Files, options: argparse.Namespace) -> Run:
    model, threads = model_of(trainer), options.threads
    if trainer == US:
        run = measure(*node_command(WORKLOADS[name], data, model, threads))
    elif trainer == OTHER_BUILD:
        run = measure(*node_command(WORKLOADS[name], data, model, threads, options.against))
    else:
        run = train_rival(trainer, name, data, threads)
    print(f"{name}, {trainer}: {run}", file=sys.stderr)
    return run


def held_out_loss(trainer: str, name: str, rows: Path) -> float:
    scorer = stock_lightgbm if trainer in ("lightgbm", "quantized") else stock_xgboost
    objective = WORKLOADS[name].parameters()["objective"]
    return loss(objective, scorer.predict(model_of(trainer), rows), rows)


def compare(name: str, options: argparse.Namespace) -> dict[str, Ratios]:
    data = WORKLOADS[name].files(FOLDER, options.scale)
    trainers = deque([US, *options.rivals])
    turns = []
    for _ in range(options.turns):
        turns.append({trainer: train(trainer, name, data, options) for trainer in trainers})
        trainers.rotate()  # A run gains or loses by the memory that the one before it has freed.
    our_loss = held_out_loss(US, name, data.held_out)

    def theirs_to_ours(rival: str, figure: Callable[[Run], float]) -> float:
        return median(figure(turn[rival]) / figure(turn[US]) for turn in turns)

    return {
        rival: Ratios(
            theirs_to_ours(rival, lambda run: run.seconds["total"]),
            theirs_to_ours(rival, lambda run: run.seconds["boosting"]),
            1 / theirs_to_ours(rival, lambda run: run.peak_mib),
            our_loss / held_out_loss(rival, name, data.held_out),
        )
        for rival in options.rivals
    }


def print_table(title: str, rows: dict[str, Ratios]) -> None:
    print(f"\n| Against {title} | Speed, file to model | Speed, boosting | Memory | Loss |")
    print("|---|---|---|---|---|")
    means = Ratios(
        *map(geometric_mean, zip(*(vars(r).values() for r in rows.values()), strict=True))
    )
    for name, ratios in (rows | {"Geometric mean": means}).items():
        print(f"| {name} | {ratios} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", choices=list(WORKLOADS), help="the usual ones")
    parser.add_argument("--rivals", nargs="*", choices=list(RIVALS), default=list(RIVALS)[:2])
    parser.add_argument("--against", type=Path, help="another build's bin/boostyard, as a rival")
    parser.add_argument("--turns", "--pairs", type=int, default=3, help="runs of each trainer")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the rows")
    parser.add_argument("--chart", type=Path, default=FOLDER / "speed.svg")
    options = parser.parse_args()
    if METHODS.keys() & set(options.workloads) and set(options.rivals) - {"xgboost"}:
        parser.error(f"{', '.join(METHODS)} need --rivals xgboost")

    options.rivals += [OTHER_BUILD] if options.against else []
    titles = RIVALS | {OTHER_BUILD: "the other build"}
    keep_to_cores(options.threads)
    results = {name: compare(name, options) for name in options.workloads or USUAL}
    for rival in options.rivals:
        print_table(titles[rival], {name: ratios[rival] for name, ratios in results.items()})
    times = {
        name: {"Boostyard": 1.0}
        | {RIVALS[rival]: r.whole_speed for rival, r in ratios.items() if rival in RIVALS}
        for name, ratios in results.items()
    }
    options.chart.write_text(chart.draw(times))
    print(f"\nThe chart is in {options.chart}")


if __name__ == "__main__":
    main()
