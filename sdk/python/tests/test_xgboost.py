"""boostyard.xgboost where XGBoost is no referee: its names, refusals, checks and page."""

import inspect
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import optuna
import pandas as pd
import pytest
import xgboost
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from optuna_integration import XGBoostPruningCallback
from sklearn.model_selection import cross_val_predict
from sklearn.utils.estimator_checks import check_estimator

import boostyard.xgboost as xgb
from boostyard import BoostyardClassifier, BoostyardRegressor, TrainerClient
from guide_data import AMOUNT, CLASS, FLAG, FRAME, NEW, OLD, PRICE, WEIGHT, X
from harness import CHECKOUT, PATIENCE, Service, blocks, use_no_service

local = pytest.mark.usefixtures("without_service")


def squared(margins: Any, rows: xgb.DMatrix) -> tuple[Any, Any]:
    return margins - rows.get_label(), np.ones(len(margins))


def test_every_name_of_xgboost_is_here_with_its_arguments() -> None:
    def lacking(place: str, ours: Any, theirs: Any) -> list[str]:
        known = inspect.signature(ours).parameters
        takes_any = any(each.kind is each.VAR_KEYWORD for each in known.values())
        return [
            f"{place}({name})"
            for name, each in inspect.signature(theirs).parameters.items()
            if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
            and name != "logger"
            and (
                repr(known[name].default) != repr(each.default) if name in known else not takes_any
            )
        ]

    absent = []
    for our_module, their_module in ((xgb, xgboost), (xgb.callback, xgboost.callback)):
        for name in their_module.__all__:
            ours, theirs = getattr(our_module, name, None), getattr(their_module, name)
            members = dir(theirs) if inspect.isclass(theirs) and ours else []
            pairs = [(name, ours, theirs)] + [
                (f"{name}.{each}", getattr(ours, each, None), getattr(theirs, each))
                for each in members
                if not each.startswith("_") and each not in ("EvalsLog", "ref")
            ]
            for place, one, other in pairs:
                absent += [place] if one is None else []
                absent += lacking(place, one, other) if one and callable(other) else []

    internal = ["DataIter.get_callbacks", "DataIter.proxy", "DataIter.reraise"]
    assert sorted(absent) == [*internal, "RabitTracker", "collective"]
    with pytest.raises(AttributeError, match=r"xgboost\.collective; a service trains"):
        _ = xgb.collective


def trained(**params: Any) -> xgb.Booster:
    return xgb.train(params, xgb.DMatrix(X, AMOUNT), 1)


@local
@pytest.mark.parametrize(
    ("named", "call"),
    {
        "gblinear": lambda: xgb.XGBRegressor(booster="gblinear").fit(X, AMOUNT),
        "data_split_mode": lambda: xgb.DMatrix(X, data_split_mode=1),
        "get_quantile_cut": lambda: xgb.QuantileDMatrix(X).get_quantile_cut(),
        "use_rmm": lambda: xgb.set_config(use_rmm=True),
        "changing the objective": lambda: trained().set_param("objective", "reg:gamma"),
        "give max_delta_step=0.7": lambda: xgb.train(
            {"base_score": 0.3},
            xgb.DMatrix(X, CLASS),
            xgb_model=xgb.train({"objective": "count:poisson"}, xgb.DMatrix(X, CLASS)).save_raw(),
        ),
        "num_class is 3, but the objective": lambda: trained(objective="reg:gamma", num_class=3),
        "objective is binary:logistic": lambda: xgb.XGBClassifier(num_class=3).fit(X, FLAG),
        "num_class is 3, but y has": lambda: BoostyardClassifier(num_class=3).fit(X, FLAG),
        "the others have no labels": lambda: xgb.XGBClassifier(
            objective="multi:softprob", num_class=3
        ).fit(X, FLAG * 2),
        "reg:nonsense": lambda: trained(objective="reg:nonsense"),
        "max_depth": lambda: trained(max_depth=-1),
        "has no label": lambda: xgb.train({}, xgb.DMatrix(X)),
        "5 features, but the data has 3": lambda: trained().predict(xgb.DMatrix(X[:, :3])),
    }.items(),
)
def test_what_cannot_be_done_is_named(named: str, call: Callable[[], Any]) -> None:
    with pytest.raises(xgb.core.XGBoostError, match=named):
        call()


@local
def test_what_is_done_otherwise_gets_a_warning() -> None:
    with pytest.warns(UserWarning, match='"max_dept" } are not used. Did you mean max_depth'):
        trained(max_dept=2)
    with pytest.warns(UserWarning, match="'exact' as 'hist'"):
        trained(tree_method="exact")
    with pytest.warns(UserWarning, match="negative hessians"):
        xgb.train({}, xgb.DMatrix(X, AMOUNT), 1, obj=lambda margins, _: (margins, AMOUNT))
    with pytest.warns(UserWarning, match="training on the CPU, because"):
        on_no_gpu = trained(device="cuda:99")
    assert_array_equal(on_no_gpu.inplace_predict(X), trained().inplace_predict(X))


@local
def test_xgboost_and_we_load_each_others_estimators(tmp_path: Path) -> None:
    for writer, reader in ((xgb, xgboost), (xgboost, xgb)):
        for name in ("model.json", "model.ubj"):
            fitted = writer.XGBClassifier(n_estimators=2, n_jobs=1).fit(FRAME, CLASS)
            fitted.save_model(tmp_path / name)
            loaded = reader.XGBClassifier(n_jobs=1)
            loaded.load_model(tmp_path / name)
            assert_allclose(loaded.predict_proba(FRAME), fitted.predict_proba(FRAME), atol=1e-6)


@local
@pytest.mark.parametrize("estimator", [xgb.XGBClassifier, BoostyardClassifier])
@pytest.mark.parametrize("objective", ["multi:softprob", "multi:softmax"])
def test_num_class_adds_classes_to_two(estimator: Any, objective: str) -> None:
    ours, theirs = (
        each(n_estimators=2, max_depth=2, n_jobs=1, objective=objective, num_class=3).fit(X, FLAG)
        for each in (estimator, xgboost.XGBClassifier)
    )
    expected = theirs.predict_proba(X)
    assert expected.shape == (len(X), 3)
    assert_allclose(ours.predict_proba(X), expected, atol=1e-6)
    assert_array_equal(ours.classes_, theirs.classes_)
    assert_array_equal(ours.predict(X), expected.argmax(axis=1))
    assert_array_equal(ours.predict(X[:1], base_margin=np.array([[0, 0, 9]])), [2])


@local
@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_a_tree_is_drawn() -> None:
    axes = xgb.plot_tree(trained(max_depth=2), ax=Figure().subplots(), with_stats=True)
    assert np.ptp(axes.images[0].get_array()) > 0


@local
def test_categories_are_matched_by_name_when_a_model_is_continued() -> None:
    start = xgb.train({}, xgb.DMatrix(FRAME[OLD], PRICE[OLD]), 2)
    reordered = FRAME.assign(town=FRAME["town"].cat.reorder_categories(list("uvwxyz")))
    one, other = (
        xgb.train({}, xgb.DMatrix(rows[NEW], PRICE[NEW]), 2, xgb_model=start)
        for rows in (FRAME, reordered)
    )
    assert one.save_raw() == other.save_raw()


@local
@pytest.mark.parametrize("only", [None, ""])
def test_a_model_predicts_on_a_blank_categorical_column(only: str | None) -> None:
    blank = FRAME.assign(size=pd.Categorical([only] * len(FRAME)))
    with_it, without = (
        xgb.XGBRegressor(n_estimators=2).fit(rows, PRICE).predict(rows)
        for rows in (blank, FRAME.drop(columns="size"))
    )
    assert_array_equal(with_it, without)


@local
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [
        xgb.XGBClassifier(n_estimators=5),
        xgb.XGBRegressor(n_estimators=10),
        *(
            pytest.param(each, marks=pytest.mark.long)
            for each in (
                BoostyardClassifier(n_estimators=5),
                BoostyardRegressor(n_estimators=10),
                # Sampled rows of weight 2 are not two sampled rows, in any forest.
                xgb.XGBRFClassifier(n_estimators=2, subsample=1),
                xgb.XGBRFRegressor(n_estimators=2, subsample=1),
            )
        ),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_scikit_learns_checks_pass(estimator: Any) -> None:
    check_estimator(estimator)


@local
@pytest.mark.long
def test_joblibs_workers_fit_the_same_models(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PYTHONPATH", str(CHECKOUT / "sdk/python/src"))
    model = xgb.XGBRegressor(n_estimators=3, subsample=0.5, rate_drop=0.1)
    alone, in_workers = (cross_val_predict(model, FRAME, PRICE, cv=2, n_jobs=n) for n in (1, 2))
    assert_array_equal(alone, in_workers)


@local
@pytest.mark.parametrize("is_cv", [False, True])
def test_optuna_prunes_beside_xgboost_itself(is_cv: bool) -> None:
    rows = xgb.DMatrix(X, AMOUNT)
    trial = optuna.create_study(pruner=optuna.pruners.ThresholdPruner(lower=0.8)).ask()
    callbacks = [XGBoostPruningCallback(trial, "train-rmse")]
    with pytest.raises(optuna.TrialPruned, match="at iteration 1"):
        if is_cv:
            xgb.cv({}, rows, 10, callbacks=callbacks)
        else:
            xgb.train({}, rows, 10, evals=[(rows, "train")], callbacks=callbacks)


@local
def test_the_page_with_optuna_and_shap(tmp_path: Path) -> None:
    checks = """
import numpy as np
assert booster.best_score > 0.6
assert {trial.state.name for trial in study.trials} == {"COMPLETE", "PRUNED"}
total = explanation.base_values + explanation.values.sum(axis=1)
np.testing.assert_allclose(total, model.predict(X[:200], output_margin=True), atol=1e-4)
"""
    (tmp_path / "examples").symlink_to(CHECKOUT / "examples")
    # In a process of its own, because this one has imported XGBoost.
    subprocess.run(
        [sys.executable, "-c", blocks("docs/guides/xgboost.md", "python") + checks],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(CHECKOUT / "sdk/python/src"), "MPLBACKEND": "Agg"},
        timeout=PATIENCE,
        check=True,
    )
    assert len(list(tmp_path.glob("*.png"))) == 2


def test_a_service_trains_the_same_model(
    service: Service, client: TrainerClient, monkeypatch: pytest.MonkeyPatch, tmp_path: Path
) -> None:
    def script() -> tuple[Any, ...]:
        model = xgb.XGBClassifier(max_depth=3, learning_rate=1, early_stopping_rounds=2)
        evals = [(FRAME[OLD], FLAG[OLD]), (FRAME[NEW], FLAG[NEW])]
        model.fit(FRAME[OLD], FLAG[OLD], sample_weight=WEIGHT[OLD], eval_set=evals, verbose=False)
        file = model.get_booster().save_raw()
        line = model.get_booster().eval(xgb.DMatrix(FRAME, FLAG, weight=WEIGHT))
        return file, line, model.evals_result(), model.predict_proba(FRAME).tolist()

    with monkeypatch.context() as patch:
        use_no_service(patch, tmp_path)
        expected = script()
    monkeypatch.setenv("BOOSTYARD_URL", service.url)
    jobs = len(client.list_jobs())

    assert script() == expected
    assert len(client.list_jobs()) == jobs + 2

    rows = xgb.DMatrix(X, AMOUNT)
    with pytest.raises(NotImplementedError, match=r"Python objective.*unset BOOSTYARD_URL"):
        xgb.train({}, rows, obj=squared)
    with pytest.raises(NotImplementedError, match=r"Python metric.*unset BOOSTYARD_URL"):
        xgb.cv({}, rows, custom_metric=lambda *_: ("none", 0))
