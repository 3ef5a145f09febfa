import { useMutation, useQuery } from "@tanstack/react-query";
import { Ban, Box, CopyPlus, Download, Pause, Play, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { api, isMissing, read } from "../api/client";
import { modelQuery, queryClient } from "../api/queries";
import { hasEnded, type Job } from "../api/types";
import { Field } from "../kit/controls";
import { Confirmed } from "../kit/dialogs";
import { useMayChange } from "../kit/hooks";
import { Refusal } from "../kit/states";
import { numberOrText } from "../new-job/draft";
import { Register } from "../registry/Register";
import type { ShownJob } from "./JobPage";

export function JobActions({ job, summary: { name, status, num_nodes } }: ShownJob) {
  const navigate = useNavigate();
  const mayChange = useMayChange();
  const [nodes, setNodes] = useState("");
  const params = { path: { name } };
  const refresh = () => queryClient.invalidateQueries({ queryKey: ["jobs", name] });
  const requestSuspension = () => read(api.POST("/api/v1/jobs/{name}/suspend", { params })).then(refresh);
  const suspend = useMutation({ mutationFn: requestSuspension });
  const hasCheckpoints = job.runtime === "hist";
  const resumption = hasCheckpoints
    ? "It goes on from its last checkpoint."
    : "It runs again from its start.";
  const resume = () =>
    read(api.POST("/api/v1/jobs/{name}/resume", { params, body: { num_nodes: numberOrText(nodes) } })).then(
      refresh,
    );
  const remove = async () => {
    await read(api.DELETE("/api/v1/jobs/{name}", { params }));
    await navigate("/jobs");
    queryClient.removeQueries({ queryKey: ["jobs", name] });
  };

  return (
    <>
      <Refusal error={suspend.error} />
      {mayChange && status === "Suspended" && (
        <Confirmed
          icon={Play}
          label="Resume"
          question={`Resume ${name}?`}
          confirm="Resume job"
          harmless
          action={resume}
        >
          {job.sites ? (
            resumption
          ) : (
            <Field
              label="Nodes"
              value={nodes}
              placeholder={String(num_nodes)}
              onChange={setNodes}
              help={
                hasCheckpoints ? `${resumption} The result is the same on any number of nodes.` : resumption
              }
            />
          )}
        </Confirmed>
      )}
      {mayChange &&
        (status === "Created" || status === "Running") &&
        (hasCheckpoints ? (
          <button
            type="button"
            className="button"
            disabled={suspend.isPending}
            onClick={() => suspend.mutate()}
          >
            <Pause size={14} />
            Suspend
          </button>
        ) : (
          <Confirmed
            icon={Pause}
            label="Suspend"
            question={`Suspend ${name}?`}
            confirm="Suspend and discard"
            action={requestSuspension}
          >
            This job has no checkpoints. What it has done so far is discarded, and it runs again from its
            start when it is resumed.
          </Confirmed>
        ))}
      {mayChange && !hasEnded(status) && (
        <Confirmed
          icon={Ban}
          label="Cancel"
          question={`Cancel ${name}?`}
          confirm="Cancel job"
          action={() => read(api.POST("/api/v1/jobs/{name}/cancel", { params })).then(refresh)}
        >
          Its nodes stop and it leaves no {job.scoring ? "parts" : "model"}.{" "}
          {job.search && "Its trials stay, and the best can be cloned as a job. "}
          {hasCheckpoints && "To go on later, suspend it instead."}
        </Confirmed>
      )}
      {mayChange && (
        <>
          <Link className="button" to={`/new-job?from=${name}`}>
            <CopyPlus size={14} />
            Clone and edit
          </Link>
          <Confirmed
            icon={Trash2}
            label="Delete"
            question={`Delete ${name}?`}
            confirm="Delete job"
            action={remove}
          >
            {!hasEnded(status) && "Its nodes stop. "}Its log and events go for good, and {remainsOf(job)}
          </Confirmed>
        </>
      )}
      {job.model && <ModelLinks name={name} id={job.model} />}
    </>
  );
}

/** What else goes with a deleted job, and what stays. */
function remainsOf({ scoring, search }: Job): string {
  if (scoring) {
    return scoring.destination ? "the parts at its destination stay." : "so do its parts.";
  }
  return `so do its ${search ? "trials and " : ""}metrics. A model that it made stays.`;
}

function ModelLinks({ name, id }: { name: string; id: string }) {
  const { data: model, error } = useQuery(modelQuery(id));
  if (isMissing(error)) {
    return <span className="muted">Its model has been deleted.</span>;
  }
  return (
    <>
      {model?.versions.length === 0 && <Register model={model} />}
      <a className="button" href={`/api/v1/jobs/${name}/model`} download>
        <Download size={14} />
        Download model
      </a>
      <Link className="button primary" to={`/models/${id}`}>
        <Box size={14} />
        Open model
      </Link>
    </>
  );
}
