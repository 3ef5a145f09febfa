"""Rounds, labels, and what is not data, from the tools that really write them."""

import io
import logging
import pickle
import subprocess

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.sparse
import xgboost
from numpy.testing import assert_allclose, assert_array_equal

import boostyard
from boostyard import (
    BackendConfig,
    BoostyardClassifier,
    BoostyardRegressor,
    InvalidRequestError,
    JobFailedError,
)
from harness import COMMAND, PATIENCE

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.normal(size=(300, 2)).round(2), columns=["a", "b"])


def command(*words):
    return subprocess.run([COMMAND, *words], capture_output=True, text=True, timeout=PATIENCE)


def test_an_imported_model_predicts_as_the_tool_that_saved_it(service, client, tmp_path):
    y = X["a"] + 2 * RANDOM.normal(size=len(X)) > 0
    wrapper = xgboost.XGBClassifier(early_stopping_rounds=10, n_jobs=1)
    wrapper.fit(X[:200], y[:200], eval_set=[(X[200:], y[200:])], verbose=False)
    booster, rows = wrapper.get_booster(), xgboost.DMatrix(X)
    wrapper.save_model(tmp_path / "wrapper.json")
    booster.save_model(tmp_path / "booster.json")
    X.to_csv(tmp_path / "rows.csv", index=False)
    best, whole = wrapper.predict_proba(X)[:, 1], booster.predict(rows)
    assert np.abs(best - whole).max() > 0.01

    model, plain = (
        client.import_model(tmp_path / f"{name}.json") for name in ("wrapper", "booster")
    )

    assert_allclose(model.predict(X), best, atol=1e-6)
    assert_allclose(plain.predict(X), whole, atol=1e-6)
    assert_allclose(plain.predict(X, rounds="best"), best, atol=1e-6)
    assert_allclose(
        model.predict(X, rounds=(2, 5)), booster.predict(rows, iteration_range=(2, 5)), atol=1e-6
    )
    shap = booster.predict(
        rows, pred_contribs=True, iteration_range=(0, wrapper.best_iteration + 1)
    )
    assert_allclose(model.predict(X, pred_contribs=True), shap, atol=1e-5)
    body = {"rows": X.to_dict("records"), "rounds": "all"}
    assert_allclose(
        service.call("POST", f"/models/{model.id}/predict", body)["predictions"], whole, atol=1e-6
    )
    for flags, expected in [([], best), (["--rounds=all"], whole)]:
        printed = command(
            "predict", tmp_path / "wrapper.json", tmp_path / "rows.csv", *flags
        ).stdout
        assert_allclose(pd.read_csv(io.StringIO(printed))["prediction"], expected, atol=1e-6)
    assert (
        f"The best round is {wrapper.best_iteration + 1} of"
        in command("models", "show", model.id).stdout
    )


@pytest.mark.parametrize(
    "classes",
    [
        [1, 2],
        [False, True],
        ["10", "9", "None"],
        [20240101, 20240102],
        ["2024-01-01", "2024-01-02"],
    ],
    ids=str,
)
def test_a_classifiers_stored_model_answers_with_its_labels(service, classes):
    y = np.array(classes)[pd.qcut(X["a"], len(classes), labels=False)]

    classifier = BoostyardClassifier(n_estimators=5).fit(X, y)

    assert_array_equal(classifier.predict(X), y)
    assert_array_equal(classifier.model_.predict_labels(X), y)
    body = {"rows": X.to_dict("records")}
    answered = service.call("POST", f"/models/{classifier.model_.id}/predict", body)[
        "predicted_labels"
    ]
    assert list(map(repr, answered)) == list(map(repr, y.tolist()))


def test_labels_of_a_sparse_matrix_come_back_too(service):
    rows, y = scipy.sparse.csr_array(X.to_numpy()), np.where(X["a"] > 0, "spam", "ham")

    assert_array_equal(
        BoostyardClassifier(n_estimators=5).fit(rows, y).model_.predict_labels(rows), y
    )


def test_labels_that_are_nearly_the_same_are_refused(service):
    with pytest.raises(ValueError, match="differ only in spacing"):
        BoostyardClassifier().fit(X, ["yes", "no", "yes "] * 100)
    with pytest.raises(JobFailedError, match="differ only in letter case"):
        BoostyardClassifier().fit(X, ["yes", "no", "Yes"] * 100)


def test_an_estimators_marker_holds_in_its_pickle_without_a_service(service):
    marked, y = X.mask(X > 1, -999), X["a"]
    regressor = BoostyardRegressor(n_estimators=5, missing=-999).fit(marked, y)
    expected = regressor.predict(X.mask(X > 1))
    assert_array_equal(regressor.predict(marked), expected)

    regressor.backend_config = BackendConfig(
        url="http://127.0.0.1:1", token="none", retry_seconds=0
    )

    assert_allclose(pickle.loads(pickle.dumps(regressor)).predict(marked), expected, atol=1e-6)


def test_a_declared_index_is_no_feature_unless_it_is_named(service, tmp_path):
    frame = X.assign(y=np.arange(len(X)))
    dd.from_pandas(frame, npartitions=2).to_parquet(tmp_path / "dask")
    keyed = frame.set_axis(pd.Index(2 * frame["y"] ** 2, name="key"))
    keyed.to_parquet(tmp_path / "keyed.parquet")

    def features(data, **more):
        return boostyard.train({}, data, "y", num_boost_round=1, **more).feature_names

    assert (
        features(tmp_path / "dask")
        == features(tmp_path / "keyed.parquet")
        == features(pa.table(keyed))
        == ["a", "b"]
    )
    assert features(tmp_path / "keyed.parquet", features=["key", "a"]) == ["key", "a"]


def test_a_delta_table_is_refused_however_it_is_sent(service, client):
    table = service.shared / "lake/table"
    for name in ("_delta_log", "day=1"):
        (table / name).mkdir(parents=True)
    (table / "_delta_log/00000000000000000000.json").write_text(
        '{"remove": {"path": "day=1/0.parquet"}}'
    )
    parts = [table / f"day=1/{number}.parquet" for number in range(2)]
    for part in parts:
        X.to_parquet(part)
    service.call(
        "POST",
        "/sources",
        {"team": service.call("GET", "/tokens/self")["team"], "prefix": str(table)},
    )

    for folder in (table, table / "day=1"):
        with pytest.raises(InvalidRequestError, match="Delta Lake"):
            client.upload_dataset(folder)
        with pytest.raises(InvalidRequestError, match="Delta Lake"):
            client.register_dataset(str(folder))
    assert "Delta Lake" in command("datasets", "upload", table).stderr
    assert (
        "Delta Lake"
        in command("node", *parts, "--label=a", f"--out={table.parent}/model.json").stderr
    )


def test_text_in_a_frame_is_read_as_in_a_file_unless_it_is_categorical(service, caplog):
    days = pd.Series(["2024-01-01", "2024-02-01", "2024-03-01"] * 100)
    frame = X.assign(day=days, batch=days.astype("category"), age=[-999, 30, 40] * 100)

    with caplog.at_level(logging.WARNING, "boostyard"):
        model = boostyard.train({}, frame, "a", num_boost_round=1)

    assert list(model.categories) == ["batch"]
    assert "column 'age' holds -999 in 100 of 300 rows" in caplog.text
    with pytest.raises(InvalidRequestError, match="without the currency"):
        boostyard.train({}, X.assign(price=["($1.50)", "$2.00"] * 150), "a")


def test_a_failed_job_names_the_file_line_and_text(service, tmp_path):
    (tmp_path / "bad.csv").write_text("x,y\n" + "1,2\n" * 500 + "\n1e39,3\n")

    with pytest.raises(JobFailedError, match=r"bad\.csv, line 503: feature 'x' is '1e39'"):
        boostyard.train({}, tmp_path / "bad.csv", "y", num_nodes=2)
