"""Parameters that are given to a booster which has been trained or loaded."""

import json
import pickle

import numpy as np
import xgboost as xgb

from guide_data import AMOUNT, CLASS, FLAG, X

COUNT = np.round(np.exp(AMOUNT / 1.3)) + 1
flags, counts = xgb.DMatrix(X, FLAG), xgb.DMatrix(X, COUNT)
logistic, poisson = {"objective": "binary:logistic"}, {"objective": "count:poisson"}
found = {}


def scores(booster, rows):
    cells = (cell.split(":") for cell in booster.eval(rows).split("\t")[1:])
    return {name: float(value) for name, value in cells}


def metrics(booster):
    return [metric["name"] for metric in json.loads(booster.save_config())["learner"]["metrics"]]


for is_scored in (False, True):
    by_hand = xgb.Booster(logistic, [flags])
    by_hand.update(flags, 0)
    if is_scored:
        by_hand.eval(flags)
    by_hand.set_param("eval_metric", "auc")
    by_hand.update(flags, 1)
    found[f"a metric is added, {is_scored}"] = scores(by_hand, flags)

first = xgb.train(logistic, flags, 1)
starts = {"booster": first, "pickle": pickle.loads(pickle.dumps(first)), "file": first.save_raw()}
for name, start in starts.items():
    for change in ({"eval_metric": "auc"}, {"disable_default_eval_metric": True}):
        found[f"{change} for a {name}"] = history = {}
        xgb.train(change, flags, 1, [(flags, "all")], evals_result=history, xgb_model=start)

ranked = xgb.DMatrix(X, FLAG, group=[20] * 45)
bounded = xgb.DMatrix(X, label_lower_bound=COUNT, label_upper_bound=COUNT + 1)
for objective, rows, settings in [
    *((f"binary:{name}", flags, {}) for name in ("hinge", "logistic", "logitraw")),
    *(
        (f"multi:{name}", xgb.DMatrix(X, CLASS), {"num_class": 3})
        for name in ("softmax", "softprob")
    ),
    *((f"rank:{name}", ranked, {}) for name in ("map", "ndcg", "pairwise")),
    ("rank:ndcg", ranked, {"lambdarank_num_pair_per_sample": 5}),
    ("rank:map", ranked, {"lambdarank_pair_method": "mean"}),
    *(
        (f"reg:{name}error", counts, {})
        for name in ("absolute", "pseudohuber", "squared", "squaredlog")
    ),
    ("reg:expectileerror", counts, {"expectile_alpha": 0.3}),
    ("reg:quantileerror", counts, {"quantile_alpha": 0.3}),
    ("reg:tweedie", counts, {"tweedie_variance_power": 1.2}),
    *((name, counts, {}) for name in ("count:poisson", "reg:gamma", "reg:tweedie", "survival:cox")),
    ("reg:logistic", flags, {}),
    ("survival:aft", bounded, {}),
]:
    model = xgb.train({"objective": objective, "max_depth": 2, **settings}, rows, 1)
    found[f"the metric of {objective} {settings}"] = metrics(model)
    if objective.startswith(("binary:logi", "reg:gamma", "reg:tweedie", "survival:")):
        moved = xgb.train({"base_score": 0.3, "max_depth": 2}, rows, 1, xgb_model=model.save_raw())
        found[f"another intercept for {objective} {settings}"] = moved.predict(rows)

# Far from the labels, the intercept makes leaves large enough to be limited.
far = {"base_score": 0.3, "max_depth": 2}
for step in ({}, {"max_delta_step": 0.2}, {"max_delta_step": 0}):
    first = xgb.train({**poisson, **step, "max_depth": 2}, counts, 2)
    for name, start, change in [
        ("booster", first, {}),
        ("booster", first, poisson),
        ("file", first.save_raw(), poisson),
        ("file", first.save_raw(), {"max_delta_step": 0.4}),
    ]:
        more = xgb.train({**far, **change}, counts, 1, xgb_model=start)
        found[f"{change} for a {name} of {step}"] = more.predict(counts)
    restored = xgb.Booster(model_file=first.save_raw())
    restored.load_config(first.save_config())
    restored.set_param(far)
    restored.update(counts, 2)
    found[f"the configuration of {step}"] = restored.predict(counts)

file = xgb.train(logistic, flags, 1).save_raw()
unused = xgb.Booster({"base_score": 0.2, "max_depth": 1})
used = xgb.train({**logistic, "base_score": 0.2, "max_depth": 1, "scale_pos_weight": 3}, flags, 1)
for name, booster in {"unused": unused, "used": used}.items():
    booster.load_model(file)
    rows = xgb.DMatrix(X, FLAG)
    booster.update(rows, 1)
    found[f"loaded into a booster that is {name}"] = booster.predict(rows)
