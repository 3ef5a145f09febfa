"""The costliest requests that the limits allow, each repeated by several clients of one team."""

import gzip
import json
import socket
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from typing import Any

import grpc  # type: ignore[import-untyped]

SMALL_CSV = b"x,y\n" + b"".join(b"%d,%d\n" % (row, row % 7) for row in range(100))
SERVICE_AWAY = (OSError, HTTPException)


@dataclass(frozen=True)
class Team:
    port: int
    grpc_port: int
    token: str

    def send(self, method: str, route: str, body: bytes | None = None) -> tuple[int, bytes]:
        connection = HTTPConnection("127.0.0.1", self.port, timeout=300)
        try:
            headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
            connection.request(method, "/api/v1" + route, body, headers)
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def create(self, route: str, body: object) -> Any:
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        status, answer = self.send("POST", route, content)
        if status >= 300:
            raise RuntimeError(f"POST {route}: {answer.decode()}")
        return json.loads(answer)


def model_file(trees: int = 1, features: int = 1, classes: int = 0) -> bytes:
    """A model of stumps."""
    stump = {
        "tree_param": {"num_nodes": "3", "size_leaf_vector": "1"},
        "left_children": [1, -1, -1],
        "right_children": [2, -1, -1],
        "split_indices": [0, 0, 0],
        "split_conditions": [0.5, -0.25, 0.25],
        "default_left": [1, 0, 0],
        "base_weights": [0.0, -0.25, 0.25],
        "loss_changes": [1.0, 0.0, 0.0],
        "sum_hessian": [2.0, 1.0, 1.0],
    }
    model = {
        "gbtree_model_param": {"num_trees": str(trees)},
        "tree_info": [0] * trees,
        "trees": [{"id": index, **stump} for index in range(trees)],
    }
    sizes = {"base_score": "0.5", "num_class": str(classes), "num_feature": str(features)}
    learner = {
        "attributes": {},
        "feature_names": [],
        "feature_types": [],
        "gradient_booster": {"name": "gbtree", "model": model},
        "learner_model_param": sizes,
        "objective": {"name": "multi:softprob" if classes else "reg:squarederror"},
    }
    return json.dumps({"learner": learner}).encode()


class Costly:
    """Each kind of request returns how it ended: an HTTP status, or a gRPC code."""

    def __init__(self, team: Team) -> None:
        self.team = team
        self.small = team.create("/models", model_file())["id"]
        self.classes = team.create("/models", model_file(classes=100_000))["id"]
        self.wide = team.create("/models", model_file(features=1_000_000))["id"]
        self.large_file = model_file(trees=60_000)
        self.large = team.create("/models", self.large_file)["id"]
        self.data = {"train": team.create("/datasets", SMALL_CSV)["id"], "label": "y"}

    def kinds(self) -> dict[str, tuple[int, Callable[[], object]]]:
        """By name, how many clients repeat each kind, and one request of it."""
        rows = b'{"rows":[' + b'{"f0":0.1255},' * 1_149_999 + b'{"f0":1}]}'
        explained = b'{"contributions":true,"rows":[{"f0":1}]}'
        nested = b'{"params":{"seed":[' + b'{"":{"":{"":{"":{}}}}},' * 180_000 + b"1]}}"
        columns = b",".join(b"c%d" % column for column in range(100_000))
        wide_csv = gzip.compress(columns + (b"\n" + b"1," * 99_999 + b"1") * 100)
        long_row = b",".join([b"a" * 1_000_000] * 32)
        long_csv = gzip.compress(b"\n".join([columns[: columns.index(b",c32,")], *[long_row] * 6]))
        return {
            "1,150,000 rows of JSON": (6, self.post(f"/models/{self.small}/predict", rows)),
            "400,000 rows over gRPC": (3, self.grpc_prediction),
            "1,000,000 contributions": (2, self.post(f"/models/{self.wide}/predict", explained)),
            "4 MiB of nested parameters": (2, self.post("/parameters/check", nested)),
            "A batch that is never read": (8, self.unread_batch),
            "An upload of 100,000 columns": (1, lambda: self.keep_briefly("/datasets", wide_csv)),
            "An upload of 32 MB rows": (2, lambda: self.keep_briefly("/datasets", long_csv)),
            "An import of 60,000 trees": (1, lambda: self.keep_briefly("/models", self.large_file)),
            "Its conversion": (1, self.get(f"/models/{self.large}/file?format=ubjson")),
            "A page of large jobs": (4, self.get("/jobs?page_size=1000")),
            "A job with 400 KB of tags": (1, self.large_spec),
            "A job of 100,000 trees": (1, self.large_job),
        }

    def get(self, route: str) -> Callable[[], int]:
        return lambda: self.team.send("GET", route)[0]

    def post(self, route: str, body: bytes) -> Callable[[], int]:
        return lambda: self.team.send("POST", route, body)[0]

    def keep_briefly(self, route: str, body: bytes) -> int:
        status, answer = self.team.send("POST", route, body)
        if status == 201:
            self.team.send("DELETE", f"{route}/{json.loads(answer)['id']}")
        return status

    def grpc_prediction(self) -> str:
        row = b"\x12\x11\x0a\x0f\x0a\x02f0\x12\x09\x11" + bytes(8)  # rows: {"f0": 0.0}
        request = b"\x0a\x24" + self.small.encode() + row * 400_000
        options = [("grpc.max_receive_message_length", -1), ("grpc.enable_http_proxy", 0)]
        with grpc.insecure_channel(f"127.0.0.1:{self.team.grpc_port}", options) as channel:
            try:
                predict = channel.unary_unary("/boostyard.v1.ModelService/Predict")
                predict(request, metadata=[("authorization", f"Bearer {self.team.token}")])
            except grpc.RpcError as error:
                return str(error.code().name)
        return "OK"

    def unread_batch(self) -> str:
        body = "f0\n" + "1\n" * 1_000
        with socket.create_connection(("127.0.0.1", self.team.port)) as connection:
            connection.sendall(
                f"POST /api/v1/models/{self.classes}/batch-predict HTTP/1.1\r\nHost: localhost\r\n"
                f"Authorization: Bearer {self.team.token}\r\n"
                f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
            )
            time.sleep(15)
        return "left"

    def large_spec(self) -> int:
        """The job waits for ever, so the team's queue and its pages grow."""
        time.sleep(0.5)
        tags = {str(tag): "a" * 4_000 for tag in range(100)}
        spec = {"data": self.data, "tags": tags, "agent_labels": {"zone": "none"}}
        return self.team.send("POST", "/jobs", json.dumps(spec).encode())[0]

    def large_job(self) -> object:
        spec = {"data": self.data, "params": {"num_parallel_tree": 20_000}, "num_boost_round": 5}
        status, answer = self.team.send("POST", "/jobs", json.dumps(spec).encode())
        if status != 201:
            return status
        route = f"/jobs/{json.loads(answer)['name']}"
        while (state := json.loads(self.team.send("GET", route)[1])["status"]) not in (
            "Complete",
            "Failed",
        ):
            time.sleep(1)
        return state


def run(team: Team, seconds: float, started: Callable[[], None]) -> dict[str, Counter[str]]:
    """Returns how the requests of each kind ended. Some are still open, until the process ends.

    In the first half of the time the kinds take turns, so that each has its team's whole share.
    In the second they all run at once.
    """
    kinds = Costly(team).kinds()
    outcomes: dict[str, list[str]] = {name: [] for name in kinds}

    start = time.monotonic()

    def is_due(name: str) -> bool:
        turn = int(2 * len(kinds) * (time.monotonic() - start) / seconds)
        return turn >= len(kinds) or list(kinds)[turn] == name

    def repeat(name: str, request: Callable[[], object]) -> None:
        while True:
            while not is_due(name):
                time.sleep(0.1)
            try:
                outcomes[name].append(str(request()))
            except SERVICE_AWAY:
                outcomes[name].append("no answer")
            if outcomes[name][-1] not in ("200", "201", "OK"):
                time.sleep(1)  # As Retry-After asks.

    started()
    for name, (clients, request) in kinds.items():
        for _ in range(clients):
            threading.Thread(target=repeat, args=(name, request), daemon=True).start()
    time.sleep(seconds)
    return {name: Counter(list(ends)) for name, ends in outcomes.items()}
