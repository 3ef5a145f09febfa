import type { Job } from "../api/types";
import { distinct } from "../charts/metrics";
import { textsOf } from "../new-job/draft";

export interface Row {
  name: string;
  values: string[];
  differs: boolean;
}

function settingsOf(job: Job): Map<string, string> {
  const { num_boost_round, early_stopping_rounds, continue_from, runtime, num_nodes } = job;
  const prefixed = (prefix: string, fields: object | null | undefined) =>
    Object.entries(textsOf(fields)).map(([name, text]) => [prefix + name, text] as const);
  return new Map([
    ...prefixed("", job.params),
    ...prefixed("", { num_boost_round, early_stopping_rounds, continue_from, runtime, num_nodes }),
    ...prefixed("data.", job.data),
    ...prefixed("func_args.", job.code?.func_args),
    ...prefixed("env.", job.code?.env),
    ...prefixed("resources_per_node.", job.resources_per_node),
    ...prefixed("tags.", job.tags),
  ]);
}

/** One row for each setting that any of the jobs has. */
export function sideBySide(jobs: Job[]): Row[] {
  const settings = jobs.map(settingsOf);
  return distinct(settings.flatMap((one) => [...one.keys()]))
    .map((name) => {
      const values = settings.map((one) => one.get(name) ?? "");
      return { name, values, differs: distinct(values).length > 1 };
    })
    .filter(({ values }) => values.some(Boolean));
}
