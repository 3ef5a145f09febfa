import { useQuery } from "@tanstack/react-query";
import { Plus, Trash2 } from "lucide-react";
import { Link, useNavigate, useParams } from "react-router";
import { api, read } from "../api/client";
import { datasetQuery, descriptionQuery, queryClient } from "../api/queries";
import type { Dataset } from "../api/types";
import { bytes, count } from "../format/text";
import { Confirmed } from "../kit/dialogs";
import { useMayChange } from "../kit/hooks";
import { Ago, Status } from "../kit/marks";
import { Card, Facts, PageHeader } from "../kit/page";
import { Loaded } from "../kit/states";
import { stated, textsOf } from "../new-job/draft";
import { ColumnsTable } from "./ColumnsTable";
import { Preview } from "./Preview";
import { ReadingNotes } from "./ReadingNotes";

export function DatasetPage() {
  const { id = "" } = useParams();
  return <Loaded query={useQuery(datasetQuery(id))}>{(dataset) => <DatasetView dataset={dataset} />}</Loaded>;
}

function DatasetView({ dataset }: { dataset: Dataset }) {
  const { id, filename, status } = dataset;
  const navigate = useNavigate();
  const remove = async () => {
    await read(api.DELETE("/api/v1/datasets/{id}", { params: { path: { id } } }));
    await navigate("/datasets");
    await queryClient.invalidateQueries({ queryKey: ["datasets"] });
  };
  return (
    <>
      <PageHeader title={filename} parent="Datasets" badge={<Status status={status} />}>
        {useMayChange() && (
          <>
            <Confirmed
              icon={Trash2}
              label="Delete"
              question={`Delete ${filename}?`}
              confirm="Delete dataset"
              action={remove}
            >
              {dataset.source ? "Its files stay where they are." : "The uploaded file goes for good."} Models
              that were trained on it stay.
            </Confirmed>
            {status === "Ready" && (
              <Link className="button primary" to={`/new-job?dataset=${id}`}>
                <Plus size={14} />
                Train on this
              </Link>
            )}
          </>
        )}
      </PageHeader>
      <Facts
        inline
        facts={[
          ["Rows", count(dataset.rows)],
          ["Columns", count(dataset.columns.length)],
          ["Sparse features", dataset.sparse_features > 0 && count(dataset.sparse_features)],
          ["Size", bytes(dataset.size_bytes)],
          ["Files", dataset.files > 1 && count(dataset.files)],
          ["Added", <Ago key="" time={dataset.created_at} />],
        ]}
      />
      <ReadingNotes dataset={dataset} onRead={(made) => navigate(`/datasets/${made}`)} />
      {status === "Ready" && <Contents id={id} />}
      <Card title="Origin">
        <Facts
          facts={[
            ["Id", <code key="">{id}</code>],
            ["Source", dataset.source ?? "Uploaded"],
            ["Content hash", dataset.content_hash && <code key="">{dataset.content_hash}</code>],
            ...Object.entries(textsOf(stated(dataset.read_options))),
          ]}
        />
      </Card>
    </>
  );
}

function Contents({ id }: { id: string }) {
  const description = useQuery(descriptionQuery(id));
  return (
    <>
      <Card title="Columns" flush>
        <Loaded query={description}>
          {({ columns, rows }) => <ColumnsTable columns={columns} rows={rows} />}
        </Loaded>
      </Card>
      <Card title="First rows" flush>
        <Preview id={id} />
      </Card>
    </>
  );
}
