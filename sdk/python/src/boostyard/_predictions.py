"""Reads the CSV of predictions that the service and the command write."""

from __future__ import annotations

import io
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

_INTEGER = "0|-?[1-9][0-9]{0,17}"


def numbers(text: str, header: list[str], names: str) -> NDArray[np.float32]:
    """The columns whose names match a pattern."""
    wanted = [at for at, name in enumerate(header) if re.fullmatch(names, name, re.DOTALL)]
    return np.loadtxt(
        io.StringIO(text, newline=""),
        np.float32,
        comments=None,
        delimiter=",",
        quotechar='"',
        usecols=wanted,
        ndmin=2,
    )


def labels(cells: Sequence[str], classes: Sequence[str]) -> NDArray[Any]:
    """Integers or booleans if all classes are, or else text."""
    if all(re.fullmatch(_INTEGER, label) for label in classes):
        return np.array(cells, np.int64)
    if all(label.lower() in ("true", "false") for label in classes):
        return np.array([cell.lower() == "true" for cell in cells], bool)
    # The service puts an apostrophe before what a spreadsheet would run.
    return np.array([cell if cell in classes else cell[1:] for cell in cells], object)


def out_of_fold_frame(content: bytes, classes: Sequence[str]) -> pd.DataFrame:
    """All cells of a row that is in no fold are missing."""
    import pandas as pd

    texts = ("fold", "predicted_label")
    header = pd.read_csv(io.BytesIO(content), nrows=0).columns
    frame = pd.read_csv(
        io.BytesIO(content),
        dtype={name: str if name in texts else np.float32 for name in header},
        keep_default_na=False,
        na_values=[""],
        skip_blank_lines=False,
    )
    folds = frame["fold"].dropna().unique()
    is_numbered = all(re.fullmatch(_INTEGER, fold) for fold in folds)
    names = {fold: int(fold) if is_numbered else _unescaped(fold) for fold in folds}
    frame["fold"] = _replaced(frame["fold"], names)
    if "predicted_label" in frame:
        cells = list(frame["predicted_label"].dropna().unique())
        typed = dict(zip(cells, labels(cells, classes).tolist(), strict=True))
        frame["predicted_label"] = _replaced(frame["predicted_label"], typed)
    return frame


def _unescaped(cell: str) -> str:
    return re.sub(r"^'(?=\s*[-+=@])", "", cell)


def _replaced(cells: pd.Series[Any], values: dict[str, Any]) -> pd.Series[Any]:
    """Integers and booleans keep their kind beside missing cells."""
    import pandas as pd

    distinct = pd.Series(list(values.values()), list(values))
    if cells.hasnans and distinct.dtype.kind in "ib":
        distinct = distinct.convert_dtypes()
    return distinct.reindex(cells).set_axis(cells.index)
