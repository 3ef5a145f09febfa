"""XGBoost's side of the benchmark. As a program, it trains one workload and prints its times."""

import sys
import warnings
from pathlib import Path

import pyarrow as pa
import xgboost as xgb
from rival import Clock, read_table, split_roles
from workloads import WORKLOADS


def to_matrix(table: pa.Table, kind: type[xgb.DMatrix], threads: int) -> xgb.DMatrix:
    features, roles = split_roles(table)
    return kind(features, **roles, enable_categorical=True, nthread=threads)


def read_libsvm(path: Path, threads: int) -> xgb.DMatrix:
    with warnings.catch_warnings(action="ignore"):  # Its fastest reader of text is deprecated.
        return xgb.DMatrix(f"{path}?format=libsvm", nthread=threads)


def held_out_loss(model: Path, rows: Path) -> float:
    """The objective's own metric. XGBoost scores Boostyard's models too."""
    is_sparse = rows.suffix == ".libsvm"
    matrix = read_libsvm(rows, -1) if is_sparse else to_matrix(read_table(rows), xgb.DMatrix, -1)
    return float(xgb.Booster(model_file=model).eval(matrix).rsplit(":", 1)[1])


def train(name: str, data: Path, model: Path, threads: int) -> None:
    workload = WORKLOADS[name]
    parameters = workload.parameters() | {"nthread": threads}
    pa.set_cpu_count(threads)
    clock = Clock()
    if data.suffix == ".libsvm":
        matrix = read_libsvm(data, threads)
        clock.end("reading")
        # A plain matrix is binned by the first round that uses it, and keeps its bins.
        xgb.train(parameters | {"max_depth": 1}, matrix, 1)
    else:
        table = read_table(data)
        clock.end("reading")
        matrix = to_matrix(table, xgb.QuantileDMatrix, threads)
        del table
    clock.end("binning")
    booster = xgb.train(parameters, matrix, workload.rounds)
    clock.end("boosting")
    booster.save_model(model)
    clock.report()


if __name__ == "__main__":
    train(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4]))
