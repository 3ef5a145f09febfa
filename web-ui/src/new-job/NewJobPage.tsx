import "./new-job.css";
import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "react-router";
import { jobQuery, parametersQuery } from "../api/queries";
import type { JobSpec, TrainingParameter } from "../api/types";
import { PageHeader } from "../kit/page";
import { Loaded } from "../kit/states";
import { nextName, specOf } from "./draft";
import { JobForm } from "./JobForm";
import { defaultsOf } from "./ParameterFacts";

/** Small steps, for as long as they help on rows that are held out. */
const FIRST_JOB: JobSpec = {
  data: { train: "", validation_fraction: 0.2 },
  params: { eta: 0.1 },
  num_boost_round: 500,
  early_stopping_rounds: 20,
};

export function NewJobPage() {
  const from = useSearchParams()[0].get("from");
  const parameters = useQuery(parametersQuery);
  return (
    <>
      <PageHeader title={from ? `New job from ${from}` : "New job"} parent="Jobs" />
      <Loaded query={parameters}>
        {(loaded) =>
          from ? <Clone name={from} parameters={loaded} /> : <JobForm start={FIRST_JOB} parameters={loaded} />
        }
      </Loaded>
    </>
  );
}

function Clone({ name, parameters }: { name: string; parameters: TrainingParameter[] }) {
  const job = useQuery({ ...jobQuery(name), refetchInterval: false });
  return (
    <Loaded query={job}>
      {(loaded) => (
        <JobForm
          start={{ ...specOf(loaded, defaultsOf(parameters)), name: nextName(name) }}
          parameters={parameters}
        />
      )}
    </Loaded>
  );
}
