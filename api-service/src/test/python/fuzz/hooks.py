"""Keeps schemathesis from ending its own run: by a wait with no end, or by deleting its seeds."""

import os

import schemathesis
from schemathesis import Case, HookContext

KEPT = set(os.environ["FUZZ_KEPT"].split())
ENDED_JOBS = {"complete", "code"}
NOTHING = "00000000-0000-0000-0000-000000000000"


@schemathesis.hook
def before_call(context: HookContext, case: Case, kwargs: dict[str, object]) -> None:
    names = case.path_parameters or {}
    if case.method.upper() == "DELETE":
        names.update({key: NOTHING for key, value in names.items() if str(value) in KEPT})
    follow = str((case.query or {}).get("follow")).lower()
    if ("true" in follow or follow in {"1", "on", "yes"}) and names.get("name") not in ENDED_JOBS:
        names["name"] = "complete"
