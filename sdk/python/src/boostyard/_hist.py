"""Turns a `HistConfig` into a job's spec, and hands its data over on the way."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping
from typing import Any, Protocol

import numpy as np

from boostyard._columns import Column, clean, index_columns, is_instance, is_sparse, raw_columns
from boostyard._datasets import JobInputs, is_in_memory
from boostyard._hist_config import DATA_FIELDS, SEARCH_FIELDS, SPEC_FIELDS, HistConfig
from boostyard._model import Model
from boostyard._model_storage import reference_of
from boostyard._search_space import space_spec
from boostyard._submission import resources_spec

ROLES = (
    "label",
    "weight",
    "base_margin",
    "qid",
    "validation_group",
    "fold_time",
    "fold_column",
    "label_lower_bound",
    "label_upper_bound",
)
_MAY_BE_SEVERAL = ("label", "base_margin")


class Inputs(Protocol):
    """Takes a job's data and the model that it continues, and says what the spec calls them."""

    def id_of(
        self, data: Any, read_options: Mapping[str, Any] | None, roles: Mapping[str, Any]
    ) -> str: ...

    def log_notes(self, unwanted: Collection[str]) -> None: ...

    def reference_of(self, model: Model | str) -> str: ...


class Uploads(JobInputs):
    """The inputs of a job at a service."""

    def reference_of(self, model: Model | str) -> str:
        return reference_of(model, self.transport)


def hist_spec(config: HistConfig, inputs: Inputs) -> dict[str, Any]:
    if is_instance(config.data, "xgboost", "DMatrix"):
        raise ValueError("data is a DMatrix; give the frame, array or file that it was made from")
    if config.label is None and config.label_lower_bound is None:
        raise ValueError("label is missing: name the column to predict, or give its values")
    if not isinstance(config.evals or {}, Mapping):
        raise ValueError('evals must be a dict of data by name, such as {"valid": frame}')
    model = config.continue_from
    spec = {
        "params": parameters_spec(config.params or {}),
        **{name: getattr(config, name) for name in SPEC_FIELDS},
        "search": _search(config),
        "continue_from": None if model is None else inputs.reference_of(model),
        "resources_per_node": resources_spec(config.resources_per_node),
    }
    data = _Tables(config, inputs).upload()
    ids = [data.get(role) for role in ("qid", "validation_group", "fold_column", "weight")]
    inputs.log_notes([*(data["ignore"] or []), *(data["categorical"] or []), *filter(None, ids)])
    return {**spec, "data": data}


def _search(config: HistConfig) -> dict[str, Any] | None:
    given = {field: getattr(config, name) for name, field in SEARCH_FIELDS.items()}
    if config.space is not None:
        given["space"] = space_spec(config.space)
    return {field: value for field, value in given.items() if value is not None} or None


def parameters_spec(given: Mapping[str, Any] | Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """As in XGBoost, a list of pairs may name several metrics."""
    pairs = list(given.items() if isinstance(given, Mapping) else given)
    parameters = {name: _parameter(value) for name, value in pairs}
    metrics = [value for name, value in pairs if name == "eval_metric"]
    if len(metrics) > 1:
        parameters["eval_metric"] = [name for each in metrics for name in _names(each) or []]
    return parameters


def _parameter(value: Any) -> Any:
    """JSON has no NaN, which a pasted `missing` parameter often is."""
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _names(given: Iterable[object] | None) -> list[str] | None:
    if given is None:
        return None
    return [clean(name) for name in ([given] if isinstance(given, str) else given)]


class _Tables:
    """A job's training and evaluation data. Roles given as values become columns, named alike."""

    def __init__(self, config: HistConfig, inputs: Inputs) -> None:
        self._config = config
        self._inputs = inputs
        self._features = _names(config.features)
        self._index = index_columns(config.data)
        self._ignore = [*(_names(config.ignore) or []), *self._index]
        self._columns = self._columns_of(config.data)
        self._roles: dict[str, list[str]] = {}
        self._values: dict[str, Any] = {}
        for role in ROLES:
            if getattr(config, role) is not None:
                self._assign(role, getattr(config, role))

    def upload(self) -> dict[str, Any]:
        config = self._config
        evals = {name: self._evaluation(name, data) for name, data in (config.evals or {}).items()}
        left_out = {name for name in self._columns or {} if not self._is_needed(name)}
        return {
            "train": self._id_of(config.data, self._values),
            "evals": [
                {"name": name, "dataset": self._id_of(*set_)} for name, set_ in evals.items()
            ],
            **{
                role: names if role in _MAY_BE_SEVERAL else names[0]
                for role, names in self._roles.items()
            },
            "features": self._features,
            "ignore": [
                name for name in self._ignore if name not in left_out and name not in self._index
            ]
            or None,
            "categorical": [n for n in _names(config.categorical) or [] if n not in left_out]
            or None,
            **{name: getattr(config, name) for name in DATA_FIELDS},
        }

    @staticmethod
    def _columns_of(data: Any) -> dict[str, Any] | None:
        return raw_columns(data) if is_in_memory(data) and not is_sparse(data) else None

    def _assign(self, role: str, given: Any) -> None:
        names = self._named_by(given)
        if names is None:
            parts = split_columns(given)
            names = [role] if len(parts) == 1 else [f"{role}_{i}" for i in range(len(parts))]
            while any(name in (self._columns or {}) for name in names):
                names = [name + "_" for name in names]
            self._values.update(zip(names, parts, strict=True))
        if len(names) > 1 and role not in _MAY_BE_SEVERAL:
            raise ValueError(f"{role} must be one column")
        self._roles[role] = names

    def _named_by(self, given: Any) -> list[str] | None:
        """The columns that a role names, or None if it is values."""
        if isinstance(given, (str, int)):
            return [clean(given)]
        data = self._config.data
        if isinstance(given, (list, tuple)) and all(isinstance(name, str) for name in given):
            is_values = is_in_memory(data) and not all(
                clean(name) in (self._columns or {}) for name in given
            )
            # Names with a slip in them are better refused as such.
            return None if is_values and len(given) == self._rows() else _names(given)
        # As values beside themselves, the data's own columns would stay among the features.
        if self._columns and is_instance(given, "pandas", "Series", "DataFrame"):
            own = raw_columns(given.to_frame() if given.ndim == 1 else given)
            if all(values.equals(self._columns.get(name)) for name, values in own.items()):
                return list(own)
        return None

    def _rows(self) -> int:
        if self._columns is None:
            return int(self._config.data.shape[0])
        return max(map(len, self._columns.values()), default=0)

    def _evaluation(self, name: str, given: Any) -> tuple[Any, dict[str, Any]]:
        if not isinstance(given, tuple):
            return given, {}
        if len(given) != 2:
            raise ValueError(
                f"evals[{name!r}] must be data, (data, label) or (data, {{role: values}})"
            )
        data, roles = given
        values: dict[str, Any] = {}
        for role, cells in (roles if isinstance(roles, dict) else {"label": roles}).items():
            parts = split_columns(cells)
            if len(parts) != len(self._roles.get(role, [])):
                raise ValueError(f"evals[{name!r}] has a {role} unlike the training data's")
            values.update(zip(self._roles[role], parts, strict=True))
        return data, values

    def _is_needed(self, name: str) -> bool:
        if any(name in names for names in self._roles.values()):
            return True
        return name in self._features if self._features else name not in self._ignore

    def _id_of(self, data: Any, values: dict[str, Any]) -> str:
        if self._config.sites is not None:
            if values or self._config.read_options or not isinstance(data, str):
                raise ValueError(
                    "with sites, give the names that their agents list and the names of columns;"
                    " each agent has its own read options"
                )
            return data
        if values and not is_in_memory(data):
            raise ValueError(
                f"for a file or a dataset, {next(iter(values))} must be the name of a column"
            )
        columns = self._columns_of(data)
        if columns is not None:
            data = {name: cells for name, cells in columns.items() if self._is_needed(name)}
        return self._inputs.id_of(data, self._config.read_options, values)


def split_columns(values: Any) -> list[Any]:
    """One or several columns of values."""
    is_column = isinstance(values, Column) or is_instance(
        values, "pyarrow", "Array", "ChunkedArray"
    )
    is_flat = is_column or np.ndim(values) == 1
    return [values] if is_flat else list(raw_columns(values).values())
