"""Finds the `boostyard` command on a worker, or fetches it."""

from __future__ import annotations

import asyncio
import contextlib
import os
import re
import shutil
import subprocess
import tempfile
import threading
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from distributed import Client, Worker, get_worker

from boostyard._config import BackendConfig, locate
from boostyard._errors import BoostyardError
from boostyard._http import Transport

_JAVA = 25
_installing = threading.Lock()


@dataclass(frozen=True)
class Service:
    """How a worker reaches the service. It has none of the client's files or variables."""

    url: str
    token: str = field(repr=False)
    ca_certificate: str | None = field(repr=False)

    @classmethod
    def behind(cls, transport: Transport, token: str | None = None) -> Service:
        endpoint = locate(transport.config)
        pem = Path(endpoint.ca_certificate).read_text() if endpoint.ca_certificate else None
        return cls(endpoint.url, token or endpoint.token or "", pem)

    def config(self, folder: Path) -> BackendConfig:
        certificate = None
        if self.ca_certificate:
            certificate = folder / "authority.pem"
            certificate.write_text(self.ca_certificate)
        return BackendConfig(self.url, self.token, folder, certificate)


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    """A private folder within the worker's own, which Dask clears even after a crash."""
    with tempfile.TemporaryDirectory(prefix="boostyard-", dir=get_worker().local_directory) as name:
        yield Path(name)


def command(service: Service) -> str:
    """The one on the worker's PATH, or else the service's, which is kept while the worker lives."""
    if found := shutil.which("boostyard"):
        return found
    with _installing, scratch() as folder:
        transport = Transport(service.config(folder))
        release = folder.with_name("boostyard-" + transport.get("/info")["version"])
        if not release.exists():
            transport.download("/archive", folder / "archive.zip")
            with zipfile.ZipFile(folder / "archive.zip") as archive:
                archive.extractall(folder / "release")
            (folder / "release/bin/boostyard").chmod(0o755)
            (folder / "release").rename(release)
    return str(release / "bin/boostyard")


def require_java(client: Client) -> None:
    answers = client.run(_ask_off_the_event_loop, on_error="return")
    lacking = [
        f"{answer} (at {address})" for address, answer in answers.items() if isinstance(answer, str)
    ]
    if lacking:
        raise BoostyardError(
            f"Dask workers need Java {_JAVA}, on their PATH or in JAVA_HOME, and these lack it: "
            + ", ".join(sorted(lacking))
        )


async def _ask_off_the_event_loop(dask_worker: Worker) -> str | None:
    """The worker's name if it lacks Java."""
    return None if await asyncio.to_thread(_has_java) else f"worker {dask_worker.name!r}"


def _has_java() -> bool:
    home = os.environ.get("JAVA_HOME")
    version = re.search(
        r'version "(\d+)', _output(f"{home}/bin/java" if home else "java", "-version")
    )
    # The launcher of a checkout finds a Java of its own.
    return bool(version and int(version[1]) >= _JAVA) or bool(_output("boostyard", "--version"))


def _output(*words: str) -> str:
    """Nothing if the command fails."""
    try:
        return subprocess.check_output(words, stderr=subprocess.STDOUT, text=True)
    except (OSError, subprocess.CalledProcessError):
        return ""
