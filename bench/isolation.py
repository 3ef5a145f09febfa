"""Runs one team's costliest requests and jobs beside another team's ordinary use.

Prints how often the service restarted, the second team's latencies, and the service's peak
resident memory. Reads are due on a fixed schedule, and latency counts from when one was due.
"""

import argparse
import multiprocessing
import os
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from pathlib import Path

import costly_requests
import numpy as np
from costly_requests import SERVICE_AWAY, SMALL_CSV, Team, model_file
from local_service import ROOT, peak_resident_mib

# What the Helm chart gives: 65% of 2Gi.
HEAP = "-Xmx1331m -XX:MaxDirectMemorySize=256m"
READS_A_SECOND = 20
WARM_UP_READS = 300


class Supervisor:
    """A service and an agent. The service is started again when it ends, as its pod would be."""

    def __init__(self, program: Path, home: Path, java_options: str) -> None:
        self.program, self.home, self.java_options = program, home, java_options
        self.log = (ROOT / "target" / "isolation.log").open("w")
        self.port, self.grpc_port = free_port(), free_port()
        self.restarts = 0
        self.peak_mib = 0.0
        self.stopping = threading.Event()
        self.service = self.serve()
        while not (home / "url").exists():
            if self.service.poll() is not None:
                raise RuntimeError(f"the service did not start; see {self.log.name}")
            time.sleep(0.1)
        self.agent = self.start("", "agent", "--cpu=2", "--memory=2Gi")
        self.watcher = threading.Thread(target=self.watch)
        self.watcher.start()

    def start(self, java_options: str, *arguments: str) -> "subprocess.Popen[bytes]":
        environment = {k: v for k, v in os.environ.items() if not k.startswith("BOOSTYARD_")}
        environment |= {"BOOSTYARD_HOME": str(self.home), "BOOSTYARD_JAVA_OPTS": java_options}
        command = [str(self.program), *arguments]
        return subprocess.Popen(command, env=environment, stdout=self.log, stderr=self.log)

    def serve(self) -> "subprocess.Popen[bytes]":
        ports = (f"--port={self.port}", f"--grpc-port={self.grpc_port}")
        return self.start(self.java_options, "serve", "--no-agent", *ports)

    def watch(self) -> None:
        while not self.stopping.wait(0.1):
            self.peak_mib = max(self.peak_mib, peak_resident_mib(self.service.pid))
            if self.service.poll() is not None:
                self.restarts += 1
                self.service = self.serve()

    def team(self, name: str) -> Team:
        admin = Team(self.port, self.grpc_port, (self.home / "token").read_text().strip())
        token = admin.create("/tokens", {"name": name, "team": name, "role": "member"})
        return Team(self.port, self.grpc_port, token["secret"])

    def stop(self) -> None:
        self.stopping.set()
        self.watcher.join()
        for process in (self.agent, self.service):
            process.terminate()
            process.wait()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


class Ordinary:
    """Each request says whether it succeeded."""

    def __init__(self, team: Team) -> None:
        self.team = team
        self.model = team.create("/models", model_file(trees=100))["id"]
        dataset = team.create("/datasets", SMALL_CSV)["id"]
        job = team.create("/jobs", {"data": {"train": dataset, "label": "y"}})["name"]
        team.send("GET", f"/jobs/{job}/logs?follow=true")
        self.routes = ["/jobs", f"/jobs/{job}", f"/jobs/{job}/metrics", f"/jobs/{job}/logs"]
        self.routes += [f"/datasets/{dataset}", f"/models/{self.model}"]

    def read(self, number: int) -> bool:
        return self.team.send("GET", self.routes[number % len(self.routes)])[0] == 200

    def predict(self, _: int) -> bool:
        row = b'{"rows":[{"f0":1}]}'
        return self.team.send("POST", f"/models/{self.model}/predict", row)[0] == 200

    def batch(self, _: int) -> bool:
        rows = b"f0\n" + b"1\n" * 100
        return self.team.send("POST", f"/models/{self.model}/batch-predict", rows)[0] == 200


def measure(request: Callable[[int], bool], rate: float, seconds: float) -> str:
    """The cells of a row of the table."""
    start = time.perf_counter()

    def timed(number: int) -> tuple[float, bool]:
        try:
            succeeded = request(number)
        except SERVICE_AWAY:
            succeeded = False
        return 1000 * (time.perf_counter() - start - number / rate), succeeded

    with ThreadPoolExecutor(64) as clients:
        sent = []
        for number in range(max(1, int(rate * seconds))):
            time.sleep(max(0, start + number / rate - time.perf_counter()))
            sent.append(clients.submit(timed, number))
    results = [each.result() for each in sent]
    times = np.percentile([ms for ms, _ in results], [50, 99, 100])
    failed = sum(not succeeded for _, succeeded in results)
    return f"{len(results):,} | {failed} | " + " | ".join(f"{ms:,.0f} ms" for ms in times)


def be_costly(team: Team, seconds: float, results: Connection) -> None:
    results.send(costly_requests.run(team, seconds, lambda: results.send("started")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--java-options", default=HEAP, help="of the service")
    parser.add_argument("--program", type=Path, default=ROOT / "boostyard", help="another release")
    arguments = parser.parse_args()

    (ROOT / "target").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=ROOT / "target") as home:
        supervisor = Supervisor(arguments.program, Path(home), arguments.java_options)
        try:
            ordinary = Ordinary(supervisor.team("ordinary"))
            uses = {
                "Reads": (ordinary.read, READS_A_SECOND),
                "Predictions of a row": (ordinary.predict, 5),
                "Batches of 100 rows": (ordinary.batch, 0.2),
            }
            for number in range(WARM_UP_READS):
                ordinary.read(number)
                ordinary.predict(number)

            # In a process of its own, so that it does not hold the measuring one's interpreter.
            processes = multiprocessing.get_context("spawn")
            results, theirs = processes.Pipe()
            costly = (supervisor.team("costly"), arguments.seconds, theirs)
            processes.Process(target=be_costly, args=costly, daemon=True).start()
            theirs.close()
            results.recv()
            with ThreadPoolExecutor(len(uses)) as pool:
                rows = {
                    name: pool.submit(measure, *use, arguments.seconds)
                    for name, use in uses.items()
                }
            outcomes = results.recv()
        finally:
            supervisor.stop()

    print("| The costly team | Outcomes |\n|---|---|")
    for name, ends in outcomes.items():
        print(f"| {name} | {', '.join(f'{end}: {n}' for end, n in sorted(ends.items()))} |")
    print("\n| The ordinary team | Sent | Failed | p50 | p99 | Slowest |")
    print("|---|---|---|---|---|---|")
    for name, row in rows.items():
        print(f"| {name} | {row.result()} |")
    print(f"\nRestarts: {supervisor.restarts}")
    print(f"Peak resident memory: {supervisor.peak_mib:,.0f} MiB")


if __name__ == "__main__":
    main()
