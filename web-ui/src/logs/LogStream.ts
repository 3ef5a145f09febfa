import { createParser, type EventSourceMessage } from "eventsource-parser";
import type { LogLine } from "../api/types";
import { withoutAnsi } from "./ansi";

/** At 20 pixels a line, browsers can scroll little more than this. */
const MOST_LINES = 600_000;
const GATHERING_MS = 150;
const RETRY_MS = 1000;
/** The service writes to a quiet stream every two seconds. */
const SILENCE_MS = 8000;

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
  state: "loading" | "live" | "reconnecting" | "ended" | "missing";
}

/** Follows a log while someone subscribes. Each connection goes on after the last line that came. */
export class LogStream {
  readonly #url: string;
  #log: Log = { lines: [], dropped: 0, width: 0, state: "loading" };
  #state = this.#log.state;
  #gathered: Line[] = [];
  #last = 0;
  #connection?: AbortController;
  /** The next connection: soon after one has ended, or once this one has been silent too long. */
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
    if (document.hidden || this.#isOver) {
      return;
    }
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    const reconnect = () => {
      if (!signal.aborted && !this.#isOver) {
        this.#state = "reconnecting";
        this.#reconnectAfter(RETRY_MS);
      }
    };
    this.#reconnectAfter(SILENCE_MS);
    this.#read(signal).then(reconnect, reconnect);
  };

  get #isOver(): boolean {
    return this.#state === "ended" || this.#state === "missing";
  }

  #reconnectAfter(millis: number) {
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => {
      this.#state = this.#isOver ? this.#state : "reconnecting";
      this.#connect();
    }, millis);
  }

  /** EventSource would make a task of each line, and gives up for good at a proxy's first 502. */
  async #read(signal: AbortSignal) {
    const answer = await fetch(`${this.#url}&after=${this.#last}`, {
      headers: { Accept: "text/event-stream" },
      signal,
    });
    if (answer.status === 404) {
      this.#state = "missing";
    }
    if (!answer.ok || !answer.body) {
      return;
    }
    this.#state = "live";
    const { feed } = createParser({ onEvent: this.#take });
    const write = (text: string) => {
      this.#reconnectAfter(SILENCE_MS);
      feed(text);
    };
    await answer.body.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }), { signal });
  }

  readonly #take = ({ event, data }: EventSourceMessage) => {
    if (event === "end") {
      this.#state = "ended";
      return;
    }
    const line: Line = JSON.parse(data);
    // An old connection's last chunk may overlap the new one's first.
    if (line.number > this.#last) {
      line.plain = withoutAnsi(line.text);
      this.#gathered.push(line);
      this.#last = line.number;
    }
  };

  #disconnect() {
    clearTimeout(this.#retry);
    this.#connection?.abort();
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
