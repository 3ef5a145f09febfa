"""The benchmark's workloads: a table each, and the parameters that train on it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import table_writers
from table_writers import ordinary

HELD_OUT_ROWS = 50_000
PUBLIC_DATA = Path(__file__).resolve().parent.parent.parent / "shared" / "data"


class Files(NamedTuple):
    """Trainers watch `valid` every round. Their models are judged on `held_out`."""

    train: Path
    valid: Path | None
    held_out: Path


@dataclass(frozen=True)
class Generated:
    name: str
    rows: int
    write: table_writers.Writer

    def files(self, folder: Path, scale: float, validates: bool) -> Files:
        rows = max(1, round(self.rows * scale))
        valid_rows = rows // 5 if validates else 0
        return Files(
            self._file(folder, rows - valid_rows, seed=1),
            self._file(folder, valid_rows, seed=3) if validates else None,
            self._file(folder, HELD_OUT_ROWS, seed=2),
        )

    def _file(self, folder: Path, rows: int, seed: int) -> Path:
        path = folder / f"{rows}-{seed}-{self.name}"
        if not path.exists():
            draft = path.with_suffix(".draft")
            self.write(draft, rows, np.random.default_rng(seed))
            draft.rename(path)
        return path


@dataclass(frozen=True)
class Public:
    """A real dataset. A fifth of it is both watched and judged on; nothing stops early."""

    source: Path
    read: Callable[[Path], pd.DataFrame]

    def files(self, folder: Path, scale: float, validates: bool) -> Files:
        rows = self.read(self.source).sample(frac=min(scale, 1), random_state=1)
        train, rest = (folder / f"{self.source.stem}-{part}.csv" for part in ("train", "rest"))
        kept, held_out = rows.iloc[len(rows) // 5 :], rows.iloc[: len(rows) // 5]
        for name in rows.filter(regex="^c"):  # XGBoost refuses a category that it has not seen.
            held_out = held_out[held_out[name].isin(kept[name])]
        kept.to_csv(train, index=False)
        held_out.to_csv(rest, index=False)
        return Files(train, rest if validates else None, rest)


@dataclass(frozen=True)
class Workload:
    """`roles` are the columns beside the label that are no features: `weight` or `qid`."""

    table: Generated | Public
    params: dict[str, str] = field(default_factory=dict)
    rounds: int = 100
    validates: bool = False
    roles: tuple[str, ...] = ()

    def parameters(self) -> dict[str, str]:
        return {"objective": "binary:logistic", "max_depth": "6", "eta": "0.1"} | self.params

    def files(self, folder: Path, scale: float) -> Files:
        """Writes those that are not there yet."""
        folder.mkdir(parents=True, exist_ok=True)
        return self.table.files(folder, scale, self.validates)


DENSE = Generated("dense.csv", 1_000_000, table_writers.dense(28))

ORDINARY = {
    "sampled": Workload(
        Generated("sampled.parquet", 400_000, ordinary(60, table_writers.yes_or_no)),
        {"max_depth": "7", "subsample": "0.8", "colsample_bytree": "0.6", "eval_metric": "auc"},
        rounds=150,
        validates=True,
    ),
    "small": Workload(
        Generated("small.parquet", 20_000, ordinary(40, table_writers.yes_or_no)),
        {"eta": "0.03"},
        rounds=600,
        validates=True,
    ),
    "deep": Workload(
        Generated("deep.parquet", 400_000, ordinary(30, table_writers.yes_or_no)),
        {"max_depth": "12"},
        rounds=40,
    ),
    "classes": Workload(
        Generated("classes.parquet", 80_000, ordinary(40, table_writers.twenty_classes)),
        {"objective": "multi:softprob", "num_class": "20"},
        rounds=20,
    ),
    "absolute": Workload(
        Generated("absolute.parquet", 500_000, ordinary(20, table_writers.amount)),
        {"objective": "reg:absoluteerror"},
        rounds=80,
    ),
    "one-hot": Workload(Generated("one-hot.parquet", 150_000, table_writers.one_hot)),
    "ranking": Workload(
        Generated("ranking.parquet", 250_000, ordinary(40, table_writers.relevance)),
        {"objective": "rank:ndcg"},
        validates=True,
        roles=("qid",),
    ),
    "business": Workload(
        Generated("business.csv", 1_000_000, table_writers.business), rounds=50, roles=("weight",)
    ),
}

PUBLIC = {
    source.stem: Workload(Public(source, read), params | {"eta": "0.03"}, 1000, validates=True)
    for source, read, params in [
        (PUBLIC_DATA / "adult.data", table_writers.adult, {}),
        (PUBLIC_DATA / "diamonds.csv", table_writers.diamonds, {"objective": "reg:squarederror"}),
    ]
    if source.exists()
}

EXTREME = {
    "dense": Workload(DENSE),
    "lossguide": Workload(
        DENSE, {"grow_policy": "lossguide", "max_leaves": "255", "max_depth": "0"}, rounds=50
    ),
    "large": Workload(
        Generated("large.parquet", 10_000_000, table_writers.large), {"max_depth": "8"}, rounds=20
    ),
    "wide": Workload(Generated("wide.csv", 100_000, table_writers.dense(1000)), rounds=30),
    "sparse": Workload(Generated("sparse.libsvm", 500_000, table_writers.sparse), rounds=20),
    "multiclass": Workload(
        Generated("multiclass.csv", 500_000, table_writers.multiclass),
        {"objective": "multi:softprob", "num_class": "7"},
        rounds=10,
    ),
}

VECTOR_LEAVES = {"multi_strategy": "multi_output_tree"}

# These are timed only when named, and only against XGBoost, whose methods they are.
METHODS = {
    "dart": Workload(
        Generated("dart.parquet", 100_000, ordinary(30, table_writers.yes_or_no)),
        {"booster": "dart", "rate_drop": "0.1"},
        rounds=150,
        validates=True,
    ),
    "vector-leaves": Workload(
        ORDINARY["classes"].table, ORDINARY["classes"].params | VECTOR_LEAVES, rounds=20
    ),
    "vector-leaves-dense": Workload(
        EXTREME["multiclass"].table, EXTREME["multiclass"].params | VECTOR_LEAVES, rounds=10
    ),
}

USUAL = ORDINARY | PUBLIC | EXTREME
WORKLOADS = USUAL | METHODS
