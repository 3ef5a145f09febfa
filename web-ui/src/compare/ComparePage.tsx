import "./compare.css";
import { useQueries } from "@tanstack/react-query";
import { ChartSpline, Trophy, X } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { isMissing } from "../api/client";
import { curvesQuery, jobQuery, summaryQuery } from "../api/queries";
import type { Curve, JobSummary } from "../api/types";
import { Curves, Swatch } from "../charts/Curves";
import { withSpreads } from "../charts/folds";
import { bestRoundOf, distinct } from "../charts/metrics";
import { RoundRange } from "../charts/RoundRange";
import { DatasetLink } from "../datasets/DatasetField";
import type { ShownJob } from "../job/JobPage";
import { Progress, Score } from "../jobs/marks";
import { Segments } from "../kit/controls";
import { useUrlState } from "../kit/hooks";
import { Elapsed, Status } from "../kit/marks";
import { Card, PageHeader, Table } from "../kit/page";
import { Empty, Loading, Refusal } from "../kit/states";
import { curveOf, scoredSetOf } from "../search/curve";
import { sideBySide } from "./differences";
import { ranks } from "./ranks";

const SHOWN = [
  ["", "Differences"],
  ["all", "Everything"],
] as const;

export function ComparePage() {
  const [params, change] = useUrlState();
  const names = distinct((params.get("jobs") ?? "").split(",").filter(Boolean));
  const jobs = useQueries({ queries: names.map(jobQuery) });
  const summaries = useQueries({ queries: names.map(summaryQuery) });
  const found = jobs.flatMap(({ data: job, error }, index) => {
    const summary = summaries[index]?.data;
    return job && summary && !isMissing(error) ? [{ job, summary }] : [];
  });
  const loading = [...jobs, ...summaries].some((query) => query.isPending && !query.isFetched);
  return (
    <>
      <PageHeader title="Compare" parent="Jobs" />
      {jobs.map(
        (query, index) =>
          (!query.data || isMissing(query.error)) && <Refusal key={names[index]} error={query.error} />,
      )}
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
          <Overlays jobs={found} />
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

/** Each fold's curve would crowd the others. A winner that was trained on all rows borrows its trial's. */
function overlaid({ job, summary }: ShownJob, reported: Curve[]) {
  const curves = withSpreads(reported)
    .filter((curve) => !curve.isFold)
    .map((curve) => ({ ...curve, bestRound: bestRoundOf(summary, curve) }));
  const best = job.trials?.best;
  return best && !curves.some(({ set }) => set === scoredSetOf(job))
    ? [...curves, { ...curveOf(job, best), bestRound: best.rounds }]
    : curves;
}

function Overlays({ jobs }: { jobs: ShownJob[] }) {
  const metrics = useQueries({ queries: jobs.map(({ summary }) => curvesQuery(summary)) });
  const curves = jobs.flatMap((shown, colour) =>
    overlaid(shown, metrics[colour]?.data ?? []).map((curve) => ({
      ...curve,
      title: `${curve.set} ${curve.metric}`,
      name: shown.summary.name,
      colour,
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
      note={
        curves.some((curve) => curve.bestRound) &&
        "A ring marks a job's best round, at which its model need not end."
      }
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
  const ranked = ranks(jobs);
  const results: [string, (job: JobSummary) => ReactNode][] = [
    ["Status", (job) => <Status status={job.status} />],
    ["Score", (job) => <Score job={job} />],
    ["Rank", (job) => <Rank rank={ranked.get(job.name)} />],
    ["Progress", (job) => <Progress job={job} />],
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
        .map(({ name, values, differs, isDataset }) => (
          <tr key={name} className={differs ? undefined : "muted"}>
            <th scope="row" className="mono">
              {name}
            </th>
            {values.map((value, column) => (
              <td key={column} className="mono">
                {value && isDataset ? (
                  <DatasetLink id={value} />
                ) : (
                  <div className="setting" tabIndex={value.includes("\n") ? 0 : undefined}>
                    {value || "–"}
                  </div>
                )}
              </td>
            ))}
          </tr>
        ))}
    </Table>
  );
}

function Rank({ rank }: { rank?: number }) {
  if (rank === 1) {
    return (
      <span className="status good">
        <Trophy size={14} />
        Best
      </span>
    );
  }
  return (
    rank ?? <span title="Only complete jobs that measure the same thing on the same rows are ranked">–</span>
  );
}
