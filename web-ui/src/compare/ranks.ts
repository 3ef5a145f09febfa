import type { Job, JobSummary, Score } from "../api/types";
import { distinct } from "../charts/metrics";

/** By a metric's name, the parameters that change what it measures. */
const METRIC_PARAMETERS = new Map([
  ["quantile", ["quantile_alpha"]],
  ["expectile", ["expectile_alpha"]],
  ["mphe", ["huber_slope"]],
  ["aft-nloglik", ["aft_loss_distribution", "aft_loss_distribution_scale"]],
  ["ndcg", ["ndcg_exp_gain"]],
]);

function rowsOf({ data, params, sites }: Job, set: string): unknown[] {
  const dataset = data?.evals?.find(({ name }) => name === set)?.dataset;
  if (dataset) {
    return [sites, dataset];
  }
  // The seed chooses which rows are held out.
  const split = data?.validation_fraction && [data.validation_fraction, data.validation_group, params?.seed];
  return [sites, set, data?.train, split];
}

/** Equal for two jobs only if their scores measure the same thing on the same rows. */
function basisOf(job: Job, { set, metric }: Score): string {
  const { data, params } = job;
  return JSON.stringify([
    metric,
    METRIC_PARAMETERS.get(metric.replace(/(@.*|-)$/, ""))?.map((name) => params?.[name]),
    [data?.label, data?.label_lower_bound, data?.label_upper_bound, data?.weight, data?.qid],
    rowsOf(job, set),
  ]);
}

/** By name, the rank from 1 of each complete job. It is empty unless all their scores can be compared. */
export function ranks(jobs: { job: Job; summary: JobSummary }[]): Map<string, number> {
  const scored = jobs.flatMap(({ job, summary: { name, status, score } }) =>
    status === "Complete" && typeof score?.higher_is_better === "boolean"
      ? [{ name, merit: score.higher_is_better ? score.value : -score.value, basis: basisOf(job, score) }]
      : [],
  );
  const areComparable = scored.length > 1 && distinct(scored.map(({ basis }) => basis)).length === 1;
  return new Map(
    areComparable
      ? scored.map(({ name, merit }) => [name, 1 + scored.filter((other) => other.merit > merit).length])
      : [],
  );
}
