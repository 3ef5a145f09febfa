"""XGBoost's interaction values and scikit-learn's partial dependence: explanation_cases.py FOLDER.

Each case is a folder with model.ubj and case.txt, in the form that model_cases.py describes.
"""

import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import model_cases
import numpy as np
import pandas as pd
import xgboost as xgb
from model_cases import describe, line
from sklearn.inspection import partial_dependence

INTERACTING = {
    *("binary-logistic", "softprob", "dart", "dart-softprob", "parallel", "pruned", "deep"),
    *("stumps", "categorical", "vector-softprob", "vector-categorical"),
}
GRIDS = [["x"], ["count"], ["plan"], ["x", "y"], ["plan", "x"]]
POINTS = 7


def save(folder: Path, booster: xgb.Booster, rows: pd.DataFrame, lines: list[str]) -> None:
    folder.mkdir(parents=True)
    booster.save_model(folder / "model.ubj")
    described = describe(booster, rows, xgb.DMatrix(rows, enable_categorical=True, nthread=1))
    (folder / "case.txt").write_text("\n".join([*described, *lines]) + "\n")


def write_interactions(root: Path) -> None:
    for name, parameters, frame, target in model_cases.cases():
        if name in INTERACTING:
            training = xgb.DMatrix(frame, enable_categorical=True, nthread=1, **target)
            booster = xgb.train({"max_depth": 6, "nthread": 1, **parameters}, training, 4)
            rows = frame[:40]
            matrix = xgb.DMatrix(rows, enable_categorical=True, nthread=1)
            values = booster.predict(matrix, pred_interactions=True)
            save(root / name, booster, rows, [line("interactions", values.ravel())])


def dependence_lines(estimator: xgb.XGBModel, frame: pd.DataFrame) -> Iterator[str]:
    for features in GRIDS:
        found = partial_dependence(
            estimator,
            frame,
            features,
            categorical_features=["plan"],
            grid_resolution=POINTS,
            method="brute",
        )
        yield line("averages:" + ",".join(features), found["average"].ravel())
        if features in (["x"], ["count"]):
            yield line("axis:" + features[0], found["grid_values"][0])


def write_dependence(root: Path) -> None:
    random = np.random.default_rng(3)
    frame = pd.DataFrame(random.normal(size=(300, 2)), columns=["x", "y"])
    frame["count"] = random.integers(4, size=len(frame)).astype(float)
    plans = random.integers(3, size=len(frame))
    real = (frame.x * frame.y + frame.x * plans + frame["count"] / 2).to_numpy()
    frame = frame.mask(random.random(frame.shape) < 0.1)
    frame["plan"] = pd.Categorical.from_codes(plans, pd.Index(["free", "pro", "team"]))
    for name, kind, labels in [
        ("regression", xgb.XGBRegressor, real),
        ("binary", xgb.XGBClassifier, real > 1),
        ("classes", xgb.XGBClassifier, np.digitize(real, [0, 1.5])),
    ]:
        estimator = kind(n_estimators=10, n_jobs=1, enable_categorical=True).fit(frame, labels)
        save(root / name, estimator.get_booster(), frame, list(dependence_lines(estimator, frame)))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    xgb.set_config(nthread=1, verbosity=0)
    write_interactions(Path(sys.argv[1], "interactions"))
    write_dependence(Path(sys.argv[1], "dependence"))
