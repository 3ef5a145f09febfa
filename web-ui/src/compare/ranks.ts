import type { Job, JobSummary, Score } from "../api/types";
import { MEAN_SET } from "../charts/folds";
import { distinct } from "../charts/metrics";
import { foldsOfSearch } from "../new-job/tuning";
import { scoredSetOf } from "../search/curve";

/** By a metric's name, the parameters that change what it measures. */
const METRIC_PARAMETERS = new Map([
  ["quantile", ["quantile_alpha"]],
  ["expectile", ["expectile_alpha"]],
  ["mphe", ["huber_slope"]],
  ["aft-nloglik", ["aft_loss_distribution", "aft_loss_distribution_scale"]],
  ["ndcg", ["ndcg_exp_gain"]],
]);

function rowsOf(job: Job, set: string): unknown[] {
  const { data, params, sites } = job;
  const dataset = data?.evals?.find(({ name }) => name === set)?.dataset;
  if (dataset) {
    return [sites, dataset];
  }
  if (set === MEAN_SET) {
    return foldsOf(job);
  }
  // The seed chooses which rows are held out.
  const split = data?.validation_fraction && [data.validation_fraction, data.validation_group, params?.seed];
  return [sites, set, data?.train, split];
}

/** What decides the folds, and how many of them are scored: a search on many rows may leave some out. */
function foldsOf({ data, trials, params, sites }: Job): unknown[] {
  const count = data?.fold_column ?? [foldsOfSearch(data), trials?.best?.scores.length ?? data?.folds];
  const ways = [data?.stratified, data?.fold_time, data?.validation_group, data?.validation_fraction];
  return [sites, data?.train, count, ways, params?.seed];
}

type JobScore = Omit<Score, "round">;

/** A search stands by its best trial, since its model may have been trained with no rows held out. */
function scoreOf(job: Job, { score, trials }: JobSummary): JobScore | null | undefined {
  const best = trials?.best;
  if (typeof best?.score !== "number") {
    return score;
  }
  return {
    set: scoredSetOf(job),
    metric: best.metric,
    value: best.score,
    higher_is_better: best.higher_is_better,
  };
}

/** Equal for two jobs only if their scores measure the same thing on the same rows. */
function basisOf(job: Job, { set, metric }: JobScore): string {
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
  const scored = jobs.flatMap(({ job, summary }) => {
    const { name, status } = summary;
    const score = scoreOf(job, summary);
    return status === "Complete" && typeof score?.higher_is_better === "boolean"
      ? [{ name, merit: score.higher_is_better ? score.value : -score.value, basis: basisOf(job, score) }]
      : [];
  });
  const areComparable = scored.length > 1 && distinct(scored.map(({ basis }) => basis)).length === 1;
  return new Map(
    areComparable
      ? scored.map(({ name, merit }) => [name, 1 + scored.filter((other) => other.merit > merit).length])
      : [],
  );
}
