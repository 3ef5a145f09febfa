const whole = new Intl.NumberFormat("en-US");

export function count(value: number): string {
  return whole.format(value);
}

export function plural(value: number, noun: string, nouns = `${noun}s`): string {
  return `${count(value)} ${value === 1 ? noun : nouns}`;
}

/** A measured value, to a few significant digits, but never rounded left of the point. */
export function number(value: number | null | undefined, digits = 5): string {
  if (value === null || value === undefined) {
    return "–";
  }
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e12)) {
    return value.toExponential(Math.min(digits - 1, 2));
  }
  return size >= 10 ** digits
    ? whole.format(Math.round(value))
    : value.toLocaleString("en-US", { maximumSignificantDigits: digits });
}

export function signed(value: number): string {
  return `${value < 0 ? "−" : value > 0 ? "+" : ""}${number(Math.abs(value), 3)}`;
}

export function bytes(size: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(size, 1)) / 10), 4);
  const amount = size / 1024 ** power;
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** The two largest units, such as "3m 20s". */
export function duration(millis: number): string {
  const seconds = Math.max(0, Math.round(millis / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 24) {
    return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  }
  if (hours > 0) {
    return `${hours}h ${minutes % 60}m`;
  }
  return minutes > 0 ? `${minutes}m ${seconds % 60}s` : `${seconds}s`;
}

export function ago(millis: number): string {
  return millis < 3000 ? "just now" : `${duration(millis).split(" ")[0]} ago`;
}

const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

export function timeOfDay(time: string): string {
  return clock.format(new Date(time));
}

/** The service's messages are clauses, to be embedded. One that starts with a name keeps it. */
export function sentence(clause: string): string {
  return clause.replace(/^[a-z]+(?=[ ,:;])/, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}

/** A parameter's value as a person would type it. */
export function typed(value: unknown): string {
  if (value === null || value === undefined) {
    return "";
  }
  if (Array.isArray(value) && value.every((item) => typeof item !== "object")) {
    return value.join(", ");
  }
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** A message in one line: its first, and where that introduces some output, the end of the output. */
export function gist(message: string): string {
  const [first = "", ...rest] = message.trim().split("\n");
  return sentence(first.endsWith(":") ? `${first} ${rest.at(-1) ?? ""}` : first);
}

/** The names in a list that was typed with commas. */
export function namesIn(text: string): string[] {
  return text
    .split(",")
    .map((name) => name.trim())
    .filter(Boolean);
}
