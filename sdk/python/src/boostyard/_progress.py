"""A job's progress, on one line of a terminal or in one output of a notebook."""

from __future__ import annotations

import html
import shutil
import sys
import time
from typing import Any

from boostyard._records import TrainJob
from boostyard._trials import SearchProgress

_BAR_CELLS = 24


class ProgressBar:
    """With `shown=None` it shows only where somebody watches."""

    def __init__(self, shown: bool | None) -> None:
        self._in_notebook = _is_notebook()
        self._in_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._is_shown = self._in_notebook or self._in_terminal if shown is None else shown
        self._began = time.monotonic()
        self._display: Any = None
        self._last_state = ""
        self._width = 0

    def __call__(self, job: TrainJob) -> None:
        trials = _search_under_way(job)
        steps = (trials.ended, trials.total) if trials else (job.progress.round, job.progress.total)
        self.show(_describe(job), *steps)

    def show(self, state: str, done: int = 0, total: int = 0) -> None:
        if not self._is_shown:
            return
        text = f"{state} ({time.monotonic() - self._began:.0f} s)"
        if self._in_notebook:
            self._show_in_notebook(text, done, total)
        elif self._in_terminal:
            filled = min(_BAR_CELLS, _BAR_CELLS * done // max(total, 1))
            line = f"[{'#' * filled:.<{_BAR_CELLS}}] {text}"[: shutil.get_terminal_size()[0] - 1]
            print("\r" + line.ljust(self._width), end="", file=sys.stderr, flush=True)
            self._width = len(line)
        elif state != self._last_state:
            print(text, file=sys.stderr)
        self._last_state = state

    def close(self) -> None:
        if self._width:
            print(file=sys.stderr)

    def _show_in_notebook(self, text: str, done: int, total: int) -> None:
        bar = f'<progress value="{done}" max="{max(total, 1)}"></progress> {html.escape(text)}'
        content = {"text/html": bar, "text/plain": text}
        if self._display is None:
            display = sys.modules["IPython.display"].display
            self._display = display(content, raw=True, display_id=True)
        else:
            self._display.update(content, raw=True)


def _is_notebook() -> bool:
    if "IPython.display" not in sys.modules:
        return False
    return hasattr(sys.modules["IPython"].get_ipython(), "kernel")


def _search_under_way(job: TrainJob) -> SearchProgress | None:
    """A search's rounds are its winner's, which come after all trials."""
    return job.trials if job.trials and job.trials.ended and not job.progress.round else None


def _describe(job: TrainJob) -> str:
    place = f"round {job.progress.round} of {job.progress.total}"
    if trials := _search_under_way(job):
        best = f", best {trials.best.metric} {trials.best.score:.5g}" if trials.best else ""
        place = f"trial {trials.ended} of {trials.total}{best}"
    if job.status == "Running":
        has_begun = job.progress.round or trials
        state = job.reason or (place if has_begun else job.steps[0].phase or "starting")
    elif job.status == "Created":
        state = job.reason or "starting"
    else:
        state = f"{job.status} at {place}"
    return " ".join(f"{job.name}: {state}".split())
