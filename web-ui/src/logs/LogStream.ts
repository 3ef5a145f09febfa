import type { LogLine } from "../api/types";
import { withoutAnsi } from "./ansi";

/** At 20 pixels a line, browsers can scroll little more than this. */
const MOST_LINES = 600_000;
const GATHERING_MS = 150;
const RETRY_MS = 1000;

export interface Line extends LogLine {
  /** The text as it is shown and searched. */
  plain: string;
}

export interface Log {
  lines: Line[];
  /** How many lines from the start are no longer held. */
  dropped: number;
  /** The length of the longest line. */
  width: number;
  state: "loading" | "live" | "reconnecting" | "ended";
}

/** Follows a log while someone subscribes. Each connection goes on after the last line that came. */
export class LogStream {
  readonly #url: string;
  #log: Log = { lines: [], dropped: 0, width: 0, state: "loading" };
  #state = this.#log.state;
  #gathered: Line[] = [];
  #last = 0;
  #source?: EventSource;
  #retry?: ReturnType<typeof setTimeout>;

  constructor(job: string, step: string) {
    this.#url = `/api/v1/jobs/${job}/logs?${new URLSearchParams({ follow: "true", ...(step && { step }) })}`;
  }

  readonly current = (): Log => this.#log;

  readonly subscribe = (onChange: () => void) => {
    const publisher = setInterval(() => this.#publish() && onChange(), GATHERING_MS);
    document.addEventListener("visibilitychange", this.#connect);
    this.#connect();
    return () => {
      clearInterval(publisher);
      document.removeEventListener("visibilitychange", this.#connect);
      this.#disconnect();
    };
  };

  /** Hidden tabs let go, because a browser has only six connections for all of a service's tabs. */
  readonly #connect = () => {
    this.#disconnect();
    if (document.hidden || this.#state === "ended") {
      return;
    }
    this.#source = new EventSource(`${this.#url}&after=${this.#last}`);
    this.#source.addEventListener("open", () => {
      this.#state = "live";
    });
    this.#source.addEventListener("log", ({ data }) => {
      const line: Line = JSON.parse(data);
      line.plain = withoutAnsi(line.text);
      this.#gathered.push(line);
      this.#last = line.number;
    });
    this.#source.addEventListener("end", () => {
      this.#disconnect();
      this.#state = "ended";
    });
    // The browser's own reconnecting gives up for good at a proxy's first 502.
    this.#source.addEventListener("error", () => {
      this.#disconnect();
      this.#state = "reconnecting";
      this.#retry = setTimeout(this.#connect, RETRY_MS);
    });
  };

  #disconnect() {
    clearTimeout(this.#retry);
    this.#source?.close();
  }

  #publish(): boolean {
    if (this.#gathered.length === 0 && this.#state === this.#log.state) {
      return false;
    }
    const lines = this.#log.lines.concat(this.#gathered);
    const excess = lines.length > MOST_LINES ? lines.length - 0.9 * MOST_LINES : 0;
    this.#log = {
      lines: excess ? lines.slice(excess) : lines,
      dropped: this.#log.dropped + excess,
      width: this.#gathered.reduce((widest, line) => Math.max(widest, line.plain.length), this.#log.width),
      state: this.#state,
    };
    this.#gathered = [];
    return true;
  }
}
