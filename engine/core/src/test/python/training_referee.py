"""Trains stock XGBoost on each case that AgainstXgboostTest wrote into a folder.

A case is a folder with `params` (name=value lines), `train.csv` and `valid.csv`. This adds
`model.json`, `margins` (of the valid rows) and `metrics` (set, name and a value per round).

Training continues `earlier.json` if it is there, and a file `custom` asks for the functions of
CustomExamples.java. The margins that XGBoost gets from `ours.json` go to `our-margins`.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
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


def errors_of(margins: np.ndarray, rows: xgb.DMatrix) -> np.ndarray:
    errors: np.ndarray = margins - rows.get_label().reshape(margins.shape)
    return errors.reshape(rows.num_row(), -1)


def fair_loss(margins: np.ndarray, rows: xgb.DMatrix) -> tuple[np.ndarray, np.ndarray]:
    errors = errors_of(margins, rows)
    weights = rows.get_weight()[:, None] if rows.get_weight().size else 1
    return weights * errors / (1 + abs(errors)), weights / (1 + abs(errors))


def largest_error(margins: np.ndarray, rows: xgb.DMatrix) -> tuple[str, float]:
    return "largest-error", float(abs(errors_of(margins, rows)).max())


class FallingRate(xgb.callback.TrainingCallback):
    def before_iteration(self, model: xgb.Booster, epoch: int, evals_log: Any) -> bool:
        model.set_param({"eta": 0.3 / (1 + epoch)})
        return False


def write_margins(booster: xgb.Booster, rows: xgb.DMatrix, path: Path) -> None:
    margins = booster.predict(rows, output_margin=True)
    path.write_text("".join(f"{margin}\n" for margin in margins.flat))


def train(case: Path) -> None:
    lines = (case / "params").read_text().splitlines()
    params: dict[str, object] = {**dict(line.split("=", 1) for line in lines)}
    rounds = int(str(params.pop("num_boost_round")))
    patience = params.pop("early_stopping_rounds", None)
    if "eval_metric" in params:
        params["eval_metric"] = str(params["eval_metric"]).split(",")
    sets = {name: read_matrix(case / f"{name}.csv") for name in ("train", "valid")}
    history: xgb.callback.TrainingCallback.EvalsLog = {}
    is_custom = (case / "custom").exists()
    earlier = case / "earlier.json"
    booster = xgb.train(
        params | {"nthread": 1},
        sets["train"],
        rounds,
        evals=[(matrix, name) for name, matrix in sets.items()],
        evals_result=history,
        early_stopping_rounds=None if patience is None else int(str(patience)),
        verbose_eval=False,
        xgb_model=earlier if earlier.exists() else None,
        obj=fair_loss if is_custom else None,
        custom_metric=largest_error if is_custom else None,
        callbacks=[FallingRate()] if is_custom else None,
    )
    booster.save_model(case / "model.json")
    write_margins(booster, sets["valid"], case / "margins")
    if (case / "ours.json").exists():
        ours = xgb.Booster({"nthread": 1}, model_file=case / "ours.json")
        write_margins(ours, sets["valid"], case / "our-margins")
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
