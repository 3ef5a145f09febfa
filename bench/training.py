"""Times Boostyard, XGBoost and LightGBM in turn on the same cores, and prints medians of ratios."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

import chart
import stock_lightgbm
import stock_xgboost
from timing import FOLDER, Run, keep_to_cores, measure, node_command
from workloads import WORKLOADS

US = "boostyard"
RIVALS = {"xgboost": "XGBoost", "lightgbm": "LightGBM", "quantized": "LightGBM, quantized"}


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


def train(trainer: str, name: str, data: Path, threads: int) -> Run:
    model = model_of(trainer)
    if trainer == US:
        run = measure(*node_command(WORKLOADS[name], data, model, threads))
    else:
        program = stock_xgboost if trainer == "xgboost" else stock_lightgbm
        run = measure(sys.executable, program.__file__, name, data, model, threads, trainer)
    print(f"{name}, {trainer}: {run}", file=sys.stderr)
    return run


def held_out_loss(trainer: str, rows: Path) -> float:
    scorer = stock_xgboost if trainer in (US, "xgboost") else stock_lightgbm
    return float(scorer.held_out_loss(model_of(trainer), rows))


def compare(name: str, options: argparse.Namespace) -> dict[str, Ratios]:
    data, held_out = WORKLOADS[name].files(FOLDER, options.scale)
    turns = [
        {trainer: train(trainer, name, data, options.threads) for trainer in (US, *options.rivals)}
        for _ in range(options.turns)
    ]
    our_loss = held_out_loss(US, held_out)

    def theirs_to_ours(rival: str, figure: Callable[[Run], float]) -> float:
        return median(figure(turn[rival]) / figure(turn[US]) for turn in turns)

    return {
        rival: Ratios(
            theirs_to_ours(rival, lambda run: run.seconds["total"]),
            theirs_to_ours(rival, lambda run: run.seconds["boosting"]),
            1 / theirs_to_ours(rival, lambda run: run.peak_mib),
            our_loss / held_out_loss(rival, held_out),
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
    parser.add_argument("workloads", nargs="*", choices=list(WORKLOADS), help="all by default")
    parser.add_argument("--rivals", nargs="+", choices=list(RIVALS), default=list(RIVALS))
    parser.add_argument("--turns", "--pairs", type=int, default=3, help="runs of each trainer")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the rows")
    parser.add_argument("--chart", type=Path, default=FOLDER / "speed.svg")
    options = parser.parse_args()

    keep_to_cores(options.threads)
    results = {name: compare(name, options) for name in options.workloads or WORKLOADS}
    for rival in options.rivals:
        print_table(RIVALS[rival], {name: ratios[rival] for name, ratios in results.items()})
    if {"lightgbm", "quantized"} <= set(options.rivals):
        faster = {
            name: min(ratios["lightgbm"], ratios["quantized"], key=lambda r: r.whole_speed)
            for name, ratios in results.items()
        }
        print_table("the faster LightGBM", faster)
    times = {
        name: {"Boostyard": 1.0} | {RIVALS[rival]: r.whole_speed for rival, r in ratios.items()}
        for name, ratios in results.items()
    }
    options.chart.write_text(chart.draw(times))
    print(f"\nThe chart is in {options.chart}")


if __name__ == "__main__":
    main()
