"""Writes the benchmark's tables. `y` is the label, `x` columns are numbers, `c` categories."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Writer = Callable[[Path, int, np.random.Generator], None]
Labels = Callable[[Floats, np.random.Generator], dict[str, object]]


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


def ordinary(width: int, labels: Labels) -> Writer:
    """Skewed amounts, small counts, flags and normals, a third of them with gaps, in Parquet."""

    def write(path: Path, rows: int, random: np.random.Generator) -> None:
        hidden = random.normal(size=(rows, width))
        columns = {}
        for i, cause in enumerate(hidden.T):
            values = [
                np.exp(3 + 1.2 * cause).round(2),
                random.poisson(np.exp(0.6 * cause + 0.2 * (i % 5))),
                (cause > 0.25 * (i % 7)).astype(np.int64),
                cause,
            ][i % 4]
            gaps = random.random(rows) < (0.1 if i % 3 == 0 else 0)
            columns[f"x{i}"] = pa.array(values, mask=gaps)
        pyarrow.parquet.write_table(pa.table(columns | labels(hidden, random)), path)

    return write


def yes_or_no(hidden: Floats, random: np.random.Generator) -> dict[str, object]:
    return {"y": coin(signal(hidden) - 1, random)}


def twenty_classes(hidden: Floats, random: np.random.Generator) -> dict[str, object]:
    scores = np.stack([signal(hidden, shift=k) for k in range(20)], axis=1)
    return {"y": (scores + random.gumbel(size=scores.shape)).argmax(axis=1)}


def amount(hidden: Floats, random: np.random.Generator) -> dict[str, object]:
    return {"y": 10 * signal(hidden) + 3 * random.standard_t(3, len(hidden))}


def relevance(hidden: Floats, random: np.random.Generator) -> dict[str, object]:
    """Five grades, in queries of about 25 rows."""
    grades = np.digitize(signal(hidden) + random.normal(size=len(hidden)), [0.5, 2, 3, 4])
    return {"y": grades, "qid": np.sort(random.integers(len(hidden) // 25, size=len(hidden)))}


def one_hot(path: Path, rows: int, random: np.random.Generator) -> None:
    """What `get_dummies` makes of 12 columns of 40 levels, of which a few are common."""
    columns: dict[str, object] = {}
    logit = np.zeros(rows)
    for source in range(12):
        levels = (40 * random.random(rows) ** 2).astype(int)
        logit += 0.6 * np.sin(7.0 * levels + source)
        columns |= {f"x{source}_{level}": (levels == level).astype(np.uint8) for level in range(40)}
    pyarrow.parquet.write_table(pa.table(columns | {"y": coin(logit, random)}), path)


def adult(source: Path) -> pd.DataFrame:
    frame = pd.read_csv(source, header=None, skipinitialspace=True, na_values="?")
    return rename(frame.drop(columns=14), frame[14] == ">50K")


def diamonds(source: Path) -> pd.DataFrame:
    frame = pd.read_csv(source)
    return rename(frame.drop(columns="price"), frame["price"])


def rename(features: pd.DataFrame, label: "pd.Series[Any]") -> pd.DataFrame:
    is_number = map(pd.api.types.is_numeric_dtype, features.dtypes)
    names = [f"{'x' if number else 'c'}{i}" for i, number in enumerate(is_number)]
    return features.set_axis(names, axis=1).assign(y=label.astype(int))
