import { Table2 } from "lucide-react";
import { Link, useNavigate } from "react-router";
import { api, read } from "../api/client";
import { CALM_MS } from "../api/queries";
import { bytes, count } from "../format/text";
import { useMayChange } from "../kit/hooks";
import { Ago, Status } from "../kit/marks";
import { PagedList } from "../kit/PagedList";
import { PageHeader } from "../kit/page";
import { Empty } from "../kit/states";
import { optionsText, shortId } from "./DatasetField";
import { Uploader } from "./Uploader";

export function DatasetsPage() {
  const mayChange = useMayChange();
  const navigate = useNavigate();
  return (
    <>
      <PageHeader title="Datasets" />
      {mayChange && <Uploader compact onUploaded={(id) => navigate(`/datasets/${id}`)} />}
      <PagedList
        label="Datasets"
        queryKey={["datasets"]}
        everyMs={CALM_MS}
        fetchPage={(query) => read(api.GET("/api/v1/datasets", { params: { query } }))}
        headings={["File", "Status", "Source", "#Rows", "#Columns", "#Size", "#Added"]}
        row={(dataset) => (
          <tr key={dataset.id}>
            <td className="clipped">
              <Link className="name" to={`/datasets/${dataset.id}`}>
                {dataset.filename}
              </Link>{" "}
              <span className="muted">
                {shortId(dataset.id)} {optionsText(dataset)}
              </span>
            </td>
            <td>
              <Status status={dataset.status} />
            </td>
            <td className="clipped muted">{dataset.source ?? "Uploaded"}</td>
            <td className="numeric">{count(dataset.rows)}</td>
            <td className="numeric">{count(dataset.columns.length + dataset.sparse_features)}</td>
            <td className="numeric">{bytes(dataset.size_bytes)}</td>
            <td className="numeric muted">
              <Ago time={dataset.created_at} />
            </td>
          </tr>
        )}
        empty={
          <Empty icon={Table2} title="No datasets yet">
            A dataset is a table that jobs train on. It never changes, so any job can be made again.
          </Empty>
        }
      />
    </>
  );
}
