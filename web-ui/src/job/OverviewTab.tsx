import { useQuery } from "@tanstack/react-query";
import { ChartSpline } from "lucide-react";
import { Link } from "react-router";
import { metricsQuery } from "../api/queries";
import { hasEnded, type Job, type JobSummary, type Metrics } from "../api/types";
import { Curves } from "../charts/Curves";
import { curvesOf, distinct, roundsOf } from "../charts/metrics";
import { RoundRange } from "../charts/RoundRange";
import { plural } from "../format/text";
import { Elapsed, Status } from "../kit/marks";
import { Card, Table } from "../kit/page";
import { Empty, Loaded } from "../kit/states";
import { useShownJob } from "./JobPage";
import { Timeline } from "./Timeline";

export function OverviewTab() {
  const { job, summary } = useShownJob();
  const metrics = useQuery(metricsQuery(summary));
  return (
    <div className="split">
      <div className="stack">
        <Card title="Metrics" tools={roundsOf(metrics.data ?? {}) > 0 && <RoundRange />}>
          <Loaded query={metrics}>{(loaded) => <Charts metrics={loaded} job={summary} />}</Loaded>
        </Card>
        <Card title="Nodes" note={`attempt ${job.attempt}`} flush>
          <Nodes job={job} />
        </Card>
        {job.relay && (
          <Card title="Sites" note={job.relay.address ? `relay at ${job.relay.address}` : undefined} flush>
            <Sites sites={job.sites ?? []} joined={job.relay.joined} />
          </Card>
        )}
      </div>
      <Card title="Timeline" flush>
        <Timeline job={summary} />
      </Card>
    </div>
  );
}

function Charts({ metrics, job: { best, status } }: { metrics: Metrics; job: JobSummary }) {
  const curves = curvesOf(metrics);
  const sets = Object.keys(metrics);
  if (curves.length === 0) {
    return (
      <Empty icon={ChartSpline} title={hasEnded(status) ? "No metrics" : "No metrics yet"}>
        {hasEnded(status) ? "This job reported none." : "Curves appear once the first round is done."}
      </Empty>
    );
  }
  // The last metric is the one that early stopping watches, so it leads.
  const names = distinct(curves.map((curve) => curve.metric)).reverse();
  return (
    <div className="halves">
      {names.map((name) => (
        <Curves
          key={name}
          title={name}
          curves={curves
            .filter((curve) => curve.metric === name)
            .map(({ set, values }) => ({
              name: set,
              colour: sets.indexOf(set),
              values,
              bestRound: best?.set === set && best.metric === name ? best.round : undefined,
            }))}
        />
      ))}
    </div>
  );
}

function Nodes({ job }: { job: Job }) {
  return (
    <Table
      label="Nodes"
      className="short"
      headings={["Node", "Status", "Phase", "Agent", "Device", "#Duration"]}
    >
      {job.steps.map((step) => (
        <tr key={step.name}>
          <td>
            <Link to={`logs?node=${step.name}`} title="Read its log">
              {step.name}
            </Link>
          </td>
          <td>
            <Status status={step.phase === "stopped" ? "Stopped" : step.status} />
          </td>
          <td>{(step.phase !== "stopped" && step.phase) || "–"}</td>
          <td>{step.agent ?? "–"}</td>
          <td>{plural(step.device_count, step.device.toUpperCase())}</td>
          <td className="numeric">
            <Elapsed from={step.started_at} to={step.finished_at} />
          </td>
        </tr>
      ))}
    </Table>
  );
}

function Sites({ sites, joined }: { sites: string[]; joined: string[] }) {
  return (
    <Table label="Sites" className="short" headings={["Site", "At the relay", "#Rank"]}>
      {sites.map((site, rank) => (
        <tr key={site}>
          <td>{site}</td>
          <td>{joined.includes(site) ? "Joined" : "Awaited"}</td>
          <td className="numeric">{rank}</td>
        </tr>
      ))}
    </Table>
  );
}
