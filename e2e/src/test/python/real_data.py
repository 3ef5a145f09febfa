"""Holds models of real datasets to stock XGBoost: real_data.py ROUNDS (DATASET FOLDER PARAMS_JSON)…

In FOLDER, model.json was trained on the file "part", and predicted whole.csv for all of DATASET.
XGBoost must predict as we did, in a batch and a row at a time. Prints a line for each dataset: the
metric on the file "held-out" of model.json, and of what XGBoost trains on "part".
"""

import itertools
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xgboost as xgb

SINGLE_ROWS = 25

# The features, and the other arguments of DMatrix.
type Data = tuple[pd.DataFrame, dict[str, Any]]


def adult(file: Path) -> Data:
    names = [f"f{column}" for column in range(15)]
    rows = pd.read_csv(file, names=names, skipinitialspace=True, na_values="?")
    return rows.drop(columns="f14"), {"label": rows["f14"] == ">50K"}


def diamonds(file: Path) -> Data:
    rows = pd.read_csv(file)
    return rows.drop(columns="price"), {"label": rows["price"]}


def penguins(file: Path) -> Data:
    rows = pd.read_csv(file).drop(columns=["Individual ID", "Sample Number", "Comments"])
    rows["Date Egg"] = (pd.to_datetime(rows["Date Egg"]) - pd.Timestamp(0)).dt.days
    return rows.drop(columns="Species"), {"label": rows["Species"].astype("category").cat.codes}


def claims(file: Path) -> Data:
    rows = pd.read_csv(file)
    features = rows.drop(columns=["Clm_Count", "Exp_weights", "LNWEIGHT"])
    return features, {"label": rows["Clm_Count"], "base_margin": rows["LNWEIGHT"]}


def travel(file: Path) -> Data:
    rows = pd.read_csv(file, sep=";")
    features = rows.drop(columns=["individual", "choice"])
    return features, {"label": rows["choice"], "qid": rows["individual"]}


def survival(file: Path) -> Data:
    rows = pd.read_csv(file)
    bounds = {f"label_{b}_bound": rows.pop(f"Survival_label_{b}_bound") for b in ("lower", "upper")}
    return rows, bounds


def mushrooms(file: Path) -> Data:
    lines = [line.split() for line in file.read_text().splitlines()]
    cells = [{int(k): float(v) for k, v in (e.split(":") for e in line[1:])} for line in lines]
    features = pd.DataFrame(cells).reindex(columns=range(127))
    return features, {"label": pd.Series([int(line[0]) for line in lines])}


READERS: dict[str, Callable[[Path], Data]] = {
    "adult.data": adult,
    "diamonds.csv": diamonds,
    "penguins_raw.csv": penguins,
    "SingaporeAuto.csv": claims,
    "modechoice.csv": travel,
    "veterans_lung_cancer.csv": survival,
    "agaricus.txt.train": mushrooms,
}


def matrix(data: Data, training: Data, rows: slice = slice(None)) -> xgb.DMatrix:
    """Text becomes the categories of the training data; XGBoost refuses any other."""
    features = data[0][rows].copy()
    for name in features.select_dtypes(exclude="number"):
        known = training[0][name].astype("category").dtype
        features[name] = features[name].where(features[name].isin(known.categories)).astype(known)
    roles = {role: column[rows].to_numpy() for role, column in data[1].items()}
    # LIBSVM columns have no names.
    named = isinstance(features.columns[0], str)
    return xgb.DMatrix(features if named else features.to_numpy(), enable_categorical=True, **roles)


def check_predictions(whole: Data, part: Data, folder: Path) -> None:
    booster = xgb.Booster(model_file=folder / "model.json")
    ours = pd.read_csv(folder / "whole.csv").filter(regex="^prediction").to_numpy(np.float32)
    singles = np.linspace(0, len(ours) - 1, SINGLE_ROWS, dtype=int)
    for rows in [slice(None), *(slice(row, row + 1) for row in singles)]:
        theirs = booster.predict(matrix(whole, part, rows), strict_shape=True)
        np.testing.assert_allclose(ours[rows], theirs, rtol=1e-6, atol=0, strict=True)


def judge(dataset: Path, folder: Path, params: dict[str, Any], rounds: int) -> None:
    xgb.set_config(nthread=1)
    read = READERS[dataset.name]

    part = read(folder / "part")
    check_predictions(read(dataset), part, folder)
    held_out = matrix(read(folder / "held-out"), part)
    ours = xgb.Booster(params, model_file=folder / "model.json")
    theirs = xgb.train(params, matrix(part, part), rounds)
    print(*(booster.eval(held_out).split(":")[-1] for booster in (ours, theirs)))


if __name__ == "__main__":
    for file, folder, params in itertools.batched(sys.argv[2:], 3):
        judge(Path(file), Path(folder), json.loads(params), int(sys.argv[1]))
