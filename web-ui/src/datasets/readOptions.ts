import type { ReadOptions } from "../api/types";
import { numberOrText, stated, textsOf } from "../new-job/draft";

export type ReadOption = keyof ReadOptions;

interface Control {
  help: string;
  placeholder?: string;
  choices?: [value: string, name: string][];
}

/** Every read option, in the order of the form. */
export const READ_OPTIONS: Record<ReadOption, Control> = {
  missing: {
    help: "More spellings of no value, with a comma and a space between them.",
    placeholder: "such as ?, -999",
  },
  default_missing: {
    help: "Whether NA, None and null mean no value.",
    choices: [
      ["true", "They are missing"],
      ["false", "They are categories"],
    ],
  },
  decimal: {
    help: "The decimal mark.",
    choices: [
      ["point", "Point: 1,234.5"],
      ["comma", "Comma: 1.234,5"],
    ],
  },
  date_order: {
    help: "How 01/02/2024 is read.",
    choices: [
      ["dmy", "Day first"],
      ["mdy", "Month first"],
    ],
  },
  totals: {
    help: "Rows that start with Total or Sum.",
    choices: [
      ["drop", "Skip them"],
      ["keep", "Read them"],
    ],
  },
  header: {
    help: "What the first row holds.",
    choices: [
      ["true", "Column names"],
      ["false", "Data"],
    ],
  },
  skip_rows: { help: "Lines above the table." },
  delimiter: { help: "A symbol, or a word such as tab." },
  encoding: { help: "Such as windows-1252.", placeholder: "UTF-8" },
  format: {
    help: "The kind of file.",
    choices: [
      ["csv", "CSV"],
      ["tsv", "TSV"],
      ["libsvm", "LIBSVM"],
      ["parquet", "Parquet"],
    ],
  },
  types: { help: "Types for some columns.", placeholder: "zip:categorical,day:date" },
};

export const isReadOption = (name: string): name is ReadOption => Object.hasOwn(READ_OPTIONS, name);

export function optionsOf({
  missing = "",
  skip_rows = "",
  header,
  default_missing,
  ...rest
}: Record<string, string>): ReadOptions {
  const flag = (text?: string) => (text ? text === "true" : undefined);
  return stated({
    ...rest,
    // A bare comma may be a decimal mark, which the service tells.
    missing: missing
      .split(/,\s+/)
      .map((marker) => marker.trim())
      .filter(Boolean),
    skip_rows: numberOrText(skip_rows),
    header: flag(header),
    default_missing: flag(default_missing),
  });
}

/** The options with a value that a message has named. Those that are lists grow by it. */
export function withFix(options: ReadOptions, option: ReadOption, value: string): ReadOptions {
  const texts = textsOf(options);
  const separator = option === "missing" ? ", " : option === "types" ? "," : undefined;
  return optionsOf({
    ...texts,
    [option]: separator && texts[option] ? texts[option] + separator + value : value,
  });
}
