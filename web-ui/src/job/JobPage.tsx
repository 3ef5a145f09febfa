import "./job.css";
import { useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import { Outlet, useOutletContext, useParams } from "react-router";
import { jobQuery, modelQuery, summaryQuery } from "../api/queries";
import type { Job, JobSummary } from "../api/types";
import { duration } from "../format/text";
import { Counted, JobMeter, Rounds, Score } from "../jobs/marks";
import { isSearching, progressOf } from "../jobs/progress";
import { Ago, Elapsed, Status } from "../kit/marks";
import { Facts, PageHeader, Tabs } from "../kit/page";
import { Loaded } from "../kit/states";
import { Versions } from "../registry/marks";
import { JobActions } from "./JobActions";
import { Pace } from "./pace";
import { Verdict } from "./Verdict";

export interface ShownJob {
  job: Job;
  summary: JobSummary;
}

/** The job of the page that a tab is on. */
export function useShownJob(): ShownJob {
  return useOutletContext();
}

export function JobPage() {
  const { name = "" } = useParams();
  const job = useQuery(jobQuery(name));
  // The title of a hidden tab still tells how far the job is.
  const summary = useQuery({ ...summaryQuery(name), refetchIntervalInBackground: true });
  return (
    <Loaded query={job}>
      {(loaded) => (
        <Loaded query={summary}>
          {(brief) => <JobView key={brief.id} job={loaded} summary={brief} readAt={summary.dataUpdatedAt} />}
        </Loaded>
      )}
    </Loaded>
  );
}

function JobView({ job, summary, readAt }: ShownJob & { readAt: number }) {
  const model = useQuery({ ...modelQuery(job.model ?? ""), enabled: Boolean(job.model) }).data;
  const pace = useRef(new Pace()).current;
  const left = pace.millisLeft(summary, readAt);
  const { done, total } = progressOf(summary);
  const running = summary.status === "Running" && total > 0;
  const state = running ? `${Math.floor((100 * done) / total)}%` : summary.status;
  const { trials, scored } = summary;
  const searching = isSearching(summary);
  return (
    <>
      <div className="job-header">
        <PageHeader
          title={summary.name}
          state={state}
          parent="Jobs"
          badge={<Status status={summary.status} />}
        >
          <JobActions job={job} summary={summary} />
        </PageHeader>
        <Facts
          inline
          facts={[
            ["Trials", trials && <Counted key="" done={trials.ended} total={trials.total} />],
            ["Rows", scored && <Counted key="" done={done} total={total} />],
            [scored ? "Parts" : "Round", !searching && <Rounds key="" job={summary} />],
            [
              job.early_stopping_rounds ? "Time left, at most" : "Time left",
              running && !searching && (left === undefined ? "–" : duration(left)),
            ],
            ["Duration", <Elapsed key="" from={summary.first_started_at} to={summary.finished_at} />],
            ["Score", !scored && <Score key="" job={summary} />],
            ["Registered as", model?.versions.length ? <Versions key="" model={model} /> : undefined],
            ["Nodes", job.steps.filter((step) => step.name.startsWith("node-")).length],
            ["Attempt", summary.attempt],
            ["Submitted", <Ago key="" time={summary.created_at} />],
          ]}
        />
        <JobMeter job={summary} />
        <Tabs
          base={`/jobs/${summary.name}`}
          tabs={[
            ["", "Overview"],
            job.search && ["/trials", "Trials"],
            ["/logs", "Logs"],
            ["/spec", "Spec"],
            job.code && ["/artifacts", "Artifacts"],
          ]}
        />
      </div>
      <Verdict job={job} summary={summary} />
      <Outlet context={{ job, summary } satisfies ShownJob} />
    </>
  );
}
