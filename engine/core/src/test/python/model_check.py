"""Holds our model files to stock XGBoost: model_check.py FOLDER.

In each subfolder, ours.json and ours.ubj must give the predictions of case.txt (see model_cases.py)
for a batch and for single rows, and must load as one and the same model, which is saved as
resaved.ubj. Prints how many cases passed.
"""

import sys
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import pandas as pd
import xgboost as xgb

SINGLE_ROWS = 3


def read_case(file: Path) -> tuple[pd.DataFrame, np.ndarray]:
    columns: dict[str, Any] = {}
    for line in file.read_text().splitlines():
        kind, *words = line.split(" ")
        name, cells = unquote(words[0]), [None if w == "?" else unquote(w) for w in words[1:]]
        if kind == "predictions":
            predictions = np.array(words, dtype=np.float32)
        elif kind == "numbers":
            columns[name] = np.array(cells, dtype=np.float32)
        elif kind == "codes":
            codes = [-1 if cell is None else int(cell) for cell in cells]
            columns[name] = pd.Categorical.from_codes(codes, pd.RangeIndex(max(codes) + 1))
        elif kind == "text":
            columns[name] = pd.Categorical(cells)
        elif "int" in kind:
            names = np.unique(np.array([cell for cell in cells if cell], dtype=kind))
            columns[name] = pd.Categorical([cell and int(cell) for cell in cells], pd.Index(names))
    return pd.DataFrame(columns), predictions


def check(folder: Path) -> None:
    frame, predictions = read_case(folder / "case.txt")
    expected = predictions.reshape(len(frame), -1)
    boosters = [
        xgb.Booster({"nthread": 1}, model_file=folder / f"ours.{e}") for e in ("json", "ubj")
    ]
    resaved = boosters[0].save_raw("ubj")
    assert resaved == boosters[1].save_raw("ubj"), "JSON and UBJSON load as different models"
    (folder / "resaved.ubj").write_bytes(resaved)

    booster = boosters[0]
    for rows in [slice(None), *(slice(row, row + 1) for row in range(SINGLE_ROWS))]:
        results = [booster.inplace_predict(frame[rows])]
        # DMatrix refuses these characters in the names of a frame, whatever the model.
        if not set("".join(frame.columns)) & set("[]<"):
            matrix = xgb.DMatrix(frame[rows], enable_categorical=True, nthread=1)
            results.append(booster.predict(matrix))
        for result in results:
            actual = result.reshape(expected[rows].shape)
            np.testing.assert_allclose(actual, expected[rows], rtol=1e-6, atol=3e-7)


def main(root: Path) -> None:
    xgb.set_config(nthread=1)
    folders = sorted(file.parent for file in root.rglob("ours.json"))
    for folder in folders:
        try:
            check(folder)
        except Exception as error:
            error.add_note(f"in {folder.relative_to(root)}")
            raise
    print(len(folders))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
