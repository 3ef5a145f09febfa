"""XGBoost's side of the benchmark. As a program, it trains one workload and prints its times."""

import sys
import time
import warnings
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import xgboost as xgb
from workloads import WORKLOADS


def read_table(path: Path) -> pa.Table:
    """Straight into the types that XGBoost wants: `c` columns are categories, others floats."""
    with path.open() as file:
        names = [name.strip('"\n') for name in file.readline().split(",")]
    category = pa.dictionary(pa.int32(), pa.string())
    types = {name: category if name.startswith("c") else pa.float32() for name in names}
    options = pyarrow.csv.ConvertOptions(column_types=types, strings_can_be_null=True)
    return pyarrow.csv.read_csv(path, convert_options=options)


def to_matrix(table: pa.Table, kind: type[xgb.DMatrix], threads: int) -> xgb.DMatrix:
    roles = [name for name in ("y", "weight") if name in table.column_names]
    features = table.drop_columns(roles)
    has_categories = any(pa.types.is_dictionary(column.type) for column in features.columns)
    return kind(
        features.to_pandas() if has_categories else features,
        label=table["y"].to_numpy(),
        weight=table["weight"].to_numpy() if "weight" in roles else None,
        enable_categorical=True,
        nthread=threads,
    )


def read_libsvm(path: Path, threads: int) -> xgb.DMatrix:
    with warnings.catch_warnings(action="ignore"):  # Its fastest reader of text is deprecated.
        return xgb.DMatrix(f"{path}?format=libsvm", nthread=threads)


def held_out_loss(model: Path, rows: Path) -> float:
    """The objective's own metric. XGBoost scores both sides' models."""
    is_csv = rows.suffix == ".csv"
    matrix = to_matrix(read_table(rows), xgb.DMatrix, -1) if is_csv else read_libsvm(rows, -1)
    return float(xgb.Booster(model_file=model).eval(matrix).rsplit(":", 1)[1])


def train(name: str, data: Path, model: Path, threads: int) -> None:
    workload = WORKLOADS[name]
    pa.set_cpu_count(threads)
    start = time.perf_counter()
    if data.suffix == ".csv":
        table = read_table(data)
        read = time.perf_counter()
        matrix = to_matrix(table, xgb.QuantileDMatrix, threads)
        del table
    else:
        matrix = read_libsvm(data, threads)
        read = time.perf_counter()
        # A plain matrix is binned by the first round that uses it, and keeps its bins.
        xgb.train(workload.parameters() | {"nthread": threads, "max_depth": 1}, matrix, 1)
    binned = time.perf_counter()
    booster = xgb.train(workload.parameters() | {"nthread": threads}, matrix, workload.rounds)
    boosted = time.perf_counter()
    booster.save_model(model)
    print(
        f"seconds: reading={read - start} binning={binned - read} boosting={boosted - binned}",
        f"total={time.perf_counter() - start}",
    )


if __name__ == "__main__":
    train(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4]))
