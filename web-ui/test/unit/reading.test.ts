import { expect, test } from "vitest";
import { optionsOf, withFix } from "../../src/datasets/readOptions";

test("a fix keeps the other options, and adds to those that are lists", () => {
  const options = { header: false, skip_rows: 0, missing: ["-999,0", "no data"], types: "zip:categorical" };
  expect(withFix(options, "missing", "?")).toEqual({ ...options, missing: ["-999,0", "no data", "?"] });
  expect(withFix(options, "types", "day:date").types).toBe("zip:categorical,day:date");
  expect(withFix(options, "default_missing", "false")).toEqual({ ...options, default_missing: false });
  expect(optionsOf({ decimal: "", missing: "" })).toEqual({});
});
