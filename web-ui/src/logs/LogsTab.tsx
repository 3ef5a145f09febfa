import "./logs.css";
import { ArrowDownToLine, ChevronDown, ChevronUp, Download } from "lucide-react";
import { useMemo, useState, useSyncExternalStore } from "react";
import { distinct } from "../charts/metrics";
import { count, plural } from "../format/text";
import { useShownJob } from "../job/JobPage";
import { stepName } from "../job/sites";
import { SearchBox, Segments } from "../kit/controls";
import { useSettled, useUrlState } from "../kit/hooks";
import { patternOf } from "./ansi";
import { LogPane } from "./LogPane";
import { type Log, LogStream } from "./LogStream";

const LEVELS = [
  ["", "All lines"],
  ["warning", "Warnings"],
  ["error", "Errors"],
] as const;

const STATES = {
  loading: "Loading…",
  live: "Live",
  reconnecting: "Reconnecting…",
  ended: "End of the log",
  missing: "Not found",
};

export function LogsTab() {
  const { job, summary } = useShownJob();
  const [params, change] = useUrlState();
  const node = params.get("node") ?? "";
  const level = params.get("level") ?? "";
  const linked = Number(params.get("line")) || undefined;
  const [text, setText] = useState(params.get("search") ?? "");
  const [following, setFollowing] = useState(!linked && !text);
  const [turns, setTurns] = useState(0);
  const search = useSettled(text, 120);

  // An earlier attempt may have had more nodes than this one.
  const nodes = job.sites
    ? job.steps.map((step) => step.name)
    : Array.from({ length: summary.most_nodes }, (_, rank) => `node-${rank}`);
  const stream = useMemo(() => new LogStream(summary.name, node), [summary.name, node]);
  const log = useSyncExternalStore(stream.subscribe, stream.current);
  const lines = useMemo(
    () => (level ? log.lines.filter((line) => line.level === level || line.level === "error") : log.lines),
    [log.lines, level],
  );
  const pattern = useMemo(() => (search ? patternOf(search) : undefined), [search]);
  const matches = useMemo(
    () => (pattern ? lines.filter((line) => line.plain.search(pattern) >= 0) : []),
    [lines, pattern],
  );
  const match = Math.min(turns, matches.length - 1);

  const turn = (by: number) => {
    setTurns((match + by + matches.length) % matches.length || 0);
    setFollowing(false);
    change({ line: "" });
  };
  const find = (typed: string) => {
    setText(typed);
    setTurns(0);
    setFollowing(false);
    change({ search: typed, line: "" });
  };

  return (
    <div className="logs">
      <div className="toolbar">
        <select aria-label="Node" value={node} onChange={(event) => change({ node: event.target.value })}>
          {distinct(["", ...nodes, node]).map((name) => (
            <option key={name} value={name}>
              {stepName(job, name) || "All nodes"}
            </option>
          ))}
        </select>
        <Segments
          label="Level"
          value={level}
          options={LEVELS}
          onChange={(chosen) => change({ level: chosen })}
        />
        <SearchBox
          label="Search the log"
          value={text}
          onChange={find}
          onKeyDown={(event) => event.key === "Enter" && turn(event.shiftKey ? -1 : 1)}
        />
        {search && (
          <>
            <button
              type="button"
              className="button icon"
              aria-label="Previous match"
              onClick={() => turn(-1)}
            >
              <ChevronUp size={14} />
            </button>
            <button type="button" className="button icon" aria-label="Next match" onClick={() => turn(1)}>
              <ChevronDown size={14} />
            </button>
            <output className="muted">
              {matches.length ? `${count(match + 1)} of ${count(matches.length)}` : "No match"}
            </output>
          </>
        )}
        <div className="actions">
          <button
            type="button"
            className="button"
            aria-pressed={following}
            onClick={() => setFollowing(!following)}
          >
            <ArrowDownToLine size={14} />
            Follow
          </button>
          <a
            className="button"
            href={`/api/v1/jobs/${summary.name}/logs${node && `?${new URLSearchParams({ step: node })}`}`}
            download={`${summary.name}${node && `-${node}`}.log`}
          >
            <Download size={14} />
            Download
          </a>
        </div>
      </div>
      <div className="log-frame">
        <LogPane
          lines={lines}
          width={log.width}
          pattern={pattern}
          current={linked ?? matches[match]?.number}
          following={following}
          onFollowing={setFollowing}
          whenEmpty={emptyText(log)}
          nameOfStep={(step) => stepName(job, step)}
        />
        <footer>
          <span>
            {level && `${count(lines.length)} of `}
            {plural(log.lines.length, "line")}
            {log.dropped > 0 && `; the first ${count(log.dropped)} are only in the download`}
          </span>
          <span role="status" className={log.state}>
            {log.state === "live" && !following ? "Live, not following" : STATES[log.state]}
          </span>
        </footer>
      </div>
    </div>
  );
}

function emptyText({ lines, state }: Log): string {
  if (lines.length > 0) {
    return "No line has this level.";
  }
  return {
    loading: "",
    live: "No lines yet. They appear as the nodes write them.",
    reconnecting: "The log cannot be read just now.",
    ended: "Nothing was logged.",
    missing: "This job has no such node.",
  }[state];
}
