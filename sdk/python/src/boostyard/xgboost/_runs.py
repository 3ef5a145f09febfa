"""The two ways in which the engine trains a booster's rounds."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boostyard._client import TrainerClient
from boostyard._local.session import Session
from boostyard._model_storage import make_temporary
from boostyard._train import run
from boostyard.options import Labels
from boostyard.xgboost._dmatrix import DMatrix
from boostyard.xgboost._document import Document
from boostyard.xgboost._errors import XGBoostError, unsupported
from boostyard.xgboost._task import Task, for_rounds
from boostyard.xgboost.config import warn

Objective = Callable[[NDArray[np.float32]], tuple[Any, Any]]
"""From margins to gradients and hessians."""

LOCAL_REMEDY = "to train in this process, unset BOOSTYARD_URL and stop any local service"


@dataclass(frozen=True)
class Plan:
    """What is known of the rounds to come. By default, the caller asks for them one by one.

    Attributes:
        rounds: The most that will be asked for.
        patience: Early stopping will end them, by the last metric of the last set.
        is_watched: Python code prints or acts between them.
        needs_margins: Python code may ask for the predictions on watched sets between them.
    """

    rounds: int | None = None
    patience: int | None = None
    is_watched: bool = True
    needs_margins: bool = True


class SteppedRun:
    """The local engine holds the binned rows, and trains each round when it is asked to."""

    def __init__(self, task: Task, plan: Plan, has_own_objective: bool) -> None:
        self.task = task
        self.rounds = task.start.rounds if task.start else 0
        self._has_own_objective = has_own_objective
        self._keeps_margins = plan.needs_margins
        self._scores: dict[str, dict[str, float]] = {}
        self._session = Session(
            task.config(has_own_objective=has_own_objective),
            custom_objective=has_own_objective,
            keeps_margins=plan.needs_margins,
            backend_config=task.placement.backend_config,
        )

    def can_step(self, parameters: Mapping[str, Any], objective: Objective | None) -> bool:
        is_alike = {**parameters, "eta": 0} == {**self.task.parameters, "eta": 0}
        return is_alike and self._has_own_objective == (objective is not None)

    def step(self, parameters: Mapping[str, Any], objective: Objective | None) -> None:
        def derivatives(margins: NDArray[np.float32]) -> tuple[Any, Any]:
            assert objective is not None
            margins = margins.copy()
            gradients, hessians = objective(margins[:, 0] if margins.shape[1] == 1 else margins)
            hessians = _shaped("hess", hessians, margins)
            if (hessians < 0).any():
                warn("the objective gave negative hessians, which Boostyard counts as 0")
            return _shaped("grad", gradients, margins), hessians

        eta = parameters.get("eta")
        rate = None if eta is None or eta == self.task.parameters.get("eta") else float(eta)
        self._scores = self._session.step(derivatives if objective else None, rate)
        self.rounds += 1

    def scores(self, name: str) -> dict[str, float]:
        return self._scores.get(name, {})

    def outputs(self, matrix: DMatrix, as_margins: bool) -> NDArray[np.float32] | None:
        """The engine keeps them up to date for its sets, except for rows that weigh nothing."""
        name = self.task.set_of(matrix)
        if name is None or not self._keeps_margins or not matrix.get_weight().all():
            return None
        if as_margins:
            return self._session.margins(name).copy()
        values = self._session.predictions(name).copy()
        if self.task.objective == "multi:softmax":
            return values.argmax(axis=1, keepdims=True).astype(np.float32)
        return values

    def model(self) -> Document:
        return self.task.document_of(self._session.model())

    def close(self) -> None:
        self._session.close()


class JobRun:
    """One job trains all the planned rounds, which are then handed out one by one."""

    def __init__(self, task: Task, rounds: int, patience: int | None) -> None:
        self.task = task
        self._first = 0 if task.start is None or task.updates_trees else task.start.rounds
        self.rounds = self._first
        self._model, self._curves = self._train(rounds, patience)

    def can_step(self, parameters: Mapping[str, Any], objective: Objective | None) -> bool:
        if self.rounds == self._model.rounds:
            return False
        if parameters != self.task.parameters:
            raise unsupported(
                "changing parameters between the rounds of a service's job, or of an update",
                LOCAL_REMEDY,
            )
        return objective is None

    def step(self, parameters: Mapping[str, Any], objective: Objective | None) -> None:
        self.rounds += 1

    def scores(self, name: str) -> dict[str, float]:
        at = self.rounds - self._first - 1
        curves = self._curves.get(name, {}).items()
        return {metric: np.nan if curve[at] is None else curve[at] for metric, curve in curves}

    def outputs(self, matrix: DMatrix, as_margins: bool) -> None:
        return None

    def model(self) -> Document:
        if self.rounds == self._model.rounds:
            return self._model
        if self._model.tree_weights is not None and self.rounds > self._first:
            # Dart's later rounds have changed the weights of the earlier trees.
            return self._train(self.rounds - self._first, None)[0]
        return self._model.with_rounds(range(self.rounds))

    def close(self) -> None:
        pass

    def _train(self, rounds: int, patience: int | None) -> tuple[Document, dict[str, Any]]:
        placement, config = self.task.placement, self.task.config()
        result = run(
            TrainerClient(placement.backend_config),
            for_rounds(config, rounds, patience if config.evals else None),
            [Labels(dict(placement.tags))] if placement.tags else [],
            progress=False,
            keep_data=False,
        )
        # The service's copy knows categories only by their codes, and would misread their names.
        if self.task.has_categories or not placement.keeps_models:
            make_temporary(result)
        return self.task.document_of(result._json()), result.evals_result


def _shaped(what: str, given: Any, margins: NDArray[np.float32]) -> NDArray[np.float32]:
    values = np.asarray(given, np.float32)
    is_flat = values.size in values.shape
    if values.size != margins.size or not (is_flat or values.shape == margins.shape):
        raise XGBoostError(f"{what} has the shape {values.shape}, but the margins {margins.shape}")
    return values.reshape(margins.shape)
