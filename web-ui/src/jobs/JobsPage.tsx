import "./jobs.css";
import { ChartSpline, Plus, SearchX, Sprout } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { api, read } from "../api/client";
import { LIVE_MS } from "../api/queries";
import type { JobStatus, JobSummary } from "../api/types";
import { gist } from "../format/text";
import { SearchBox, Segments } from "../kit/controls";
import { useFilterText, useMayChange, useUrlState } from "../kit/hooks";
import { Ago, Elapsed, Status } from "../kit/marks";
import { PagedList } from "../kit/PagedList";
import { PageHeader, Pairs } from "../kit/page";
import { Empty } from "../kit/states";
import { JobMeter, Progress, Score } from "./marks";

const STATUSES: JobStatus[] = ["Created", "Running", "Suspended", "Complete", "Failed", "Cancelled"];

export function JobsPage() {
  const [params, change] = useUrlState();
  const [search, searchInput] = useFilterText("search");
  const [chosen, setChosen] = useState<string[]>([]);
  const navigate = useNavigate();
  const status = STATUSES.find((name) => name === params.get("status"));
  const newJob = useMayChange() && (
    <Link to="/new-job" className="button primary">
      <Plus size={14} />
      New job
    </Link>
  );
  const toggle = (name: string) =>
    setChosen(chosen.includes(name) ? chosen.filter((other) => other !== name) : [...chosen, name]);

  return (
    <>
      <PageHeader title="Jobs">{newJob}</PageHeader>
      <div className="toolbar job-filters">
        <SearchBox label="Search by name" {...searchInput} />
        <Segments
          label="Status"
          value={status ?? ""}
          options={[["", "All"], ...STATUSES.map((name) => [name, name] as const)]}
          onChange={(name) => change({ status: name, page: "" })}
        />
        <div className="actions">
          <button
            type="button"
            className="button"
            disabled={chosen.length < 2}
            title="Tick two or more jobs to compare them"
            onClick={() => navigate(`/compare?jobs=${chosen.join()}`)}
          >
            <ChartSpline size={14} />
            Compare {chosen.length || ""}
          </button>
        </div>
      </div>
      <PagedList
        label="Jobs"
        queryKey={["jobs", { search, status }]}
        everyMs={LIVE_MS}
        fetchPage={(page) =>
          read(api.GET("/api/v1/job-summaries", { params: { query: { ...page, search, status } } }))
        }
        headings={[
          <span key="tick" className="unseen">
            Compare
          </span>,
          "Name",
          "Status",
          "Progress",
          "Score",
          "#Nodes",
          "#Duration",
          "#Submitted",
        ]}
        row={(job) => <JobRow key={job.id} job={job} chosen={chosen.includes(job.name)} toggle={toggle} />}
        empty={
          search || status ? (
            <Empty icon={SearchX} title="No job matches">
              Try another name or status.
            </Empty>
          ) : (
            <Empty icon={Sprout} title="No jobs yet" action={newJob}>
              Drop in a table, pick the column to predict, and watch it train. Jobs from{" "}
              <code>boostyard train</code> and the SDKs show up here too.
            </Empty>
          )
        }
      />
    </>
  );
}

function JobRow({
  job,
  chosen,
  toggle,
}: {
  job: JobSummary;
  chosen: boolean;
  toggle: (name: string) => void;
}) {
  const why = job.error?.message ?? job.reason;
  return (
    <tr className="job-row card-row">
      <td>
        <input
          type="checkbox"
          aria-label={`Compare ${job.name}`}
          checked={chosen}
          onChange={() => toggle(job.name)}
        />
      </td>
      <td>
        <Link className="name" to={`/jobs/${job.name}`}>
          {job.name}
        </Link>
        <Pairs pairs={Object.fromEntries(Object.entries(job.tags).slice(0, 2))} />
        {why && (
          <p className="muted" title={why}>
            {gist(why)}
          </p>
        )}
      </td>
      <td>
        <Status status={job.status} />{" "}
        {job.attempt > 1 && <span className="muted">attempt {job.attempt}</span>}
      </td>
      <td>
        <div className="rounds">
          <JobMeter job={job} />
          <span>
            <Progress job={job} />
          </span>
        </div>
      </td>
      <td>
        <Score job={job} />
      </td>
      <td className="numeric">{job.num_nodes}</td>
      <td className="numeric">
        <Elapsed from={job.first_started_at} to={job.finished_at} />
      </td>
      <td className="numeric muted">
        <Ago time={job.created_at} />
      </td>
    </tr>
  );
}
