"""Calls a registered name with Triton's client, and holds its answers to XGBoost's.

Version 1 has the alias champion, and predicts churn from age, data_gb and plan. Version 2 predicts
the plan from age and data_gb.
"""

import sys
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

import numpy as np
import pandas as pd
import tritonclient.http as triton
import xgboost
from tritonclient.utils import InferenceServerException, np_to_triton_dtype

url, home, name = sys.argv[1:]
token = Path(home, "token").read_text().strip()
client = triton.InferenceServerClient(url.removeprefix("http://"))
rows = pd.DataFrame(
    {
        "age": np.array([23, 41, 67], np.int64),
        "data_gb": np.array([1.5, np.nan, 30.25], np.float32),
        "plan": pd.Categorical(["basic", "plus", "basic"]),
    }
)


def auth() -> dict[str, str]:
    """New each time, since the client adds a request's length to the headers that it gets."""
    return {"Authorization": f"Bearer {token}"}


def booster(version: int) -> xgboost.Booster:
    with urlopen(Request(f"{url}/api/v1/models/{name}@{version}/file", headers=auth())) as file:
        return xgboost.Booster(model_file=bytearray(file.read()))


def tensor(column: str, values: Any, binary: bool) -> Any:
    made = triton.InferInput(column, list(values.shape), np_to_triton_dtype(values.dtype))
    return made.set_data_from_numpy(values, binary_data=binary)


def refusal(*arguments: Any, **options: Any) -> str:
    try:
        client.infer(*arguments, **options)
    except InferenceServerException as error:
        return f"{error.status()} {error.message()}"
    raise AssertionError("the request was answered")


assert client.is_server_live()
assert client.is_server_ready()
assert client.get_server_metadata(auth())["extensions"] == ["binary_tensor_data"]
assert client.is_model_ready(name, "champion", auth())
assert not client.is_model_ready(name, "3", auth())
metadata = client.get_model_metadata(name, headers=auth())
assert [(each["name"], each["datatype"]) for each in metadata["inputs"]] == [
    ("age", "FP32"),
    ("data_gb", "FP32"),
    ("plan", "BYTES"),
]

for binary in (True, False):
    columns = [tensor(column, np.asarray(rows[column]), binary) for column in reversed(list(rows))]
    for model, version in ((name, ""), (name, "1"), (name, "champion"), (f"{name}@champion", "")):
        answer = client.infer(model, columns, version, request_id="r", headers=auth())
        said = answer.get_response()
        assert (said["model_name"], said["model_version"], said["id"]) == (name, "1", "r")
        churn = booster(1).inplace_predict(rows)
        np.testing.assert_allclose(answer.as_numpy("predictions")[:, 0], churn, atol=1e-6)
        labels = answer.as_numpy("predicted_labels")[:, 0].tolist()
        assert labels == [b"yes" if chance > 0.5 else b"no" for chance in churn]

    numbers = rows[["age", "data_gb"]]
    for dtype in (np.float32, np.float64):
        matrix = [tensor("anything", numbers.to_numpy(dtype), binary)]
        outputs = [triton.InferRequestedOutput("margins", binary_data=binary)]
        answer = client.infer(name, matrix, "latest", outputs, headers=auth())
        margins = booster(2).inplace_predict(numbers, predict_type="margin")
        np.testing.assert_allclose(answer.as_numpy("margins"), margins, atol=1e-5)

    unseen = [tensor("x", np.array([["30", "", "gold"]], object), binary)]
    said = client.infer(name, unseen, headers=auth()).get_response()
    assert "'gold'" in said["parameters"]["warnings"]
    assert "'gold'" in refusal(name, unseen, headers=auth(), parameters={"refuse_unseen": True})
    assert refusal(name, columns).startswith("401 the request has no token")
    assert "'plan'" in refusal(name, columns[1:], headers=auth())

print("all agree")
