"""deploy/kubeflow: its manifests, and the pods that Kubeflow Trainer would make of them."""

import http.server
import json
import os
import shutil
import socket
import ssl
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
import yaml
from kubeflow_trainer_api import models

from harness import CHECKOUT, CHURN, COMMAND, PATIENCE

RUNTIME = yaml.safe_load((CHECKOUT / "deploy/kubeflow/runtime.yaml").read_text())
TRAIN_JOB = yaml.safe_load((CHECKOUT / "deploy/kubeflow/train-job.yaml").read_text())
ROUTE = "/apis/trainer.kubeflow.org/v1alpha1/namespaces/ml/trainjobs/churn/status"


@pytest.mark.parametrize(
    ("model", "manifest"),
    [
        (models.TrainerV1alpha1ClusterTrainingRuntime, RUNTIME),
        (models.TrainerV1alpha1TrainJob, TRAIN_JOB),
    ],
)
def test_the_manifests_fit_kubeflows_models(model: Any, manifest: Any) -> None:
    # A model drops the fields that it does not know.
    assert model.from_dict(manifest).to_dict() == manifest


@pytest.fixture
def status_server(tmp_path: Path) -> Iterator[tuple[dict[str, str], list[Any]]]:
    """The variables that lead to it, and the requests that it has had."""
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append((self.path, self.headers["Authorization"], body))
            self.send_response(200)
            self.end_headers()

    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key -out ca"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*certify.split(), *names], cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "ca", tmp_path / "key")
    (tmp_path / "token").write_text("projected\n")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        variables = {
            "KUBEFLOW_TRAINER_SERVER_URL": f"https://127.0.0.1:{server.server_port}{ROUTE}",
            "KUBEFLOW_TRAINER_SERVER_CA_CERT": str(tmp_path / "ca"),
            "KUBEFLOW_TRAINER_SERVER_TOKEN": str(tmp_path / "token"),
        }
        yield variables, requests
        server.shutdown()


def test_the_pods_train_and_report_progress(status_server: Any, tmp_path: Path) -> None:
    variables, requests = status_server
    (job,) = RUNTIME["spec"]["template"]["spec"]["replicatedJobs"]
    (container,) = job["template"]["spec"]["template"]["spec"]["containers"]
    trainer = TRAIN_JOB["spec"]["trainer"]
    words = container["command"] + [a.replace("/data", str(tmp_path)) for a in trainer["args"]]
    shutil.copy(CHURN, tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    variables |= {variable["name"]: "from a Secret" for variable in container["env"]} | {
        "PATH": f"{COMMAND.parent}:{os.environ['PATH']}",
        "BOOSTYARD_JAVA_OPTS": "-XX:TieredStopAtLevel=1",
        "DMLC_TRACKER_URI": "127.0.0.1",
        "DMLC_TRACKER_PORT": str(port),
        "DMLC_NUM_WORKER": str(trainer["numNodes"]),
    }

    pods = [
        subprocess.Popen(
            [*words, "--rounds=10"], env=os.environ | variables | {"DMLC_TASK_ID": str(index)}
        )
        for index in range(trainer["numNodes"])
    ]

    assert [pod.wait(PATIENCE) for pod in pods] == [0, 0, 0]
    assert (tmp_path / "model.json").exists()
    route, authorization, body = requests[-1]
    assert (route, authorization) == (ROUTE, "Bearer projected")
    status = models.TrainerV1alpha1UpdateTrainJobStatusRequest.from_dict(body).trainer_status
    assert (status.progress_percentage, status.estimated_remaining_seconds) == (100, 0)
    assert [metric.name for metric in status.metrics] == ["train-logloss"]
