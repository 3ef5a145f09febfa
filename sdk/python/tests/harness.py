"""A real service, agents, and a link that breaks on request."""

import contextlib
import inspect
import os
import re
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx
import pytest

from boostyard import BackendConfig, TrainerClient, TrainJob

CHECKOUT = Path(__file__).parents[3]
CHURN = CHECKOUT / "examples/churn.csv"
COMMAND = CHECKOUT / "cli/target/boostyard/bin/boostyard"
PATIENCE = 180

# As in e2e's Command, which says why.
_SHORT_LIVED = "-XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0"
_CHEAP_COLLECTOR = "-XX:+UseSerialGC -XX:-UseParallelGC -XX:MetaspaceSize=256m"
QUICK_START = {
    "BOOSTYARD_JAVA_OPTS": f"{_SHORT_LIVED} {_CHEAP_COLLECTOR}",
    "BOOSTYARD_CHILD_JAVA_OPTS": _SHORT_LIVED,
    "BOOSTYARD_WARM_UP": "0",
}


def blocks(page: str, language: str) -> str:
    found = re.findall(rf"^```{language}\n(.*?)^```", (CHECKOUT / page).read_text(), re.M | re.S)
    assert found, f"{page} has no {language}"
    return "\n".join(found)


def eventually(condition: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return result


def ended(client: TrainerClient, name: str) -> TrainJob:
    return client.wait_for_job_status(name, {"Complete", "Failed"}, PATIENCE, 0.05)


def parameters(callable_: Any) -> list[tuple[Any, ...]]:
    return [
        (each.name, each.kind, repr(each.default))
        for each in inspect.signature(callable_).parameters.values()
    ]


def skip_unless_ci(reason: str) -> None:
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def use_no_service(patch: pytest.MonkeyPatch, folder: Path) -> None:
    """Hides the tests' service, so that calls go to the local engine."""
    patch.setenv("BOOSTYARD_HOME", str(folder / "no-service"))
    patch.setenv("BOOSTYARD_COMMAND", str(COMMAND))
    patch.setenv("BOOSTYARD_JAVA_OPTS", QUICK_START["BOOSTYARD_JAVA_OPTS"])


def processes_with(argument: str) -> list[Path]:
    found = []
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if argument.encode() in file.read_bytes().split(b"\0"):
                found.append(file.parent)
    return found


class Service:
    """`boostyard serve` with its local agent. It gets new ports at each start."""

    def __init__(self, folder: Path) -> None:
        self.home = folder / "home"
        self.shared = folder
        self.log = folder / "serve.log"
        self.environment = {
            **{k: v for k, v in os.environ.items() if not k.startswith("BOOSTYARD_")},
            "BOOSTYARD_HOME": str(self.home),
            "BOOSTYARD_PYTHON": sys.executable,
            # The home lies within this, and must stay hidden.
            "BOOSTYARD_CODE_PATH": str(self.shared),
            **QUICK_START,
            "AGENT_SECRET": "not for functions",
        }

    def start(self) -> None:
        self.process = self.launch("serve", "--port=0", "--grpc-port=0")

    def launch(self, *arguments: str, **variables: str) -> subprocess.Popen[bytes]:
        with self.log.open("ab") as log:
            return subprocess.Popen(
                [COMMAND, *arguments], env=self.environment | variables, stdout=log, stderr=log
            )

    def await_agent(self, name: str) -> dict[str, Any]:
        def connected() -> dict[str, Any] | None:
            assert self.process.poll() is None, self.log.read_text()
            with contextlib.suppress(OSError, httpx.TransportError):
                agents = self.call("GET", "/agents")["items"]
                return next((a for a in agents if a["name"] == name and a["connected"]), None)
            return None

        return dict(eventually(connected))

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait(PATIENCE)

    @property
    def url(self) -> str:
        return (self.home / "url").read_text().strip()

    @property
    def token(self) -> str:
        return (self.home / "token").read_text().strip()

    def call(self, method: str, route: str, body: Any = None) -> Any:
        answer = httpx.request(
            method,
            f"{self.url}/api/v1{route}",
            json=body,
            headers={"Authorization": f"Bearer {self.token}"},
            timeout=PATIENCE,
            trust_env=False,
            verify=False,
        )
        return answer.raise_for_status().json()

    def client_for(self, **token: Any) -> TrainerClient:
        secret = self.call("POST", "/tokens", {"name": "test", **token})["secret"]
        return TrainerClient(BackendConfig(token=secret))


@contextlib.contextmanager
def lossy_link(url: str, lost: list[bytes]) -> Iterator[str]:
    """Yields a URL that leads to the given one, but loses one answer to each kind of request.

    Each of `lost` is how such a request starts, and is taken off the list when it has struck.
    """
    target = urlsplit(url)

    def relay(client: socket.socket) -> None:
        upstream = socket.create_connection((str(target.hostname), target.port))
        losing = threading.Event()

        def answer() -> None:
            with contextlib.suppress(OSError):
                while (data := upstream.recv(1 << 16)) and not losing.is_set():
                    client.sendall(data)
                client.shutdown(socket.SHUT_RDWR)

        threading.Thread(target=answer, daemon=True).start()
        with client, upstream, contextlib.suppress(OSError):
            while data := client.recv(1 << 16):
                if lost and data.startswith(lost[0]):
                    del lost[0]
                    losing.set()
                upstream.sendall(data)

    def accept() -> None:
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=relay, args=[server.accept()[0]], daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=accept, daemon=True).start()
        yield f"http://127.0.0.1:{server.getsockname()[1]}"
        server.shutdown(socket.SHUT_RDWR)


@contextlib.contextmanager
def mlflow_server(folder: Path) -> Iterator[str]:
    """Yields the URL of MLflow's tracking server, which also stores the artifacts.

    It is the application that `mlflow server` runs, and starts three times as fast like this.
    """
    log = folder / "server.log"
    words = [sys.executable, "-m", "flask", "--app=mlflow.server", "run", "--port=0"]
    environment = {
        **os.environ,
        "MLFLOW_ALLOW_FILE_STORE": "true",
        "_MLFLOW_SERVER_FILE_STORE": str(folder / "runs"),
        "_MLFLOW_SERVER_SERVE_ARTIFACTS": "true",
        "_MLFLOW_SERVER_ARTIFACT_ROOT": "mlflow-artifacts:/",
        "_MLFLOW_SERVER_ARTIFACT_DESTINATION": str(folder / "artifacts"),
    }
    with log.open("wb") as output:
        server = subprocess.Popen(words, cwd=folder, env=environment, stdout=output, stderr=output)

    def url() -> re.Match[str] | None:
        assert server.poll() is None, log.read_text()
        return re.search(r"Running on (http://\S+)\n", log.read_text())

    try:
        yield eventually(url)[1]
    finally:
        server.terminate()
        server.wait(PATIENCE)
