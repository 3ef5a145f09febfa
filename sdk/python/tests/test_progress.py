import dataclasses
import datetime
import sys
import types
from typing import Any

import pytest

from boostyard import Progress, ScoringProgress, SearchProgress, TrainJob, Trial
from boostyard._progress import ProgressBar
from boostyard._records import runtime_named


def watch(bar: ProgressBar) -> None:
    job = TrainJob(
        "j", runtime_named("hist"), [], 1, datetime.datetime.now(), "Created", "a <long> wait"
    )
    bar(job)
    job.status, job.reason, job.progress = "Running", None, Progress(5, 10)
    bar(job)
    bar(job)
    bar.close()


def test_a_terminal_gets_one_line_and_a_pipe_nothing_unless_asked(
    capsys: Any, monkeypatch: pytest.MonkeyPatch
) -> None:
    watch(ProgressBar(None))
    assert capsys.readouterr().err == ""
    watch(ProgressBar(True))
    assert capsys.readouterr().err.count("\n") == 2

    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    watch(ProgressBar(None))
    shown = capsys.readouterr().err
    assert shown.count("\n") == 1
    assert shown.split("\r")[-1].startswith("[############............] j: round 5 of 10")


def test_a_notebook_gets_one_output_that_is_updated(monkeypatch: pytest.MonkeyPatch) -> None:
    shown = []

    def display(content: dict[str, str], **_: Any) -> Any:
        shown.append(content["text/html"])
        return types.SimpleNamespace(
            update=lambda new, raw: shown.append(shown.pop() + new["text/html"])
        )

    shell = types.SimpleNamespace(kernel=None)
    monkeypatch.setitem(sys.modules, "IPython", types.SimpleNamespace(get_ipython=lambda: shell))
    monkeypatch.setitem(sys.modules, "IPython.display", types.SimpleNamespace(display=display))
    watch(ProgressBar(None))

    (output,) = shown
    assert "a &lt;long&gt; wait" in output and '<progress value="5" max="10">' in output


def test_a_search_shows_its_trials_and_scoring_its_rows(capsys: Any) -> None:
    job = TrainJob("j", runtime_named("hist"), [], 1, datetime.datetime.now(), "Running")
    best = Trial(2, "complete", {}, "auc", 0.75, 0, [0.75], 9, [], 0, 0, None)
    bar = ProgressBar(True)

    bar(dataclasses.replace(job, trials=SearchProgress(3, 20, best)))
    bar(dataclasses.replace(job, trials=SearchProgress(20, 20, best), progress=Progress(5, 9)))
    bar(dataclasses.replace(job, scored=ScoringProgress(1000, 4000, None)))

    assert [line.partition(" (")[0] for line in capsys.readouterr().err.splitlines()] == [
        "j: trial 3 of 20, best auc 0.75",
        "j: round 5 of 9",
        "j: row 1,000 of 4,000",
    ]
