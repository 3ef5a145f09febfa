import { execFile, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";

export const CHECKOUT = join(import.meta.dirname, "../../..");
export const PYTHON = join(CHECKOUT, ".venv/bin/python");
const COMMAND = join(CHECKOUT, "cli/target/boostyard/bin/boostyard");

/** As in e2e's Command, which says why. */
const SHORT_LIVED = "-XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0";

/** Below the range that the system hands out, so that nothing takes it during a restart. */
async function freePort() {
  const server = createServer().listen(randomInt(10_000, 20_000), "127.0.0.1");
  try {
    await once(server, "listening");
  } catch {
    return freePort();
  }
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function stop(child) {
  if (child && child.exitCode === null && child.signalCode === null) {
    child.kill();
    await once(child, "exit");
  }
}

/** The built `boostyard serve`, and an agent that outlives its restarts. */
export class Service {
  folder = mkdtempSync(join(tmpdir(), "boostyard-ui-"));
  /** Jobs' code can see this folder. */
  shared = join(this.folder, "shared");
  environment = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("BOOSTYARD_"))),
    BOOSTYARD_HOME: join(this.folder, "home"),
    BOOSTYARD_JAVA_OPTS: `${SHORT_LIVED} -XX:+UseSerialGC -XX:-UseParallelGC -XX:MetaspaceSize=256m`,
    BOOSTYARD_CHILD_JAVA_OPTS: SHORT_LIVED,
    BOOSTYARD_WARM_UP: "0",
    BOOSTYARD_PYTHON: PYTHON,
    BOOSTYARD_CODE_PATH: this.shared,
  };
  output = "";

  /** Agents of sites. */
  sites = [];

  async start() {
    await this.startAlone();
    this.agent = this.#launch(
      "agent",
      "--name=desk",
      "--slots=8",
      "--address=127.0.0.1",
      "--bind=127.0.0.1",
      "--overcommit-cpu",
      "--allow-code",
      "--drain-timeout=0",
    );
  }

  async startAlone() {
    mkdirSync(this.shared);
    this.ports = [`--port=${await freePort()}`, `--grpc-port=${await freePort()}`];
    await this.startServing();
    this.token = readFileSync(join(this.environment.BOOSTYARD_HOME, "token"), "utf8").trim();
  }

  /** Runs the command in the service's folder, and gives its output. */
  async run(...words) {
    return (await promisify(execFile)(COMMAND, words, { env: this.environment, cwd: this.folder })).stdout;
  }

  /** As a user of the service would, with the command and the Python package at hand. */
  runScript(program, script) {
    const env = {
      ...this.environment,
      BOOSTYARD_TOKEN: this.token,
      PATH: `${dirname(COMMAND)}:${process.env.PATH}`,
      PYTHONPATH: join(CHECKOUT, "sdk/python/src"),
    };
    return promisify(execFile)(program, ["-c", script], { env, cwd: this.folder });
  }

  async startSite(name, data) {
    const kit = join(this.folder, `${name}-kit`);
    await this.run("sites", "add", name, "--out", kit);
    this.sites.push(
      this.#launch(
        "agent",
        "--site",
        name,
        "--kit",
        kit,
        "--team=default",
        "--data",
        data,
        "--drain-timeout=0",
      ),
    );
  }

  async startServing() {
    this.server = this.#launch("serve", "--no-agent", ...this.ports);
    this.signInLink = await new Promise((resolve, reject) => {
      let printed = "";
      this.server.stderr.on("data", (text) => {
        printed += text;
        const link = printed.match(/(http\S+sign-in#\S+)\n/);
        if (link) {
          resolve(link[1]);
        }
      });
      this.server.on("exit", () => reject(new Error(`the service ended:\n${this.output}`)));
    });
    this.url = new URL(this.signInLink).origin;
  }

  stopServing() {
    return stop(this.server);
  }

  async close() {
    await Promise.all(this.sites.map(stop));
    await stop(this.agent);
    await stop(this.server);
    rmSync(this.folder, { recursive: true });
  }

  async call(method, path, body) {
    const isFile = typeof body === "string";
    const answer = await fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: {
        Authorization: `Bearer ${this.token}`,
        "Content-Type": isFile ? "text/csv" : "application/json",
      },
      body: isFile ? body : JSON.stringify(body),
    });
    const text = await answer.text();
    if (!answer.ok) {
      throw new Error(`${method} ${path}: ${text}`);
    }
    return text && JSON.parse(text);
  }

  /** The process of one of the agent's nodes, which its log names. */
  nodePid(job, step) {
    const lines = this.output.matchAll(new RegExp(`starting ${step} of job ${job} in process (\\d+)\n`, "g"));
    const pid = [...lines].at(-1)?.[1];
    if (!pid) {
      throw new Error(`${job} has no process for ${step}`);
    }
    return Number(pid);
  }

  #launch(...words) {
    const child = spawn(COMMAND, words, { env: this.environment, stdio: ["ignore", "pipe", "pipe"] });
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => {
        this.output += text;
      });
    }
    return child;
  }
}
