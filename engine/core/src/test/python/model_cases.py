"""Trains one small model of every kind with the installed XGBoost: model_cases.py FOLDER.

Each case is a folder with the model in both formats, and case.txt: rows, and XGBoost's results for
them. A line is a kind and its percent-encoded words, with ? for a missing cell. Runs on XGBoost 1.7
and later, leaving out what a version cannot train.
"""

import sys
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
import pandas as pd
import xgboost as xgb

VERSION = tuple(int(part) for part in xgb.__version__.split(".")[:2])
ROWS = 240
SCORED_ROWS = 16
IMPORTANCES = ["weight", "gain", "cover", "total_gain", "total_cover"]

vars(np).setdefault("NaN", np.nan)  # XGBoost 1.7 still uses this name.

random = np.random.default_rng(7)
numbers = pd.DataFrame(random.normal(size=(ROWS, 4)).round(2), columns=["a", "b", "größe", "d"])
real = (numbers.a * numbers.b + numbers["größe"]).to_numpy() + random.normal(size=ROWS) / 2
positive = np.exp(real / 2)
binary = (real > 0.3).astype(int)
classes = np.digitize(real, [-0.4, 0.9])
numbers = numbers.mask(random.random(numbers.shape) < 0.15)


def categorical_frame(integer_type: str) -> pd.DataFrame:
    # XGBoost 3.1 to 3.3 store names that are not ASCII with the wrong lengths.
    colours = ["z", "a", "red", "e" if VERSION < (3, 4) else "é", "Blue", "green"]
    noisy = np.digitize(real + random.normal(size=ROWS), [-2, -1, 0, 1, 2])
    sizes = np.array([70, 5, 100], dtype=integer_type)[classes]
    colour = pd.Series(np.array(colours)[noisy]).mask(random.random(ROWS) < 0.15)
    return numbers[["a"]].assign(colour=colour.astype("category"), size=pd.Categorical(sizes))


def cases() -> Iterator[tuple[str, dict[str, Any], pd.DataFrame, dict[str, Any]]]:
    """A name, parameters, features, and the other arguments of DMatrix."""
    ranked = {"label": binary, "qid": np.arange(ROWS) // 12}
    targets: dict[str, dict[str, Any]] = {
        "reg:squarederror reg:pseudohubererror reg:absoluteerror": {"label": real},
        "reg:squaredlogerror count:poisson reg:gamma reg:tweedie": {"label": positive},
        "reg:logistic binary:logistic binary:logitraw binary:hinge": {"label": binary},
        "survival:cox": {"label": positive * (2 * binary - 1)},
        "survival:aft": {"label_lower_bound": positive, "label_upper_bound": positive * 2},
        "rank:ndcg rank:pairwise rank:map": ranked,
    }
    for objectives, target in targets.items():
        for objective in objectives.split():
            yield objective.replace(":", "-"), {"objective": objective}, numbers, target

    by_class, by_value = {"label": classes}, {"label": real}
    two_labels = {"label": np.column_stack([binary, classes == 1])}
    softprob = {"objective": "multi:softprob", "num_class": 3}
    dart = {"booster": "dart", "rate_drop": 0.5, "one_drop": 1}
    frame = categorical_frame("int64")
    yield "softprob", softprob, numbers, by_class
    yield "softmax", {**softprob, "objective": "multi:softmax"}, numbers, by_class
    yield "given-base-score", {**softprob, "base_score": 0.2}, numbers, by_class
    yield "two-labels", {"objective": "binary:logistic"}, numbers, two_labels
    yield "dart", dart, numbers, by_value
    yield "dart-softprob", {**dart, **softprob}, frame, by_class
    yield "parallel", {**softprob, "num_parallel_tree": 2, "subsample": 0.6}, numbers, by_class
    yield "pruned", {"tree_method": "exact", "max_depth": 6, "gamma": 4}, numbers, by_value
    yield "deep", {"max_depth": 14, "min_child_weight": 0, "lambda": 0}, numbers, by_value
    yield "stumps", {"gamma": 1e9}, numbers, by_value
    yield "unnamed", {}, numbers.set_axis(["f0", "f1", "f2", "f3"], axis=1), by_value
    yield "categorical", {"max_depth": 5}, frame, by_value
    yield "categorical-int32", {}, categorical_frame("int32"), by_value
    yield "categorical-uint8", {}, categorical_frame("uint8"), by_value
    yield "linear", {"booster": "gblinear"}, numbers, by_value
    if VERSION >= (2, 0):
        vectors = {"multi_strategy": "multi_output_tree"}
        # The models of the last two alphas are close, and cross.
        alphas = [0.1, 0.5, 0.51] if VERSION >= (3, 4) else [0.9, 0.5, 0.51]
        quantiles = {"objective": "reg:quantileerror"}
        yield "quantile", {**quantiles, "quantile_alpha": 0.3}, numbers, by_value
        yield "quantiles", {**quantiles, "quantile_alpha": np.array(alphas)}, numbers, by_value
        yield "unbiased", {"objective": "rank:ndcg", "lambdarank_unbiased": 1}, numbers, ranked
        yield "vector-softprob", {**vectors, **softprob}, numbers, by_class
        yield "vector-labels", vectors, numbers, two_labels
    if VERSION >= (3, 3):
        expectiles = {"objective": "reg:expectileerror", "expectile_alpha": np.array([0.2, 0.7])}
        yield "expectiles", expectiles, numbers, by_value
        yield "vector-categorical", {**vectors, **softprob}, frame, by_class


def line(kind: str, words: Iterable[Any]) -> str:
    return " ".join([kind, *("?" if pd.isna(word) else quote(str(word)) for word in words)])


def describe(booster: xgb.Booster, rows: pd.DataFrame, matrix: xgb.DMatrix) -> Iterator[str]:
    for name, column in rows.items():
        if column.dtype != "category":
            yield line("numbers", [name, *column])
        elif VERSION < (3, 1):
            yield line("codes", [name, *(None if code < 0 else code for code in column.cat.codes)])
        else:
            kind = column.cat.categories.dtype
            yield line(str(kind) if kind.kind in "iu" else "text", [name, *column])
    yield line("rounds", [booster.num_boosted_rounds()])
    yield line("predictions", booster.predict(matrix).ravel())
    yield line("margins", booster.predict(matrix, output_margin=True).ravel())
    yield line("leaves", booster.predict(matrix, pred_leaf=True).ravel())
    if VERSION >= (3, 3) or "multi_output_tree" not in booster.save_config():
        if VERSION != (3, 1):  # 3.1 puts the first output's intercept into every bias.
            yield line("contributions", booster.predict(matrix, pred_contribs=True).ravel())
        for measure in IMPORTANCES:
            scores = booster.get_score(importance_type=measure)
            yield line(measure, [scores.get(name, 0) for name in rows.columns])


def main(root: Path) -> None:
    warnings.simplefilter("ignore")
    for name, parameters, frame, target in cases():
        features = frame.to_numpy() if name == "unnamed" else frame
        booster = xgb.train(
            {"tree_method": "hist", "max_depth": 3, "nthread": 1, "verbosity": 0, **parameters},
            xgb.DMatrix(features, enable_categorical=True, nthread=1, **target),
            num_boost_round=3,
        )
        folder = root / name
        folder.mkdir(parents=True)
        booster.set_attr(owner="domain\\user")
        booster.save_model(folder / "model.json")
        booster.save_model(folder / "model.ubj")
        if name != "linear":
            scored = xgb.DMatrix(features[:SCORED_ROWS], enable_categorical=True, nthread=1)
            lines = describe(booster, frame[:SCORED_ROWS], scored)
            (folder / "case.txt").write_text("\n".join(lines) + "\n")
        if name == "unnamed" and VERSION < (3, 1):
            (root / "old-binary").write_bytes(booster.save_raw("deprecated"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
