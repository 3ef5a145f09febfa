"""Reads a job's log as server-sent events, and goes on after the last line when a stream breaks."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator

from boostyard._errors import BoostyardError, NotFoundError, ServiceUnreachableError
from boostyard._http import Outage, Transport, segment


def read_log(transport: Transport, job: str, step: str | None, follow: bool) -> Iterator[str]:
    last = 0
    outage = Outage(transport)
    while True:
        try:
            with transport.open(
                "GET",
                f"/jobs/{segment(job)}/logs",
                params={"step": step, "follow": follow, "after": last},
                headers={"Accept": "text/event-stream"},
            ) as response:
                for kind, data in _events(response.iter_bytes()):
                    outage = Outage(transport)
                    if kind == b"end":
                        return
                    if kind == b"log":
                        line = json.loads(data)
                        last = line["number"]
                        yield line["text"] if step else f"[{line['step']}] {line['text']}"
            if not follow:
                return
            raise ServiceUnreachableError(f"the log of job {job!r} was cut off")
        except (BoostyardError, TimeoutError) as error:
            if isinstance(error, NotFoundError) and error.code == "step_not_found":
                return
            if not outage.pause_after(error):
                raise


def _events(chunks: Iterable[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """Only whole events. The service's keep-alive comments are events without a kind."""
    rest = b""
    for chunk in chunks:
        *whole, rest = (rest + chunk).split(b"\n\n")
        for event in whole:
            fields = dict(line.partition(b": ")[::2] for line in event.split(b"\n"))
            yield fields.get(b"event", b""), fields.get(b"data", b"")
