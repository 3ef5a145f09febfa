"""Cross-validation and searches. scikit-learn referees the scores."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import log_loss, roc_auc_score

import boostyard
from boostyard import Search, TrainerClient, TrainJob
from boostyard._predictions import out_of_fold_frame
from boostyard._search_space import space_spec
from harness import CHURN

# Shuffled, and indexed by text, so that aligning by position or by number would show.
CUSTOMERS = pd.read_csv(CHURN).sample(600, random_state=0).set_index("customer_id")
SPACE = {"eta": Search.loguniform(0.1, 0.9), "max_depth": [2, 4]}


def test_fold_scores_are_scikit_learns_on_the_out_of_fold_predictions(
    client: TrainerClient,
) -> None:
    params = {"eval_metric": ["auc", "logloss"], "eta": 0.5}
    result = boostyard.cv(params, CUSTOMERS, "churned", folds=3, early_stopping_rounds=3)

    assert result.out_of_fold is not None
    rows = result.out_of_fold.join(CUSTOMERS["churned"])
    assert rows.index.equals(CUSTOMERS.index)
    for metric, referee in {"auc": roc_auc_score, "logloss": log_loss}.items():
        folds = [referee(part["churned"], part["prediction"]) for _, part in rows.groupby("fold")]
        assert_allclose(result.scores.loc[metric], [np.mean(folds), np.std(folds), *folds], 1e-4)
    assert list(result.scores) == ["mean", "spread", "fold_1", "fold_2", "fold_3"]
    assert_array_equal(rows["predicted_label"], np.where(rows["prediction"] > 0.5, "yes", "no"))

    best = result.curves["logloss", "mean"].idxmin()
    assert (result.model.best_iteration, result.model.rounds) == (best, best + 1)
    assert len(result.curves) == best + 4
    assert_array_equal(result.curves["auc"].loc[best], result.scores.loc["auc"])
    assert pickle.loads(pickle.dumps(result)).scores.equals(result.scores)


def test_folds_forward_in_time_leave_the_earliest_rows_out(client: TrainerClient) -> None:
    days = np.random.default_rng(0).permutation(90)
    X = np.column_stack([days % 7, days % 2])
    when = np.datetime64("2024-01-01") + days

    result = boostyard.cv({}, X, days % 2 == 0, folds=2, fold_time=when, num_boost_round=2)

    assert result.out_of_fold is not None
    by_day = result.out_of_fold.iloc[np.argsort(days)]
    assert by_day[:30].isna().all(axis=None)
    assert list(by_day["fold"][30:]) == [1] * 30 + [2] * 30
    assert result.model.feature_names == ["f0", "f1"]


def test_the_winners_parameters_give_its_model(client: TrainerClient, tmp_path: Path) -> None:
    fixed = {"subsample": 0.8}
    result = boostyard.tune(
        fixed,
        CUSTOMERS,
        "churned",
        trials=4,
        space=SPACE,
        folds=2,
        out_of_fold=True,
        num_boost_round=15,
    )

    trials = result.trials
    assert list(trials.index) == [1, 2, 3, 4]
    assert trials["eta"].between(0.1, 0.9).all() and trials["max_depth"].isin([2, 4]).all()
    assert trials["score"].idxmin() == result.best.number
    assert result.best_params == dict(trials.loc[result.best.number, list(SPACE)])
    assert "the best of 4 trials" in repr(result)
    assert result.model is not None and result.out_of_fold is not None
    assert result.out_of_fold.index.equals(CUSTOMERS.index)

    plain = boostyard.train(
        fixed | result.best_params, CUSTOMERS, "churned", num_boost_round=result.best.rounds
    )
    for name, model in {"tuned": result.model, "plain": plain}.items():
        model.save(tmp_path / f"{name}.json")
    assert (tmp_path / "tuned.json").read_bytes() == (tmp_path / "plain.json").read_bytes()


def test_ctrl_c_keeps_the_trials_so_far(
    client: TrainerClient, monkeypatch: pytest.MonkeyPatch, caplog: pytest.LogCaptureFixture
) -> None:
    def interrupt(_: Any, job: TrainJob) -> None:
        if job.name == "unscored" or (job.trials and job.trials.best):
            raise KeyboardInterrupt

    monkeypatch.setattr("boostyard._progress.ProgressBar.__call__", interrupt)
    with pytest.raises(KeyboardInterrupt):
        boostyard.tune({}, CUSTOMERS, "churned", name="unscored", agent_labels={"zone": "moon"})
    result = boostyard.tune({}, CUSTOMERS, "churned", trials=1000, folds=2)

    assert result.model is None and "has no model" in caplog.text
    assert result.trials["score"].min() == result.best.score
    assert {client.get_job(name).status for name in ("unscored", result.job)} == {"Cancelled"}


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"space": {"max_depth": (3, 9)}}, r"Search\.uniform\(min, max\)"),
        ({"space": {"booster": "dart"}}, "a list of choices"),
        ({"space": {"eta": Search.uniform(0.5, 0.1)}}, "eta"),
        ({"search_method": "annealing"}, "annealing"),
        ({"folds": 1}, "folds is 1"),
    ],
)
def test_impossible_searches_are_refused(client: TrainerClient, keywords: Any, cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        boostyard.tune({}, CUSTOMERS, "churned", **keywords)


def test_choices_come_in_any_collection() -> None:
    for choices in (range(2, 5), np.arange(2, 5), {4, 3, 2}, (2, 3, 4), Search.choice([2, 3, 4])):
        assert space_spec({"max_depth": choices}) == {"max_depth": {"choices": [2, 3, 4]}}


def test_out_of_fold_names_and_labels_keep_their_text_and_kind() -> None:
    content = b"fold,prediction,predicted_label\nNA,0.25,%s\n,,\n'=a,0.75,%s\n"

    texts = out_of_fold_frame(content % (b"'@b", b"null"), ["@b", "null"])
    flags = out_of_fold_frame(content % (b"false", b"true"), ["false", "true"])

    assert texts.dropna().to_numpy().tolist() == [["NA", 0.25, "@b"], ["=a", 0.75, "null"]]
    assert texts.iloc[1].isna().all()
    assert flags["predicted_label"].tolist() == [False, pd.NA, True]
