"""Trains stock XGBoost on each case that AgainstXgboostTest wrote into a folder.

A case is a folder with `params` (name=value lines), `train.csv` and `valid.csv`. This adds
`model.json`, `margins` (of the valid rows) and `metrics` (set, name and a value per round).
"""

import sys
from pathlib import Path

import pandas as pd
import xgboost as xgb


def read_matrix(path: Path) -> xgb.DMatrix:
    frame = pd.read_csv(path)
    features = frame.filter(regex=r"^[xcf]\d+$")
    features = features.astype(dict.fromkeys(features.filter(like="c"), "category"))
    labels = frame.filter(regex=r"^y\d$")
    margins = frame.filter(regex=r"^margin\d$")
    weights = frame.get("weight")
    if "qid" in frame and weights is not None:
        weights = frame.groupby("qid")["weight"].first()
    return xgb.DMatrix(
        features,
        label=None if labels.empty else labels,
        weight=weights,
        base_margin=None if margins.empty else margins,
        qid=frame.get("qid"),
        label_lower_bound=frame.get("lower"),
        label_upper_bound=frame.get("upper"),
        enable_categorical=True,
    )


def train(case: Path) -> None:
    lines = (case / "params").read_text().splitlines()
    params: dict[str, object] = {**dict(line.split("=", 1) for line in lines)}
    rounds = int(str(params.pop("num_boost_round")))
    patience = params.pop("early_stopping_rounds", None)
    if "eval_metric" in params:
        params["eval_metric"] = str(params["eval_metric"]).split(",")
    sets = {name: read_matrix(case / f"{name}.csv") for name in ("train", "valid")}
    history: xgb.callback.TrainingCallback.EvalsLog = {}
    booster = xgb.train(
        params | {"nthread": 1},
        sets["train"],
        rounds,
        evals=[(matrix, name) for name, matrix in sets.items()],
        evals_result=history,
        early_stopping_rounds=None if patience is None else int(str(patience)),
        verbose_eval=False,
    )
    booster.save_model(case / "model.json")
    margins = booster.predict(sets["valid"], output_margin=True)
    (case / "margins").write_text("".join(f"{margin}\n" for margin in margins.flat))
    (case / "metrics").write_text(
        "".join(
            " ".join([name, metric, *map(str, values)]) + "\n"
            for name, metrics in history.items()
            for metric, values in metrics.items()
        )
    )


if __name__ == "__main__":
    for folder in sorted(Path(sys.argv[1]).iterdir()):
        train(folder)
