"""What XGBoost's and LightGBM's sides of the benchmark share: reading tables, and the clock."""

import sys
import time
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from workloads import WORKLOADS, Workload


class Clock:
    """Prints its phases as `boostyard node` does."""

    def __init__(self) -> None:
        self._start = self._last = time.perf_counter()
        self._seconds: dict[str, float] = {}

    def end(self, phase: str) -> None:
        now = time.perf_counter()
        self._seconds[phase], self._last = now - self._last, now

    def report(self) -> None:
        self._seconds["total"] = time.perf_counter() - self._start
        print("seconds:", *(f"{phase}={seconds}" for phase, seconds in self._seconds.items()))


def read_table(path: Path) -> pa.Table:
    """Straight into the types that trainers want: `c` columns are categories, others floats."""
    if path.suffix == ".parquet":
        return pyarrow.parquet.read_table(path)
    with path.open() as file:
        names = [name.strip('"\n') for name in file.readline().split(",")]
    category = pa.dictionary(pa.int32(), pa.string())
    types = {name: category if name.startswith("c") else pa.float32() for name in names}
    options = pyarrow.csv.ConvertOptions(column_types=types, strings_can_be_null=True)
    return pyarrow.csv.read_csv(path, convert_options=options)


def arguments() -> tuple[Workload, Path, Path | None, Path, int]:
    """What `training.py` passes: the workload, its two files, the model, and the threads."""
    name, train, valid, model, threads = sys.argv[1:6]
    pa.set_cpu_count(int(threads))
    return WORKLOADS[name], Path(train), Path(valid) if valid else None, Path(model), int(threads)


def split_roles(table: pa.Table) -> tuple[Any, dict[str, Any]]:
    """The features, and the label, weight and query as keyword arguments."""
    roles = {"y": "label", "weight": "weight", "qid": "qid"}
    present = [name for name in roles if name in table.column_names]
    features = table.drop_columns(present)
    has_categories = any(pa.types.is_dictionary(column.type) for column in features.columns)
    given = {roles[name]: table[name].to_numpy() for name in present}
    return features.to_pandas() if has_categories else features, given
