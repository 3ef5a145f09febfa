"""What the local engine computes: the same as a service, and what Python drives round by round."""

import contextlib
import pickle
import socket
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.parquet
import pytest
import scipy.sparse
import xgboost
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

import boostyard
from boostyard import BackendConfig, HistConfig, TrainerClient
from boostyard._columns import convert, raw_columns
from boostyard._config import default_home, is_local, locate
from boostyard._local.few_rows import FewRows
from boostyard._local.session import Session
from boostyard._matrix import evaluate, predict_matrix
from boostyard._model_loading import model_from_bytes
from boostyard._parquet import parquet_pieces
from boostyard._writers import write_table
from harness import CHURN, Service, use_no_service

local = pytest.mark.usefixtures("without_service")

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(300, 4)).astype(np.float32)
Y = X[:, 0] - X[:, 1] ** 2 + RANDOM.normal(size=300)
SPARSE = scipy.sparse.csr_matrix(np.where(X > -0.3, X.round(1), 0).astype(np.float64))


def messy(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(rows)
    numbers = random.integers(0, 50, rows)
    moments = pd.to_datetime(1_700_000_000 + numbers * 40_000, unit="s")
    frame = pd.DataFrame(
        {
            "zip": pd.Categorical(random.choice(["01234", "1234", "7"], rows)),
            "code": pd.Categorical(numbers % 4),
            "region": random.choice(["NA", "EU", " é ", ""], rows),
            "id": [f"c{number}" for number in random.integers(0, rows, rows)],
            "day": moments.strftime("%Y-%m-%d"),
            "moment": moments.as_unit("ns") + pd.Timedelta(7),
            "second": moments.as_unit("s").tz_localize("Asia/Tokyo"),
            "wait": pd.to_timedelta(numbers, "min"),
            "flag": pd.array(numbers > 20, "boolean"),
            "count": pd.array(numbers, "Int16"),
            "huge": numbers.astype(np.uint64) << np.uint64(58),
            "share": pd.array(random.random(rows), "Float32"),
            "amount": np.where(numbers == 3, -999, random.normal(size=rows)),
            "nothing": np.nan,
        }
    )
    for name in ("zip", "region", "moment", "wait", "flag", "count", "share"):
        frame.loc[random.random(rows) < 0.1, name] = None
    return frame.assign(y=numbers + random.normal(size=rows), z=frame["amount"].clip(-2))


MESSY = messy(300)
FEW = {"num_boost_round": 3}
CASES: dict[str, tuple[dict[str, Any], Any, Any, dict[str, Any]]] = {
    "frame": ({}, MESSY, ["y", "z"], {"read_options": {"missing": [-999]}, "evals": {"e": MESSY}}),
    "sparse": ({}, SPARSE, np.where(Y > 0, "NA", "EU"), {"weight": np.abs(Y)}),
    "flags": ({"objective": "binary:logistic"}, SPARSE, Y > 0, {"read_options": {"missing": 0.5}}),
    "array": ({"objective": "multi:softprob"}, X, np.digitize(Y, [-1, 0]) * 5.0, {}),
    "classes": ({"objective": "multi:softmax"}, SPARSE, np.digitize(Y, [-1, 0]) * 5.0, {}),
    "queries": ({"objective": "rank:ndcg"}, SPARSE, Y > 0, {"qid": ["b", "a", "c"] * 100}),
    "file": ({}, CHURN, "churned", {"validation_fraction": 0.2, "early_stopping_rounds": 1}),
}
LONG = ("array", "classes", "queries", "file")


@contextlib.contextmanager
def no_service(folder: Path) -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        use_no_service(patch, folder)
        yield


def outcome(case: str) -> dict[str, Any]:
    params, data, label, keywords = CASES[case]
    model = boostyard.train(params, data, label, **FEW, **keywords)
    found = {
        name: getattr(model, name)
        for name in ("evals_result", "scores", "params", "best_iteration")
    }
    found |= {"file": model._json(), "gain": model.importance()}
    for option in ("output_margin", "pred_leaf", "pred_contribs"):
        found[option] = model.predict(data, **{option: True}).tolist()  # type: ignore[arg-type]
    if model.params["objective"].startswith(("binary", "multi")):
        found["labels"] = model.predict_labels(data, rounds=1).tolist()
    if case != "file":
        found["interactions"] = model.predict(data[:2], pred_interactions=True).tolist()
        found["dependence"] = model.partial_dependence(data, [0, 1], sample=40).average.tolist()
    if case == "frame":
        with pytest.warns(UserWarning) as heard:
            found["unseen"] = model.predict(MESSY.assign(zip="9"), rounds=(1, 3)).tolist()
        found["warnings"] = [str(each.message) for each in heard]
    return found


@pytest.mark.parametrize(
    "case", [pytest.param(name, marks=[pytest.mark.long] * (name in LONG)) for name in CASES]
)
def test_a_script_gives_the_same_bytes_and_numbers_as_on_a_service(
    case: str, service: Service, tmp_path: Path
) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        served = outcome(case)
        with no_service(tmp_path):
            assert outcome(case) == served


def test_a_search_finds_the_same_as_on_a_service_which_then_takes_its_model(
    client: TrainerClient, tmp_path: Path
) -> None:
    def tune() -> boostyard.TuneResult:
        space = {"max_depth": [2, 3], "eta": boostyard.Search.uniform(0.2, 0.6)}
        return boostyard.tune(
            {}, X, Y, trials=2, folds=2, space=space, out_of_fold=True, num_boost_round=4
        )

    served = tune()
    pickled = pickle.dumps(served.model)
    with no_service(tmp_path):
        tuned = tune()
        assert tuned.model and served.model
        scores = tuned.model.predict(X)
        assert_array_equal(pickle.loads(pickled).predict(X), scores)

    assert tuned.job not in [job.name for job in client.list_jobs()]
    assert (tuned.model._json(), tuned.model.scores) == (served.model._json(), served.model.scores)
    assert_frame_equal(tuned.trials.drop(columns="seconds"), served.trials.drop(columns="seconds"))
    assert_frame_equal(tuned.out_of_fold, served.out_of_fold)  # type: ignore[arg-type]
    assert_array_equal(predict_matrix(tuned.model, X)[:, 0], scores)
    tuned.model.save(tmp_path / "model.ubj")
    assert_array_equal(boostyard.load_model(tmp_path / "model.ubj").predict(X), scores)
    with pytest.raises(ValueError, match="cannot run on a service"):
        Session(HistConfig(X, Y))


def test_our_parquet_has_the_cells_of_pyarrows(tmp_path: Path) -> None:
    columns = convert(raw_columns(messy(66_000)))
    (tmp_path / "ours.parquet").write_bytes(b"".join(parquet_pieces(columns)))

    ours = pyarrow.parquet.read_table(tmp_path / "ours.parquet")
    theirs = pyarrow.parquet.read_table(write_table(columns, tmp_path))

    assert ours.equals(theirs.cast(ours.schema))


def test_masked_and_big_endian_columns_keep_their_cells(tmp_path: Path) -> None:
    given = {
        "number": np.array([7, 8], ">i4"),
        "day": np.array([1, 2], "M8[D]"),
        "text": ["a", "b"],
    }
    masked = {name: np.ma.array(values, mask=[False, True]) for name, values in given.items()}

    whole = pyarrow.parquet.read_table(write_table(convert(given), tmp_path)).to_pylist()
    found = pyarrow.parquet.read_table(write_table(convert(masked), tmp_path)).to_pylist()

    assert whole[0]["number"] == 7 and found == [whole[0], dict.fromkeys(given)]


@local
def test_cv_continues_a_model_and_scores_every_row_out_of_fold() -> None:
    frame = MESSY.drop(columns="id").set_axis(range(1000, 1300))
    checked = boostyard.cv({}, frame, "y", folds=3, num_boost_round=3)
    more = boostyard.train({}, frame, "y", continue_from=checked.model, num_boost_round=2)

    assert checked.out_of_fold is not None
    errors = (checked.out_of_fold["prediction"] - frame["y"]) ** 2
    by_fold = errors.groupby(checked.out_of_fold["fold"]).mean() ** 0.5
    assert checked.scores.loc["rmse", "mean"] == pytest.approx(by_fold.mean(), rel=1e-5)
    assert more._json() == boostyard.train({}, frame, "y", num_boost_round=5)._json()


@local
@pytest.mark.parametrize("name", ["model.json", "model.ubj"])
def test_a_file_of_xgboosts_is_scored_as_xgboost_does(name: str, tmp_path: Path) -> None:
    params = {"objective": "multi:softprob", "num_class": 3, "nthread": 1}
    booster = xgboost.train(params, xgboost.DMatrix(X, np.digitize(Y, [-1, 0])), 3)
    booster.save_model(tmp_path / name)
    # Enough for a shared file, and for several slices of interactions.
    rows = np.tile(X, (100, 1))

    model = pickle.loads(pickle.dumps(boostyard.load_model(tmp_path / name)))

    assert (model.rounds, model.params["objective"]) == (3, "multi:softprob")
    assert_allclose(model.predict(rows), booster.inplace_predict(rows), atol=1e-6)
    assert_allclose(model.predict(SPARSE), booster.inplace_predict(SPARSE), atol=1e-6)
    if name == "model.json":
        expected = booster.predict(xgboost.DMatrix(X), pred_interactions=True)
        assert_allclose(model.predict(rows, pred_interactions=True)[-300:], expected, atol=1e-5)


@local
def test_large_data_gives_the_same_model_where_no_file_can_be_shared(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    rows, labels = np.tile(X, (230, 1)), np.tile(Y, 230)
    shared = boostyard.train({}, rows, labels, num_boost_round=1)
    monkeypatch.setattr("boostyard._local.blobs._can_share_files", lambda: False)

    assert boostyard.train({}, rows, labels, num_boost_round=1)._json() == shared._json()


@local
def test_a_session_with_a_python_objective_grows_the_trees_of_the_built_in_one() -> None:
    labels = np.column_stack([Y, -Y]).astype(np.float32)
    starts = X[:, 2:]
    evals = {"first": (SPARSE[:9], {"label": labels[:9], "base_margin": starts[:9]})}
    config = HistConfig(SPARSE, labels, {"eta": 0.9}, base_margin=starts, evals=evals)
    built_in = boostyard.train({"eta": 0.5}, SPARSE, labels, base_margin=starts, num_boost_round=2)

    def objective(margins: Any) -> tuple[Any, Any]:
        assert predict_matrix(built_in, X[:1]).shape == (1, 2)
        return margins - labels, np.ones_like(margins)

    with Session(config, custom_objective=True, keeps_margins=True) as session:
        metrics = [session.step(objective, eta=0.5) for _ in range(2)]
        model, margins = model_from_bytes(session.model()), session.margins("first")
        with pytest.raises(ValueError, match=r"shape \(2, 300\); give \(300, 2\)"):
            session.step(lambda margins: (margins.T, margins.T))
        with pytest.raises(boostyard.BoostyardError, match="closed"):
            session.model()

    expected = predict_matrix(built_in, SPARSE, base_margin=starts)
    assert_allclose(predict_matrix(model, SPARSE, base_margin=starts), expected, atol=1e-6)
    assert_allclose(margins, expected[:9], atol=1e-6)
    roles = {"label": labels, "base_margin": starts}
    assert evaluate(model, SPARSE, roles, {}) == pytest.approx(metrics[-1]["train"])


@local
def test_a_few_rows_are_encoded_in_python_as_the_engines_reader_would(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    names = ["zip", "code", "region", "flag", "count", "share", "amount"]
    frame = MESSY[names].astype({"flag": object, "count": float, "share": np.float32})
    frame["flag"] = [None if flag is pd.NA else flag for flag in frame["flag"]]
    y = MESSY["y"] + sum(9 * pd.factorize(frame[name])[0] for name in names[:4])
    model = boostyard.train({}, frame, y, num_boost_round=8)
    plain = frame[frame["region"].isin(["EU", None, np.nan])]
    row = plain.dropna()[:1].to_dict("records")[0]
    taken = [
        *(plain[at : at + 1] for at in range(25)),
        plain.assign(other="x").iloc[:, ::-1],
        plain.to_dict("records"),
        plain.to_numpy(object).tolist(),
        [dict.fromkeys(names)],
    ]
    odd = {"zip": "9", "code": 2.0, "region": "NA", "flag": 1, "count": "7", "amount": np.inf}
    left = [[row | {name: cell}] for name, cell in odd.items()] + [[{"zip": "7"}], [[1], [1, 2]]]

    def outcome(data: Any) -> Any:
        with warnings.catch_warnings(record=True) as heard:
            warnings.simplefilter("always")
            return model.predict(data).tolist(), [str(each.message) for each in heard]

    few = FewRows(model._signature())
    assert all(few.matrix(data) is not None for data in taken)
    assert all(few.matrix(data) is None for data in left)
    encoded = list(map(outcome, taken))
    monkeypatch.setattr(FewRows, "matrix", lambda *_: None)
    assert list(map(outcome, taken)) == encoded


@local
def test_an_array_meets_features_named_f0_and_f1_by_name() -> None:
    frame = pd.DataFrame({"f1": X[:, 1], "f0": X[:, 0]})
    model = boostyard.train({}, frame, Y, **FEW)

    for rows in (X[:, :2], X[:, :2].tolist()):
        assert_array_equal(model.predict(rows), model.predict(dict(frame.items())))


@local
@pytest.mark.parametrize(("marker", "value"), [(-1e30, -1e30), ("-9,0", -9), ("+.5", 0.5)])
def test_a_marker_means_in_a_sparse_matrix_what_it_does_in_a_table(
    marker: Any, value: float
) -> None:
    dense = np.where(X > 1, value, X.round().astype(np.float64))
    sparse = scipy.sparse.csr_matrix(np.ones_like(dense))
    sparse.data = dense.ravel()  # With its zeros.
    model = boostyard.train({}, X, Y, **FEW)

    marked = [model.predict(rows, read_options={"missing": marker}) for rows in (sparse, dense)]

    assert_array_equal(*marked)
    assert list(marked[0]) != list(model.predict(dense))


@local
def test_a_value_that_only_rounds_to_a_marker_counts_in_partial_dependence() -> None:
    rows = X.astype(np.float64)
    rows[:100, 0], rows[100:200, 0] = -999, -999.000001
    model = boostyard.train({}, rows, np.arange(300), read_options={"missing": -999}, **FEW)

    found = [
        model.partial_dependence(data, 1, points=2, sample=300).average
        for data in (scipy.sparse.csr_matrix(rows), rows)
    ]

    assert_array_equal(*found)


@local
def test_a_matrix_has_the_models_codes_and_classes() -> None:
    frame = pd.DataFrame({"kind": np.where(X[:, 0] > 0, "b", "a"), "x": X[:, 1]})
    model = boostyard.train({}, frame, np.where(Y > 0, "yes", "no"), num_boost_round=2)
    matrix = np.column_stack([X[:, 0] > 0, X[:, 1]])

    assert_array_equal(predict_matrix(model, matrix)[:, 0], model.predict(frame))
    assert evaluate(model, matrix, {"label": Y > 0}, {}) == pytest.approx(model.scores["train"])
    assert predict_matrix(model, matrix[:0], kind="contributions").shape == (0, 1, 3)


@local
@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"params": {"max_dept": 3}}, "max_depth"),
        ({"num_boost_round": "many"}, "num_boost_round is 'many'; give an integer"),
        ({"data": np.where(X[6, 2] == X, np.inf, X)}, "the data, row 7: feature 'f2'"),
        ({"register": "churn"}, "register needs a service"),
        ({"continue_from": "churn@1"}, "'churn@1'.* needs a service"),
        ({"data": "s3://bucket/rows", "label": "y"}, "needs a service"),
    ],
)
def test_what_cannot_be_trained_is_refused_by_name(keywords: dict[str, Any], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        boostyard.train(**{"params": {}, "data": X, "label": Y, **keywords})


@local
def test_a_file_that_is_no_model_is_refused_at_once() -> None:
    for content in (b"", b'{"learner": 1}', CHURN.read_bytes()):
        with pytest.raises(boostyard.InvalidRequestError) as refused:
            boostyard.load_model(content)
        assert refused.value.code == "invalid_model"


@local
def test_a_configured_service_that_is_down_is_an_error(
    monkeypatch: pytest.MonkeyPatch, tmp_path: Path, caplog: pytest.LogCaptureFixture
) -> None:
    home = tmp_path / ".boostyard"
    home.mkdir()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        (home / "url").write_text(url)
        for variable, value in (("BOOSTYARD_URL", url), ("BOOSTYARD_HOME", str(home))):
            with monkeypatch.context() as patch, pytest.raises(boostyard.ServiceUnreachableError):
                patch.setenv(variable, value)
                boostyard.train({}, X, Y, client=TrainerClient(BackendConfig(retry_seconds=0)))

        # Nobody has chosen the default home, where a killed service has left its address.
        monkeypatch.delenv("BOOSTYARD_HOME")
        monkeypatch.setenv("HOME", str(tmp_path))
        monkeypatch.setattr("boostyard._config._accounts_home", lambda: str(home))
        assert is_local() and "no longer running" in caplog.text
        closed.listen()
        assert not is_local()


def test_a_running_service_is_found_in_either_home(
    monkeypatch: pytest.MonkeyPatch, tmp_path: Path
) -> None:
    usual, accounts = tmp_path / ".boostyard", tmp_path / "accounts"
    monkeypatch.delenv("BOOSTYARD_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("boostyard._config._accounts_home", lambda: str(accounts))
    assert default_home() == str(usual)

    accounts.mkdir()
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        (accounts / "url").write_text(url)
        assert not is_local() and locate(BackendConfig()).url == url

        usual.mkdir()
        assert not is_local() and locate(BackendConfig()).url == url

        with socket.create_server(("127.0.0.1", 0)) as other:
            other_url = f"http://127.0.0.1:{other.getsockname()[1]}"
            (usual / "url").write_text(other_url)
            assert not is_local() and locate(BackendConfig()).url == other_url
        # It was killed, and has left its address.
        assert not is_local() and locate(BackendConfig()).url == url
    assert is_local()


@pytest.mark.usefixtures("service")
@pytest.mark.parametrize("is_here", [True, False])
def test_a_warning_points_at_the_callers_line(
    is_here: bool, request: pytest.FixtureRequest
) -> None:
    if is_here:
        request.getfixturevalue("without_service")
    frame = pd.DataFrame({"town": ["u", "v"] * 10, "size": range(20), "y": ["no", "yes"] * 10})
    model = boostyard.train({}, frame, "y", num_boost_round=1)
    unseen = frame.assign(town="w")
    for call in (
        lambda: model.predict(unseen),
        lambda: model.predict(unseen, pred_interactions=True),
        lambda: model.predict_labels(unseen),
        lambda: model.partial_dependence(unseen, "size"),
    ):
        with pytest.warns(UserWarning, match="town") as caught:
            call()
        assert {each.filename for each in caught} == {__file__}
