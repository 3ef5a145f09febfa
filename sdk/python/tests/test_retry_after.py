"""A service that has no room, which a real one does not do on demand."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from boostyard import ApiError, BackendConfig
from boostyard._http import Transport


def test_a_shed_request_waits_as_long_as_it_is_asked_to(monkeypatch: pytest.MonkeyPatch) -> None:
    waits = ["7", None, "3600"]

    class Shedding(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            wait = waits.pop(0)
            self.send_response(503 if wait else 201)
            if wait:
                self.send_header("Retry-After", wait)
            self.end_headers()
            answer = {"code": "busy", "detail": "no room"} if wait else {"id": "made"}
            self.wfile.write(json.dumps(answer).encode())

    pauses: list[float] = []
    monkeypatch.setattr("boostyard._http.time.sleep", pauses.append)
    with HTTPServer(("127.0.0.1", 0), Shedding) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        transport = Transport(BackendConfig(f"http://127.0.0.1:{server.server_port}", "t"))
        try:
            assert transport.post("/things", is_repeatable=False) == {"id": "made"}
            with pytest.raises(ApiError) as refusal:
                transport.post("/things")
        finally:
            server.shutdown()

    assert pauses == [pytest.approx(7.1)]
    assert refusal.value.retry_after == 3600
