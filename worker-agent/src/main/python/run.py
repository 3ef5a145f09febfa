"""Runs a job's source, and tells the agent what it raised."""

import contextlib
import importlib
import json
import os
import runpy
import sys
import traceback
import types

MODULE = "boostyard_job"
LONGEST_SUMMARY = 500
LONGEST_TRACEBACK = 12_000


def run(folder: str) -> None:
    with open(os.path.join(folder, "call.json"), "rb") as file:
        call = json.load(file)
    if call["function"] is None:
        runpy.run_path(os.path.join(folder, MODULE + ".py"), run_name="__main__")
        return
    result = getattr(importlib.import_module(MODULE), call["function"])(**call["arguments"])
    if isinstance(result, types.CoroutineType):
        importlib.import_module("asyncio").run(result)


def first_cause(error: BaseException) -> BaseException:
    while error.__context__ is not None:
        error = error.__context__
    return error


def is_collective(error: BaseException) -> bool:
    return type(error).__name__ == "XGBoostError" and "collective" in str(error)


def describe(error: BaseException) -> str:
    # Leaving XGBoost's communicator on account of an error can raise a second one.
    if is_collective(error) and not is_collective(first_cause(error)):
        error = first_cause(error)
    frames = error.__traceback__
    while frames is not None and not frames.tb_frame.f_code.co_filename.endswith(MODULE + ".py"):
        frames = frames.tb_next
    text = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
    if len(text) > LONGEST_TRACEBACK:
        text = f"{text[: LONGEST_TRACEBACK // 2]}\n...\n{text[-LONGEST_TRACEBACK // 2 :]}"
    summary = f"{type(error).__name__}: {error}".splitlines()[0][:LONGEST_SUMMARY]
    return text if text == summary else f"{summary}\n{text}"


def main() -> None:
    folder = sys.argv.pop()
    # As for a script in the working folder, what the code fetches there can be imported.
    sys.path[:1] = [folder, os.getcwd()]
    reports = os.environ["BOOSTYARD_REPORTS"]
    own_process = os.getpid()
    try:
        run(folder)
    except BaseException as error:
        if isinstance(error, SystemExit) or os.getpid() != own_process:
            raise
        report = {"failure": describe(error), "lost_peer": is_collective(first_cause(error))}
        with open(reports, "ab", buffering=0) as file:
            file.write(b"\n" + json.dumps(report).encode() + b"\n")
        with contextlib.suppress(OSError, ValueError):
            sys.stdout.flush()
        # An orderly exit could wait for ever, for a tracker or for the function's threads.
        os._exit(1)


if __name__ == "__main__":
    main()
