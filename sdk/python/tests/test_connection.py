"""Finding the service, and outlasting its faults."""

import pickle
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import boostyard
from boostyard import BackendConfig, CommandTrainer, CustomTrainer, TrainerClient, options
from boostyard._config import locate
from harness import PATIENCE, Service, lossy_link

NOWHERE = options.AgentLabels({"zone": "moon"})


def test_no_service_is_said_at_once(tmp_path: Path) -> None:
    with pytest.raises(boostyard.ServiceUnreachableError, match="boostyard serve"):
        TrainerClient(BackendConfig(home=tmp_path)).list_jobs()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        config = BackendConfig(f"http://127.0.0.1:{closed.getsockname()[1]}", "t", retry_seconds=0)
        with pytest.raises(RuntimeError, match="cannot reach the service"):
            TrainerClient(config).list_jobs()


def test_the_homes_token_is_only_for_this_machine(tmp_path: Path) -> None:
    (tmp_path / "token").write_text("secret\n")

    assert locate(BackendConfig("http://localhost:1/", home=tmp_path)).token == "secret"
    assert locate(BackendConfig("https://boostyard.example", home=tmp_path)).token is None
    for config in (
        BackendConfig("host:1"),
        BackendConfig("http://a:b@c"),
        BackendConfig("http://a", "b\nc"),
    ):
        with pytest.raises(ValueError):
            locate(config)


def test_refusals_have_their_kind_and_survive_pickling(service: Service) -> None:
    with pytest.raises(boostyard.AccessDeniedError) as refusal:
        TrainerClient(BackendConfig(token="wrong")).list_jobs()
    assert pickle.loads(pickle.dumps(refusal.value)).code == "unauthenticated"
    with pytest.raises(boostyard.AccessDeniedError, match="member"):
        service.client_for(role="viewer").upload_dataset({"a": range(3_000_000)})


def test_lost_answers_repeat_nothing_and_pages_are_followed(
    service: Service, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr("boostyard._http._PAGE_SIZE", 2)
    token = service.call("POST", "/tokens", {"name": "t", "role": "admin", "team": "lossy"})
    lost = [b"POST /api/v1/jobs", b"GET /api/v1/jobs", b"DELETE", b"POST /api/v1/datasets"]
    with lossy_link(service.url, lost) as url:
        client = TrainerClient(BackendConfig(url, token["secret"]))
        names = [
            client.train(trainer=CommandTrainer(["true"]), options=[NOWHERE]) for _ in range(3)
        ]
        assert [job.name for job in client.list_jobs()] == names[::-1]
        for name in names:
            client.delete_job(name)
        with pytest.raises(boostyard.ServiceUnreachableError):
            client.upload_dataset({"a": [1]})

        assert (lost, client.list_jobs(), len(client.list_datasets())) == ([], [], 1)


def test_a_log_and_a_wait_go_on_through_a_restart(client: TrainerClient, service: Service) -> None:
    def count() -> None:
        import time

        for number in range(100_000):
            print(number)
            time.sleep(0.01)

    name = client.train(trainer=CustomTrainer(count))
    log = client.get_job_logs(name, follow=True)
    lines = list(iter(log.__next__, "5"))
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(client.wait_for_job_status, name, {"Cancelled"}, PATIENCE, 0.2)
        second_attempt = pool.submit(lambda: list(iter(log.__next__, "5")))
        service.stop()
        service.start()
        try:
            lines += ["5", *second_attempt.result(PATIENCE), "5"]
        finally:
            client.cancel_job(name)

    assert waiting.result().attempt == 2
    lines += log
    # A stopped node's last lines may be stored after its job has ended.
    assert lines == list(client.get_job_logs(name))[: len(lines)]
