"""Models' names, versions and aliases."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from boostyard._datasets import JobInputs, listed
from boostyard._errors import ConflictError
from boostyard._hist_config import Data
from boostyard._http import PATIENT, Transport, segment
from boostyard._model import Model
from boostyard._model_storage import reference_of
from boostyard._registry_records import (
    AliasChange,
    ModelScores,
    ModelVersion,
    RegisteredModel,
    alias_change_from,
    registered_model_from,
    scores_from,
    version_from,
)


class Registry:
    """A team's registered models, as `TrainerClient.registry`.

    A reference is "churn@3", "churn@champion" or "churn@latest". It works wherever a model's id
    does, as in `TrainerClient.get_model` and `delete_model`.
    """

    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def register(
        self,
        model: Model | str,
        name: str,
        *,
        description: str | None = None,
        tags: Mapping[str, str] | None = None,
    ) -> ModelVersion:
        """Makes a model the name's next version. One that is a version of it already stays so."""
        body = {
            "model": reference_of(model, self._transport),
            "description": description,
            "tags": dict(tags or {}),
        }
        return version_from(self._transport, self._transport.post(f"{_name(name)}/versions", body))

    def list_names(
        self,
        *,
        search: str | None = None,
        tags: Mapping[str, str | None] | None = None,
        alias: str | None = None,
        sort: Literal["updated", "created", "name"] | None = None,
        order: Literal["asc", "desc"] | None = None,
    ) -> list[RegisteredModel]:
        """The last updated first. `search` looks in names, descriptions and tags.

        A name must have the `alias` and all `tags`, where the value None stands for any.
        """
        wanted = [key if value is None else f"{key}={value}" for key, value in (tags or {}).items()]
        items = self._transport.items(
            "/registry", search=search, tag=wanted, alias=alias, sort=sort, order=order
        )
        return [registered_model_from(item) for item in items]

    def get_name(self, name: str) -> RegisteredModel:
        return registered_model_from(self._transport.get(_name(name)))

    def update_name(
        self,
        name: str,
        *,
        description: str | None = None,
        tags: Mapping[str, str | None] | None = None,
    ) -> RegisteredModel:
        """Changes only what is given. A tag whose value is None is removed."""
        changed = self._transport.send("PATCH", _name(name), _changes(description, tags))
        return registered_model_from(changed)

    def list_versions(self, name: str) -> list[ModelVersion]:
        """The highest first."""
        items = self._transport.items(f"{_name(name)}/versions")
        return [version_from(self._transport, item) for item in items]

    def get_version(self, reference: str) -> ModelVersion:
        return version_from(self._transport, self._transport.get(_version(reference)))

    def update_version(
        self,
        reference: str,
        *,
        description: str | None = None,
        tags: Mapping[str, str | None] | None = None,
    ) -> ModelVersion:
        """As `update_name`."""
        changed = self._transport.send("PATCH", _version(reference), _changes(description, tags))
        return version_from(self._transport, changed)

    def set_alias(
        self,
        version: ModelVersion | str,
        alias: str,
        *,
        expected_version: int | None = None,
        force: bool = False,
    ) -> AliasChange:
        """Points an alias at a version, in one step. A refusal is a `ConflictError`.

        Args:
            version: Or a reference to it.
            expected_version: Moves the alias only from there; 0 says that it must be new.
            force: Moves it even to a model whose signature would break the alias's callers.
        """
        target = self.get_version(version) if isinstance(version, str) else version
        return self._move(target.name, alias, target.version, expected_version, force)

    def roll_back(self, name: str, alias: str, *, force: bool = False) -> AliasChange:
        """Undoes the alias's last change, unless another comes first. A second call redoes it."""
        changes = self._transport.get(f"{_name(name)}/history", alias=alias, page_size=1)["items"]
        last = alias_change_from(changes[0]) if changes else None
        if last is None or last.from_version is None:
            message = f"{name}@{alias} has no earlier version to go back to"
            raise ConflictError(message, 409, "no_earlier_version")
        return self._move(name, alias, last.from_version, last.to_version or 0, force)

    def delete_alias(self, name: str, alias: str, *, expected_version: int | None = None) -> None:
        self._transport.delete(_alias(name, alias), expected_version=expected_version)

    def list_alias_changes(self, name: str, alias: str | None = None) -> list[AliasChange]:
        """Newest first, of one alias or of all."""
        items = self._transport.items(f"{_name(name)}/history", alias=alias)
        return [alias_change_from(item) for item in items]

    def compare(
        self,
        models: Sequence[Model | str],
        data: Data,
        metrics: str | Sequence[str] | None = None,
        *,
        label: str | Sequence[str] | None = None,
        weight: str | None = None,
        qid: str | None = None,
        label_lower_bound: str | None = None,
        label_upper_bound: str | None = None,
        read_options: Mapping[str, Any] | None = None,
    ) -> list[ModelScores]:
        """Scores up to ten models on the same rows, in the order given. No upload is kept.

        `metrics` are any of `eval_metric`, and by default those of the first model's training. The
        roles are names of columns, and `label` is by default each model's own.
        """
        if isinstance(models, (str, Model)):
            raise ValueError('models must be a list, such as ["churn@champion", "churn@latest"]')
        body = {
            "models": [reference_of(model, self._transport) for model in models],
            "metrics": None if metrics is None else listed(metrics),
            "label": None if label is None else listed(label),
            "weight": weight,
            "qid": qid,
            "label_lower_bound": label_lower_bound,
            "label_upper_bound": label_upper_bound,
        }
        inputs = JobInputs(self._transport, reuse=False, is_for_model=True)
        try:
            body["dataset"] = inputs.id_of(data, read_options, {})
            results = self._transport.send("POST", "/comparisons", body, timeout=PATIENT)["results"]
        finally:
            inputs.delete_added()
        for note in dict.fromkeys(note for result in results for note in result["warnings"]):
            warnings.warn(note, stacklevel=2)
        return [scores_from(result) for result in results]

    def _move(
        self, name: str, alias: str, version: int, expected: int | None, force: bool
    ) -> AliasChange:
        body = {"version": version, "expected_version": expected, "force": force}
        # After a lost answer, a repeat would report the move that it had made as a conflict.
        change = self._transport.send(
            "PUT", _alias(name, alias), body, is_repeatable=expected is None
        )
        return alias_change_from(change)


def _name(name: str) -> str:
    return f"/registry/{segment(name)}"


def _alias(name: str, alias: str) -> str:
    return f"{_name(name)}/aliases/{segment(alias)}"


def _version(reference: str) -> str:
    name, _, version = str(reference).partition("@")
    if not (name and version):
        raise ValueError(f"{reference!r} names no version; write such as churn@3 or churn@latest")
    return f"{_name(name)}/versions/{segment(version)}"


def _changes(description: str | None, tags: Mapping[str, str | None] | None) -> dict[str, Any]:
    given = tags or {}
    return {
        "description": description,
        "tags": {key: value for key, value in given.items() if value is not None},
        "remove_tags": [key for key, value in given.items() if value is None],
    }
