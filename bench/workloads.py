"""The benchmark's datasets, generated from a seed, and the parameters that train on them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Writer = Callable[[Path, int, np.random.Generator], None]
HELD_OUT_ROWS = 50_000


@dataclass(frozen=True)
class Workload:
    """The label is the column `y`; a column `weight` holds weights."""

    dataset: str
    rows: int
    write: Writer
    params: dict[str, str] = field(default_factory=dict)
    rounds: int = 100
    weighted: bool = False

    def parameters(self) -> dict[str, str]:
        return {"objective": "binary:logistic", "max_depth": "6", "eta": "0.1"} | self.params

    def files(self, folder: Path, scale: float) -> tuple[Path, Path]:
        """The training and the held-out file, which are written if they are not there yet."""
        return (
            self._file(folder, max(1, round(self.rows * scale)), seed=1),
            self._file(folder, HELD_OUT_ROWS, seed=2),
        )

    def _file(self, folder: Path, rows: int, seed: int) -> Path:
        path = folder / f"{rows}-{seed}-{self.dataset}"
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(".draft")
            self.write(draft, rows, np.random.default_rng(seed))
            draft.rename(path)
        return path


def signal(features: Floats, shift: int = 0) -> Floats:
    """Waves and products of the first 20 features, with a deviation of about 2."""
    columns = np.roll(features[:, :20], shift, axis=1)
    waves = np.sin(columns[:, :12] * np.linspace(0.5, 2, 12)).sum(axis=1)
    products = (columns[:, 12:16] * columns[:, 16:20]).sum(axis=1)
    result: Floats = 0.7 * waves + 0.5 * products
    return result


def coin(logit: Floats, random: np.random.Generator) -> NDArray[np.int8]:
    return (logit + random.logistic(size=len(logit)) > 0).astype(np.int8)


def to_table(features: Floats, **others: object) -> pa.Table:
    numbers = {
        f"x{i}": pa.array(column.astype(np.float32), from_pandas=True)
        for i, column in enumerate(features.T)
    }
    return pa.table(numbers | others)


def write_csv(path: Path, features: Floats, **others: object) -> None:
    options = pyarrow.csv.WriteOptions(quoting_style="none")
    pyarrow.csv.write_csv(to_table(features, **others), path, options)


def dense(width: int) -> Writer:
    def write(path: Path, rows: int, random: np.random.Generator) -> None:
        features = random.normal(size=(rows, width))
        write_csv(path, features, y=coin(signal(features), random))

    return write


def large(path: Path, rows: int, random: np.random.Generator) -> None:
    features = random.normal(size=(rows, 28))
    pyarrow.parquet.write_table(to_table(features, y=coin(signal(features), random)), path)


def multiclass(path: Path, rows: int, random: np.random.Generator) -> None:
    features = random.normal(size=(rows, 54))
    scores = np.stack([signal(features, shift=3 * k) for k in range(7)], axis=1)
    write_csv(path, features, y=(scores + random.gumbel(size=scores.shape)).argmax(axis=1))


def business(path: Path, rows: int, random: np.random.Generator) -> None:
    features = random.normal(size=(rows, 30))
    logit = signal(features)
    features[random.random(features.shape) < 0.2] = np.nan
    categories = {}
    for levels in (3, 4, 6, 10, 20, 40, 80, 200, 500, 1000):
        codes = random.integers(levels, size=rows)
        logit += 0.5 * np.sin(7.0 * codes + levels)
        names = pa.array([f"level{code}" for code in range(levels)])
        categories[f"c{levels}"] = names.take(pa.array(codes, mask=random.random(rows) < 0.2))
    weights = random.uniform(0.5, 2, rows).round(2)
    write_csv(path, features, **categories, weight=weights, y=coin(logit, random))


def sparse(path: Path, rows: int, random: np.random.Generator) -> None:
    """50 entries a row, one in each band of 1,000 columns, mostly near the band's start."""
    columns = np.arange(50) * 1000 + (1000 * random.random((rows, 50)) ** 4).astype(int)
    values = random.integers(1, 20, size=columns.shape)
    labels = coin((np.sin(7.0 * columns) * values).sum(axis=1) / 25, random)
    with path.open("w") as file:
        for label, row_columns, row_values in zip(labels, columns, values, strict=True):
            entries = map("{}:{}".format, row_columns.tolist(), row_values.tolist())
            print(label, " ".join(entries), file=file)


WORKLOADS = {
    "dense": Workload("dense.csv", 1_000_000, dense(28)),
    "lossguide": Workload(
        "dense.csv",
        1_000_000,
        dense(28),
        {"grow_policy": "lossguide", "max_leaves": "255", "max_depth": "0"},
        rounds=50,
    ),
    "large": Workload("large.parquet", 10_000_000, large, {"max_depth": "8"}, rounds=20),
    "wide": Workload("wide.csv", 100_000, dense(1000), rounds=30),
    "business": Workload("business.csv", 1_000_000, business, rounds=50, weighted=True),
    "sparse": Workload("sparse.libsvm", 500_000, sparse, rounds=20),
    "multiclass": Workload(
        "multiclass.csv",
        500_000,
        multiclass,
        {"objective": "multi:softprob", "num_class": "7"},
        rounds=10,
    ),
}
