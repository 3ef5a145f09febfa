"""LightGBM's side of the benchmark. As a program, it trains one workload and prints its times."""

import sys
from pathlib import Path

import lightgbm as lgb
import numpy as np
import pyarrow as pa
from rival import Clock, read_table, split_roles
from sklearn.datasets import load_svmlight_file
from sklearn.metrics import log_loss
from workloads import WORKLOADS


def translate(xgboost: dict[str, str]) -> dict[str, object]:
    """The same limits on a tree, and XGBoost's defaults where LightGBM's differ."""
    depth = int(xgboost["max_depth"])
    return {
        "objective": "multiclass" if "num_class" in xgboost else "binary",
        "num_class": int(xgboost.get("num_class", 1)),
        "learning_rate": float(xgboost["eta"]),
        "max_depth": depth or -1,
        "num_leaves": int(xgboost.get("max_leaves", 2**depth)),
        "lambda_l2": 1,
        "min_sum_hessian_in_leaf": 1,
        "min_data_in_leaf": 1,
        "metric": "none",
        "verbosity": -1,
    }


def held_out_loss(model: Path, rows: Path) -> float:
    booster = lgb.Booster(model_file=model)
    if rows.suffix == ".libsvm":
        width = booster.num_feature()
        features, label = load_svmlight_file(str(rows), n_features=width, zero_based=True)
        roles = {"label": label}
    else:
        features, roles = split_roles(read_table(rows))
    predicted = np.asarray(booster.predict(features))
    return float(log_loss(roles["label"], predicted, sample_weight=roles.get("weight")))


def train(name: str, data: Path, model: Path, threads: int, quantized: bool) -> None:
    workload = WORKLOADS[name]
    parameters = translate(workload.parameters())
    parameters |= {"num_threads": threads, "use_quantized_grad": quantized}
    pa.set_cpu_count(threads)
    clock = Clock()
    if data.suffix == ".libsvm":
        dataset = lgb.Dataset(data, params=parameters)
    else:
        features, roles = split_roles(read_table(data))
        dataset = lgb.Dataset(features, **roles, params=parameters)
        del features
    clock.end("reading")
    dataset.construct()
    clock.end("binning")
    booster = lgb.train(parameters, dataset, workload.rounds)
    clock.end("boosting")
    booster.save_model(model)
    clock.report()


if __name__ == "__main__":
    name, data, model, threads, *variant = sys.argv[1:]
    train(name, Path(data), Path(model), int(threads), variant == ["quantized"])
