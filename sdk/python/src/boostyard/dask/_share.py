"""A worker's part in one job: a folder of partitions, and an agent that trains on them."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from distributed import Worker, get_worker, secede
from distributed.core import Status

from boostyard._errors import BoostyardError
from boostyard._http import Transport
from boostyard.dask._command import Service, command
from boostyard.dask._tables import READ_FLAGS, write_partition

_POLL_SECONDS = 0.1
_LOG_LINES = 10
# The exit codes of an agent that cannot work. Any other was stopped, or has seen its job end.
_REFUSALS = (1, 2)


class ShareLostError(Exception):
    """The worker that held the share is gone, with its files."""


@dataclass(frozen=True)
class WorkerShare:
    """Its methods run on the worker, as tasks."""

    worker_id: str
    folder: Path
    datasets: Sequence[str]

    @classmethod
    def create(cls, datasets: Sequence[str]) -> WorkerShare:
        worker = get_worker()
        folder = Path(tempfile.mkdtemp(prefix="boostyard-", dir=worker.local_directory))
        for name in datasets:
            (folder / name).mkdir()
        return cls(worker.id, folder, datasets)

    def write(self, file: str, *partition: Any) -> None:
        self._worker()
        write_partition(self.folder / file, *partition)

    def run_agent(self, service: Service) -> None:
        """Ends with the agent. While the task runs, an adaptive cluster keeps the worker."""
        worker = self._worker()
        # The worker's threads stay free, to recompute partitions and for other jobs.
        secede()
        log = self.folder / "agent.log"
        try:
            code = self._supervise(worker, service, log)
            if code in _REFUSALS:
                last = "\n".join(log.read_text(errors="replace").splitlines()[-_LOG_LINES:])
                raise BoostyardError(f"its agent has failed: {last}")
        finally:
            self.delete()

    def delete(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _worker(self) -> Worker:
        """A worker that is restarted on a fixed port has the address of the one before."""
        worker = get_worker()
        if worker.id != self.worker_id:
            raise ShareLostError
        return worker

    def _supervise(self, worker: Worker, service: Service, log: Path) -> int:
        config = service.config(self.folder)
        # The agent would wait for ever for a service that it cannot reach.
        Transport(config).get("/info")
        variables = {
            "BOOSTYARD_HOME": str(self.folder),
            "BOOSTYARD_URL": service.url,
            "BOOSTYARD_TOKEN": service.token,
            "BOOSTYARD_CA_CERTIFICATE": str(config.ca_certificate or ""),
        }
        words = [command(service), "agent", *self._flags(worker)]
        # Its input ends when this block does or the worker dies, and then the agent stops.
        with (
            log.open("wb") as output,
            subprocess.Popen(
                words,
                env=os.environ | variables,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
            ) as agent,
        ):
            while agent.poll() is None and worker.status not in (Status.closing, Status.closed):
                time.sleep(_POLL_SECONDS)
        return agent.returncode

    def _flags(self, worker: Worker) -> list[str]:
        name = re.sub(r"[^\w.]+", "-", str(worker.name), flags=re.ASCII)[-48:]
        flags = [
            f"--name=dask-{name}-{worker.id[-4:]}",
            f"--cpu={worker.state.nthreads}",
            "--overcommit-cpu",
            "--slots=1",
            "--drain-timeout=0",
            "--until-input-ends",
            *READ_FLAGS,
            *(f"--data={dataset}={self.folder / dataset}" for dataset in self.datasets),
        ]
        if worker.memory_manager.memory_limit:
            flags.append(f"--memory={worker.memory_manager.memory_limit}")
        if not worker.address.startswith("inproc:"):
            flags.append(f"--address={worker.ip}")
        return flags
