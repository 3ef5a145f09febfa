import { expect, test } from "vitest";
import { bytes, duration, gist, number } from "../../src/format/text";
import { attemptsOf } from "../../src/job/attempts";
import { Pace } from "../../src/job/pace";

const at = (round, status = "Running") => ({ status, progress: { round, total: 100 } });

test("the time left leaves out loading and the pause between attempts", () => {
  const pace = new Pace();
  expect(pace.millisLeft(at(0), 0)).toBeUndefined();
  expect(pace.millisLeft(at(10), 20_000)).toBeUndefined();
  expect(pace.millisLeft(at(20), 21_000)).toBe(8000);
  expect(pace.millisLeft(at(20, "Created"), 22_000)).toBeUndefined();
  pace.millisLeft(at(30), 40_000);
  expect(pace.millisLeft(at(50), 41_000)).toBe(2500);
});

test("rounds of minutes have a time left too", () => {
  const pace = new Pace();
  pace.millisLeft(at(1), 0);
  expect(pace.millisLeft(at(2), 120_000)).toBe(98 * 120_000);
});

test("events make attempts", () => {
  const events = [
    [1, "Submitted"],
    [1, "Placed"],
    [1, "StepFailed"],
    [1, "Retrying"],
    [2, "Suspended"],
    [2, "Resumed"],
    [2, "Placed"],
  ];
  expect(
    attemptsOf(events.map(([attempt, reason], index) => ({ attempt, reason, time: `t${index}` }))),
  ).toMatchObject([
    { number: 1, outcome: "failed", from: "t1", to: "t3" },
    { number: 2, outcome: "running", from: "t6", to: undefined },
  ]);
});

test("the gist of a message is its cause", () => {
  expect(gist("KeyError: 'x'\nTraceback:\n  line 1\ninstall it first")).toBe("KeyError: 'x'");
  expect(gist("pip exited; its last output:\none\ntwo\n")).toBe("Pip exited; its last output: two");
});

test("amounts are short", () => {
  expect([0, 0.412034, 1234567.8, 2e-7, null].map((value) => number(value))).toEqual([
    "0",
    "0.41203",
    "1,234,568",
    "2.00e-7",
    "–",
  ]);
  expect([59_600, 3_720_000, 90_000_000].map(duration)).toEqual(["1m 0s", "1h 2m", "1d 1h"]);
  expect([0, 1536, 3 * 2 ** 30].map(bytes)).toEqual(["0 B", "1.5 KiB", "3 GiB"]);
});
