import type { RegisteredModel } from "../api/types";

export type Described = Pick<RegisteredModel, "description" | "tags">;
export type DetailChanges = Partial<Described> & { remove_tags: string[] };
export type Tag = [key: string, value: string];

/** Only what the user has changed, so that what others changed meanwhile stays. */
export function changesOf(before: Described, description: string, rows: Tag[]): DetailChanges {
  const tags = new Map(rows.filter((tag) => tag.some(Boolean)).map(([key, value]) => [key.trim(), value]));
  return {
    description: description === before.description ? undefined : description,
    tags: Object.fromEntries([...tags].filter(([key, value]) => before.tags[key] !== value)),
    remove_tags: Object.keys(before.tags).filter((key) => !tags.has(key)),
  };
}
