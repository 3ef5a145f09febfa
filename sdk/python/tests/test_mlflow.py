"""Logs to a real MLflow tracking server, and loads what it stored."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose

import boostyard
from boostyard import TrainerClient
from harness import PATIENCE

RANDOM = np.random.default_rng(4)
# Each column is one that stock XGBoost, or MLflow's own types, would get wrong or refuse.
ROWS = pd.DataFrame(
    {
        "visits": RANDOM.choice([-999, 1, 2, 3], 200),
        "plan": pd.Categorical(RANDOM.choice(["free", "pro", "NA"], 200)),
        "joined": np.datetime64("2024-01-01") + RANDOM.integers(300, size=200),
        "offset": RANDOM.normal(size=200),
    }
)
SIGNAL = (ROWS["visits"] == -999) * 1 + (ROWS["plan"] == "NA") + (ROWS["joined"].dt.month > 5)
ROWS["left"] = np.where(SIGNAL + RANDOM.normal(size=200) > 1, "yes", "no")

SERVE = """
import json, sys
import mlflow
from mlflow.pyfunc import scoring_server
model = mlflow.pyfunc.load_model(sys.argv[1])
answer = scoring_server.invocations(
    sys.stdin.read(), "application/json", model, model.metadata.get_input_schema()
)
print(json.dumps([sys.modules["boostyard"].__file__, json.loads(answer.response)["predictions"]]))
"""


@pytest.mark.usefixtures("tracking_server")
def test_a_logged_job_has_its_curves_and_gives_our_scores_with_no_service(
    client: TrainerClient, tmp_path: Path
) -> None:
    import mlflow

    from boostyard.mlflow import log_job

    result = boostyard.cv(
        {"eta": 0.5, "eval_metric": ["error@0.4", "logloss"]},
        ROWS,
        "left",
        base_margin="offset",
        read_options={"missing": [-999]},
        folds=2,
        early_stopping_rounds=2,
        tags={"by": "tests"},
    )
    model = result.model
    logged = log_job(result, registered_model_name="left")

    tracking = mlflow.MlflowClient()
    run = tracking.get_run(logged.run_id)
    assert (run.info.run_name, run.info.status) == (model.job, "FINISHED")
    assert (run.data.params["eta"], run.data.params["num_boost_round"]) == (
        "0.5",
        str(model.rounds),
    )
    assert (run.data.tags["boostyard.model"], run.data.tags["boostyard.tag.by"]) == (
        model.id,
        "tests",
    )
    curve = tracking.get_metric_history(logged.run_id, "cv-error_at_0.4")
    assert {m.step: m.value for m in curve} == dict(result.curves["error@0.4", "mean"])
    assert run.data.metrics["best-cv-logloss"] == result.scores.loc["logloss", "mean"]

    loaded = mlflow.pyfunc.load_model("models:/left/1")
    expected = model.predict(ROWS, read_options={"missing": [-999]})
    assert loaded.metadata.get_input_schema().input_names() == list(ROWS.columns[:-1])
    assert_allclose(loaded.predict(ROWS[ROWS.columns[::-1]]), expected, atol=1e-6)
    with pytest.raises(mlflow.MlflowException, match="missing inputs"):
        loaded.predict(ROWS.drop(columns="plan"))
    with pytest.raises(ValueError, match="'joined' holds numbers"):
        loaded.predict(ROWS.assign(joined=5))

    # As MLflow's server gets rows, in a process that has neither our package nor our service.
    rows = json.loads(ROWS.to_json(orient="records", date_format="iso"))
    served = subprocess.run(
        [sys.executable, "-I", "-c", SERVE, logged.model_uri],
        input=json.dumps({"dataframe_records": rows}),
        env={**os.environ, "BOOSTYARD_HOME": str(tmp_path), "TMPDIR": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert served.returncode == 0, served.stderr
    source, predictions = json.loads(served.stdout)
    assert Path(source).is_relative_to(tmp_path)
    assert_allclose(predictions, expected, atol=1e-6)


@pytest.mark.usefixtures("tracking_server")
def test_a_job_on_an_array_is_logged_by_name_to_the_active_run(client: TrainerClient) -> None:
    import mlflow

    from boostyard.mlflow import log_job

    X = RANDOM.integers(4, size=(90, 2))
    model = boostyard.train({}, X, np.array(["a", "b", "c"])[X.sum(axis=1) % 3], num_boost_round=2)

    with mlflow.start_run() as run:
        logged = log_job(str(model.job))
        assert mlflow.active_run().info.run_id == logged.run_id == run.info.run_id

    loaded = mlflow.pyfunc.load_model(logged.model_uri)
    assert loaded.metadata.get_output_schema().inputs[0].shape == (-1, 3)
    for rows in (X, X.astype(np.float32), scipy.sparse.csr_matrix(X)):
        assert_allclose(loaded.predict(rows), model.predict(rows), atol=1e-6)
