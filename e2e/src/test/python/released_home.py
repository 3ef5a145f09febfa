"""Fills a home with a released build, and records what that build answers, for UpgradeTest.

    released_home.py COMMAND SDK OUT

COMMAND is the release's bin/boostyard, and SDK the folder that holds its Python package. OUT gets
h2.tar.gz and postgres.tar.gz, which e2e/src/test/resources/released/README.md describes. It needs
Linux and Debian's PostgreSQL binaries.
"""

import argparse
import contextlib
import gzip
import hashlib
import json
import os
import pickle
import re
import shutil
import signal
import socket
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import dask.dataframe as dd
import httpx
import numpy as np
import pandas as pd
import xgboost as xgb

ROWS = 120
JSON_ROWS = 12
PATIENCE_SECONDS = 180
# The authority that signs the kit lasts 30 years.
KIT_LIFE = f"{29 * 365}d"

FUNCTION = """
def leave_files():
    import numpy
    import xgboost
    from boostyard import report_progress

    rows = numpy.random.default_rng(0).normal(size=(50, 2))
    data = xgboost.DMatrix(rows, rows.sum(axis=1), feature_names=["x", "z"])
    xgboost.train({"max_depth": 2}, data, 3).save_model("model.ubj")
    with open("bytes.bin", "wb") as file:
        file.write(bytes(range(256)))
    report_progress(1, 1, {"loss": 0.25})
    print("left two files")
"""

type Json = dict[str, Any]


@dataclass
class Source:
    """A file or a folder under inputs/, and some of its rows as a JSON request has them."""

    name: str
    rows: list[Json]
    options: dict[str, str] = field(default_factory=dict)


def table() -> pd.DataFrame:
    random = np.random.default_rng(7)
    frame = pd.DataFrame(
        {
            "x": random.normal(size=ROWS).round(2),
            "z": random.uniform(0, 9, ROWS).round(1),
            "plan": random.choice(["free", "pro", "größer"], ROWS),
            "day": pd.Timestamp("2024-01-01")
            + pd.to_timedelta(random.integers(0, 12, ROWS), unit="D"),
            "wait": pd.to_timedelta(random.integers(1, 96, ROWS), unit="h"),
            "flag": random.random(ROWS) < 0.5,
        }
    )
    # Odd days differ from even ones, so dates as categories give other trees than as numbers.
    signal_ = frame.x + frame.z / 4 + (frame.plan == "pro") + 2 * (frame.day.dt.day % 2)
    signal_ += frame.wait.dt.total_seconds() / 86400 + 1.5 * frame.flag
    return frame.assign(y=(signal_ + random.normal(size=ROWS)).round(2))


def first_rows(frame: pd.DataFrame) -> list[Json]:
    rows: list[Json] = json.loads(frame.head(JSON_ROWS).to_json(orient="records"))
    return rows


def write_inputs(folder: Path) -> dict[str, Source]:
    folder.mkdir()
    whole = table()
    plain = whole[["x", "z", "plan", "y"]]
    high = whole.y > whole.y.median()
    plain.to_csv(folder / "plain.csv", index=False)
    plain.assign(y=high.map({True: "true", False: "false"})).to_csv(
        folder / "flags.tsv.gz", sep="\t", index=False, compression={"method": "gzip", "mtime": 0}
    )
    plain.assign(y=pd.qcut(plain.y, 3, ["low", "middle", "high"])).to_parquet(
        folder / "classes.parquet", index=False
    )
    # The gaps have the highest labels, so -999 as a number would take the other branch.
    gaps = plain.assign(x=plain.x.mask(plain.y > plain.y.quantile(0.7), -999))
    gaps.to_csv(folder / "gaps.csv", index=False)
    german = whole[["x", "z", "day", "y"]]
    german.to_csv(folder / "german.csv", sep=";", decimal=",", date_format="%d/%m/%Y", index=False)
    sparse = [
        {"f0": x, "f3": z} if z > 3 else {"f0": x} for x, z in zip(plain.x, plain.z, strict=True)
    ]
    (folder / "sparse.libsvm").write_text(
        "".join(
            f"{int(label)} {' '.join(f'{name[1:]}:{value}' for name, value in row.items())}\n"
            for label, row in zip(high, sparse, strict=True)
        )
    )
    parts = plain.assign(year=np.where(high, 2024, 2023))
    for year, part in parts.groupby("year"):
        (folder / f"parts/year={year}").mkdir(parents=True)
        part.drop(columns="year").to_csv(folder / f"parts/year={year}/a.csv", index=False)

    special = whole.assign(day=whole.day.dt.strftime("%Y-%m-%d"))
    dd.from_pandas(special, npartitions=1).to_parquet(
        folder, name_function=lambda _: "dask.parquet"
    )
    ticks = pd.read_parquet(folder / "dask.parquet").wait.astype("int64").to_numpy()
    special = special.assign(wait=ticks, __null_dask_index__=range(ROWS))

    rows = first_rows(plain)
    gap_rows = first_rows(gaps)
    require(any(row["x"] == -999 for row in gap_rows), "no JSON row has -999")
    return {
        "plain": Source("plain.csv", [*rows, {"x": None, "z": "4.5", "plan": "unseen"}]),
        "flags": Source("flags.tsv.gz", rows),
        "classes": Source("classes.parquet", rows),
        "gaps": Source("gaps.csv", [*gap_rows, {**rows[0], "x": "-999"}], {"missing": "-999"}),
        "german": Source(
            "german.csv",
            first_rows(german.assign(day=german.day.dt.strftime("%Y-%m-%d"))),
            {"decimal": "comma", "date_order": "dmy"},
        ),
        "sparse": Source("sparse.libsvm", sparse[:JSON_ROWS]),
        "parts": Source("parts", first_rows(parts)),
        "dask": Source("dask.parquet", first_rows(special)),
    }


class Service:
    """The released service, and the exchanges with it that the test is to repeat."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.url = (folder / "home/url").read_text().strip()
        self.tokens = {"operator": (folder / "home/token").read_text().strip()}
        self.exchanges: list[Json] = []
        self.http = httpx.Client(
            base_url=f"{self.url}/api/v1", timeout=PATIENCE_SECONDS, trust_env=False
        )

    def send(self, method: str, path: str, who: str = "operator", **body: Any) -> httpx.Response:
        headers = {"Authorization": f"Bearer {self.tokens[who]}"}
        content = None
        if "json" in body:
            content, headers["Content-Type"] = json.dumps(body["json"]).encode(), "application/json"
        elif "file" in body:
            content = (self.folder / body["file"]).read_bytes()
            headers["Content-Type"] = body["content_type"]
        return self.http.request(method, path, headers=headers, content=content)

    def call(self, method: str, path: str, who: str = "operator", **body: Any) -> Any:
        answer = self.send(method, path, who, **body)
        require(answer.is_success, f"{method} {path}: {answer.text}")
        return answer.json() if answer.content else None

    def record(
        self,
        group: str,
        method: str,
        path: str,
        who: str = "operator",
        status: int = 200,
        **body: Any,
    ) -> None:
        answer = self.send(method, path, who, **body)
        require(answer.status_code == status, f"{method} {path}: {answer} {answer.text[:500]}")
        expected: Json
        if answer.is_error:
            expected = {"json": {"code": answer.json()["code"]}}
        elif re.search(r"/(file|model)(\?|$)", path):
            expected = {"sha256": hashlib.sha256(answer.content).hexdigest()}
        elif answer.headers["Content-Type"].startswith("text/"):
            expected = {"text": answer.text}
        else:
            expected = {"json": answer.json()}
        request = {"method": method, "path": path, "token": who, **body}
        self.exchanges.append({"group": group, "request": request, "status": status, **expected})

    def body_of(self, name: str) -> dict[str, str]:
        """A folder travels as a form, which is kept as a file so that the test can send it too."""
        source = self.folder / "inputs" / name
        if source.is_file():
            return {"file": f"inputs/{name}", "content_type": "application/octet-stream"}
        parts = [
            ("file", (str(part.relative_to(source)), part.read_bytes()))
            for part in sorted(source.rglob("*.csv"))
        ]
        kind = "multipart/form-data; boundary=between-parts"
        form = httpx.Request("POST", self.url, files=parts, headers={"Content-Type": kind})
        source.with_suffix(".form").write_bytes(form.read())
        return {"file": f"inputs/{name}.form", "content_type": kind}

    def upload(self, source: Source, who: str = "operator") -> str:
        query = httpx.QueryParams(filename=source.name, **source.options)
        return str(self.call("POST", f"/datasets?{query}", who, **self.body_of(source.name))["id"])

    def job(self, name: str) -> Json:
        job: Json = self.call("GET", f"/jobs/{name}")
        require(job["status"] != "Failed", f"{name} failed: {job['error']}")
        return job

    def train(self, spec: Json) -> str:
        self.call("POST", "/jobs", json=spec)
        wait_until(lambda: self.job(spec["name"])["status"] == "Complete")
        return str(self.job(spec["name"])["model"])

    def suspend_midway(self, spec: Json, agent: int) -> None:
        """Checkpoints come once a second, so a job this small gets one only if it is held up."""
        name = spec["name"]
        wait_until(lambda: not children(agent))
        self.call("POST", "/jobs", json=spec)
        wait_until(lambda: self.job(name)["status"] == "Running")
        [node] = children(agent)
        try:
            while True:
                os.kill(node, signal.SIGSTOP)
                time.sleep(0.1)
                if self.job(name)["progress"]["round"] >= spec["num_boost_round"] // 3:
                    break
                os.kill(node, signal.SIGCONT)
                time.sleep(0.003)
            self.call("POST", f"/jobs/{name}/suspend")
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.kill(node, signal.SIGCONT)
        wait_until(lambda: self.job(name)["status"] == "Suspended" and not children(agent))
        reached = self.job(name)["progress"]["round"]
        require(reached < spec["num_boost_round"], f"{name} was suspended too late")


def fill(service: Service, sources: dict[str, Source], agent: int) -> Json:
    """Returns the datasets' ids, the jobs' specs and, by model, the source that it can predict."""
    datasets = {name: service.upload(source) for name, source in sources.items()}
    specs: dict[str, Json] = {}

    def spec(name: str, source: str, params: Json, **more: Any) -> Json:
        data = {"train": datasets[source], "label": "y", **more.pop("data", {})}
        specs[name] = {
            "name": name,
            "data": data,
            "params": {"max_depth": 3, **params},
            "num_boost_round": 6,
            **more,
        }
        return specs[name]

    logistic = {"objective": "binary:logistic"}
    sampling = {"max_depth": 2, "eta": 0.05, "subsample": 0.7, "colsample_bynode": 0.7, "seed": 5}
    complete = [
        spec("flags", "flags", logistic, tags={"owner": "Zoë"}),
        spec("classes", "classes", {}, num_boost_round=3, num_nodes=2),
        spec("gaps", "gaps", {}),
        spec("german", "german", {}),
        spec("sparse", "sparse", logistic, data={"label": "label"}),
        spec("parts", "parts", {}),
        spec("dask", "dask", {"max_depth": 4}),
        spec(
            "early-stopped",
            "plain",
            {"eta": 0.9},
            data={"validation_fraction": 0.3},
            num_boost_round=50,
            early_stopping_rounds=3,
            keep_all_rounds=True,
        ),
        spec("a-uninterrupted", "plain", sampling, num_boost_round=120),
    ]
    source_of = {id_: name for name, id_ in datasets.items()}
    models = {service.train(each): source_of[each["data"]["train"]] for each in complete}

    def model_of(job: str) -> Any:
        return service.call("GET", f"/models/{service.job(job)['model']}")

    stopped = model_of("early-stopped")
    require(stopped["best_iteration"] + 1 < stopped["rounds"] < 50, "no job has stopped early")
    for job, features in {"dask": {"day", "wait", "flag"}, "german": {"day"}}.items():
        used = model_of(job)["importances"]["gain"].keys()
        require(features <= used, f"{job} splits only on {list(used)}")

    service.suspend_midway(spec("a", "plain", sampling, num_boost_round=120), agent)
    service.suspend_midway(spec("b", "dask", {"max_depth": 2}, num_boost_round=120), agent)

    code = {"source": FUNCTION, "function": "leave_files"}
    models[service.train({"name": "function", "code": code})] = "plain"

    frame = table().astype({"plan": "category"})
    data = xgb.DMatrix(frame[["x", "z", "plan"]], frame.y, enable_categorical=True)
    for rounds, name in enumerate(["stock.json", "stock.ubj"], 3):
        xgb.train({"max_depth": 3}, data, rounds).save_model(service.folder / "inputs" / name)
        models[service.call("POST", "/models", **service.body_of(name))["id"]] = "plain"
    return {"datasets": datasets, "specs": specs, "models": models}


def add_tokens(service: Service) -> None:
    requests: dict[str, Json] = {
        "other": {"team": "risk", "role": "member", "max_priority": 3},
        "viewer": {"role": "viewer"},
        "revoked": {"role": "admin"},
    }
    for name, request in requests.items():
        token = service.call("POST", "/tokens", json={"name": name, **request})
        service.tokens[name] = token["secret"]
        if name == "revoked":
            service.call("DELETE", f"/tokens/{token['id']}")


def write_pickles(folder: Path) -> None:
    # Not at the top: main chooses which SDK this is.
    import boostyard

    folder.mkdir()
    frame = table()
    plain, timed = frame[["x", "z", "plan"]], frame[["x", "day", "wait"]]
    labels = np.where(frame.y > frame.y.median(), 2, 1)
    small: Json = {"n_estimators": 5, "max_depth": 3}
    result = boostyard.train({"max_depth": 3}, plain, frame.y, num_boost_round=5, progress=False)
    regressor = boostyard.BoostyardRegressor(**small).fit(timed, frame.y)
    require(all(regressor.feature_importances_ > 0), "the regressor leaves a column unused")
    for name, fitted, rows in [
        ("result", result, plain),
        ("classifier", boostyard.BoostyardClassifier(**small).fit(plain, labels), plain),
        ("regressor", regressor, timed),
    ]:
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(fitted))
        rows.head(30).to_parquet(folder / f"{name}.parquet")


def record_contents(service: Service) -> None:
    def items(path: str) -> list[Json]:
        found: list[Json] = service.call("GET", path)["items"]
        return found

    for path in ["/jobs", "/job-summaries", "/models"]:
        service.record("jobs", "GET", path)
    for job in items("/jobs"):
        path = f"/jobs/{job['name']}"
        for part in ["", "/summary", "/logs", "/metrics", "/events", "/artifacts"]:
            service.record("jobs", "GET", path + part)
        for artifact in items(f"{path}/artifacts"):
            query = httpx.QueryParams(step=artifact["step"], path=artifact["path"])
            service.record("files", "GET", f"{path}/artifacts/file?{query}")
        if job["model"]:
            service.record("files", "GET", f"{path}/model")
    service.record("datasets", "GET", "/datasets")
    for dataset in items("/datasets"):
        for part in ["", "/description", "/preview", "/files"]:
            service.record("datasets", "GET", f"/datasets/{dataset['id']}{part}")
    for model in items("/models"):
        for part in ["", "/signature", "/tree?index=0", "/file", "/file?format=ubjson"]:
            service.record("files", "GET", f"/models/{model['id']}{part}")


def record_predictions(service: Service, sources: dict[str, Source], made: Json) -> None:
    for model, name in made["models"].items():
        source, path = sources[name], f"/models/{model}"
        rows = {"rows": source.rows, "margins": True, "contributions": True}
        service.record("predictions", "POST", f"{path}/predict", json=rows)
        service.record(
            "predictions", "POST", f"{path}/batch-predict?dataset={made['datasets'][name]}"
        )
        # The model itself must remember what is missing.
        options = {key: value for key, value in source.options.items() if key != "missing"}
        query = httpx.QueryParams(filename=source.name, **options)
        upload: Json = service.body_of(source.name)
        service.record("predictions", "POST", f"{path}/batch-predict?{query}", **upload)


def record_rights(service: Service, made: Json, others_dataset: str) -> None:
    dataset = f"/datasets/{made['datasets']['flags']}"
    model = f"/models/{service.job('flags')['model']}"
    for method, path, who, status in [
        ("GET", "/tokens", "operator", 200),
        ("GET", "/sites", "operator", 200),
        ("GET", f"/datasets/{others_dataset}", "operator", 404),
        *[("GET", "/tokens/self", who, 200) for who in ["operator", "viewer", "other"]],
        *[("GET", path, "viewer", 200) for path in [dataset, model, "/jobs/flags"]],
        *[("DELETE", path, "viewer", 403) for path in [dataset, model, "/jobs/flags"]],
        *[("GET", path, "other", 404) for path in [dataset, model, "/jobs/flags"]],
        *[("GET", path, "other", 200) for path in ["/datasets", "/models", "/jobs"]],
        ("GET", f"/datasets/{others_dataset}/preview", "other", 200),
        ("GET", "/tokens", "other", 403),
        ("GET", "/jobs", "revoked", 401),
    ]:
        service.record("rights", method, path, who, status)


def make(command: Path, sdk: Path, folder: Path, database_url: str | None) -> None:
    sources = write_inputs(folder / "inputs")
    os.environ["BOOSTYARD_HOME"] = str(folder / "home")
    database = {"BOOSTYARD_DB_URL": database_url} if database_url else {}
    with running([command, "serve", "--no-agent", "--port=0", "--grpc-port=0"], database):
        wait_until((folder / "home/url").exists)
        service = Service(folder)
        # An agent's home holds environments, which are full of this machine's paths.
        agent_settings = {
            "BOOSTYARD_HOME": str(folder.with_name(f"{folder.name}-agent")),
            "BOOSTYARD_URL": service.url,
            "BOOSTYARD_TOKEN": service.tokens["operator"],
            "BOOSTYARD_KEEP_WARM_SECONDS": "0",
        }
        flags = ["--name=released", "--slots=2", "--cpu=2", "--allow-code", "--drain-timeout=0"]
        with running([command, "agent", *flags, "--python", sys.executable], agent_settings) as pid:
            made = fill(service, sources, pid)
            write_pickles(folder / "pickles")
        add_tokens(service)
        others_dataset = service.upload(sources["gaps"], "other")
        run(command, "sites", "add", "north", "--expires-in", KIT_LIFE, "--out", folder / "kit")
        record_contents(service)
        record_predictions(service, sources, made)
        record_rights(service, made, others_dataset)

        script = Path(__file__).with_name("released_pickles.py")
        other = service.tokens["other"]
        printed = run(
            sys.executable, script, folder / "pickles", sdk, PYTHONPATH=str(sdk), OTHER_TOKEN=other
        )
        # The other team is to lack the pickles' models in the test too.
        for model in service.call("GET", "/models", "other")["items"]:
            service.call("DELETE", f"/models/{model['id']}", "other")
    answers = {
        "tokens": service.tokens,
        "datasets": made["datasets"],
        "specs": made["specs"],
        "pickles": json.loads(printed),
        "exchanges": service.exchanges,
    }
    (folder / "answers.json").write_text(json.dumps(answers))


@contextlib.contextmanager
def running(command: list[str | Path], settings: dict[str, str]) -> Iterator[int]:
    with subprocess.Popen(command, env=os.environ | settings, stdin=subprocess.DEVNULL) as process:
        try:
            yield process.pid
        finally:
            process.terminate()


@contextlib.contextmanager
def postgres(dump: Path) -> Iterator[str]:
    """Gives the URL of an empty database, which is dumped at the end."""
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
    user = ["runuser", "-u", "postgres", "--"] if os.getuid() == 0 else []
    data = run(*user, "mktemp", "-d").strip()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"postgresql://boostyard@127.0.0.1:{port}/postgres"
    control: list[str | Path] = [*user, programs / "pg_ctl", "--wait", "-D", data]
    try:
        flags = ["--username=boostyard", "--auth=trust", "--encoding=UTF8", "--no-locale"]
        run(*user, programs / "initdb", *flags, data)
        run(*control, "start", f"--log={data}/log", "-o", f"-h 127.0.0.1 -p {port} -k {data}")
        try:
            yield url
            # With inserts and without psql's own commands, JDBC can run the dump.
            sql = run(programs / "pg_dump", "--no-owner", "--no-privileges", "--inserts", url)
            dump.write_text(re.sub(r"(?m)^\\(un)?restrict .*\n", "", sql))
        finally:
            run(*control, "stop")
    finally:
        shutil.rmtree(data)


def pack(folder: Path, archive: Path, private: list[str]) -> None:
    def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        return entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)

    host = re.compile(rf"\b{re.escape(socket.gethostname())}\b")
    for file in filter(Path.is_file, folder.rglob("*")):
        content = file.read_bytes()
        for text in private:
            require(text.encode() not in content, f"{file.name} holds {text}")
        # A short name would turn up in binary files by chance.
        if file.suffix in (".json", ".sql"):
            require(not host.search(content.decode()), f"{file.name} holds the host's name")
    with gzip.GzipFile(archive, "wb", mtime=0) as out, tarfile.open(fileobj=out, mode="w") as tar:
        for entry in sorted(folder.iterdir()):
            tar.add(entry, entry.name, filter=anonymous)


def run(*command: str | Path, **settings: str) -> str:
    return subprocess.check_output(command, env=os.environ | settings, cwd="/", text=True)


def children(pid: int) -> list[int]:
    found: list[int] = []
    for thread in Path(f"/proc/{pid}/task").iterdir():
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            found += map(int, (thread / "children").read_text().split())
    return found


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        require(time.monotonic() < deadline, "the released build takes too long")
        time.sleep(0.01)


def require(condition: bool, problem: str) -> None:
    if not condition:
        raise RuntimeError(problem)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    for name in ["command", "sdk", "out"]:
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    arguments = parser.parse_args()
    command, sdk, out = arguments.command, arguments.sdk, arguments.out
    require((sdk / "boostyard").is_dir(), f"{sdk} does not hold the package boostyard")
    sys.path.insert(0, str(sdk))
    for name in [name for name in os.environ if name.startswith("BOOSTYARD_")]:
        del os.environ[name]
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        paths = [scratch, command.parents[1], sdk, sys.prefix, Path(sys.prefix).resolve()]
        private = [*map(str, paths), f"{Path.home()}/"]
        for name in ["h2", "postgres"]:
            folder = Path(scratch, name)
            folder.mkdir()
            database = contextlib.nullcontext() if name == "h2" else postgres(folder / "dump.sql")
            with database as url:
                make(command, sdk, folder, url)
            pack(folder, out / f"{name}.tar.gz", private)


if __name__ == "__main__":
    main()
