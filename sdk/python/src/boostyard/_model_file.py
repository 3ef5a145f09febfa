"""What a model's JSON file says of the data that it takes."""

from __future__ import annotations

import contextlib
import itertools
import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from boostyard._columns import Column, convert, raw_columns

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Signature:
    """`features` are f0, f1 and so on if the model has no names, and then `is_named` is false."""

    features: list[str]
    is_named: bool
    categories: dict[str, list[str] | list[int]]
    classes: list[str] | None
    base_margin: list[str]

    def select(self, data: Any, *, also: list[str]) -> dict[str, Any]:
        """The features of a dense table: by name, or in order where one side has no names."""
        columns = raw_columns(data)
        is_array = list(columns) == _numbered(len(columns))
        if (is_array and self.is_named) or (not is_array and not self.is_named):
            is_by_name = all(name in columns for name in self.features)
            if not is_by_name and len(columns) == len(self.features):
                return dict(zip(self.features, columns.values(), strict=True))
        if is_array and len(columns) != len(self.features):
            raise ValueError(
                f"the model has {len(self.features)} features, but the data has {len(columns)}"
            )
        absent = [name for name in self.features if name not in columns]
        if absent:
            raise ValueError(f"the data lacks the model's features {', '.join(absent[:10])}")
        return {name: columns[name] for name in [*self.features, *also] if name in columns}

    def cast(self, data: Any) -> pd.DataFrame:
        import pandas as pd

        cast: dict[str, Any] = {}
        for name, column in convert(self.select(data, also=[])).items():
            if name in self.categories:
                known = pd.Index(self.categories[name])
                cast[name] = pd.Categorical.from_codes(_codes(column, self.categories[name]), known)
            else:
                cast[name] = _numbers(name, column)
        return pd.DataFrame(cast, index=data.index if isinstance(data, pd.DataFrame) else None)


def signature_of(file: bytes) -> Signature:
    # XGBoost writes the control characters in a name as they are.
    learner = json.loads(file, strict=False)["learner"]
    numbered = _numbered(int(learner["learner_model_param"]["num_feature"]))
    features = learner.get("feature_names") or numbered
    booster = learner["gradient_booster"]
    encodings = booster.get("gbtree", booster)["model"].get("cats", {}).get("enc", [])
    attributes = learner.get("attributes", {})
    return Signature(
        features=features,
        is_named=features != numbered,
        categories={
            name: _categories(encoding)
            for name, encoding in zip(features, encodings, strict=False)
            if encoding.get("values")
        },
        classes=json.loads(attributes.get("boostyard_class_labels", "null")),
        base_margin=json.loads(attributes.get("boostyard_base_margin_columns", "[]")),
    )


def _numbered(count: int) -> list[str]:
    return [f"f{i}" for i in range(count)]


def _categories(encoding: Any) -> list[str] | list[int]:
    if "offsets" not in encoding:
        return [int(value) for value in encoding["values"]]
    text = bytes(value & 0xFF for value in encoding["values"])
    return [text[start:end].decode() for start, end in itertools.pairwise(encoding["offsets"])]


def _codes(column: Column, known: list[str] | list[int]) -> Any:
    """Each row's place among the model's categories, or -1."""
    places = {str(category): place for place, category in enumerate(known)}
    if column.categories is None:
        distinct, codes = np.unique(column.values, return_inverse=True)
        texts = [str(value) for value in distinct]
    else:
        texts, codes = column.categories, column.values
    # As in the service, 7.0 is 7.
    found = [places.get(text, places.get(text.removesuffix(".0"), -1)) for text in texts]
    return np.where(column.missing, -1, np.array(found, np.int32)[codes])


def _numbers(name: str, column: Column) -> Any:
    values = column.values
    if column.categories is not None:
        with contextlib.suppress(ValueError):
            values = np.array([float(text or "nan") for text in column.categories])[values]
        if values is column.values:
            raise ValueError(f"{name!r} holds text, but the model takes it as numbers")
    return np.where(column.missing, np.nan, values).astype(np.float32)
