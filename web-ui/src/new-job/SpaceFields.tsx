import { Plus, X } from "lucide-react";
import { useState } from "react";
import type { TrainingParameter } from "../api/types";
import { sentence } from "../format/text";
import { Field } from "../kit/controls";
import type { SpaceRow } from "./tuning";

const KINDS = [
  ["range", "Range"],
  ["log", "Log range"],
  ["choices", "Choices"],
] as const;

/** The parameters to search, each with its range or its choices. */
export function SpaceFields(props: {
  rows: SpaceRow[];
  parameters: TrainingParameter[];
  errors: Record<string, string>;
  onChange: (rows: SpaceRow[]) => void;
}) {
  const { rows, parameters, errors, onChange } = props;
  const [next, setNext] = useState("");
  const named = (wanted: string) => parameters.find(({ name }) => name === wanted);
  const others = parameters.filter(
    ({ name, section }) => !["task", "run"].includes(section) && !rows.some((row) => row.name === name),
  );
  const add = (name: string) => {
    const choices = named(name)?.choices.join(", ") ?? "";
    onChange([...rows, { name, kind: choices ? "choices" : "range", min: "", max: "", choices }]);
    setNext("");
  };
  return (
    <>
      {rows.map((row, index) => (
        <RowFields
          key={row.name}
          row={row}
          takes={named(row.name)?.takes}
          error={errors[row.name]}
          onChange={(changes) => onChange(rows.with(index, { ...row, ...changes }))}
          onRemove={() => onChange(rows.toSpliced(index, 1))}
        />
      ))}
      <div className="space-adder">
        <Field
          label="Parameter to search"
          value={next}
          error={errors["search.space"]}
          options={[["", "Choose…"], ...others.map(({ name }) => [name, name] as const)]}
          help={
            rows.length > 0
              ? "Only those that you add are searched."
              : "With none, the built-in space for the objective is searched."
          }
          onChange={setNext}
        />
        <button
          type="button"
          className="button"
          aria-disabled={next === ""}
          onClick={() => next && add(next)}
        >
          <Plus size={14} />
          Add
        </button>
      </div>
    </>
  );
}

function RowFields(props: {
  row: SpaceRow;
  takes: string | undefined;
  error: string | undefined;
  onChange: (changes: Partial<SpaceRow>) => void;
  onRemove: () => void;
}) {
  const { row, takes, error, onChange } = props;
  const input = (field: "min" | "max" | "choices", label: string) => (
    <input
      type="text"
      aria-label={`${row.name}: ${label}`}
      aria-invalid={error !== undefined}
      placeholder={label}
      spellCheck={false}
      autoComplete="off"
      value={row[field]}
      onChange={(event) => onChange({ [field]: event.target.value })}
    />
  );
  return (
    <div className="space-row">
      <strong className="mono">{row.name}</strong>
      <select
        aria-label={`${row.name}: kind of values`}
        value={row.kind}
        onChange={(event) => onChange({ kind: event.target.value as SpaceRow["kind"] })}
      >
        {KINDS.map(([kind, name]) => (
          <option key={kind} value={kind}>
            {name}
          </option>
        ))}
      </select>
      {row.kind === "choices" ? (
        input("choices", "values, with commas")
      ) : (
        <>
          {input("min", "from")}
          {input("max", "to")}
        </>
      )}
      <button
        type="button"
        className="button icon quiet"
        aria-label={`Do not search ${row.name}`}
        onClick={props.onRemove}
      >
        <X size={14} />
      </button>
      {error === undefined ? (
        takes && <p className="help">{sentence(takes)}.</p>
      ) : (
        <p className="help error" role="alert">
          {error}
        </p>
      )}
    </div>
  );
}
