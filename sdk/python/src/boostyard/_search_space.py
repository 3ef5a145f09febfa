"""The values that a search may give each parameter. The names are Kubeflow's."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any, TypeAlias


class Distribution(Enum):
    UNIFORM = "uniform"
    LOG_UNIFORM = "logUniform"


@dataclass
class ContinuousSearchSpace:
    """Both ends are included. A parameter that takes integers gets integers."""

    min: float
    max: float
    distribution: Distribution


@dataclass
class CategoricalSearchSpace:
    choices: list[Any]


Values: TypeAlias = ContinuousSearchSpace | CategoricalSearchSpace
Space: TypeAlias = Mapping[str, Values | Mapping[str, Any] | Iterable[Any]]
"""By parameter: what `Search` makes, a list of choices, or the REST API's object."""


class Search:
    """Makes the values of a search's space."""

    @staticmethod
    def uniform(min: float, max: float) -> ContinuousSearchSpace:
        return ContinuousSearchSpace(min, max, Distribution.UNIFORM)

    @staticmethod
    def loguniform(min: float, max: float) -> ContinuousSearchSpace:
        return ContinuousSearchSpace(min, max, Distribution.LOG_UNIFORM)

    @staticmethod
    def choice(values: Iterable[Any]) -> CategoricalSearchSpace:
        return CategoricalSearchSpace(list(values))


def space_spec(space: Space) -> dict[str, Any]:
    if not isinstance(space, Mapping):
        raise ValueError('space must be a dict by parameter, such as {"max_depth": [3, 6, 9]}')
    return {name: _values_spec(name, values) for name, values in space.items()}


def space_from(spec: Mapping[str, Any]) -> dict[str, Values]:
    return {name: _values_from(values) for name, values in spec.items()}


def _values_spec(name: str, values: Any) -> dict[str, Any]:
    match values:
        case ContinuousSearchSpace(low, high, distribution):
            return {"min": low, "max": high, "log": distribution is Distribution.LOG_UNIFORM}
        case CategoricalSearchSpace(choices):
            return {"choices": choices}
        case Mapping():
            return dict(values)
    # Some tools take (3, 9) as a range and others as two choices, so we take it as neither.
    is_pair = isinstance(values, tuple) and len(values) == 2
    if is_pair or isinstance(values, str) or not isinstance(values, Iterable):
        raise ValueError(
            f"space[{name!r}] is {values!r}; give a list of choices, Search.uniform(min, max) "
            "or Search.loguniform(min, max)"
        )
    # A set's order may differ between processes, and the trials must not.
    return {"choices": sorted(values) if isinstance(values, (set, frozenset)) else list(values)}


def _values_from(spec: Mapping[str, Any]) -> Values:
    if spec.get("choices") is not None:
        return Search.choice(spec["choices"])
    return (Search.loguniform if spec.get("log") else Search.uniform)(spec["min"], spec["max"])
