import { useQueries } from "@tanstack/react-query";
import { ChartSpline, X } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { jobQuery, metricsQuery, summaryQuery } from "../api/queries";
import type { JobSummary } from "../api/types";
import { Curves, Swatch } from "../charts/Curves";
import { curvesOf, distinct } from "../charts/metrics";
import { RoundRange } from "../charts/RoundRange";
import type { ShownJob } from "../job/JobPage";
import { Best, Rounds } from "../jobs/marks";
import { Segments } from "../kit/controls";
import { useUrlState } from "../kit/hooks";
import { Elapsed, Status } from "../kit/marks";
import { Card, PageHeader, Table } from "../kit/page";
import { Empty, Loading, Refusal } from "../kit/states";
import { sideBySide } from "./differences";

const SHOWN = [
  ["", "Differences"],
  ["all", "Everything"],
] as const;

export function ComparePage() {
  const [params, change] = useUrlState();
  const names = distinct((params.get("jobs") ?? "").split(",").filter(Boolean));
  const jobs = useQueries({ queries: names.map(jobQuery) });
  const summaries = useQueries({ queries: names.map(summaryQuery) });
  const found = jobs.flatMap(({ data: job }, index) => {
    const summary = summaries[index]?.data;
    return job && summary ? [{ job, summary }] : [];
  });
  const loading = [...jobs, ...summaries].some((query) => query.isPending && !query.isFetched);
  return (
    <>
      <PageHeader title="Compare" parent="Jobs" />
      {jobs.map((query, index) => !query.data && <Refusal key={names[index]} error={query.error} />)}
      {loading && <Loading />}
      {!loading && found.length === 0 && (
        <Empty
          icon={ChartSpline}
          title="Nothing to compare"
          action={
            <Link className="button" to="/jobs">
              Go to the jobs
            </Link>
          }
        >
          Tick two or more jobs in the list, and choose Compare.
        </Empty>
      )}
      {!loading && found.length > 0 && (
        <>
          <Overlays jobs={found.map(({ summary }) => summary)} />
          <Card
            title="Side by side"
            flush
            tools={
              <Segments
                label="Settings shown"
                value={params.get("show") ?? ""}
                options={SHOWN}
                onChange={(show) => change({ show })}
              />
            }
          >
            <Settings
              jobs={found}
              all={params.has("show")}
              onRemove={(name) => change({ jobs: names.filter((other) => other !== name).join() }, true)}
            />
          </Card>
        </>
      )}
    </>
  );
}

function Overlays({ jobs }: { jobs: JobSummary[] }) {
  const metrics = useQueries({ queries: jobs.map(metricsQuery) });
  const curves = jobs.flatMap(({ name, best }, colour) =>
    curvesOf(metrics[colour]?.data ?? {}).map(({ set, metric, values }) => ({
      title: `${set} ${metric}`,
      name,
      colour,
      values,
      bestRound: best?.set === set && best.metric === metric ? best.round : undefined,
    })),
  );
  const named = (title: string) => curves.filter((curve) => curve.title === title);
  // What most of the jobs share leads, and then the sets that were not trained on, which a job has last.
  const titles = distinct(curves.map((curve) => curve.title))
    .reverse()
    .sort((a, b) => named(b).length - named(a).length);
  return (
    <Card
      title="Metrics"
      note={curves.some((curve) => curve.bestRound) && "A ring marks a job's best round."}
      tools={titles.length > 0 && <RoundRange />}
    >
      {titles.length === 0 &&
        (metrics.some((query) => query.isPending) ? (
          <Loading />
        ) : (
          <Empty icon={ChartSpline} title="No metrics" />
        ))}
      <div className="halves pairs">
        {titles.map((title) => (
          <Curves key={title} title={title} curves={named(title)} />
        ))}
      </div>
    </Card>
  );
}

function Settings({
  jobs,
  all,
  onRemove,
}: {
  jobs: ShownJob[];
  all: boolean;
  onRemove: (name: string) => void;
}) {
  const results: [string, (job: JobSummary) => ReactNode][] = [
    ["Status", (job) => <Status status={job.status} />],
    ["Best metric", (job) => <Best best={job.best} />],
    ["Rounds", (job) => <Rounds job={job} />],
    ["Duration", (job) => <Elapsed from={job.first_started_at} to={job.finished_at} />],
  ];
  const headings = jobs.map(({ summary: { name } }, colour) => (
    <span key={name} className="legend">
      <Swatch colour={colour} />
      <Link className="name" to={`/jobs/${name}`}>
        {name}
      </Link>
      <button
        type="button"
        className="button icon quiet"
        aria-label={`Remove ${name}`}
        onClick={() => onRemove(name)}
      >
        <X size={13} />
      </button>
    </span>
  ));
  return (
    <Table label="Side by side" headings={["Job", ...headings]}>
      {results.map(([name, cell]) => (
        <tr key={name}>
          <th scope="row">{name}</th>
          {jobs.map(({ summary }) => (
            <td key={summary.id}>{cell(summary)}</td>
          ))}
        </tr>
      ))}
      {sideBySide(jobs.map(({ job }) => job))
        .filter((row) => all || row.differs)
        .map(({ name, values, differs }) => (
          <tr key={name} className={differs ? undefined : "muted"}>
            <th scope="row" className="mono">
              {name}
            </th>
            {values.map((value, column) => (
              <td key={column} className="clipped mono" title={value}>
                {value || "–"}
              </td>
            ))}
          </tr>
        ))}
    </Table>
  );
}
