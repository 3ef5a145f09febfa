"""Prints as JSON what the pickles in a folder predict: released_pickles.py FOLDER SDK

The released SDK runs this to record the answers, and the current one to be held to them. The
variable OTHER_TOKEN is of a team that lacks the models.
"""

import json
import os
import pickle
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import boostyard


def answers(folder: Path, name: str) -> dict[str, Any]:
    loaded = pickle.loads((folder / f"{name}.pickle").read_bytes())
    rows = pd.read_parquet(folder / f"{name}.parquet")
    model = getattr(loaded, "model_", loaded)
    pickled_id = model.id
    found = {
        "predict": loaded.predict(rows).tolist(),
        # An estimator falls back on XGBoost where it finds no service, but its model does not.
        "margins": model.predict(rows, output_margin=True).tolist(),
        "feature_names": model.feature_names,
        "importance": model.importance(),
        "evals_result": model.evals_result,
    }
    # Not recorded, since XGBoost's last bits may depend on the processor.
    in_xgboost = model.to_xgboost().inplace_predict(model.cast(rows), predict_type="margin")
    np.testing.assert_allclose(in_xgboost, found["margins"], rtol=1e-5, atol=1e-5)
    if hasattr(loaded, "predict_proba"):
        found["predict_proba"] = loaded.predict_proba(rows).tolist()
    return {**found, "imported_again": model.id != pickled_id}


def main() -> None:
    folder, sdk = (Path(argument).resolve() for argument in sys.argv[1:])
    if not Path(boostyard.__file__).resolve().is_relative_to(sdk):
        sys.exit(f"boostyard came from {boostyard.__file__}; put {sdk} on PYTHONPATH")
    names = sorted(file.stem for file in folder.glob("*.pickle"))
    own = {name: answers(folder, name) for name in names}
    os.environ["BOOSTYARD_TOKEN"] = os.environ["OTHER_TOKEN"]
    other = {name: answers(folder, name) for name in names}
    print(json.dumps({"own_team": own, "other_team": other}))


if __name__ == "__main__":
    main()
