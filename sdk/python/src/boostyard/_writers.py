"""Writes data in memory as files that the service reads exactly, whatever the cells hold."""

from __future__ import annotations

import csv
import importlib.util
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from boostyard._columns import Column
from boostyard._inputs import USUAL_MISSING

_CELLS_AT_A_TIME = 1 << 20
# Nodes share out whole row groups.
_ROW_GROUP = 1 << 16
_MAY_BE_VALUE = re.compile(r"\d|^(true|false|[+-]?inf(inity)?)$", re.IGNORECASE)
# These are read as in a file, even where they are text.
_DATE_OR_AMOUNT = re.compile(r"\d[-/.]\d+[-/.]\d|\d:\d\d|\d days?|^PT?[-\d.]+[DHMS]|[$€£¥%]")
_LIBSVM_LABEL = re.compile(r"[^\s:,#]+")
_PLAIN_CSV = {
    "header": True,
    "delimiter": "comma",
    "decimal": "point",
    "skip_rows": 0,
    "totals": "keep",
}


def writes_parquet() -> bool:
    return bool(importlib.util.find_spec("pyarrow"))


def write_table(columns: Mapping[str, Column], folder: Path) -> tuple[Path, dict[str, Any]]:
    """Returns the file and the options to read it with. Both formats give the same trees."""
    # In memory, "NA" is North America.
    has_lookalike = any(
        category.lower() in USUAL_MISSING
        for column in columns.values()
        for category in column.categories or []
    )
    options: dict[str, Any] = {"default_missing": False} if has_lookalike else {}
    if writes_parquet():
        _write_parquet(columns, folder / "data.parquet")
        return folder / "data.parquet", options
    # Not an empty cell, since the service skips a row that has only those.
    blank = "<missing>" if has_lookalike else "NaN"
    _write_csv(columns, blank, folder / "data.csv")
    options |= {"missing": [blank], "types": _types_to_tell(columns) or None}
    return folder / "data.csv", {"format": "csv", **_PLAIN_CSV, **options}


def _write_parquet(columns: Mapping[str, Column], file: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet

    def arrow(column: Column, rows: slice) -> Any:
        values = pa.array(column.values[rows], mask=column.missing[rows])
        if column.categories is None:
            return values
        texts = words[id(column)].take(values)
        return texts.dictionary_encode() if column.is_categorical else texts

    words = {id(c): pa.array(c.categories, pa.string()) for c in columns.values() if c.categories}

    def group(start: int) -> Any:
        rows = slice(start, start + _ROW_GROUP)
        return pa.table({name: arrow(column, rows) for name, column in columns.items()})

    texts = [name for name, column in columns.items() if column.categories]
    with pyarrow.parquet.ParquetWriter(
        file, group(_rows(columns)).schema, use_dictionary=texts, write_statistics=False
    ) as writer:
        for start in range(0, _rows(columns), _ROW_GROUP):
            writer.write_table(group(start))


def _write_csv(columns: Mapping[str, Column], blank: str, file: Path) -> None:
    words = {
        name: np.array([category or blank for category in column.categories], object)
        for name, column in columns.items()
        if column.categories
    }
    step = max(1, _CELLS_AT_A_TIME // len(columns))
    with file.open("w", encoding="utf-8", newline="") as text:
        writer = csv.writer(text)
        writer.writerow(columns)
        for start in range(0, _rows(columns), step):
            cells = []
            for name, column in columns.items():
                values = column.values[start : start + step]
                if values.dtype.kind == "M":
                    values = np.datetime_as_string(values)
                shown = words[name][values] if name in words else values.astype(object)
                shown[column.missing[start : start + step]] = blank
                cells.append(shown)
            writer.writerows(zip(*cells, strict=True))


def _types_to_tell(columns: Mapping[str, Column]) -> str:
    """In a CSV file, categories such as 01234 would otherwise be numbers."""

    def must_be_told(column: Column) -> bool:
        values = list(filter(_MAY_BE_VALUE.search, column.categories or []))
        return bool(values) and (
            column.is_categorical or not any(map(_DATE_OR_AMOUNT.search, values))
        )

    names = [name for name, column in columns.items() if must_be_told(column)]
    for name in names:
        if "," in name:
            raise ValueError(
                f"a categorical column has a comma in its name ({name!r}); that needs pyarrow"
            )
    return ",".join(f"{name}:categorical" for name in names)


def fits_libsvm(labels: Iterable[str]) -> bool:
    return all(map(_LIBSVM_LABEL.fullmatch, labels))


def write_libsvm(
    matrix: Any, roles: Mapping[str, Column], folder: Path
) -> tuple[Path, dict[str, Any]]:
    """`roles` may have a label, a weight and a qid. An entry that is not stored is missing."""
    rows = matrix.tocsr()
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    heads = _libsvm_heads(roles, rows.shape[0])
    last = rows.shape[1] - 1
    file = folder / "data.libsvm"
    with file.open("w", encoding="utf-8") as text:
        for row, head in enumerate(heads):
            span = slice(rows.indptr[row], rows.indptr[row + 1])
            entries = dict(zip(rows.indices[span].tolist(), rows.data[span].tolist(), strict=True))
            if row == 0:
                # The file's highest index says how many features there are.
                entries.setdefault(last, np.nan)
            text.write(head + "".join(f" {i}:{float(v)!r}" for i, v in entries.items()) + "\n")
    has_classes = "label" in roles and roles["label"].categories is not None
    classes = (
        {"types": "label:categorical", "default_missing": False, "missing": ["nan"]}
        if has_classes
        else {}
    )
    return file, {"format": "libsvm", **classes}


def _libsvm_heads(roles: Mapping[str, Column], rows: int) -> list[str]:
    heads = [""] * rows if "label" in roles else ["0"] * rows
    for role, prefix in (("label", ""), ("weight", ":"), ("qid", " qid:")):
        if role not in roles:
            continue
        column = roles[role]
        if len(column) != rows:
            raise ValueError(f"{role} has {len(column)} rows, but the matrix has {rows}")
        values = column.values.astype(object)
        if column.categories and role != "qid":
            if role != "label" or not fits_libsvm(column.categories):
                raise ValueError(
                    f"with a sparse matrix, {role} must be numbers, or a label single words"
                )
            values = np.array(column.categories, object)[column.values]
        values[column.missing] = np.nan
        heads = [f"{head}{prefix}{value}" for head, value in zip(heads, values, strict=True)]
    return heads


def _rows(columns: Mapping[str, Column]) -> int:
    return len(next(iter(columns.values())))
