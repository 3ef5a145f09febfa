"""Optuna's TPE and FLAML, each tuning XGBoost for some seconds and then refitting on all rows."""

import math
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd
import xgboost as xgb
from sklearn.model_selection import KFold, StratifiedKFold

FOLDS = 5
ROWS_TO_SCORE = 10_000


def task_parameters(classes: int) -> dict[str, Any]:
    if classes > 2:
        return {"objective": "multi:softprob", "num_class": classes}
    return {"objective": "binary:logistic" if classes else "reg:squarederror"}


def with_optuna(
    train: pd.DataFrame, test: pd.DataFrame, classes: int, seconds: float, threads: int
) -> tuple[np.ndarray, int]:
    """Scores as many folds as Boostyard does, binned once, with early stopping and pruning."""
    optuna = import_module("optuna")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    fixed = task_parameters(classes) | {"nthread": threads}

    def matrix(rows: pd.DataFrame, kind: type[xgb.DMatrix] = xgb.DMatrix) -> xgb.DMatrix:
        return kind(rows.drop(columns="y"), rows["y"], enable_categorical=True, nthread=threads)

    splitter = (StratifiedKFold if classes else KFold)(FOLDS, shuffle=True, random_state=0)
    splits = list(splitter.split(train, train["y"]))
    folds = [
        (matrix(train.iloc[kept], xgb.QuantileDMatrix), matrix(train.iloc[held_out]))
        for kept, held_out in splits[: math.ceil(ROWS_TO_SCORE * FOLDS / len(train))]
    ]

    def objective(trial: Any) -> float:
        parameters = fixed | {
            "eta": trial.suggest_float("eta", 0.01, 0.3, log=True),
            "max_depth": trial.suggest_int("max_depth", 3, 10),
            "min_child_weight": trial.suggest_float("min_child_weight", 0.01, 32, log=True),
            "subsample": trial.suggest_float("subsample", 0.5, 1),
            "colsample_bytree": trial.suggest_float("colsample_bytree", 0.4, 1),
            "lambda": trial.suggest_float("lambda", 0.01, 30, log=True),
            "alpha": trial.suggest_float("alpha", 0.001, 5, log=True),
        }
        boosters = []
        for learnt, held_out in folds:
            boosters.append(
                xgb.train(
                    parameters,
                    learnt,
                    5000,
                    evals=[(held_out, "fold")],
                    early_stopping_rounds=50,
                    verbose_eval=False,
                )
            )
            mean = float(np.mean([booster.best_score for booster in boosters]))
            trial.report(mean, len(boosters))
            if len(boosters) < len(folds) and trial.should_prune():
                raise optuna.TrialPruned
        trial.set_user_attr("rounds", round(np.mean([b.best_iteration + 1 for b in boosters])))
        return mean

    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=0))
    study.optimize(objective, timeout=seconds)
    rounds = study.best_trial.user_attrs["rounds"]
    booster = xgb.train(fixed | study.best_params, matrix(train, xgb.QuantileDMatrix), rounds)
    return booster.predict(matrix(test)), len(study.trials)


def with_flaml(
    train: pd.DataFrame, test: pd.DataFrame, classes: int, seconds: float, threads: int
) -> tuple[np.ndarray, int]:
    """With its own space, and its own choice between folds and a held-out set."""
    automl = import_module("flaml").AutoML()
    automl.fit(
        train.drop(columns="y"),
        train["y"],
        task="classification" if classes else "regression",
        metric="log_loss" if classes else "rmse",
        estimator_list=["xgboost"],
        time_budget=seconds,
        n_jobs=threads,
        seed=0,
        verbose=0,
    )
    features = test.drop(columns="y")
    predictions = automl.predict_proba(features) if classes else automl.predict(features)
    return predictions, automl._track_iter + 1
