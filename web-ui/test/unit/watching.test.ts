import { expect, test } from "vitest";
import { alignRounds } from "../../src/charts/metrics";
import { sideBySide } from "../../src/compare/differences";
import { ranks } from "../../src/compare/ranks";
import { siteState, stepName } from "../../src/job/sites";
import { stoppedEarly } from "../../src/jobs/progress";

test("a curve with fewer points keeps their rounds, from round 0 on", () => {
  const train = { rounds: [0, 1, 2], values: [3, null, 1] };
  expect(alignRounds([train, { rounds: [2], values: [9] }], 0, 2)).toEqual([
    [0, 1, 2],
    [3, null, 1],
    [undefined, undefined, 9],
  ]);
});

test("every field of the spec is compared, and nothing of the state", () => {
  const job = (n) => ({
    name: `j${n}`,
    attempt: n,
    keep_all_rounds: n === 1,
    agent_labels: { rack: `r${n}` },
    code: { source: `x = ${n}`, command: n === 1 ? ["a, b"] : ["a", "b"] },
    data: { train: "t", evals: [{ name: "valid", dataset: `d${n}` }] },
  });
  const rows = sideBySide([job(1), job(2)]);
  expect(rows.filter((row) => row.differs).map((row) => row.name)).toEqual([
    "data.evals.valid",
    "keep_all_rounds",
    "agent_labels.rack",
    "code.source",
    "code.command",
  ]);
  expect(rows.filter((row) => row.isDataset).map((row) => row.values)).toEqual([
    ["t", "t"],
    ["d1", "d2"],
  ]);
});

test("jobs are ranked in their metric's direction, and only on the same rows", () => {
  const job = (name, value, higher_is_better, train = "t") => ({
    job: { data: { train, label: "y" } },
    summary: { name, status: "Complete", score: { set: "validation", metric: "m", value, higher_is_better } },
  });
  expect([...ranks([job("a", 1, true), job("b", 2, true)])]).toEqual([
    ["a", 2],
    ["b", 1],
  ]);
  expect([...ranks([job("a", 1, false), job("b", 2, false)])]).toEqual([
    ["a", 1],
    ["b", 2],
  ]);
  expect(ranks([job("a", 1, true), job("b", 2, true, "other")]).size).toBe(0);
  expect(ranks([job("a", 1, null), job("b", 2, null)]).size).toBe(0);
});

test("no winner is named where the scores measure different things", () => {
  const areRanked = ({ metric = "rmse", set = "validation", data = {}, params = {}, sites }) => {
    const summary = (name) => ({
      name,
      status: "Complete",
      score: { set, metric, value: 1, higher_is_better: false },
    });
    const first = {
      train: "t",
      label: "y",
      validation_fraction: 0.2,
      evals: [{ name: "valid", dataset: "v" }],
    };
    const jobs = [
      { job: { data: first, params: { seed: 0 } }, summary: summary("a") },
      { job: { data: { ...first, ...data }, params: { seed: 0, ...params }, sites }, summary: summary("b") },
    ];
    return ranks(jobs).size > 0;
  };
  expect(areRanked({ params: { eta: 0.5, huber_slope: 2 } })).toBe(true);
  expect(areRanked({ set: "valid", params: { seed: 1 }, data: { train: "other" } })).toBe(true);
  for (const difference of [
    { params: { seed: 1 } },
    { data: { validation_group: "shop" } },
    { data: { weight: "w" } },
    { data: { qid: "query" } },
    { set: "valid", sites: ["north"] },
    { metric: "quantile", params: { quantile_alpha: [0.9] } },
    { metric: "ndcg@5-", params: { ndcg_exp_gain: false } },
  ]) {
    expect(areRanked(difference), JSON.stringify(difference)).toBe(false);
  }
});

test("a function that does not report its last round is not said to have stopped early", () => {
  const job = { status: "Complete", progress: { round: 91, total: 100 } };
  expect(stoppedEarly({ ...job, runtime: "hist" })).toBe(true);
  expect(stoppedEarly({ ...job, runtime: "hist", status: "Running" })).toBe(false);
  expect(stoppedEarly({ ...job, runtime: "xgboost-distributed" })).toBe(false);
});

test("a site's state follows its agent, the relay and the job's end", () => {
  const job = { runtime: "hist", status: "Running", sites: ["a", "b", "c"], relay: { joined: ["a"] } };
  const states = (status) =>
    job.sites.map((name) => siteState({ ...job, status }, name, [{ name: "b", connected: true }]));
  expect(states("Running")).toEqual(["Joined", "Connected", "Not connected"]);
  expect(states("Failed").slice(0, 2)).toEqual(["Took part", "Not joined when the job ended"]);
  expect([stepName(job, "node-1"), stepName(job, "relay"), stepName({}, "node-1")]).toEqual([
    "b",
    "relay",
    "node-1",
  ]);
});
