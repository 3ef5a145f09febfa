import type { Job, JobSpec, Search, Trial } from "../api/types";
import { typed } from "../format/text";
import { type JobData, numberOrText, type Settings, specOf, stated, typedValue } from "./draft";
import { withRole } from "./roles";

/** One model, a cross-validation, or a search for parameters. */
export type Mode = "single" | "folds" | "search";

/** What has been typed for one searched parameter. */
export interface SpaceRow {
  name: string;
  kind: "range" | "log" | "choices";
  min: string;
  max: string;
  choices: string;
}

/** What the form holds about folds and a search. It is kept when the mode leaves it out of the job. */
export interface Tuning {
  mode: Mode;
  folds: string;
  /** "true", "false", or empty for automatic. */
  stratified: string;
  out_of_fold: boolean;
  trials: string;
  method: string;
  metric: string;
  time_budget_seconds: string;
  space: SpaceRow[];
}

export function tuningOf({ data, search }: JobSpec): Tuning {
  return {
    mode: search ? "search" : data?.folds || data?.fold_column ? "folds" : "single",
    folds: typed(data?.folds),
    stratified: typed(data?.stratified),
    out_of_fold: data?.out_of_fold ?? false,
    trials: search ? typed(search.trials) : "30",
    method: search?.method === "bayesian" ? "" : typed(search?.method),
    metric: typed(search?.metric),
    time_budget_seconds: typed(search?.time_budget_seconds),
    space: Object.entries(search?.space ?? {}).map(([name, { min, max, log, choices }]) => ({
      name,
      kind: choices ? "choices" : log ? "log" : "range",
      min: typed(min),
      max: typed(max),
      choices: typed(choices),
    })),
  };
}

function valuesOf({ kind, min, max, choices }: SpaceRow) {
  if (kind === "choices") {
    return { choices: choices.trim() ? [typedValue(choices)].flat() : [] };
  }
  return stated({ min: numberOrText(min), max: numberOrText(max), log: kind === "log" || undefined });
}

function searchOf({ trials, method, metric, time_budget_seconds, space }: Tuning): Search {
  return stated({
    trials: numberOrText(trials),
    method: method as Search["method"],
    metric: metric.trim(),
    time_budget_seconds: numberOrText(time_budget_seconds),
    space: Object.fromEntries(space.map((row) => [row.name, valuesOf(row)])),
  });
}

export function withTuning(spec: JobSpec, tuning: Tuning): JobSpec {
  const { data } = spec;
  if (!data) {
    return spec;
  }
  const hasFolds = tuning.mode !== "single";
  const folds = {
    folds: hasFolds ? numberOrText(tuning.folds) : undefined,
    stratified: hasFolds && tuning.stratified ? tuning.stratified === "true" : undefined,
    // Sites keep their rows, and so their predictions.
    out_of_fold: (hasFolds && !spec.sites && tuning.out_of_fold) || undefined,
  };
  return {
    ...spec,
    data: stated({ ...data, ...folds }),
    search: tuning.mode === "search" ? searchOf(tuning) : undefined,
  };
}

/** How each mode starts. A search finds its own rate and rounds, and what it is given stays fixed. */
const STARTS = {
  single: {
    eta: "0.1",
    num_boost_round: "500",
    early_stopping_rounds: "20",
    validation_fraction: "0.2",
    folds: "",
  },
  folds: {
    eta: "0.1",
    num_boost_round: "500",
    early_stopping_rounds: "20",
    validation_fraction: "",
    folds: "5",
  },
  search: { eta: "", num_boost_round: "", early_stopping_rounds: "", validation_fraction: "", folds: "" },
} satisfies Record<Mode, Record<string, string>>;

interface Entered {
  data?: JobData;
  settings: Settings;
  params: Record<string, string>;
  tuning: Tuning;
}

/** Changes the mode, and with it each value that is still as the last mode started it. */
export function inMode({ data, settings, params, tuning }: Entered, mode: Mode): Entered {
  const moved = (name: keyof typeof STARTS.single, text = "") =>
    text === STARTS[tuning.mode][name] ? STARTS[mode][name] : text;
  const foldColumns = mode === "single" ? [data?.fold_time, data?.fold_column] : [];
  return {
    // Those columns were no features, and do not become any unasked.
    data:
      data && foldColumns.reduce((next, column) => (column ? withRole(next, column, "ignore") : next), data),
    params: { ...params, eta: moved("eta", params.eta) },
    settings: {
      ...settings,
      num_boost_round: moved("num_boost_round", settings.num_boost_round),
      early_stopping_rounds: moved("early_stopping_rounds", settings.early_stopping_rounds),
      validation_fraction: data?.evals?.length
        ? settings.validation_fraction
        : moved("validation_fraction", settings.validation_fraction),
    },
    tuning: { ...tuning, mode, folds: data?.fold_column ? tuning.folds : moved("folds", tuning.folds) },
  };
}

/** What a search chooses when it is given nothing to score its trials on. */
const AUTOMATIC_FOLDS = 5;

/** How many folds a search deals its rows into. Undefined if a column tells, or if it scores on validation rows. */
export function foldsOfSearch(data: JobData | null | undefined): number | undefined {
  const hasValidation = data?.evals?.length || data?.validation_fraction;
  const isAutomatic =
    !data?.fold_column && (!hasValidation || data?.fold_time || typeof data?.stratified === "boolean");
  return data?.folds ?? (isAutomatic ? AUTOMATIC_FOLDS : undefined);
}

/** The job that repeats a trial: on the same folds, with its parameters, up to its best round. */
export function specOfTrial(job: Job, trial: Trial): JobSpec {
  const { search, early_stopping_rounds, data, params, ...rest } = specOf(job);
  const others = [params?.eval_metric ?? []].flat().filter((metric) => metric !== search?.metric);
  const hasScore = trial.rounds > 0;
  return stated({
    ...rest,
    data: data && stated({ ...data, folds: foldsOfSearch(data) }),
    params: {
      ...params,
      ...(search?.metric && { eval_metric: [...others, search.metric] }),
      ...trial.params,
    },
    ...(hasScore ? { num_boost_round: trial.rounds } : { early_stopping_rounds }),
  });
}
