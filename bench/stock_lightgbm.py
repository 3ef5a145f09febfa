"""LightGBM's side of the benchmark. As a program, it trains one workload and prints its times."""

import sys
from pathlib import Path

import lightgbm as lgb
import numpy as np
from rival import Clock, arguments, read_table, split_roles
from sklearn.datasets import load_svmlight_file
from workloads import Workload

OBJECTIVES = {
    "binary:logistic": "binary",
    "multi:softprob": "multiclass",
    "reg:squarederror": "l2",
    "reg:absoluteerror": "l1",
    "rank:ndcg": "lambdarank",
}


def translate(xgboost: dict[str, str]) -> dict[str, object]:
    """The same limits on a tree, and XGBoost's defaults where LightGBM's differ."""
    depth = int(xgboost["max_depth"])
    return {
        "objective": OBJECTIVES[xgboost["objective"]],
        "num_class": int(xgboost.get("num_class", 1)),
        "learning_rate": float(xgboost["eta"]),
        "max_depth": depth or -1,
        "num_leaves": int(xgboost.get("max_leaves", 2**depth)),
        "bagging_fraction": float(xgboost.get("subsample", 1)),
        "bagging_freq": 1,
        "feature_fraction": float(xgboost.get("colsample_bytree", 1)),
        "lambda_l2": 1,
        "min_sum_hessian_in_leaf": 1,
        "min_data_in_leaf": 1,
        "metric": xgboost.get("eval_metric", ""),
        "eval_at": [32],
        "verbosity": -1,
    }


def predict(model: Path, rows: Path) -> np.ndarray:
    booster = lgb.Booster(model_file=model)
    if rows.suffix == ".libsvm":
        width = booster.num_feature()
        features, _ = load_svmlight_file(str(rows), n_features=width, zero_based=True)
    else:
        features, _ = split_roles(read_table(rows))
    return np.asarray(booster.predict(features))


def read(path: Path, parameters: dict[str, object], like: lgb.Dataset | None) -> lgb.Dataset:
    if path.suffix == ".libsvm":
        return lgb.Dataset(path, params=parameters)
    features, roles = split_roles(read_table(path))
    if "qid" in roles:
        roles["group"] = np.unique(roles.pop("qid"), return_counts=True)[1]
    return lgb.Dataset(features, **roles, params=parameters, reference=like)


def train(workload: Workload, data: Path, valid: Path | None, model: Path, threads: int) -> None:
    parameters = translate(workload.parameters())
    parameters |= {"num_threads": threads, "use_quantized_grad": sys.argv[-1] == "quantized"}
    clock = Clock()
    dataset = read(data, parameters, None)
    watched = [read(valid, parameters, dataset)] if valid else []
    clock.end("reading")
    for rows in (dataset, *watched):
        rows.construct()
    clock.end("binning")
    booster = lgb.train(parameters, dataset, workload.rounds, valid_sets=watched)
    clock.end("boosting")
    booster.save_model(model)
    clock.report()


if __name__ == "__main__":
    train(*arguments())
