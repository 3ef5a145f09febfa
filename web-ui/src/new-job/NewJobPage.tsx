import "./new-job.css";
import { useQuery } from "@tanstack/react-query";
import { Eye } from "lucide-react";
import { useSearchParams } from "react-router";
import { api, read, readAllPages } from "../api/client";
import { jobQuery, ownTokenQuery, parametersQuery } from "../api/queries";
import type { JobSpec, TrainingParameter } from "../api/types";
import { PageHeader } from "../kit/page";
import { Empty, Loaded, Loading } from "../kit/states";
import { nextName, specOf, stemOf } from "./draft";
import { JobForm } from "./JobForm";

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
  const role = useQuery(ownTokenQuery).data?.role;
  if (role === "viewer") {
    return (
      <Empty icon={Eye} title="A viewer cannot start jobs">
        Ask your admin for a member's token.
      </Empty>
    );
  }
  return (
    <>
      <PageHeader title={from ? `New job from ${from}` : "New job"} parent="Jobs" />
      <Loaded query={parameters}>
        {(loaded) =>
          !role ? (
            <Loading />
          ) : from ? (
            <Clone key={from} name={from} parameters={loaded} />
          ) : (
            <JobForm start={FIRST_JOB} parameters={loaded} />
          )
        }
      </Loaded>
    </>
  );
}

function Clone({ name, parameters }: { name: string; parameters: TrainingParameter[] }) {
  const job = useQuery({ ...jobQuery(name), refetchInterval: false });
  const taken = useQuery({
    queryKey: ["names", name],
    queryFn: () =>
      readAllPages((page) =>
        read(api.GET("/api/v1/job-summaries", { params: { query: { ...page, search: stemOf(name) } } })),
      ),
    select: (jobs) => jobs.map((other) => other.name),
    gcTime: 0,
  });
  return (
    <Loaded query={job}>
      {(loaded) => (
        <Loaded query={taken}>
          {(names) => (
            <JobForm
              from={name}
              start={{ ...specOf(loaded), name: nextName(name, names) }}
              parameters={parameters}
            />
          )}
        </Loaded>
      )}
    </Loaded>
  );
}
