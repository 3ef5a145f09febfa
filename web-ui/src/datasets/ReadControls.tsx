import { SlidersHorizontal } from "lucide-react";
import { useState } from "react";
import { ApiError } from "../api/client";
import type { ReadOptions } from "../api/types";
import { Field } from "../kit/controls";
import { Confirmed } from "../kit/dialogs";
import { Refusal } from "../kit/states";
import { textsOf } from "../new-job/draft";
import { isReadOption, optionsOf, READ_OPTIONS, withFix } from "./readOptions";

/** How some files were last read, and the way to read them again. */
export interface Reading {
  name: string;
  options: ReadOptions;
  isPending: boolean;
  read: (options: ReadOptions) => Promise<unknown>;
}

/** In a dialog, so that no job can start while options are typed but not yet applied. */
export function ReadDifferently({ reading }: { reading: Reading }) {
  const [edits, setEdits] = useState<Record<string, string>>({});
  const texts = { ...textsOf(reading.options), ...edits };
  return (
    <Confirmed
      icon={SlidersHorizontal}
      label="Read differently"
      question={`Read ${reading.name} differently`}
      confirm="Read again"
      harmless
      action={() => reading.read(optionsOf(texts)).then(() => setEdits({}))}
    >
      <div className="fields">
        {Object.entries(READ_OPTIONS).map(([name, { help, placeholder = "find out", choices }]) => (
          <Field
            key={name}
            code
            label={name}
            help={help}
            placeholder={placeholder}
            options={choices && [["", "Automatic"], ...choices]}
            value={texts[name] ?? ""}
            onChange={(text) => setEdits({ ...edits, [name]: text })}
          />
        ))}
      </div>
    </Confirmed>
  );
}

/** A button for each value that a message gives for a read option. */
export function Fixes({
  field,
  choices,
  reading,
}: {
  field?: string | null;
  choices?: string[] | null;
  reading: Reading;
}) {
  if (!field || !isReadOption(field) || !choices?.length) {
    return null;
  }
  return (
    <div className="toolbar">
      {choices.map((choice) => (
        <button
          key={choice}
          type="button"
          className="button"
          disabled={reading.isPending}
          // The reading's owner shows a refusal.
          onClick={() => reading.read(withFix(reading.options, field, choice)).catch(() => undefined)}
        >
          {field === "missing" ? `Read ${choice} as missing` : `Set ${field} to ${choice}`}
        </button>
      ))}
    </div>
  );
}

export function RefusedReading({ error, reading }: { error: Error | null; reading: Reading }) {
  return (
    <Refusal error={error}>
      {error instanceof ApiError && <Fixes field={error.field} choices={error.choices} reading={reading} />}
      <div className="toolbar">
        <ReadDifferently reading={reading} />
      </div>
    </Refusal>
  );
}
