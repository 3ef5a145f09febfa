import "./new-job.css";
import { useQuery } from "@tanstack/react-query";
import { Eye, SearchX } from "lucide-react";
import { useSearchParams } from "react-router";
import { api, read, readAllPages } from "../api/client";
import { jobQuery, ownTokenQuery, parametersQuery, trialsQuery } from "../api/queries";
import type { Job, JobSpec, TrainingParameter } from "../api/types";
import { PageHeader } from "../kit/page";
import { Empty, Loaded, Loading } from "../kit/states";
import { nextName, specOf, stemOf } from "./draft";
import { JobForm } from "./JobForm";
import { specOfTrial } from "./tuning";

/** Small steps, for as long as they help on rows that are held out. */
const FIRST_JOB: JobSpec = {
  data: { train: "", validation_fraction: 0.2 },
  params: { eta: 0.1 },
  num_boost_round: 500,
  early_stopping_rounds: 20,
};

export function NewJobPage() {
  const [address] = useSearchParams();
  const from = address.get("from");
  const trial = address.get("trial");
  const model = address.get("score");
  const origin = from && trial ? `trial ${trial} of ${from}` : from;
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
      <PageHeader
        title={origin ? `New job from ${origin}` : model ? "New batch scoring job" : "New job"}
        parent="Jobs"
      />
      <Loaded query={parameters}>
        {(loaded) =>
          !role ? (
            <Loading />
          ) : from ? (
            <Clone key={origin} name={from} trial={trial} parameters={loaded} />
          ) : model ? (
            <JobForm
              key={model}
              from={`score ${model}`}
              start={{ scoring: { model, dataset: "" } }}
              parameters={loaded}
            />
          ) : (
            <JobForm start={FIRST_JOB} parameters={loaded} />
          )
        }
      </Loaded>
    </>
  );
}

interface Origin {
  name: string;
  parameters: TrainingParameter[];
}

function Clone({ trial, ...origin }: Origin & { trial: string | null }) {
  const job = useQuery({ ...jobQuery(origin.name), refetchInterval: false });
  return (
    <Loaded query={job}>
      {(loaded) =>
        trial ? (
          <TrialClone {...origin} job={loaded} number={Number(trial)} />
        ) : (
          <NamedAfter {...origin} from={origin.name} spec={specOf(loaded)} />
        )
      }
    </Loaded>
  );
}

function TrialClone({ job, number, ...origin }: Origin & { job: Job; number: number }) {
  const trials = useQuery(trialsQuery(origin.name, job));
  return (
    <Loaded query={trials}>
      {(loaded) => {
        const trial = loaded.find((each) => each.number === number);
        if (trial) {
          return <NamedAfter {...origin} from={`${origin.name} ${number}`} spec={specOfTrial(job, trial)} />;
        }
        return trials.isFetching ? (
          <Loading />
        ) : (
          <Empty icon={SearchX} title={`${origin.name} has no such trial`} />
        );
      }}
    </Loaded>
  );
}

/** The form, with the first name after the origin's that is free. */
function NamedAfter({ name, from, spec, parameters }: Origin & { from: string; spec: JobSpec }) {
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
    <Loaded query={taken}>
      {(names) => (
        <JobForm from={from} start={{ ...spec, name: nextName(name, names) }} parameters={parameters} />
      )}
    </Loaded>
  );
}
