"""Runs the example and the manual's Python, as they stand."""

import re
import runpy
from pathlib import Path
from typing import Any

import pytest

from boostyard import TrainerClient
from harness import CHECKOUT


@pytest.mark.usefixtures("sandbox")
def test_stock_xgboost_trains_on_three_nodes(client: TrainerClient, capsys: Any) -> None:
    job = runpy.run_path(str(CHECKOUT / "examples/distributed_xgboost.py"))["job"]
    output = capsys.readouterr().out

    assert "name='xgboost-distributed'" in output and f"{job} is Complete" in output
    assert len(re.findall(r"^node-\d is (Running|Succeeded) on 3 x cpu$", output, re.M)) == 3
    accuracies = re.findall(r"^\[node-(\d)\] node \1 of 3: accuracy (\S+)$", output, re.M)
    assert len(accuracies) == 3 and all(float(value) > 0.85 for _, value in accuracies)
    (model,) = [model for model in client.list_models() if model.job == job]
    assert (model.rounds, model.params) == (40, {"objective": "binary:logistic"})
    assert job not in [each.name for each in client.list_jobs()]


@pytest.mark.usefixtures("sandbox")
@pytest.mark.parametrize("page", ["python.md", "functions.md"])
def test_the_manuals_examples_run(
    page: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    blocks = re.findall(
        r"^```python\n(.*?)^```", (CHECKOUT / "docs" / page).read_text(), re.M | re.S
    )
    assert len(blocks) >= 3
    (tmp_path / "examples").symlink_to(CHECKOUT / "examples")
    (tmp_path / "page.py").write_text("\n".join(blocks))
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(tmp_path / "page.py"))
