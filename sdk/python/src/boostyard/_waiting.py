"""Waits for a job."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Collection, Iterable, Sequence

from boostyard._errors import (
    ApiError,
    BoostyardError,
    JobCancelledError,
    JobFailedError,
    ServiceUnreachableError,
)
from boostyard._http import Transport, segment
from boostyard._records import TrainJob, job_from

STATUSES = frozenset({"Created", "Running", "Suspended", "Complete", "Failed", "Cancelled"})
# What a job in each status has been before, perhaps between two polls.
_PASSED = {"Running": {"Created"}, "Complete": {"Created", "Running"}}
_LONGEST_ANSWER = 30.0


def wait_for(
    transport: Transport,
    name: str,
    wanted: Collection[str],
    timeout: float | None,
    pauses: Iterable[float],
    callbacks: Sequence[Callable[[TrainJob], None]],
) -> TrainJob:
    deadline = math.inf if timeout is None else time.monotonic() + timeout
    late = f"job {name!r} was not {' or '.join(sorted(wanted))} within {timeout} s"
    job = None
    for pause in pauses:
        try:
            job = _poll(transport, name, deadline, is_first=job is None)
        except (ServiceUnreachableError, ApiError) as error:
            if time.monotonic() < deadline:
                raise
            raise TimeoutError(f"{late}: {error}") from error
        for callback in callbacks:
            callback(job)
        if not {job.status, *_PASSED.get(job.status, ())}.isdisjoint(wanted):
            return job
        _raise_if_ended(job)
        left = deadline - time.monotonic()
        if left <= 0:
            break
        time.sleep(min(pause, left))
    assert job is not None
    raise TimeoutError(f"{late}; it is {job.status}" + (f": {job.reason}" if job.reason else ""))


def _poll(transport: Transport, name: str, deadline: float, *, is_first: bool) -> TrainJob:
    """Once the job has been seen, no outage ends the wait before its deadline does."""

    def ask() -> TrainJob:
        limit = min(max(deadline - time.monotonic(), 1), _LONGEST_ANSWER)
        return job_from(transport.once("GET", f"/jobs/{segment(name)}", timeout=limit))

    left = deadline - time.monotonic()
    return transport.outlast(
        ask, at_least=0 if is_first or left == math.inf else left, at_most=left
    )


def _raise_if_ended(job: TrainJob) -> None:
    if job.status == "Cancelled":
        raise JobCancelledError(f"job {job.name!r} was cancelled")
    if job.status == "Complete":
        raise BoostyardError(f"job {job.name!r} is Complete, and will stay so")
    if job.error is not None:
        place = f" on {job.error.step}" if job.error.step else ""
        raise JobFailedError(f"job {job.name!r} is Failed{place}: {job.error.message}", job)
