"""A job's progress, on one line of a terminal or in one output of a notebook."""

from __future__ import annotations

import html
import shutil
import sys
import time
from typing import Any

from boostyard._records import TrainJob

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
        self.show(_describe(job), *_steps(job)[:2])

    def show(self, state: str, done: int = 0, total: int = 0) -> None:
        if not self._is_shown:
            return
        text = f"{state} ({time.monotonic() - self._began:.0f} s)"
        if self._in_notebook:
            self._show_in_notebook(text, done, total)
        elif self._in_terminal:
            filled = min(_BAR_CELLS, _BAR_CELLS * done // total) if total else 0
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


def _steps(job: TrainJob) -> tuple[int, int, str]:
    """How many are done, of how many, and that in words."""
    if scored := job.scored:
        return scored.rows, scored.total_rows, f"row {scored.rows:,} of {scored.total_rows:,}"
    # A search's rounds are its winner's, which come after all trials.
    if (trials := job.trials) and not job.progress.round:
        total = f" of {trials.total}" if trials.total else ""
        best = f", best {trials.best.metric} {trials.best.score:.5g}" if trials.best else ""
        return trials.ended, trials.total, f"trial {trials.ended}{total}{best}"
    done, total_rounds = job.progress.round, job.progress.total
    return done, total_rounds, f"round {done} of {total_rounds}"


def _describe(job: TrainJob) -> str:
    done, _, place = _steps(job)
    if job.status == "Running":
        state = job.reason or (place if done else job.steps[0].phase or "starting")
    elif job.status == "Created":
        state = job.reason or "starting"
    else:
        state = f"{job.status} at {place}"
    return " ".join(f"{job.name}: {state}".split())
