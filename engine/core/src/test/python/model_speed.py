"""Trains a model for PredictionBenchmark and times XGBoost's prediction from it.

model_speed.py FOLDER DEPTH TREES KIND writes model.ubj and rows.f32 (little-endian, column after
column), and prints the best seconds for all rows on 1 and on 2 threads, then for the
contributions of the first rows on 2.
"""

import sys
import timeit
from pathlib import Path

import numpy as np
import xgboost as xgb

ROWS, FEATURES, TRAINING_ROWS = 100_000, 28, 20_000
EXPLAINED_ROWS = 256


def main(folder: Path, depth: int, trees: int, kind: str) -> None:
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
    for threads in (1, 2):
        booster.set_param({"nthread": threads})
        print(min(timeit.repeat(lambda: booster.inplace_predict(rows), number=1, repeat=6)))
    few = xgb.DMatrix(rows[:EXPLAINED_ROWS], feature_types=types, enable_categorical=True)
    print(min(timeit.repeat(lambda: booster.predict(few, pred_contribs=True), number=1, repeat=6)))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), sys.argv[4])
