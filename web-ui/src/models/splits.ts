import type { TreeSplit } from "../api/types";
import { valueText } from "../format/values";

/** The child of the rows that pass a split's test, the other child, and the answer that a missing value gives. */
export function branchesOf(split: TreeSplit): { yes: number; no: number; missing: string } {
  const [yes, no] = split.right_categories ? [split.right, split.left] : [split.left, split.right];
  return { yes, no, missing: (split.missing_goes_left ? split.left : split.right) === yes ? "yes" : "no" };
}

/** A split's test, in the terms of its feature's kind. */
export function testOf({ right_categories, threshold }: TreeSplit, kind = "number"): string {
  if (right_categories || typeof threshold !== "number") {
    return `is ${right_categories?.join(" or ")}`;
  }
  if (kind === "boolean") {
    return threshold > 1 ? "is true or false" : threshold > 0 ? "is false" : "is neither true nor false";
  }
  return `< ${valueText(kind, kind === "date" ? Math.ceil(threshold) : threshold, 7)}`;
}
