"""What the registry describes."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from boostyard._http import Transport
from boostyard._model import Model
from boostyard._records import time_from
from boostyard._trials import number_from


@dataclass(frozen=True)
class RegisteredModel:
    """A name, under which models are numbered. `aliases` gives the version of each."""

    name: str
    description: str
    tags: dict[str, str]
    latest_version: int
    version_count: int
    aliases: dict[str, int]
    created_at: datetime
    updated_at: datetime


@dataclass(frozen=True)
class ModelVersion:
    """One version of a name. Its model never changes."""

    name: str
    version: int
    aliases: list[str]
    description: str
    tags: dict[str, str]
    created_by: str
    created_at: datetime
    model: Model = field(compare=False)

    @property
    def reference(self) -> str:
        """Such as "churn@3"."""
        return f"{self.name}@{self.version}"


@dataclass(frozen=True)
class AliasChange:
    """`from_version` is None for a new alias, and `to_version` for a deleted one."""

    name: str
    alias: str
    from_version: int | None
    to_version: int | None
    forced: bool
    changed_by: str
    changed_at: datetime


@dataclass(frozen=True)
class ModelScores:
    """One model's part of a comparison.

    Attributes:
        model: Its id.
        version: What answered to a name, such as "churn@3"; None for a model that was not named.
        scores: By metric; NaN where one is undefined.
    """

    model: str
    version: str | None
    scores: dict[str, float]


def registered_model_from(item: Any) -> RegisteredModel:
    return RegisteredModel(
        name=item["name"],
        description=item["description"],
        tags=item["tags"],
        latest_version=item["latest_version"],
        version_count=item["version_count"],
        aliases=item["aliases"],
        created_at=time_from(item["created_at"]),
        updated_at=time_from(item["updated_at"]),
    )


def version_from(transport: Transport, item: Any) -> ModelVersion:
    return ModelVersion(
        name=item["name"],
        version=item["version"],
        aliases=item["aliases"],
        description=item["description"],
        tags=item["tags"],
        created_by=item["created_by"],
        created_at=time_from(item["created_at"]),
        model=Model(transport, item["model"]),
    )


def alias_change_from(item: Any) -> AliasChange:
    return AliasChange(
        name=item["name"],
        alias=item["alias"],
        from_version=item["from_version"],
        to_version=item["to_version"],
        forced=item["forced"],
        changed_by=item["changed_by"],
        changed_at=time_from(item["changed_at"]),
    )


def scores_from(item: Any) -> ModelScores:
    version = f"{item['model_name']}@{item['model_version']}" if item["model_name"] else None
    scores = {metric: number_from(score) for metric, score in item["scores"].items()}
    return ModelScores(item["model"], version, scores)
