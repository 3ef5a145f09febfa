import type { ColumnDescription } from "../api/types";
import type { JobData } from "./draft";

export const ROLES = [
  ["feature", "Feature"],
  ["ignore", "Left out"],
  ["label", "Label"],
  ["weight", "Row weight"],
  ["base_margin", "Base margin"],
  ["qid", "Ranking query"],
  ["label_lower_bound", "Label's lower bound"],
  ["label_upper_bound", "Label's upper bound"],
  ["validation_group", "Validation group"],
  ["fold_time", "Time of folds"],
  ["fold_column", "Fold"],
] as const;

export type Role = (typeof ROLES)[number][0];

const FIELDS = ROLES.map(([role]) => role).filter((role) => role !== "feature");
const TAKE_SEVERAL = ["ignore", "label", "base_margin"];

export const listOf = (names: string | string[] | null | undefined): string[] => [names ?? []].flat();

export function roleOf(data: JobData, column: string): Role {
  const role = FIELDS.findLast((field) => listOf(data[field]).includes(column));
  return role ?? (data.features && !listOf(data.features).includes(column) ? "ignore" : "feature");
}

export function withRole(data: JobData, column: string, role: Role): JobData {
  const without = (names: string | string[] | null | undefined) =>
    listOf(names).filter((name) => name !== column);
  const fields = FIELDS.map((field) => {
    // A list of features already says what is left out.
    const joins = field === role && !(role === "ignore" && data.features);
    const kept = joins && !TAKE_SEVERAL.includes(field) ? [] : without(data[field]);
    const names = joins ? [...kept, column] : kept;
    return [field, field === "ignore" || names.length > 1 ? names : names[0]];
  });
  return {
    ...data,
    ...Object.fromEntries(fields),
    features: data.features && [...without(data.features), ...(role === "feature" ? [column] : [])],
    categorical: role === "feature" ? data.categorical : without(data.categorical),
  };
}

export function withOnlyLabel(data: JobData, column: string): JobData {
  const freed = listOf(data.label).reduce((next, label) => withRole(next, label, "feature"), data);
  return column ? withRole(freed, column, "label") : freed;
}

/** The label is the column that is called so, or else the last one that is mostly filled in. */
export function guessRoles(train: string, columns: ColumnDescription[], rows: number): JobData {
  const ids = columns.filter((column) => column.index || column.looks_like_id);
  const others = columns.filter((column) => !ids.includes(column));
  const label =
    others.find((column) => /^(label|target|class)$/i.test(column.name)) ??
    others.findLast((column) => column.missing_count <= rows / 2);
  return { train, label: label?.name, ignore: ids.map((column) => column.name) };
}
