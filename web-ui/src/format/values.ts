import { number } from "./text";

const DAY_MS = 86_400_000;

/** Days as milliseconds: the roundest time that is still the same 32-bit float. */
function millisOf(days: number): number {
  const roundings = [DAY_MS, 60_000, 1000].map((unit) => Math.round((days * DAY_MS) / unit) * unit);
  return (
    roundings.find((millis) => Math.fround(millis / DAY_MS) === Math.fround(days)) ??
    Math.round(days * DAY_MS)
  );
}

/** A model's number for a date, a time or a boolean, as a person writes it. Undefined for other kinds. */
export function spelled(kind: string, value: number): string | undefined {
  const millis = millisOf(value);
  const iso = (time: number) => (new Date(time).toJSON() as string | null)?.replace(/(\.000)?Z$/, "");
  switch (kind) {
    case "boolean":
      return String(value !== 0);
    case "date":
      return iso(millis)?.replace(/T.*/, "");
    case "timestamp":
      return iso(millis);
    case "time":
    case "duration": {
      const hours = String(Math.floor(Math.abs(millis) / 3_600_000)).padStart(2, "0");
      return `${millis < 0 ? "-" : ""}${hours}${iso(Math.abs(millis) % 3_600_000)?.slice("1970-01-01T00".length)}`;
    }
    default:
      return undefined;
  }
}

export function valueText(kind: string, value: number, digits?: number): string {
  return spelled(kind, value)?.replace("T", " ") ?? number(value, digits);
}
