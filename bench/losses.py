"""Judges every trainer's predictions by one measure."""

from pathlib import Path

import numpy as np
from rival import read_table, split_roles
from sklearn.datasets import load_svmlight_file
from sklearn.metrics import log_loss, mean_absolute_error, ndcg_score, root_mean_squared_error

MEANS = {
    "binary:logistic": log_loss,
    "multi:softprob": log_loss,
    "reg:squarederror": root_mean_squared_error,
    "reg:absoluteerror": mean_absolute_error,
}


def loss(objective: str, predicted: np.ndarray, rows: Path) -> float:
    """The objective's own metric, or for a ranking 1 - NDCG."""
    if rows.suffix == ".libsvm":
        roles = {"label": load_svmlight_file(str(rows))[1]}
    else:
        _, roles = split_roles(read_table(rows))
    if objective in MEANS:
        return float(MEANS[objective](roles["label"], predicted, sample_weight=roles.get("weight")))
    starts = np.flatnonzero(np.diff(roles["qid"])) + 1
    queries = zip(
        np.split(2.0 ** roles["label"] - 1, starts), np.split(predicted, starts), strict=True
    )
    return 1 - float(np.mean([ndcg_score([gains], [scores]) for gains, scores in queries]))
