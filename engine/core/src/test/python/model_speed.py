"""Trains a model for PredictionBenchmark and times XGBoost's prediction from it.

model_speed.py FOLDER DEPTH TREES KIND [EXPLAINED PAIRED] writes model.ubj and rows.f32
(little-endian, column after column), and prints the best seconds to predict all rows on 1 and on 2
threads. Given numbers of rows, it prints those for their contributions and their interactions
instead, on 2 threads.
"""

import sys
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import xgboost as xgb

ROWS, FEATURES, TRAINING_ROWS = 100_000, 28, 20_000
REPEATS, ENOUGH_SECONDS = 6, 5


def best_seconds(work: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < REPEATS and sum(times) < ENOUGH_SECONDS:
        times.append(timeit.timeit(work, number=1))
    return min(times)


def main(folder: Path, depth: int, trees: int, kind: str, explained: list[int]) -> None:
    random = np.random.default_rng(1)
    rows = random.normal(size=(ROWS, FEATURES)).astype(np.float32)
    labels = np.sin(rows[:, :14] * rows[:, 14:]).sum(axis=1) + rows[:, :8].sum(axis=1) > 0
    categorical = 4 if kind == "mixed" else 0
    if kind == "mixed":
        rows[:, :categorical] = np.floor(rows[:, :categorical] * 4 + 16).clip(0, 31)
        rows[random.random(rows.shape) < 0.1] = np.nan
    types = ["c"] * categorical + ["q"] * (FEATURES - categorical)
    training = xgb.DMatrix(
        rows[:TRAINING_ROWS], labels[:TRAINING_ROWS], feature_types=types, enable_categorical=True
    )
    parameters = {"objective": "binary:logistic", "max_depth": depth, "eta": 0.1}
    booster = xgb.train(parameters, training, trees)
    booster.save_model(folder / "model.ubj")
    rows.T.astype("<f4").tofile(folder / "rows.f32")
    if explained:
        booster.set_param({"nthread": 2})
        many, few = (
            xgb.DMatrix(rows[:count], feature_types=types, enable_categorical=True)
            for count in explained
        )
        print(best_seconds(lambda: booster.predict(many, pred_contribs=True)))
        print(best_seconds(lambda: booster.predict(few, pred_interactions=True)))
        return
    for threads in (1, 2):
        booster.set_param({"nthread": threads})
        print(best_seconds(lambda: booster.inplace_predict(rows)))


if __name__ == "__main__":
    counts = [int(count) for count in sys.argv[5:]]
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), sys.argv[4], counts)
