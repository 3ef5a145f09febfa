import "./models.css";
import { useQuery } from "@tanstack/react-query";
import { Download, Rows3, Trash2 } from "lucide-react";
import { Link, Outlet, useNavigate, useOutletContext, useParams } from "react-router";
import { api, read } from "../api/client";
import { jobQuery, modelQuery, queryClient, signatureQuery } from "../api/queries";
import type { ModelSignature, StoredModel } from "../api/types";
import { DatasetLink } from "../datasets/DatasetField";
import { bytes, count, typed } from "../format/text";
import { Confirmed } from "../kit/dialogs";
import { useMayChange } from "../kit/hooks";
import { Ago } from "../kit/marks";
import { Facts, PageHeader, Tabs } from "../kit/page";
import { Loaded } from "../kit/states";
import { listOf } from "../new-job/roles";
import { Aliases, referenceOf, Versions } from "../registry/marks";
import { refreshRegistry } from "../registry/queries";
import { Register } from "../registry/Register";
import { nameOf } from "./ModelsPage";

interface ShownModel {
  model: StoredModel;
  signature: ModelSignature;
  /** The id of its training data, if that was a dataset of the service. */
  dataset?: string;
  /** Whether the job that made it is still there. */
  hasJob: boolean;
}

/** The model of the page that a tab is on. */
export function useShownModel(): ShownModel {
  return useOutletContext();
}

/** The address has a model's id, or a reference such as churn@3 or churn@champion. */
export function ModelPage() {
  const { reference = "" } = useParams();
  const model = useQuery(modelQuery(reference));
  const id = model.data?.id ?? "";
  const signature = useQuery({ ...signatureQuery(id), enabled: id !== "" });
  return (
    <Loaded query={model}>
      {(stored) => (
        <Loaded query={signature}>
          {(loaded) => <ModelView key={id} reference={reference} stored={stored} signature={loaded} />}
        </Loaded>
      )}
    </Loaded>
  );
}

function ModelView(props: { reference: string; stored: StoredModel; signature: ModelSignature }) {
  const { reference, stored, signature } = props;
  const { id } = stored;
  const version = stored.versions.find((each) => reference.startsWith(`${each.name}@`));
  const name = version ? referenceOf(version) : nameOf(stored);
  const mayChange = useMayChange();
  const navigate = useNavigate();
  const namesake = useQuery({
    ...jobQuery(stored.job ?? ""),
    enabled: Boolean(stored.job),
    refetchInterval: false,
  }).data;
  const job = namesake?.id === stored.job_id ? namesake : undefined;
  // Earlier releases did not record these with the model.
  const model = { ...stored, label: stored.label ?? listOf(job?.data?.label) };
  const dataset = stored.dataset ?? (stored.dataset_hash ? job?.data?.train : undefined);
  const remove = async () => {
    await read(api.DELETE("/api/v1/models/{id}", { params: { path: { id: version ? name : id } } }));
    await navigate(version ? "/registry" : "/models");
    queryClient.removeQueries({ queryKey: ["models"] });
    await refreshRegistry();
  };
  return (
    <>
      <PageHeader
        title={name}
        parent={version ? "Registry" : "Models"}
        badge={version && <Aliases aliases={version.aliases} />}
      >
        {mayChange && (version || stored.versions.length === 0) && (
          <Confirmed
            icon={Trash2}
            label="Delete"
            question={`Delete the ${version ? "version" : "model"} ${name}?`}
            confirm={version ? "Delete version" : "Delete model"}
            action={remove}
          >
            It goes for good, and whatever predicts from it will fail.
            {version && " Its model goes too, unless another name has it."}
          </Confirmed>
        )}
        <Register model={model} />
        {mayChange && (
          <Link className="button" to={`/new-job?score=${version ? name : id}`}>
            <Rows3 size={14} />
            Score in batch
          </Link>
        )}
        <a
          className="button"
          href={`/api/v1/models/${id}/file?format=ubjson`}
          download
          title="XGBoost's binary format"
        >
          <Download size={14} />
          UBJSON
        </a>
        <a className="button primary" href={`/api/v1/models/${id}/file`} download>
          <Download size={14} />
          Download JSON
        </a>
      </PageHeader>
      <Facts
        inline
        facts={[
          ["Registered as", !version && model.versions.length > 0 && <Versions key="" model={model} />],
          ["Label", typed(model.label)],
          [
            "Dataset",
            dataset ? <DatasetLink key="" id={dataset} name={model.dataset_name} /> : model.dataset_name,
          ],
          ["Objective", signature.objective],
          ["Rounds", count(model.rounds)],
          ["Best round", typeof model.best_iteration === "number" && count(model.best_iteration + 1)],
          ["Trees", count(signature.trees)],
          ["Size", bytes(model.size_bytes)],
          [
            "Job",
            job && (
              <Link key="" to={`/jobs/${stored.job}`}>
                {stored.job}
              </Link>
            ),
          ],
          ["Created", <Ago key="" time={model.created_at} />],
        ]}
      />
      <Tabs
        base={`/models/${reference}`}
        tabs={[
          ["", "Overview"],
          ["/evaluate", "Evaluate"],
          ["/trees", "Trees"],
          ["/predict", "Try a prediction"],
          ["/score", "Score a file"],
        ]}
      />
      <Outlet context={{ model, signature, dataset, hasJob: job !== undefined } satisfies ShownModel} />
    </>
  );
}
