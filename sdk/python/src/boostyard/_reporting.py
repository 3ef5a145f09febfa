"""What a training function can tell its job.

Agents offer this file as the module `boostyard` where the package is not installed, so it uses only
the standard library. Its lines of JSON are read by agents of other releases: only add fields.
"""

from __future__ import annotations

import json
import logging
import math
import os
from collections.abc import Mapping
from typing import Any

__all__ = ["report_progress", "update_trainjob_status"]

_MOST_METRICS = 256
_LONGEST_NAME = 64
_LARGEST_COUNT = 2**31 - 1


def report_progress(
    round: int, total: int | None = None, metrics: Mapping[str, Any] | None = None
) -> bool:
    """Reports that a round, counted from 0 or 1, is finished. Each round's first report counts.

    `metrics` is `{set: {metric: value}}`, or `{metric: value}` for the set "train". A list stands
    for its last value, so the `evals_log` of an XGBoost callback can be passed as it is.

    Returns whether the report was made, which outside a job it is not. Never raises.
    """
    return _send(round, total, metrics, is_round=True)


def update_trainjob_status(
    progress_percent: int | None = None,
    estimated_remaining_seconds: int | None = None,
    metrics: dict[str, float | int | str] | None = None,
) -> bool:
    """Reports progress as in Kubeflow. Each call adds a point to its metrics' curves.

    The estimate is not used. Returns whether the report was made. Never raises.
    """
    if progress_percent is None:
        return _send(None, None, metrics, is_round=False)
    return _send(progress_percent, 100, metrics, is_round=False)


def _send(
    done: int | None, total: int | None, metrics: Mapping[str, Any] | None, *, is_round: bool
) -> bool:
    path = os.environ.get("BOOSTYARD_REPORTS")
    if not path:
        return False
    try:
        report = {
            "done": _count(done, _LARGEST_COUNT if is_round else 100),
            "total": _count(total, _LARGEST_COUNT),
            "is_round": is_round,
            "metrics": _flatten(metrics or {})[:_MOST_METRICS],
        }
        # One write to a file in append mode, so that threads and processes do not mix their lines.
        with open(path, "ab", buffering=0) as file:
            file.write(json.dumps(report).encode() + b"\n")
    except Exception as error:
        logging.getLogger("boostyard").warning("progress was not reported: %r", error)
        return False
    return True


def _count(value: int | None, most: int) -> int | None:
    return None if value is None else max(0, min(int(value), most))


def _flatten(metrics: Mapping[str, Any], in_set: str = "train") -> list[dict[str, Any]]:
    values = []
    for key, value in metrics.items():
        name = str(key)[:_LONGEST_NAME]
        if isinstance(value, Mapping):
            values += _flatten(value, name)
        else:
            values.append({"set": in_set, "name": name, "value": _number(value)})
    return values


def _number(value: Any) -> float | None:
    try:
        number = float(value[-1] if isinstance(value, list) else value)
    except (TypeError, ValueError):
        return None
    return number if math.isfinite(number) else None
