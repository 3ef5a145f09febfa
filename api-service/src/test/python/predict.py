"""Prints what XGBoost predicts from a model file for the two rows of ModelRoutesTest."""

import json
import sys

import pandas as pd
import xgboost as xgb

booster = xgb.Booster(model_file=sys.argv[1])
frame = pd.DataFrame(
    {"age": [50.0, None], "plan": pd.Categorical(["pro", "basic"], ["basic", "pro"])}
)
rows = xgb.DMatrix(frame, enable_categorical=True)
answer = {
    "predictions": booster.predict(rows),
    "margins": booster.predict(rows, output_margin=True),
    "leaves": booster.predict(rows, pred_leaf=True).astype(int),
    "contributions": booster.predict(rows, pred_contribs=True),
}
print(json.dumps({name: values.tolist() for name, values in answer.items()}))
