"""XGBoost's side of the folds benchmark: `xgboost.cv`, and then the model of all rows."""

from pathlib import Path

import xgboost as xgb
from rival import Clock, arguments, read_table
from stock_xgboost import to_matrix
from workloads import Workload

FOLDS = 5


def cross_validate(
    workload: Workload, data: Path, _: Path | None, model: Path, threads: int
) -> None:
    parameters = workload.parameters() | {"nthread": threads}
    has_classes = workload.parameters()["objective"].startswith(("binary", "multi"))
    clock = Clock()
    matrix = to_matrix(read_table(data), xgb.DMatrix, nthread=threads)
    clock.end("reading")
    xgb.cv(parameters, matrix, workload.rounds, nfold=FOLDS, stratified=has_classes)
    clock.end("folds")
    xgb.train(parameters, matrix, workload.rounds).save_model(model)
    clock.end("model")
    clock.report()


if __name__ == "__main__":
    cross_validate(*arguments())
