"""A service of this checkout with a home of its own, for the benchmarks that need one."""

import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parent.parent


class Service:
    def __init__(self, home: Path, pid: int) -> None:
        self.home = home
        self.pid = pid
        self.port = urlsplit((home / "url").read_text().strip()).port or 80
        self.authorization = "Bearer " + (home / "token").read_text().strip()

    def call(self, method: str, route: str, body: object = None) -> Any:
        answer, content_type = self.request(method, route, body)
        return json.loads(answer) if "json" in content_type else answer.decode()

    def request(self, method: str, route: str, body: object = None) -> tuple[bytes, str]:
        """The answer and its type. Streams a Path, and sends any other body as JSON."""
        connection = HTTPConnection("127.0.0.1", self.port, blocksize=1 << 20)
        headers = {"Authorization": self.authorization}
        if isinstance(body, Path):
            headers["Content-Length"] = str(body.stat().st_size)
            with body.open("rb") as file:
                connection.request(method, "/api/v1" + route, file, headers)
        else:
            headers["Content-Type"] = "application/json"
            text = None if body is None else json.dumps(body)
            connection.request(method, "/api/v1" + route, text, headers)
        response = connection.getresponse()
        answer = response.read()
        connection.close()
        if response.status >= 300:
            raise RuntimeError(f"{method} {route}: {answer.decode()}")
        return answer, response.getheader("Content-Type", "")

    def upload(self, file: Path) -> str:
        return str(self.call("POST", f"/datasets?filename={file.name}", file)["id"])

    def train(self, spec: dict[str, object], poll_seconds: float) -> bytes:
        """Submits a job, waits for it, and downloads its model."""
        job = self.call("POST", "/jobs", spec)
        while job["status"] in ("Created", "Running"):
            time.sleep(poll_seconds)
            job = self.call("GET", f"/jobs/{job['name']}")
        if job["status"] != "Complete":
            raise RuntimeError(job["error"])
        return self.request("GET", f"/jobs/{job['name']}/model")[0]


def peak_resident_mib(pid: int) -> float:
    """0 for a process that has ended."""
    try:
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    except OSError:
        return 0
    return int(peak[1]) / 1024 if peak else 0


@contextmanager
def new_home() -> Iterator[Path]:
    (ROOT / "target").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=ROOT / "target") as folder:
        yield Path(folder)


@contextmanager
def serving(
    java_options: str, *flags: str, program: Path = ROOT / "boostyard", home: Path | None = None
) -> Iterator[Service]:
    """In a new home, unless one is given."""
    with nullcontext(home) if home else new_home() as folder:
        log = folder / "log"
        environment = {k: v for k, v in os.environ.items() if not k.startswith("BOOSTYARD_")}
        environment |= {"BOOSTYARD_HOME": str(folder), "BOOSTYARD_JAVA_OPTS": java_options}
        command = [str(program), "serve", "--port=0", "--grpc-port=0", *flags]
        with log.open("w") as out, subprocess.Popen(command, env=environment, stderr=out) as server:
            try:
                while "Boostyard is at" not in log.read_text():
                    if server.poll() is not None:
                        raise RuntimeError(log.read_text())
                    time.sleep(0.1)
                yield Service(folder, server.pid)
            finally:
                server.terminate()
