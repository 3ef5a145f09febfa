"""A booster's parameters: XGBoost's ways to give them, and its `save_config` layout."""

from __future__ import annotations

import difflib
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from boostyard.xgboost._document import Document
from boostyard.xgboost._errors import XGBoostError, unsupported
from boostyard.xgboost._objectives import POISSON, UNSET_PAIRS
from boostyard.xgboost.config import get_config, warn

Given = Mapping[str, Any] | Iterable[tuple[str, Any]]

ALIASES = {
    "learning_rate": "eta",
    "min_split_loss": "gamma",
    "reg_alpha": "alpha",
    "reg_lambda": "lambda",
    "random_state": "seed",
    "n_jobs": "nthread",
}

# By the block of XGBoost's configuration that shows them, with their defaults.
_BLOCKS = {
    "generic_param": {"device": "cpu", "nthread": "0", "seed": "0"},
    "learner_train_param": {
        "booster": "gbtree",
        "disable_default_eval_metric": "0",
        "multi_strategy": "one_output_per_tree",
        "objective": "reg:squarederror",
    },
    "gbtree_train_param": {"process_type": "default", "tree_method": "auto", "updater": ""},
    "gbtree_model_param": {"num_parallel_tree": "1"},
    "dart_train_param": {
        "normalize_type": "tree",
        "one_drop": "0",
        "rate_drop": "0",
        "sample_type": "uniform",
        "skip_drop": "0",
    },
    "tree_train_param": {
        "alpha": "0",
        "colsample_bylevel": "1",
        "colsample_bynode": "1",
        "colsample_bytree": "1",
        "eta": "0.300000012",
        "gamma": "0",
        "grow_policy": "depthwise",
        "interaction_constraints": "",
        "lambda": "1",
        "max_bin": "256",
        "max_cat_threshold": "64",
        "max_cat_to_onehot": "4",
        "max_delta_step": "0",
        "max_depth": "6",
        "max_leaves": "0",
        "min_child_weight": "1",
        "monotone_constraints": "()",
        "refresh_leaf": "1",
        "sampling_method": "uniform",
        "subsample": "1",
    },
}
_OF_OBJECTIVES = (
    "aft_loss_distribution",
    "aft_loss_distribution_scale",
    "expectile_alpha",
    "huber_slope",
    "lambdarank_bias_norm",
    "lambdarank_normalization",
    "lambdarank_num_pair_per_sample",
    "lambdarank_pair_method",
    "lambdarank_score_normalization",
    "lambdarank_unbiased",
    "ndcg_exp_gain",
    "num_class",
    "quantile_alpha",
    "scale_pos_weight",
    "tweedie_variance_power",
)
KNOWN = frozenset(
    [
        *(name for block in _BLOCKS.values() for name in block),
        *_OF_OBJECTIVES,
        *("base_score", "boost_from_average", "eval_metric", "feature_weights", "num_target"),
        *("validate_parameters", "verbosity", "seed_per_iteration", "sparse_threshold", "gpu_id"),
        *("max_cached_hist_node", "debug_synchronize", "fail_on_invalid_gpu_id"),
        *("use_rmm", "use_cuda_async_pool"),
    ]
)

OF_MODELS = frozenset(
    [
        *(name for key, block in _BLOCKS.items() if "tree" in key for name in block),
        *_BLOCKS["dart_train_param"],
        *_OF_OBJECTIVES,
        *("base_score", "num_target", "objective"),
    ]
)
"""Those that XGBoost forgets when it loads a model."""


def pairs_of(given: Given) -> list[tuple[str, Any]]:
    """Under their main names, and without None.

    As in XGBoost, of two names for one parameter the later in the alphabet comes last, and counts.
    """
    pairs = sorted(given.items() if isinstance(given, Mapping) else given, key=lambda pair: pair[0])
    return [(ALIASES.get(name, name), value) for name, value in pairs if value is not None]


def merged(known: Mapping[str, Any], pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    """As JSON can hold them. Metrics add to the earlier ones. An unknown name gets a warning."""
    parameters, unused = dict(known), []
    for name, value in pairs:
        if name not in KNOWN:
            unused.append(name)
        elif name == "eval_metric":
            parameters[name] = list(dict.fromkeys([*parameters.get(name, []), *_metrics(value)]))
        else:
            parameters[name] = _plain(value)
    if parameters.get("objective") == "reg:linear":
        parameters["objective"] = "reg:squarederror"
    if parameters.get("booster") == "gblinear":
        raise unsupported("booster='gblinear'", "it trains only trees")
    if callable(parameters.get("objective")):
        raise XGBoostError("objective is a function; give it to train as obj")
    if unused and is_true(parameters.get("validate_parameters", True)):
        near = [
            n
            for name in unused
            for n in difflib.get_close_matches(name, [*KNOWN, *ALIASES], 1, 0.8)
        ]
        hint = f" Did you mean {', '.join(near)}?" if near else ""
        listed = ", ".join(f'"{name}"' for name in unused)
        warn(f"Parameters: {{ {listed} }} are not used.{hint}", parameters.get("verbosity"))
    method = parameters.get("tree_method")
    if method in ("exact", "approx") and method != known.get("tree_method"):
        warn(f"Boostyard trains tree_method={method!r} as 'hist'", parameters.get("verbosity"))
    return parameters


def for_engine(
    parameters: Mapping[str, Any], names: Sequence[str] | None, width: int
) -> dict[str, Any]:
    """Constraints name features by number, because the engine may not have been told the names."""
    sent = {name: value for name, value in parameters.items() if name != "num_target"}
    if threads := get_config()["nthread"]:
        sent.setdefault("nthread", threads)
    if isinstance(sent.get("nthread"), int) and sent["nthread"] < 0:
        # joblib's -2 and below mean all cores to XGBoost.
        sent["nthread"] = -1

    def number(parameter: str, feature: Any) -> Any:
        if isinstance(feature, str) and feature not in (names or []):
            raise XGBoostError(f"{parameter} names {feature!r}, which is not among feature_names")
        return (names or []).index(feature) if isinstance(feature, str) else feature

    if isinstance(signs := sent.get("monotone_constraints"), Mapping):
        by_number = {number("monotone_constraints", name): signs[name] for name in signs}
        sent["monotone_constraints"] = [by_number.get(feature, 0) for feature in range(width)]
    if isinstance(groups := sent.get("interaction_constraints"), list):
        sent["interaction_constraints"] = [
            [number("interaction_constraints", feature) for feature in group] for group in groups
        ]
    return sent


def has_metric(parameters: Mapping[str, Any]) -> bool:
    """Whether the engine has one to compute."""
    has_default = not is_true(parameters.get("disable_default_eval_metric"))
    return bool(parameters.get("eval_metric")) or has_default


def is_true(value: Any) -> bool:
    return str(value).lower() not in ("0", "false", "none")


def to_config(parameters: Mapping[str, Any], model: Document | None) -> str:
    settings = dict(parameters)
    objective = {"name": settings.get("objective", "reg:squarederror")}
    shape = {"base_score": "[0.5]", "num_class": "0", "num_feature": "0", "num_target": "1"}
    if model is None:
        shape |= {name: _text(settings[name]) for name in shape if name in settings}
        objective["param"] = {n: _text(settings[n]) for n in _OF_OBJECTIVES if n in settings}
    else:
        settings |= {"objective": model.objective, "num_parallel_tree": model.parallel_trees}
        objective = model.learner["objective"]
        if model.objective == POISSON and "max_delta_step" in settings:
            step = {"max_delta_step": _text(settings["max_delta_step"])}
            objective = {**objective, "poisson_regression_param": step}
        shape = model.shape | {"base_score": f"[{','.join(map(str, model.intercept))}]"}
    blocks = {
        block: {name: _text(settings.get(name, default)) for name, default in defaults.items()}
        for block, defaults in _BLOCKS.items()
    }
    for block in blocks.values():
        block |= {alias: block[name] for alias, name in ALIASES.items() if name in block}
    blocks["gbtree_model_param"]["num_trees"] = str(model.tree_count if model else 0)
    learner = {
        "generic_param": blocks.pop("generic_param"),
        "learner_train_param": blocks.pop("learner_train_param"),
        "gradient_booster": {**blocks, "name": "gbtree"},
        "learner_model_param": shape,
        "metrics": [{"name": name} for name in settings.get("eval_metric", [])],
        "objective": objective,
    }
    return json.dumps({"learner": learner, "version": [3, 4, 1]}, sort_keys=True)


def from_config(config: str) -> dict[str, Any]:
    """The parameters that are not defaults."""
    try:
        learner = json.loads(config)["learner"]
        booster = learner["gradient_booster"]
        shown = learner | booster | booster.get("gbtree", {})
        parameters: dict[str, Any] = {
            name: value
            for block, defaults in _BLOCKS.items()
            for name, value in shown.get(block, {}).items()
            if value != defaults.get(name, value)
        }
        for block in learner["objective"].values():
            if isinstance(block, dict):
                parameters |= {name: block[name] for name in _OF_OBJECTIVES if name in block}
        parameters["eval_metric"] = [metric["name"] for metric in learner["metrics"]] or None
        if learner["objective"]["name"] == POISSON:
            parameters["max_delta_step"] = _poisson_step(learner["objective"], shown)
    except XGBoostError:
        raise
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise XGBoostError(f"config is not what save_config returns: {error!r}") from None
    if parameters.get("lambdarank_num_pair_per_sample") == str(UNSET_PAIRS):
        del parameters["lambdarank_num_pair_per_sample"]
    return parameters


def _poisson_step(objective: Mapping[str, Any], blocks: Mapping[str, Any]) -> str | None:
    """XGBoost shows it twice. None where only the objective has it, as after `load_model`."""
    of_leaves: str = blocks["tree_train_param"]["max_delta_step"]
    of_hessians = objective.get("poisson_regression_param", {}).get("max_delta_step", of_leaves)
    if np.float32(of_leaves) == np.float32(of_hessians):
        return of_leaves
    if float(of_leaves):
        raise unsupported(
            f"a max_delta_step of {of_leaves} for trees and {of_hessians} for {POISSON}",
            "give both the same",
        )
    return None


def _metrics(given: Any) -> list[str]:
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(name, str) for name in names):
        raise XGBoostError(f"eval_metric is {given!r}; give a function to train as custom_metric")
    return names


def _plain(value: Any) -> Any:
    if isinstance(value, (np.ndarray, np.generic)):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_plain(each) for each in value]
    return value


def _text(value: Any) -> str:
    if isinstance(value, (bool, float)):
        return f"{float(np.float32(value)):.9g}"
    return json.dumps(value) if isinstance(value, (list, dict)) else str(value)
