import { Files } from "lucide-react";
import { api, read } from "../api/client";
import { CALM_MS } from "../api/queries";
import { bytes } from "../format/text";
import { Ago } from "../kit/marks";
import { PagedList } from "../kit/PagedList";
import { Empty } from "../kit/states";
import { useShownJob } from "./JobPage";

export function ArtifactsTab() {
  const { name, id, status } = useShownJob().summary;
  return (
    <PagedList
      label="Artifacts"
      queryKey={["jobs", name, "artifacts", id, status]}
      everyMs={CALM_MS}
      order={["First", "Next"]}
      fetchPage={(query) =>
        read(api.GET("/api/v1/jobs/{name}/artifacts", { params: { path: { name }, query } }))
      }
      headings={["File", "Node", "#Size", "#Saved"]}
      row={({ step, path, size_bytes, created_at }) => (
        <tr key={`${step}/${path}`}>
          <td>
            <a href={`/api/v1/jobs/${name}/artifacts/file?${new URLSearchParams({ step, path })}`} download>
              {path}
            </a>
          </td>
          <td>{step}</td>
          <td className="numeric">{bytes(size_bytes)}</td>
          <td className="numeric muted">
            <Ago time={created_at} />
          </td>
        </tr>
      )}
      empty={
        <Empty icon={Files} title="No artifacts">
          Files that the job's code saves are listed here when its nodes end.
        </Empty>
      }
    />
  );
}
