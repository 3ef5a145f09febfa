"""A booster's trees and parameters, and the run that is adding to them."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boostyard._config import is_local
from boostyard._errors import ApiError, BoostyardError
from boostyard._matrix import evaluate
from boostyard._model import Model
from boostyard._model_loading import model_from_bytes
from boostyard.xgboost import _objectives, _parameters
from boostyard.xgboost._dmatrix import DMatrix
from boostyard.xgboost._document import Document
from boostyard.xgboost._errors import engine_errors, unsupported
from boostyard.xgboost._prediction import engine_rows
from boostyard.xgboost._runs import LOCAL_REMEDY, JobRun, Objective, Plan, SteppedRun
from boostyard.xgboost._task import TRAINING_SET, Placement, Task, roles_for
from boostyard.xgboost.config import warn


class Learner:
    """The run stays open between rounds, and its trees are fetched only when someone needs them."""

    def __init__(self, watched: Sequence[DMatrix] = ()) -> None:
        self.parameters: dict[str, Any] = {}
        self.pending: set[str] = set()
        """The parameters that were given since the booster was last used. See `configure`."""
        self.has_used_default_metric = False
        self.placement = Placement()
        self.plan = Plan()
        self.watched = list(watched)
        self._run: SteppedRun | JobRun | None = None
        self._document: Document | None = None
        self._engine_model: tuple[Document, Model] | None = None
        self._is_behind = False

    def __getstate__(self) -> dict[str, Any]:
        self.configure()
        fresh = Learner()
        fresh.has_used_default_metric = self.has_used_default_metric
        fresh.parameters, fresh.placement = dict(self.parameters), self.placement
        fresh._document = self.document()
        return vars(fresh)

    @property
    def rounds(self) -> int:
        if self._run is not None:
            return self._run.rounds
        return self._document.rounds if self._document else 0

    def configure(self) -> None:
        """XGBoost applies parameters at a booster's next use, and adds Poisson's default then."""
        is_named = "objective" in self.pending and "max_delta_step" not in self.pending
        if is_named and self.parameters["objective"] == _objectives.POISSON:
            self.parameters = {**self.parameters, "max_delta_step": _objectives.POISSON_STEP}
        self.pending = set()

    def with_default_metric(self) -> dict[str, Any]:
        """The parameters. Once XGBoost has used the default metric, it keeps it as if given."""
        if not self.has_used_default_metric or self.parameters.get("eval_metric"):
            return self.parameters
        metric = _objectives.default_metric(self.parameters, self.document())
        return {**self.parameters, "eval_metric": [metric]}

    def document(self) -> Document | None:
        if self._run is not None and self._is_behind:
            with engine_errors():
                self._document, self._is_behind = self._run.model(), False
        return self._document

    def replace(self, document: Document | None) -> None:
        if self._run is not None:
            self._run.close()
        self._run, self._document, self._is_behind = None, document, False

    def release(self) -> None:
        """Frees the matrices, here and in the engine."""
        self.configure()
        self.replace(self.document())
        self.watched, self.plan = [], Plan()

    def abandon(self) -> None:
        """The same after a failure, which may have cost the engine the rounds not yet fetched."""
        try:
            self.release()
        except (BoostyardError, ValueError):
            self.replace(self._document)

    def engine_model(self, document: Document, takes_base_margin: bool = False) -> Model:
        """Kept, because the engine then keeps the model ready to predict."""
        if takes_base_margin and not is_local(self.placement.backend_config):
            # A service reads base margins only from the columns that the model names.
            columns = json.dumps([f"base_margin_{at}_" for at in range(document.outputs)])
            attributes = document.without_attributes().learner["attributes"]
            document = document.with_learner(
                attributes={**attributes, "boostyard_base_margin_columns": columns}
            )
        known = self._engine_model
        if known is None or known[0] is not document:
            model = model_from_bytes(document.json(), self.placement.backend_config)
            known = self._engine_model = (document, model)
        return known[1]

    def step(self, training: DMatrix, objective: Objective | None) -> None:
        self.configure()
        try:
            self._step(training, objective)
        except ApiError as error:
            if error.code != "device_unavailable" or self.parameters.get("device", "cpu") == "cpu":
                raise
            # As in XGBoost. The model is the same on either.
            warn(f"training on the CPU, because {error}", self.parameters.get("verbosity"))
            self.parameters = {**self.parameters, "device": "cpu"}
            self._step(training, objective)

    def _step(self, training: DMatrix, objective: Objective | None) -> None:
        with engine_errors():
            run = self._run
            is_open = run is not None and run.task.training is training and run.task.is_current()
            if run is None or not (is_open and run.can_step(self.parameters, objective)):
                self.replace(self.document())
                run = self._open(training, objective)
            run.step(self.parameters, objective)
        self._run, self._is_behind = run, True

    def without_trees(self, training: DMatrix, *, estimates_intercept: bool) -> Document:
        """The engine trains at least one round, which is then cut off."""
        trial = Learner()
        trial.parameters, trial.placement = self.parameters, self.placement
        trial.step(training, None if estimates_intercept else lambda at: (0 * at, 0 * at + 1))
        trial.release()
        assert trial._document is not None
        return trial._document.with_rounds([])

    def scores(self, matrix: DMatrix) -> dict[str, float]:
        """The built-in metrics of the trees so far."""
        run = self._run
        name = run.task.set_of(matrix) if run else None
        metrics = self.parameters.get("eval_metric")
        if run and name and run.task.parameters.get("eval_metric") == metrics:
            return run.scores(name)
        if not _parameters.has_metric(self.parameters):
            return {}
        document = self.document() or self.without_trees(matrix, estimates_intercept=False)
        if not is_local(self.placement.backend_config):
            return self._scores_by_job(document, matrix)
        roles = roles_for(document.objective, matrix._roles(), matrix.num_row())
        rows = engine_rows(document, matrix._features)
        with engine_errors():
            return evaluate(self.engine_model(document), rows, roles, self._metric_parameters())

    def kept_outputs(self, matrix: DMatrix, as_margins: bool) -> NDArray[np.float32] | None:
        return self._run.outputs(matrix, as_margins) if self._run else None

    def _scores_by_job(self, document: Document, matrix: DMatrix) -> dict[str, float]:
        """A service scores only while it trains, so it adds a round that changes no margin."""
        parameters = {**self._metric_parameters(), "eta": 0, "max_delta_step": 0}
        placement = dataclasses.replace(self.placement, keeps_models=False)
        with engine_errors():
            run = JobRun(Task(parameters, matrix, [matrix], document, placement), 1, None)
        run.step(parameters, None)
        return run.scores(TRAINING_SET)

    def _metric_parameters(self) -> dict[str, Any]:
        names = ("eval_metric", "huber_slope", "quantile_alpha", "expectile_alpha", "ndcg_exp_gain")
        return {name: self.parameters[name] for name in names if name in self.parameters}

    def _open(self, training: DMatrix, objective: Objective | None) -> SteppedRun | JobRun:
        plan = self.plan
        task = Task(self.parameters, training, self.watched, self._document, self.placement)
        is_here = is_local(self.placement.backend_config)
        if objective is not None:
            if not is_here:
                raise unsupported(
                    "a Python objective on a service", f"choose a built-in one or, {LOCAL_REMEDY}"
                )
            return SteppedRun(task, plan, has_own_objective=True)
        if task.updates_trees:
            return JobRun(task, plan.rounds or max(self.rounds, 1), None)
        if is_here and plan.is_watched:
            return SteppedRun(task, plan, has_own_objective=False)
        return JobRun(task, plan.rounds or 1, plan.patience)
