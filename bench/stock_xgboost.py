"""XGBoost's side of the benchmark. As a program, it trains one workload and prints its times."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import xgboost as xgb
from rival import Clock, arguments, read_table, split_roles
from workloads import Workload


def to_matrix(table: pa.Table, kind: type[xgb.DMatrix], **options: Any) -> xgb.DMatrix:
    features, roles = split_roles(table)
    return kind(features, **roles, enable_categorical=True, **options)


def read_libsvm(path: Path, threads: int) -> xgb.DMatrix:
    with warnings.catch_warnings(action="ignore"):  # Its fastest reader of text is deprecated.
        return xgb.DMatrix(f"{path}?format=libsvm", nthread=threads)


def predict(model: Path, rows: Path) -> np.ndarray:
    """XGBoost scores Boostyard's models too."""
    is_sparse = rows.suffix == ".libsvm"
    matrix = read_libsvm(rows, -1) if is_sparse else to_matrix(read_table(rows), xgb.DMatrix)
    return xgb.Booster(model_file=model).predict(matrix)


def train(workload: Workload, data: Path, valid: Path | None, model: Path, threads: int) -> None:
    parameters = workload.parameters() | {"nthread": threads}
    clock = Clock()
    watched = []
    if data.suffix == ".libsvm":
        matrix = read_libsvm(data, threads)
        clock.end("reading")
        # A plain matrix is binned by the first round that uses it, and keeps its bins.
        xgb.train(parameters | {"max_depth": 1}, matrix, 1)
    else:
        table = read_table(data)
        if valid:  # It predicts a plain matrix faster than a binned one.
            watched = [(to_matrix(read_table(valid), xgb.DMatrix, nthread=threads), "valid")]
        clock.end("reading")
        matrix = to_matrix(table, xgb.QuantileDMatrix, nthread=threads)
        del table
    clock.end("binning")
    booster = xgb.train(parameters, matrix, workload.rounds, evals=watched, verbose_eval=False)
    clock.end("boosting")
    booster.save_model(model)
    clock.report()


if __name__ == "__main__":
    train(*arguments())
