"""Batch scoring as a job."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xgboost
from numpy.testing import assert_array_equal

import boostyard
from boostyard import Model, NotFoundError, TrainerClient

ROWS = pd.DataFrame(
    {
        "id": [f"{row:04}" for row in range(250)],
        "region": pd.Categorical(np.resize(["EU", "NA", None], 250)),
        "size": np.arange(250.0),
        "unused": [[]] * 250,
    }
)


@pytest.fixture(scope="module")
def model(client: TrainerClient) -> Model:
    label = ROWS["size"] * (ROWS["region"] == "NA")
    rows = xgboost.DMatrix(ROWS[["region", "size"]], label, enable_categorical=True)
    return client.import_model(xgboost.train({"nthread": 1}, rows, 3), register="scorer")


def test_the_parts_hold_the_models_scores_with_ids_and_in_order(
    client: TrainerClient, model: Model, tmp_path: Path
) -> None:
    result = boostyard.score(
        "scorer@latest", ROWS, tmp_path / "out", keep="id", pred_contribs=True, rows_per_part=100
    )

    assert (result.version, result.rows) == ("scorer@1", 250)
    assert [part.rows for part in result.parts] == [100, 100, 50]
    assert sorted((tmp_path / "out").iterdir()) == result.files
    scores = pd.read_parquet(tmp_path / "out")
    assert list(scores["id"]) == list(ROWS["id"])
    assert_array_equal(scores["prediction"], model.predict(ROWS))
    assert_array_equal(scores.iloc[:, -3:], model.predict(ROWS, pred_contribs=True))
    with pytest.raises(FileExistsError, match="new or empty folder"):
        client.download_job_parts(result.job, tmp_path / "out")


def test_mistakes_come_before_a_job_and_leave_nothing(
    client: TrainerClient, model: Model, tmp_path: Path
) -> None:
    before = client.list_datasets(), len(client.list_jobs())
    (tmp_path / "old.parquet").touch()
    rows = ROWS[:7]

    with pytest.raises(FileExistsError):
        boostyard.score(model, rows, tmp_path)
    with pytest.raises(ValueError, match="cannot be downloaded"):
        boostyard.score(model, rows, tmp_path / "new", destination=tmp_path / "there")
    with pytest.raises(NotFoundError):
        boostyard.score("scorer@nobody", rows)
    with pytest.raises(ValueError, match="lacks the model's features size"):
        boostyard.score(model, rows.drop(columns="size"))
    with pytest.raises(ValueError, match="'key'"):
        boostyard.score(model, rows, keep="key")

    assert (client.list_datasets(), len(client.list_jobs())) == before
