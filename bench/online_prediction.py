"""Sends single rows to a model of 500 trees at fixed rates, and prints the latencies.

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

import numpy as np
import xgboost
from local_service import Service, serving

FEATURES = [f"x{i}" for i in range(28)]
CONNECTIONS = 32
DISTINCT_REQUESTS = 2_000
WARM_UP_STEP = 10


def prepare(service: Service) -> tuple[list[bytes], list[float]]:
    """Imports the model, and returns requests with their right answers."""
    random = np.random.default_rng(1)
    rows = random.normal(size=(20_000, len(FEATURES))).round(5)
    labels = np.sin(rows).sum(axis=1) + random.logistic(size=len(rows)) > 0
    table = xgboost.DMatrix(rows, labels, feature_names=FEATURES)
    booster = xgboost.train({"objective": "binary:logistic", "eta": 0.05}, table, 500)
    booster.save_model(service.home / "model.json")
    model = service.call("POST", "/models", service.home / "model.json")["id"]
    requests = []
    for row in rows[:DISTINCT_REQUESTS].tolist():
        body = json.dumps({"rows": [dict(zip(FEATURES, row, strict=True))]})
        requests.append(
            f"POST /api/v1/models/{model}/predict HTTP/1.1\r\nHost: localhost\r\n"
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rates", type=int, nargs="+", default=[2000], help="requests a second")
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--warm-up", type=int, default=40, help="seconds at the first rate")
    arguments = parser.parse_args()

    print("| Asked | Answered a second | p50 | p99 | p99.9 | Slowest |\n|---|---|---|---|---|---|")
    with serving("-Xmx512m", "--no-agent") as service:
        load = Load(service.port, *prepare(service))
        gc.disable()
        phases = [
            (f"warming up, from {start} s", arguments.rates[0], WARM_UP_STEP)
            for start in range(0, arguments.warm_up, WARM_UP_STEP)
        ]
        phases += [(f"{rate:,}", rate, arguments.seconds) for rate in arguments.rates]
        for name, rate, seconds in phases:
            achieved, latencies = load.run(rate, seconds)
            cells = (f"{ms:.1f} ms" for ms in np.percentile(latencies, [50, 99, 99.9, 100]))
            print(f"| {name} | {achieved:,.0f} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
