"""Runs one command, and ends all that it started when it exits or when standard input ends.

The command comes as a line of JSON on standard input, so that its arguments and variables reach
neither a shell nor the sandbox's own process. In the sandbox this is process 1.
"""

import contextlib
import ctypes
import glob
import json
import os
import signal
import subprocess
import sys
import threading

PR_SET_CHILD_SUBREAPER = 36
CANNOT_START = 127
BY_SIGNAL = 128


def kill_children() -> None:
    for stat in glob.glob("/proc/[0-9]*/stat"):
        with contextlib.suppress(OSError, IndexError), open(stat, "rb") as file:
            if int(file.read().rpartition(b")")[2].split()[1]) == os.getpid():
                os.kill(int(stat.split("/")[2]), signal.SIGKILL)


def end_everything(group: int, code: int) -> None:
    # The kernel does all this for process 1.
    if os.getpid() != 1:
        with contextlib.suppress(OSError):
            os.killpg(group, signal.SIGKILL)
        # The children of each process that dies become ours.
        with contextlib.suppress(ChildProcessError):
            while True:
                kill_children()
                os.wait()
    os._exit(code)


def stop_when_input_ends() -> None:
    sys.stdin.buffer.read()
    os.kill(os.getpid(), signal.SIGTERM)


def main() -> None:
    launch = json.loads(sys.stdin.buffer.readline())
    if os.getpid() != 1:
        os.setsid()
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    # If the machine runs out of memory between the agent's checks, the kernel kills this first.
    with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "w") as score:
        score.write("1000")
    try:
        child = subprocess.Popen(
            [word.encode() for word in launch["command"]],
            env={name.encode(): value.encode() for name, value in launch["variables"].items()},
            cwd=launch["folder"],
            stdin=subprocess.DEVNULL,
            start_new_session=True,
        )
    except OSError as error:
        print(f"cannot start {launch['command'][0]}: {error.strerror}")
        sys.exit(CANNOT_START)
    signal.signal(signal.SIGTERM, lambda number, _: end_everything(child.pid, BY_SIGNAL + number))
    # Only this thread may take the signal, or it would sleep on in wait().
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
    threading.Thread(target=stop_when_input_ends, daemon=True).start()
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
    while True:
        ended, status = os.wait()
        if ended == child.pid:
            code = os.waitstatus_to_exitcode(status)
            end_everything(child.pid, code if code >= 0 else BY_SIGNAL - code)


main()
