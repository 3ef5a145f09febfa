import type { Job } from "../api/types";
import { distinct } from "../charts/metrics";
import { typed } from "../format/text";
import { wholeSpecOf } from "../new-job/draft";

export interface Row {
  name: string;
  values: string[];
  differs: boolean;
  /** Its values are datasets' ids. */
  isDataset: boolean;
}

function flatten(prefix: string, fields: object): [string, string][] {
  return Object.entries(fields).flatMap(([name, value]): [string, string][] => {
    if (value && typeof value === "object" && !Array.isArray(value)) {
      return flatten(`${prefix}${name}.`, value);
    }
    // Joined with commas, two different commands could look alike.
    return [[prefix + name, name === "command" && value ? JSON.stringify(value) : typed(value)]];
  });
}

function settingsOf(job: Job): Map<string, string> {
  const { name: _, params, data, ...rest } = wholeSpecOf(job);
  const evals = Object.fromEntries((data?.evals ?? []).map(({ name, dataset }) => [name, dataset]));
  const min_nodes = rest.min_nodes === rest.num_nodes ? null : rest.min_nodes;
  return new Map([
    ...flatten("", { ...params, ...job.trials?.best?.params }),
    ...flatten("", { data: { ...data, evals }, ...rest, min_nodes }),
  ]);
}

/** One row for each setting that any of the jobs has. */
export function sideBySide(jobs: Job[]): Row[] {
  const settings = jobs.map(settingsOf);
  // A search lists the defaults of its parameters only once it is complete.
  const isPending = (job: Job | undefined, name: string) =>
    job?.search && job.status !== "Complete" && jobs.some(({ params }) => params && name in params);
  return distinct(settings.flatMap((one) => [...one.keys()]))
    .map((name) => {
      const values = settings.map((one) => one.get(name) ?? "");
      return {
        name,
        values,
        differs: distinct(values.filter((value, index) => value || !isPending(jobs[index], name))).length > 1,
        isDataset: /^(data\.train$|data\.evals\.|scoring\.dataset$)/.test(name),
      };
    })
    .filter(({ values }) => values.some(Boolean));
}
