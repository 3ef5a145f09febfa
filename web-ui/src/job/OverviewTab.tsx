import { useQuery } from "@tanstack/react-query";
import { ChartSpline, Download } from "lucide-react";
import { Link } from "react-router";
import { curvesQuery, sitesQuery } from "../api/queries";
import { hasEnded, type Job, type JobSummary } from "../api/types";
import { Curves } from "../charts/Curves";
import { type FoldedCurve, withSpreads } from "../charts/folds";
import { bestRoundOf, distinct } from "../charts/metrics";
import { RoundRange } from "../charts/RoundRange";
import { plural } from "../format/text";
import { isSearching } from "../jobs/progress";
import { Checkbox } from "../kit/controls";
import { useUrlState } from "../kit/hooks";
import { Elapsed, Status } from "../kit/marks";
import { Card, Table } from "../kit/page";
import { Empty, Loaded } from "../kit/states";
import { Output } from "../scoring/Output";
import { SearchCard } from "../search/SearchCard";
import { type ShownJob, useShownJob } from "./JobPage";
import { siteState, stepName } from "./sites";
import { Timeline } from "./Timeline";

export function OverviewTab() {
  const { job, summary } = useShownJob();
  return (
    <div className="split">
      <div className="stack">
        {job.search && <SearchCard job={job} name={summary.name} />}
        {job.scoring && <Output scoring={job.scoring} summary={summary} />}
        {!job.scoring && !isSearching(summary) && <Metrics job={job} summary={summary} />}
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

/** The grey of the theme, so that the folds stay behind their mean. */
const FOLD_COLOUR = 7;

function Metrics({ job, summary }: ShownJob) {
  const [params, change] = useUrlState();
  const curves = useQuery({ ...curvesQuery(summary), select: withSpreads });
  const hasFolds = curves.data?.some((curve) => curve.isFold);
  const showsFolds = params.has("folds");
  return (
    <Card
      title={job.search ? "The winner's metrics" : "Metrics"}
      tools={
        Boolean(curves.data?.length) && (
          <>
            {hasFolds && (
              <Checkbox checked={showsFolds} onChange={(shown) => change({ folds: shown ? "each" : "" })}>
                Each fold
              </Checkbox>
            )}
            <RoundRange />
          </>
        )
      }
    >
      <div className="stack">
        <Loaded query={curves}>
          {(loaded) => (
            <Charts curves={loaded.filter((curve) => showsFolds || !curve.isFold)} job={summary} />
          )}
        </Loaded>
        {hasFolds && (
          <div className="toolbar">
            <p className="help">
              cv is the mean of the folds. Its band reaches one standard deviation to each side.
            </p>
            {job.data?.out_of_fold && job.status === "Complete" && (
              <a className="button actions" href={`/api/v1/jobs/${summary.name}/out-of-fold`} download>
                <Download size={14} />
                Out-of-fold predictions
              </a>
            )}
          </div>
        )}
      </div>
    </Card>
  );
}

function Charts({ curves, job }: { curves: FoldedCurve[]; job: JobSummary }) {
  const { status } = job;
  const sets = distinct(curves.filter((curve) => !curve.isFold).map((curve) => curve.set));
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
              colour: curve.isFold ? FOLD_COLOUR : sets.indexOf(curve.set),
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
