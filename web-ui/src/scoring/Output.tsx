import { Files } from "lucide-react";
import { Link } from "react-router";
import { api, read } from "../api/client";
import { CALM_MS } from "../api/queries";
import { hasEnded, type Scoring } from "../api/types";
import { DatasetLink, shortId } from "../datasets/DatasetField";
import { bytes, count } from "../format/text";
import type { ShownJob } from "../job/JobPage";
import { PagedList } from "../kit/PagedList";
import { Card, Facts } from "../kit/page";
import { Empty } from "../kit/states";

/** What a batch scoring job scores, and once it is complete, its parts. */
export function Output({ scoring, summary }: { scoring: Scoring; summary: ShownJob["summary"] }) {
  const { id, name, status, scored } = summary;
  const { model, dataset, destination } = scoring;
  const noParts = (
    <Empty icon={Files} title={hasEnded(status) ? "No parts" : "No parts yet"}>
      {hasEnded(status)
        ? "Only a job that completes leaves any."
        : "They appear together, once every row is scored."}
    </Empty>
  );
  return (
    <>
      <Card
        title="Batch scoring"
        tools={<Link to="logs?level=warning">Check the log for warnings, such as unseen categories</Link>}
      >
        <Facts
          facts={[
            [
              "Model",
              <Link key="" to={`/models/${model}`}>
                {scored?.model_version ?? shortId(model)}
              </Link>,
            ],
            ["Dataset", <DatasetLink key="" id={dataset} />],
            [
              "Destination",
              destination ? <code key="">{destination}</code> : "Kept with the job, for download",
            ],
          ]}
        />
      </Card>
      {status === "Complete" ? (
        <PagedList
          label="Parts"
          queryKey={["jobs", name, "parts", id]}
          everyMs={CALM_MS}
          order={["First", "Next"]}
          fetchPage={(query) =>
            read(api.GET("/api/v1/jobs/{name}/parts", { params: { path: { name }, query } }))
          }
          headings={["Part", "#Rows", "#Size"]}
          row={(part) => (
            <tr key={part.number}>
              <td>
                {destination ? (
                  part.name
                ) : (
                  <a href={`/api/v1/jobs/${name}/parts/${part.number}`} download>
                    {part.name}
                  </a>
                )}
              </td>
              <td className="numeric">{count(part.rows)}</td>
              <td className="numeric">{bytes(part.size_bytes)}</td>
            </tr>
          )}
          empty={noParts}
        />
      ) : (
        <div className="card">{noParts}</div>
      )}
    </>
  );
}
