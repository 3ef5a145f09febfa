"""Interaction values against XGBoost's, and partial dependence against scikit-learn's."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import xgboost
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.inspection import partial_dependence

from boostyard import TrainerClient

RANDOM = np.random.default_rng(5)
X = RANDOM.integers(6, size=(90, 3)).astype(float)
CLASSES = (X[:, 0] * X[:, 1] + X[:, 2]).astype(int) % 3


def test_interactions_have_xgboosts_values_and_shapes(
    client: TrainerClient, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr("boostyard._explaining._CELLS_IN_A_REQUEST", 150)
    frame = pd.DataFrame(
        {"size": X[:, 0], "kind": pd.Categorical.from_codes(CLASSES - 1, ["a", "NA"])}
    )
    sparse = scipy.sparse.csr_matrix(X)

    for params, rows in [({}, frame), ({"objective": "multi:softprob", "num_class": 3}, sparse)]:
        matrix = xgboost.DMatrix(rows, CLASSES, enable_categorical=True)
        booster = xgboost.train({**params, "nthread": 1}, matrix, 3)
        ours = client.import_model(booster).predict(rows, pred_interactions=True)

        theirs = booster.predict(matrix, pred_interactions=True)
        assert ours.shape == theirs.shape
        assert_allclose(ours, theirs, atol=1e-5)


def test_partial_dependence_is_scikit_learns(client: TrainerClient) -> None:
    theirs = xgboost.XGBClassifier(n_estimators=3, n_jobs=1).fit(X, CLASSES)
    model = client.import_model(theirs.get_booster())
    expected = partial_dependence(theirs, X, [0, 2])

    for data in (X, client.upload_dataset(X)):
        ours = model.partial_dependence(data, [0, "f2"])
        assert (ours.features, ours.rows) == (["f0", "f2"], 90)
        assert_array_equal(ours.grid_values, expected["grid_values"])
        assert_allclose(ours.average, expected["average"], atol=1e-6)

    chosen = model.partial_dependence(X, 1, values={1: [2, np.nan]}, sample=30)
    without = np.where([False, True, False], np.nan, X[::3])
    assert_allclose(chosen.average[:, 1], model.predict(without).mean(axis=0), atol=1e-6)
    with pytest.raises(ValueError, match="not among the features"):
        model.partial_dependence(X, 1, values={"f0": [1]})
