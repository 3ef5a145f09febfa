import { expect, test } from "vitest";
import { edgesOf, withSpreads } from "../../src/charts/folds";
import { sideBySide } from "../../src/compare/differences";
import { ranks } from "../../src/compare/ranks";
import { specOf } from "../../src/new-job/draft";
import { inMode, specOfTrial, tuningOf, withTuning } from "../../src/new-job/tuning";
import { axisOf } from "../../src/search/axes";
import { bestOverTime, sorted, withoutOutliers } from "../../src/search/trials";

const trial = (number, score, more = {}) => ({ number, score, seconds: number, params: {}, ...more });
const numbersOf = (trials) => trials.map(({ number }) => number);

test("the folds' spread becomes a band around their mean", () => {
  const curve = (set, values) => ({ set, metric: "rmse", rounds: [1, 2], values });
  const curves = withSpreads([curve("fold_1", [5, 3]), curve("cv_std", [1, 0.5]), curve("cv", [4, null])]);
  expect(curves).toMatchObject([{ set: "fold_1", isFold: true }, { set: "cv" }]);
  expect(edgesOf(curves[1]).map(({ values }) => values)).toEqual([
    [5, null],
    [3, null],
  ]);
  const namesakes = [curve("fold_1", [5, 3]), curve("cv", [4, 2])];
  expect(withSpreads(namesakes)).toEqual(namesakes);
});

test("the best score steps in its metric's direction, in the order in which trials ended", () => {
  const auc = { higher_is_better: true };
  const trials = [
    trial(1, 0.9, { ...auc, seconds: 4 }),
    trial(2, 0.8, auc),
    trial(3, 0.7, auc),
    trial(5, null),
  ];
  expect(bestOverTime(trials)).toEqual([
    [2, 0.8],
    [3, 0.8],
    [4, 0.8],
    [4, 0.9],
  ]);
});

test("a failed trial sorts last either way, and numbers sort as numbers", () => {
  const trials = [
    trial(1, null),
    trial(2, 0.5, { params: { depth: 10 } }),
    trial(3, 0.4, { params: { depth: 9 } }),
  ];
  expect(numbersOf(sorted(trials, { column: "score", descending: false }))).toEqual([3, 2, 1]);
  expect(numbersOf(sorted(trials, { column: "score", descending: true }))).toEqual([2, 3, 1]);
  expect(numbersOf(sorted(trials, { column: "params.depth", descending: false }))).toEqual([3, 2, 1]);
});

test("only scores that are far worse are left off a scale", () => {
  const trials = [-50, 1, 1.1, 1.2, 1.3, 1.4, 90].map((score, index) => trial(index, score));
  expect(numbersOf(withoutOutliers(trials))).toEqual([0, 1, 2, 3, 4, 5]);
});

test("an axis is linear, logarithmic or of choices, as its values are", () => {
  const texts = (axis) => axis.marks.map(({ text }) => text);
  expect(texts(axisOf([3, 4, 5]))).toEqual(["3", "4", "5"]);
  expect(axisOf([0.001, 10]).place(0.1)).toBeCloseTo(0.5);
  expect(axisOf([0, 10], true).place(5)).toBe(0.5);
  expect(axisOf([7, 7]).place(7)).toBe(0.5);
  expect(texts(axisOf(["lossguide", "depthwise", "lossguide"]))).toEqual(["depthwise", "lossguide"]);
});

const SEARCH = {
  data: { train: "d", label: "y", folds: 3, stratified: false, out_of_fold: true },
  search: {
    trials: 8,
    method: "random",
    metric: "auc",
    time_budget_seconds: 60,
    space: {
      eta: { min: 0.01, max: 0.3, log: true },
      gamma: { min: 0, max: 2 },
      max_depth: { choices: [3] },
    },
  },
};

test("every field of a search survives the form", () => {
  const spec = specOf(SEARCH);
  expect(withTuning({ data: { train: "d", label: "y" } }, tuningOf(spec))).toEqual(SEARCH);
  expect(withTuning(spec, { ...tuningOf(spec), mode: "single" })).toEqual({
    data: { train: "d", label: "y" },
  });
});

test("a search drops the form's starting values, and keeps what the user typed", () => {
  const entered = {
    data: { train: "d", fold_time: "day" },
    params: { eta: "0.1" },
    settings: { num_boost_round: "70", early_stopping_rounds: "20", validation_fraction: "0.2" },
    tuning: tuningOf({}),
  };
  const search = inMode(entered, "search");
  expect(search).toMatchObject({
    params: { eta: "" },
    settings: { num_boost_round: "70", early_stopping_rounds: "", validation_fraction: "" },
  });
  expect(inMode(search, "single")).toMatchObject({
    ...entered,
    data: { fold_time: undefined, ignore: ["day"] },
  });
});

test("a trial's clone has its parameters, rounds, folds and metric", () => {
  const job = {
    data: { train: "d" },
    search: { trials: 8, metric: "auc" },
    early_stopping_rounds: 10,
    submitted_params: { eval_metric: ["auc", "error"], seed: 3 },
  };
  expect(specOfTrial(job, { params: { eta: 0.05 }, rounds: 77 })).toEqual({
    data: { train: "d", folds: 5 },
    params: { eval_metric: ["error", "auc"], seed: 3, eta: 0.05 },
    num_boost_round: 77,
  });
});

test("a search is ranked with a cross-validation only on the same folds", () => {
  const best = { metric: "rmse", score: 1, scores: [1, 1, 1, 1, 1], higher_is_better: false };
  const search = {
    job: { data: { train: "d" }, trials: { best } },
    summary: { name: "search", status: "Complete", trials: { best }, score: { set: "train", value: 9 } },
  };
  const score = { set: "cv", metric: "rmse", value: 2, higher_is_better: false };
  const ranksWith = (data) => [
    ...ranks([
      search,
      { job: { data: { train: "d", ...data } }, summary: { name: "cv", status: "Complete", score } },
    ]),
  ];
  expect(ranksWith({ folds: 5 })).toEqual([
    ["search", 1],
    ["cv", 2],
  ]);
  expect(ranksWith({ folds: 4 })).toEqual([]);
  expect(ranksWith({ folds: 5, fold_time: "day" })).toEqual([]);
});

test("a search that is under way differs by its best trial, and not by every default", () => {
  const plain = { status: "Complete", params: { eta: 0.3, gamma: 0 } };
  const search = {
    status: "Running",
    params: {},
    search: { trials: 9 },
    trials: { best: { params: { eta: 0.1 } } },
  };
  const differing = sideBySide([plain, search]).filter((row) => row.differs);
  expect(differing.map((row) => row.name)).toEqual(["eta", "search.trials"]);
});
