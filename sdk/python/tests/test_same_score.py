"""A row gets the score that training meant, on every path. SEEDS=N draws more tables."""

import dataclasses
import importlib
import io
import json
import os
import pickle
import subprocess
import sys
import warnings
from types import SimpleNamespace

import dask.dataframe as dd
import grpc
import httpx
import numpy as np
import pandas as pd
import pytest
import xgboost
from distributed import Client
from grpc_tools import protoc
from numpy.testing import assert_allclose, assert_array_equal

import boostyard
import boostyard.dask
from boostyard import InvalidRequestError
from harness import CHECKOUT, COMMAND, PATIENCE
from tables import ROWS, Dialect, as_floats, as_frame, as_json, random_table

# Each row comes to have its own leaf, so a cell that is misread moves its score.
PARAMS = {"eta": 0.9, "max_depth": 12, "min_child_weight": 0, "lambda": 0, "colsample_bytree": 0.5}
ROUNDS = 8
NAMED_CAUSE = "set decimal|set date_order|not written like"


@pytest.fixture(scope="module", params=range(int(os.environ.get("SEEDS", "3"))))
def case(request, service, tmp_path_factory):
    """A model of a table in a random dialect, and its scores by way of XGBoost alone."""
    seed, folder = request.param, tmp_path_factory.mktemp("case")
    table, dialect = random_table(seed), Dialect.random(seed)
    names = {name: name if dialect.has_header else f"f{at}" for at, name in enumerate(table)}
    features = {name: cells for name, cells in table.items() if name != "y"}
    file = dialect.save(table, folder / "train", names)
    options = {"label": names["y"], "read_options": dialect.read_options()}
    model = boostyard.train(PARAMS, file, num_boost_round=ROUNDS, **options)
    model.save(folder / "model.json")
    booster = xgboost.Booster(model_file=folder / "model.json")
    scores = booster.inplace_predict(by_hand(features, names, model.categories))
    error = np.sqrt(np.mean((scores - np.array(table["y"])) ** 2, dtype=np.float64))
    assert_allclose(error, model.evals_result["train"]["rmse"][-1], rtol=1e-3, atol=1e-6)
    assert len(model.importance()) == len(features)
    return SimpleNamespace(**locals())


def by_hand(features, names, categories):
    frame, day = as_frame(features), pd.Timedelta(days=1)
    for name in ("day", "moment"):
        frame[name] = (frame[name] - pd.Timestamp(0)) / day
    frame["wait"] /= day
    frame["clock"] = [
        np.nan if at is None else (60 * at.hour + at.minute) / 1440 for at in features["clock"]
    ]
    for name in ("code", "region"):
        frame[name] = pd.Categorical(features[name], categories[names[name]])
    return frame.astype({"flag": "float64"}).rename(columns=names)


@pytest.fixture(scope="module")
def over_grpc(service, tmp_path_factory):
    stubs, protos = tmp_path_factory.mktemp("stubs"), CHECKOUT / "openapi/grpc/src/main/protobuf"
    included = [f"-I{protos}", f"-I{os.path.dirname(protoc.__file__)}/_proto"]
    outputs = [f"--python_out={stubs}", f"--grpc_python_out={stubs}"]
    assert protoc.main(["", *included, *outputs, *map(str, protos.rglob("*.proto"))]) == 0
    sys.path.append(str(stubs))
    messages = importlib.import_module("boostyard_grpc.v1.models_pb2")
    services = importlib.import_module("boostyard_grpc.v1.models_pb2_grpc")
    with grpc.insecure_channel(f"127.0.0.1:{service.call('GET', '/info')['grpc_port']}") as channel:

        def predict(model, rows):
            answer = services.ModelServiceStub(channel).Predict(
                messages.PredictRequest(model=model, rows=rows),
                metadata=[("authorization", f"Bearer {service.token}")],
            )
            return as_floats([outputs.values[0] for outputs in answer.predictions])

        yield predict


@pytest.fixture(scope="module")
def dask_client(service, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", f"{COMMAND.parent}:{os.environ['PATH']}")
        folder = str(tmp_path_factory.mktemp("dask"))
        with Client(
            processes=False,
            protocol="tcp://",
            n_workers=1,
            dashboard_address=None,
            host="127.0.0.1",
            local_directory=folder,
        ) as client:
            yield client


def command(*words):
    done = subprocess.run([COMMAND, *words], capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stderr
    return as_floats(pd.read_csv(io.StringIO(done.stdout))["prediction"])


def renamed(rows, names):
    return [{names[name]: cell for name, cell in row.items()} for row in rows]


def trees(model):
    return json.loads(model._json())["learner"]["gradient_booster"]


def test_files_like_the_training_data_need_no_option(service, client, case, tmp_path):
    file = case.dialect.save(case.features, tmp_path / "all", case.names)

    assert_array_equal(command("predict", case.folder / "model.json", file), case.scores)
    assert_array_equal(command("models", "predict", case.model.id, file), case.scores)
    header = {"header": case.dialect.has_header}
    assert_array_equal(
        case.model.predict(client.upload_dataset(file, read_options=header)), case.scores
    )
    for row in range(0, ROWS, 3):
        alone = case.dialect.save(case.features, tmp_path / "one", case.names, slice(row, row + 1))
        assert case.model.predict(alone) == case.scores[row]


def test_rows_of_json_and_grpc_agree_alone_and_together(service, over_grpc, case):
    written = pd.DataFrame(case.dialect.cells(case.features)).to_dict("records")

    for rows in (renamed(written, case.names), renamed(as_json(case.features), case.names)):
        answer = service.call("POST", f"/models/{case.model.id}/predict", {"rows": rows})
        assert answer["warnings"] == []
        assert_array_equal(as_floats(answer["predictions"]), case.scores)
        assert_array_equal(over_grpc(case.model.id, rows), case.scores)
        assert_array_equal([over_grpc(case.model.id, [row])[0] for row in rows], case.scores)


def test_frames_agree_at_the_service_in_xgboost_and_on_dask(service, dask_client, case):
    typed = [as_frame(case.features, unit) for unit in ("s", "ns")]
    written = pd.DataFrame(case.dialect.cells(case.features))
    unpickled = pickle.loads(pickle.dumps(case.model))

    for unnamed in (*typed, written):
        frame = unnamed.rename(columns=case.names)
        assert_array_equal(unpickled.predict(frame), case.scores)
        assert_array_equal(case.booster.inplace_predict(unpickled.cast(frame)), case.scores)
    parts = dd.from_pandas(written.rename(columns=case.names), npartitions=2)
    assert_array_equal(
        boostyard.dask.predict(dask_client, case.model, parts).compute(), case.scores
    )


def test_other_saved_forms_agree_or_name_the_cause(service, case, tmp_path):
    as_frame(case.features, "ms").rename(columns=case.names).to_parquet(tmp_path / "typed.parquet")
    assert_array_equal(case.model.predict(tmp_path / "typed.parquet"), case.scores)
    agreed = 0
    for delimiter, comma in [(",", False), (";", True), ("\t", case.dialect.comma)]:
        # With training's delimiter, nothing tells a lone 1.234 from one of training's.
        mark = case.dialect.comma if delimiter == case.dialect.delimiter else comma
        other = Dialect(delimiter, mark, float_codes=True, booleans=("0", "1"))
        for rows in [slice(None), *(slice(row, row + 1) for row in range(12))]:
            file = other.save(case.features, tmp_path / "other", case.names, rows)
            try:
                with warnings.catch_warnings():
                    warnings.filterwarnings("ignore", ".*a row may be read differently alone")
                    assert_array_equal(case.model.predict(file), case.scores[rows], str(other))
                agreed += 1
            except InvalidRequestError as error:
                assert pd.Series([str(error)]).str.contains(NAMED_CAUSE).item()
    assert agreed >= 13


def test_the_signature_survives_xgboost_and_import(service, client, case, tmp_path):
    case.booster.save_model(tmp_path / "through.ubj")
    imported = client.import_model(tmp_path / "through.ubj")

    file = case.dialect.save(case.features, tmp_path / "all", case.names)
    assert_array_equal(imported.predict(file), case.scores)
    assert imported.params["eta"] == PARAMS["eta"]


def test_evaluating_and_continuing_need_no_option_or_parameter(service, client, case, tmp_path):
    plain = dataclasses.replace(case.dialect, suffix=".csv")
    bare = client.upload_dataset(
        plain.save(case.table, tmp_path / "bare", case.names),
        read_options={"header": plain.has_header},
    )
    evals = {"bare": bare, "frame": as_frame(case.table).rename(columns=case.names)}
    training = client.upload_dataset(case.file, read_options=case.options["read_options"])
    half = boostyard.train(
        PARAMS, training, case.names["y"], num_boost_round=ROUNDS // 2, evals=evals
    )

    whole = boostyard.train(
        {}, bare, case.names["y"], num_boost_round=ROUNDS // 2, continue_from=half, num_nodes=2
    )

    assert half.evals_result["bare"] == half.evals_result["frame"] == half.evals_result["train"]
    assert whole._json() == case.model._json()
    assert any("eta=0.9" in line for line in client.get_job_logs(whole.job))


def test_a_frame_gives_the_trees_of_its_file(service, case):
    frame = as_frame(case.table).assign(day=[day and day.isoformat() for day in case.table["day"]])

    model = boostyard.train(PARAMS, frame, "y", num_boost_round=ROUNDS)

    assert trees(model) == trees(case.model)


def test_a_value_of_another_kind_is_refused_on_every_path(service, case):
    frame = as_frame(case.features).rename(columns=case.names)
    day = case.names["day"]
    rows = renamed(as_json(case.features), case.names)

    with pytest.raises(httpx.HTTPStatusError) as refusal:
        service.call(
            "POST", f"/models/{case.model.id}/predict", {"rows": [rows[0] | {day: 1704067200000}]}
        )
    assert "is not a date, as the model expects" in refusal.value.response.text
    with pytest.raises(InvalidRequestError, match="is not a date, as the model expects"):
        case.model.predict(frame.assign(**{day: 20240101}))
    with pytest.raises(ValueError, match="the model takes it as dates"):
        case.model.cast(frame.assign(**{day: 20240101}))
