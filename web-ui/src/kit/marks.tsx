import {
  Ban,
  CircleCheck,
  CirclePause,
  CircleX,
  Clock,
  LoaderCircle,
  type LucideIcon,
  Scissors,
  Unplug,
} from "lucide-react";
import { use } from "react";
import { ago, duration } from "../format/text";
import { Contact } from "./contact";
import { useNow } from "./hooks";

const LOOKS = {
  Created: ["waiting", Clock],
  Pending: ["waiting", Clock],
  Draining: ["waiting", Clock],
  Running: ["running", LoaderCircle],
  Scanning: ["running", LoaderCircle],
  Complete: ["good", CircleCheck],
  Succeeded: ["good", CircleCheck],
  Ready: ["good", CircleCheck],
  Connected: ["good", CircleCheck],
  Failed: ["bad", CircleX],
  Disconnected: ["bad", CircleX],
  Suspended: ["idle", CirclePause],
  Cancelled: ["idle", Ban],
  Pruned: ["idle", Scissors],
  Stopped: ["idle", Ban],
} satisfies Record<string, [string, LucideIcon]>;

export function Status({ status }: { status: keyof typeof LOOKS }) {
  const [tone, Icon] = LOOKS[status];
  if (use(Contact).isLost && (tone === "running" || status === "Connected")) {
    return (
      <span className="status idle">
        <Unplug size={14} />
        Last seen {status.toLowerCase()}
      </span>
    );
  }
  return (
    <span className={`status ${tone}`}>
      <Icon size={14} />
      {status}
    </span>
  );
}

export function Meter({
  label,
  value,
  max,
  tone = "running",
}: {
  label: string;
  value: number;
  max: number;
  tone?: string;
}) {
  return <progress className={`meter ${tone}`} aria-label={label} value={value} max={max || 1} />;
}

export function Ago({ time }: { time: string }) {
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {ago(useNow() - Date.parse(time))}
    </time>
  );
}

/** Counts up until it has an end. */
export function Elapsed({ from, to }: { from?: string | null; to?: string | null }) {
  const now = useNow();
  return from ? duration((to ? Date.parse(to) : now) - Date.parse(from)) : "–";
}
