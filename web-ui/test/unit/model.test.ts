import { expect, test } from "vitest";
import { calibration, confusion, errors, roc } from "../../src/evaluation/measures";
import { spelled } from "../../src/format/values";
import { estimatesLabel, headlineOf, outputNames } from "../../src/models/outputs";
import { cellOf, hashOf, rowIn } from "../../src/models/row";
import { testOf } from "../../src/models/splits";
import { changesOf } from "../../src/registry/changes";

const outcomes = (...rows) => rows.map(([predicted, actual]) => ({ predicted, actual }));

test("splits and values are written in their feature's terms", () => {
  expect(testOf({ threshold: 19742 }, "date")).toBe("< 2024-01-20");
  expect(testOf({ threshold: 1 }, "boolean")).toBe("is false");
  expect(testOf({ threshold: 19742 }, "number")).toBe("< 19,742");
  expect(spelled("timestamp", 19742.75)).toBe("2024-01-20T18:00:00");
  expect(spelled("time", Math.fround(1 / 3))).toBe("08:00:00");
  expect(spelled("duration", 2.25)).toBe("54:00:00");
});

test("a typed number never depends on the training file's decimal mark", () => {
  const area = { type: "numeric", kind: "number", decimal: "comma" };
  expect(cellOf(area, "209.556", [])).toEqual({ value: 209.556 });
  expect(cellOf(area, "1,5", []).error).toContain("1,5");
  expect(cellOf(area, "?", ["?"])).toEqual({ value: null });
  expect(cellOf({ type: "categorical", kind: "category" }, "007", [])).toEqual({ value: "007" });
});

test("any row survives the address", () => {
  const row = new Map([
    ["a&b=#", "50% +"],
    ["__proto__", ""],
  ]);
  expect(rowIn(hashOf(row))).toEqual(row);
  expect(rowIn("#main")).toBeUndefined();
});

test("outputs are named by class, quantile or label", () => {
  const names = (objective, more, label = ["y"]) =>
    outputNames({ objective, outputs: 2, class_labels: [], alphas: [], ...more }, { label });
  expect(names("multi:softprob", { class_labels: ["a", "b"] })).toEqual(["a", "b"]);
  expect(names("reg:quantileerror", { alphas: [0.1, 0.9] })).toEqual(["quantile 0.1", "quantile 0.9"]);
  expect(names("binary:logistic", {}, ["cat", "dog"])).toEqual(["cat", "dog"]);
});

test("the headline is of the output that is explained", () => {
  const headline = (objective, values, output) => headlineOf({ objective }, ["cat", "dog"], values, output);
  expect(headline("binary:logistic", [0.25, 0.75], 0)).toEqual(["Probability of cat", "25%"]);
  expect(headline("binary:logistic", [0.25, 0.75], 1)).toEqual(["Probability of dog", "75%"]);
  expect(headline("reg:squarederror", [3, 4], 1)).toEqual(["dog", "4"]);
  expect(headline("reg:squarederror", [3], 0)).toEqual(["Value", "3"]);
  expect(headline("multi:softmax", [1], 0)).toBeUndefined();
});

test("scores that only order rows are not taken for estimates of the label", () => {
  const objectives = ["rank:ndcg", "survival:cox", "survival:aft", "count:poisson"];
  expect(objectives.map((objective) => estimatesLabel({ objective }))).toEqual([false, false, true, true]);
});

test("the measures of fit are those worked out by hand", () => {
  // Of the four pairs of a positive and a negative row, three are in order and one ties.
  const scored = outcomes([0.25, 0], [0.5, 1], [0.5, 0], [1, 1]);
  expect(roc(scored).area).toBe(3.5 / 4);
  expect(roc(outcomes([0.5, 1]))).toBeUndefined();
  expect(calibration(scored)).toEqual([
    [0.25, 0],
    [0.5, 0.5],
    [1, 1],
  ]);
  expect(confusion(outcomes([0, 0], [1, 0], [1, 0], [1, 1]), [0, 1])).toEqual([
    [1, 2],
    [0, 1],
  ]);
  expect(errors(outcomes([1, 2], [9, 2]))).toEqual({ rmse: 5, mae: 4 });
});

test("an edit of a name's details sends only what was changed", () => {
  const before = { description: "old", tags: { kept: "1", changed: "2", renamed: "3" } };
  const rows = [
    ["kept", "1"],
    ["changed", ""],
    [" new ", "3"],
    ["", ""],
  ];
  expect(changesOf(before, "old", rows)).toEqual({
    tags: { changed: "", new: "3" },
    remove_tags: ["renamed"],
  });
  expect(changesOf(before, "", Object.entries(before.tags))).toEqual({
    description: "",
    tags: {},
    remove_tags: [],
  });
});
