"""What follows from a booster's objective: its defaults, and the parameters that it needs."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from boostyard.xgboost._document import Document
from boostyard.xgboost._errors import XGBoostError, unsupported

POISSON = "count:poisson"
POISSON_STEP = 0.7
UNSET_PAIRS = 2**32 - 1

_DEFAULT_METRICS = {
    "binary:hinge": "error",
    "binary:logistic": "logloss",
    "binary:logitraw": "logloss",
    "count:poisson": "poisson-nloglik",
    "multi:softmax": "mlogloss",
    "multi:softprob": "mlogloss",
    "rank:map": "map",
    "rank:ndcg": "ndcg",
    "rank:pairwise": "ndcg",
    "reg:absoluteerror": "mae",
    "reg:expectileerror": "expectile",
    "reg:gamma": "gamma-deviance",
    "reg:logistic": "rmse",
    "reg:pseudohubererror": "mphe",
    "reg:quantileerror": "quantile",
    "reg:squarederror": "rmse",
    "reg:squaredlogerror": "rmsle",
    "reg:tweedie": "tweedie-nloglik",
    "survival:aft": "aft-nloglik",
    "survival:cox": "cox-nloglik",
}


def objective_of(parameters: Mapping[str, Any], model: Document | None) -> str:
    if model is not None:
        return model.objective
    has_classes = int(parameters.get("num_class", 0)) > 1
    return str(parameters.get("objective", "multi:softmax" if has_classes else "reg:squarederror"))


def default_metric(parameters: Mapping[str, Any], model: Document | None) -> str:
    objective = objective_of(parameters, model)
    settings = {**(model.objective_settings() if model else {}), **parameters}
    name = _DEFAULT_METRICS[objective]
    if objective == "reg:tweedie":
        return f"{name}@{float(settings.get('tweedie_variance_power', 1.5)):g}"
    if objective.startswith("rank:") and settings.get("lambdarank_pair_method", "topk") == "topk":
        pairs = int(settings.get("lambdarank_num_pair_per_sample", UNSET_PAIRS))
        return f"{name}@{32 if pairs == UNSET_PAIRS else pairs}"
    return name


def check_trainable(parameters: Mapping[str, Any], model: Document | None) -> None:
    """Refuses what the engine would train otherwise than XGBoost does."""
    objective, classes = objective_of(parameters, model), int(parameters.get("num_class", 0))
    if classes > 1 and not objective.startswith("multi:"):
        raise XGBoostError(
            f"num_class is {classes}, but the objective is {objective}; leave num_class out, or "
            "choose multi:softprob or multi:softmax"
        )
    # The engine has one max_delta_step for both the hessians and the leaves.
    step = float(model.objective_settings().get("max_delta_step", 0)) if model else 0
    if step and "max_delta_step" not in parameters:
        raise unsupported(
            f"continuing a loaded {POISSON} model without max_delta_step, where XGBoost would "
            f"keep the file's {step:g} in the hessians but no longer limit the leaves",
            f"give max_delta_step={step:g} to go on as the model was trained",
        )
