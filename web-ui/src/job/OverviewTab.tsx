import { useQuery } from "@tanstack/react-query";
import { ChartSpline } from "lucide-react";
import { Link } from "react-router";
import { curvesQuery, sitesQuery } from "../api/queries";
import { type Curve, hasEnded, type Job, type JobSummary } from "../api/types";
import { Curves } from "../charts/Curves";
import { bestRoundOf, distinct } from "../charts/metrics";
import { RoundRange } from "../charts/RoundRange";
import { plural } from "../format/text";
import { Elapsed, Status } from "../kit/marks";
import { Card, Table } from "../kit/page";
import { Empty, Loaded } from "../kit/states";
import { useShownJob } from "./JobPage";
import { siteState, stepName } from "./sites";
import { Timeline } from "./Timeline";

export function OverviewTab() {
  const { job, summary } = useShownJob();
  const curves = useQuery(curvesQuery(summary));
  return (
    <div className="split">
      <div className="stack">
        <Card title="Metrics" tools={Boolean(curves.data?.length) && <RoundRange />}>
          <Loaded query={curves}>{(loaded) => <Charts curves={loaded} job={summary} />}</Loaded>
        </Card>
        <Card title="Nodes" note={`attempt ${job.attempt}`} flush>
          <Nodes job={job} />
        </Card>
        {job.relay && (
          <Card title="Sites" note={job.relay.address ? `relay at ${job.relay.address}` : undefined} flush>
            <Sites job={job} />
          </Card>
        )}
      </div>
      <Card title="Timeline" flush>
        <Timeline job={summary} sites={job.sites} />
      </Card>
    </div>
  );
}

function Charts({ curves, job }: { curves: Curve[]; job: JobSummary }) {
  const { status } = job;
  const sets = distinct(curves.map((curve) => curve.set));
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
            .map((curve) => ({
              ...curve,
              name: curve.set,
              colour: sets.indexOf(curve.set),
              bestRound: bestRoundOf(job, curve),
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
              {stepName(job, step.name)}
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

function Sites({ job }: { job: Job }) {
  const known = useQuery({ ...sitesQuery, enabled: !hasEnded(job.status) }).data;
  return (
    <Table label="Sites" className="short" headings={["Site", "State", "#Rank"]}>
      {job.sites?.map((site, rank) => (
        <tr key={site}>
          <td>{site}</td>
          <td>{siteState(job, site, known)}</td>
          <td className="numeric">{rank}</td>
        </tr>
      ))}
    </Table>
  );
}
