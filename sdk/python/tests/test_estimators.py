"""The scikit-learn estimators. docs/guides/python.md has them in a Pipeline and a GridSearchCV."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xgboost
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.exceptions import NotFittedError
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, ShuffleSplit
from sklearn.utils import estimator_checks

from boostyard import (
    AccessDeniedError,
    BackendConfig,
    BoostyardClassifier,
    BoostyardRegressor,
    TrainerClient,
)
from boostyard._config import locate
from harness import Service

RANDOM = np.random.default_rng(3)
# With few distinct values, XGBoost grows the same trees.
X = RANDOM.integers(20, size=(600, 4)).astype(float)
WEIGHTS = RANDOM.integers(1, 4, size=600)
SCORE = X[:, 0] + X[:, 1] * RANDOM.random(600)


@pytest.mark.parametrize("estimator", [BoostyardClassifier(), BoostyardRegressor()])
def test_parameters_follow_scikit_learns_rules(estimator: BoostyardRegressor) -> None:
    for check in (
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
        estimator_checks.check_estimators_unfitted,
    ):
        check(type(estimator).__name__, estimator)
    assert is_classifier(estimator) != is_regressor(estimator)
    assert repr(clone(estimator).set_params(max_depth=2)).endswith("(max_depth=2)")
    with pytest.raises(NotFittedError):
        estimator.get_booster()


def test_a_malformed_eval_set_is_named() -> None:
    with pytest.raises(ValueError, match="a list of pairs"):
        BoostyardRegressor().fit(X, SCORE, eval_set=(X, SCORE))
    with pytest.raises(ValueError, match="one entry for each"):
        BoostyardRegressor().fit(X, SCORE, eval_set=[(X, SCORE)], sample_weight_eval_set=WEIGHTS)


def test_the_classifier_stops_early_and_pickles_with_its_model(
    client: TrainerClient, monkeypatch: pytest.MonkeyPatch, tmp_path: Path
) -> None:
    frame = pd.DataFrame(X, columns=["a", "b", "c", "label"]).assign(c=X[:, 2].astype(str))
    y = np.array([10, 2, -1])[np.digitize(SCORE, [10, 20])]
    datasets = client.list_datasets()
    model = BoostyardClassifier(learning_rate=1, early_stopping_rounds=2).fit(
        frame[:400],
        y[:400],
        eval_set=[(frame[400:], y[400:])],
        sample_weight_eval_set=[WEIGHTS[400:]],
    )
    probabilities = model.predict_proba(frame[400:])

    assert_array_equal(model.classes_, [-1, 2, 10])
    assert_array_equal(model.predict(frame[400:]), model.classes_[probabilities.argmax(axis=1)])
    losses = model.evals_result_["validation_0"]["mlogloss"]
    assert len(losses) == model.best_iteration_ + 3
    assert min(losses) == pytest.approx(
        log_loss(y[400:], probabilities, sample_weight=WEIGHTS[400:]), 1e-5
    )
    assert model.feature_importances_.argmax() == 0
    assert client.list_datasets() == datasets

    saved = pickle.dumps(model)
    client.delete_model(model.model_.id)
    assert_array_equal(pickle.loads(saved).predict_proba(frame[400:]), probabilities)
    monkeypatch.setenv("BOOSTYARD_HOME", str(tmp_path))
    assert_allclose(pickle.loads(saved).predict_proba(frame[400:]), probabilities, atol=1e-6)


@pytest.mark.usefixtures("service")
def test_the_regressor_fits_weighted_rows_as_xgboost_does() -> None:
    settings = {"n_estimators": 5, "max_depth": 3, "random_state": 1, "missing": np.nan}
    y = np.column_stack([SCORE, -SCORE])
    ours = BoostyardRegressor(**settings).fit(X, y, sample_weight=WEIGHTS)
    theirs = xgboost.XGBRegressor(**settings, n_jobs=1).fit(X, y, sample_weight=WEIGHTS)

    assert_allclose(ours.predict(X), theirs.predict(X), atol=1e-4)
    assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-5)
    with pytest.raises(ValueError, match="expecting 4 features"):
        ours.predict(X[:, :3])


def test_a_search_leaves_only_the_model_that_is_asked_for(
    service: Service, client: TrainerClient
) -> None:
    def stored() -> set[str]:
        return {model.id for model in client.list_models()}

    before = stored()
    search = GridSearchCV(
        BoostyardRegressor(n_estimators=2),
        {"max_depth": [4]},
        cv=ShuffleSplit(1, random_state=0),
        error_score="raise",
    ).fit(X, SCORE)
    best = search.best_estimator_.model_
    predictions = search.predict(X)
    assert repr(best) and search.best_score_ > 0.3 and stored() == before

    pickle.dumps(search)
    (kept,) = stored() - before
    assert best.id == kept
    assert_array_equal(service.client_for(role="viewer").get_model(kept).predict(X), predictions)


def test_no_pickle_holds_the_token_but_a_clone_keeps_it(
    service: Service, monkeypatch: pytest.MonkeyPatch, tmp_path: Path
) -> None:
    endpoint = locate(BackendConfig())
    assert endpoint.token
    config = BackendConfig(endpoint.url, endpoint.token)
    monkeypatch.setenv("BOOSTYARD_HOME", str(tmp_path))
    fitted = clone(BoostyardRegressor(n_estimators=2, backend_config=config)).fit(X, SCORE)
    expected = fitted.predict(X)

    for holder in (config, TrainerClient(config), fitted, fitted.model_, clone(fitted)):
        assert endpoint.token.encode() not in pickle.dumps(holder)
        assert endpoint.token not in repr(holder)
    assert copy.deepcopy(fitted).model_.predict(X).shape == expected.shape
    loaded = pickle.loads(pickle.dumps(fitted))
    assert_allclose(loaded.predict(X), expected, rtol=1e-5)
    monkeypatch.setenv("BOOSTYARD_TOKEN", "wrong")
    with pytest.raises(AccessDeniedError):
        loaded.predict(X)
    monkeypatch.setenv("BOOSTYARD_TOKEN", endpoint.token)
    assert_array_equal(loaded.model_.predict(X), expected)
