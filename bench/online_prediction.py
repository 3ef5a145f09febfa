"""Starts a replica, sends single rows to its model of 500 trees once it is ready, and prints the
time to readiness and the latencies.

Requests are due on a fixed schedule, and latency counts from when one was due, so a stall shows
in every request that it delays. Every answer is compared with XGBoost's prediction.
"""

import argparse
import gc
import json
import selectors
import socket
import time
from collections import deque
from http.client import HTTPConnection
from pathlib import Path

import numpy as np
import xgboost
from local_service import ROOT, Service, new_home, serving

FEATURES = [f"x{i}" for i in range(28)]
CONNECTIONS = 32
DISTINCT_REQUESTS = 2_000
FIRST_REQUESTS = 20_000


def prepare(service: Service) -> tuple[list[bytes], list[float]]:
    """Registers the model under an alias, and returns requests with their right answers."""
    random = np.random.default_rng(1)
    rows = random.normal(size=(20_000, len(FEATURES))).round(5)
    labels = np.sin(rows).sum(axis=1) + random.logistic(size=len(rows)) > 0
    table = xgboost.DMatrix(rows, labels, feature_names=FEATURES)
    booster = xgboost.train({"objective": "binary:logistic", "eta": 0.05}, table, 500)
    booster.save_model(service.home / "model.json")
    service.call("POST", "/models?register=waves", service.home / "model.json")
    service.call("PUT", "/registry/waves/aliases/champion", {"version": 1})
    requests = []
    for row in rows[:DISTINCT_REQUESTS].tolist():
        body = json.dumps({"rows": [dict(zip(FEATURES, row, strict=True))]})
        requests.append(
            "POST /api/v1/models/waves@champion/predict HTTP/1.1\r\nHost: localhost\r\n"
            f"Authorization: {service.authorization}\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
    return requests, booster.predict(table)[:DISTINCT_REQUESTS].tolist()


class Load:
    """Keep-alive connections, each with at most one request in flight."""

    def __init__(self, port: int, requests: list[bytes], expected: list[float]) -> None:
        self.port, self.requests, self.expected = port, requests, expected
        self.selector = selectors.SelectSelector()  # epoll waits in whole milliseconds.
        self.idle: deque[socket.socket] = deque(self.connect() for _ in range(CONNECTIONS))
        self.answers: dict[socket.socket, bytes] = {}

    def connect(self) -> socket.socket:
        connection = socket.create_connection(("127.0.0.1", self.port))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return connection

    def run(self, rate: int, seconds: float) -> tuple[float, list[float]]:
        """The answers a second, and each one's latency in milliseconds."""
        total, sent = int(rate * seconds), 0
        latencies: list[float] = []
        start = time.perf_counter()
        while len(latencies) < total:
            while self.idle and sent < total and start + sent / rate <= time.perf_counter():
                connection = self.idle.pop()
                connection.sendall(self.requests[sent % len(self.requests)])
                self.selector.register(connection, selectors.EVENT_READ, (connection, sent))
                sent += 1
            wait = start + sent / rate - time.perf_counter() if self.idle and sent < total else 1
            for key, _ in self.selector.select(max(wait, 0)):
                connection, number = key.data
                if self.receive(connection, number):
                    latencies.append(1000 * (time.perf_counter() - start - number / rate))
        return total / (time.perf_counter() - start), latencies

    def receive(self, connection: socket.socket, number: int) -> bool:
        """Whether the answer is now whole."""
        more = connection.recv(1 << 16)
        answer = self.answers.pop(connection, b"") + more
        if not more or not b"HTTP/1.1 200".startswith(answer[:12]):
            raise RuntimeError(f"request {number} failed: {answer!r}")
        if not answer.endswith((b"]}", b"\r\n0\r\n\r\n")) or (
            b"chunked" in answer and answer.endswith(b"]}")
        ):
            self.answers[connection] = answer
            return False
        value = json.loads(answer[answer.index(b"{") : answer.rindex(b"}") + 1])["predictions"][0]
        if abs(value - self.expected[number % len(self.expected)]) > 1e-6:
            raise RuntimeError(f"request {number} got a wrong prediction: {answer!r}")
        self.selector.unregister(connection)
        if b"Connection: close" in answer:
            connection.close()
            connection = self.connect()
        self.idle.append(connection)
        return True


def await_readiness(service: Service) -> None:
    while True:
        connection = HTTPConnection("127.0.0.1", service.port)
        connection.request("GET", "/actuator/health/readiness")
        status = connection.getresponse().status
        connection.close()
        if status == 200:
            return
        time.sleep(0.1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rates", type=int, nargs="+", default=[2000], help="requests a second")
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--first", type=int, default=FIRST_REQUESTS, help="requests shown apart")
    parser.add_argument("--java-options", default="-Xmx512m")
    parser.add_argument("--program", type=Path, default=ROOT / "boostyard")
    arguments = parser.parse_args()

    with new_home() as home:
        with serving("-Xmx512m", "--no-agent", program=arguments.program, home=home) as service:
            requests, expected = prepare(service)
        gc.disable()
        start = time.perf_counter()
        with serving(
            arguments.java_options, "--no-agent", program=arguments.program, home=home
        ) as service:
            listening = time.perf_counter() - start
            await_readiness(service)
            ready = time.perf_counter() - start
            print(f"Listening after {listening:.1f} s, ready after {ready:.1f} s\n")
            measure(Load(service.port, requests, expected), arguments)


def measure(load: Load, arguments: argparse.Namespace) -> None:
    rate = arguments.rates[0]
    phases = [(f"The first {arguments.first:,}, at {rate:,}", rate, arguments.first / rate)]
    phases += [(f"{rate:,}", rate, arguments.seconds) for rate in arguments.rates]
    print("| Asked | Answered a second | p50 | p99 | p99.9 | Slowest |\n|---|---|---|---|---|---|")
    for name, rate, seconds in phases:
        achieved, latencies = load.run(rate, seconds)
        cells = (f"{ms:.1f} ms" for ms in np.percentile(latencies, [50, 99, 99.9, 100]))
        print(f"| {name} | {achieved:,.0f} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
