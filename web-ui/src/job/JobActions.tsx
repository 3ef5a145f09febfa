import { useMutation } from "@tanstack/react-query";
import { Ban, Box, CopyPlus, Download, Pause, Play, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { api, read } from "../api/client";
import { queryClient } from "../api/queries";
import { hasEnded } from "../api/types";
import { Confirmed } from "../kit/Confirmed";
import { Field } from "../kit/controls";
import { useMayChange } from "../kit/hooks";
import { Refusal } from "../kit/states";
import { numberOrText } from "../new-job/draft";
import type { ShownJob } from "./JobPage";

export function JobActions({ job, summary: { name, status, num_nodes } }: ShownJob) {
  const navigate = useNavigate();
  const mayChange = useMayChange();
  const [nodes, setNodes] = useState("");
  const params = { path: { name } };
  const refresh = () => queryClient.invalidateQueries({ queryKey: ["jobs", name] });
  const suspend = useMutation({
    mutationFn: () => read(api.POST("/api/v1/jobs/{name}/suspend", { params })),
    onSettled: refresh,
  });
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
          <Field
            label="Nodes"
            value={nodes}
            placeholder={String(num_nodes)}
            onChange={setNodes}
            help={
              job.code
                ? "The code runs again from its start."
                : "It goes on from its last checkpoint. The model is the same on any number of nodes."
            }
          />
        </Confirmed>
      )}
      {mayChange && (status === "Created" || status === "Running") && (
        <button
          type="button"
          className="button"
          disabled={suspend.isPending}
          onClick={() => suspend.mutate()}
        >
          <Pause size={14} />
          Suspend
        </button>
      )}
      {mayChange && !hasEnded(status) && (
        <Confirmed
          icon={Ban}
          label="Cancel"
          question={`Cancel ${name}?`}
          confirm="Cancel job"
          action={() => read(api.POST("/api/v1/jobs/{name}/cancel", { params })).then(refresh)}
        >
          Its nodes stop and it leaves no model. To go on later, suspend it instead.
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
            {!hasEnded(status) && "Its nodes stop. "}Its log, metrics and events go for good. A model that it
            made stays.
          </Confirmed>
        </>
      )}
      {job.model && (
        <>
          <a className="button" href={`/api/v1/jobs/${name}/model`} download>
            <Download size={14} />
            Download model
          </a>
          <Link className="button primary" to={`/models/${job.model}`}>
            <Box size={14} />
            Open model
          </Link>
        </>
      )}
    </>
  );
}
