import { useState } from "react";
import type { JobSpec } from "../api/types";
import { Field } from "../kit/controls";
import { Card } from "../kit/page";
import { stated, typedValue } from "./draft";

type Code = NonNullable<JobSpec["code"]>;

/** Edits the code of a cloned job. */
export function CodeStep({ code, onChange }: { code: Code; onChange: (code: Code) => void }) {
  const [isCommand] = useState(Boolean(code.command));
  const json = (
    name: "command" | "func_args" | "env" | "packages_to_install",
    label: string,
    placeholder: string,
  ) => (
    <JsonField
      label={label}
      placeholder={placeholder}
      start={code[name]}
      onChange={(value) => onChange({ ...code, [name]: value })}
    />
  );
  return (
    <Card title="Code">
      <div className="stack">
        {isCommand ? (
          json("command", "Command", '["python", "train.py"]')
        ) : (
          <Field
            type="textarea"
            label="Source"
            value={code.source ?? ""}
            onChange={(source) => onChange(stated({ ...code, source }))}
          />
        )}
        {code.function && json("func_args", `Arguments of ${code.function}`, '{"depth": 4}')}
        <div className="fields wide">
          {json("packages_to_install", "Packages to install", '["tqdm"]')}
          {json("env", "Environment", '{"NAME": "value"}')}
        </div>
      </div>
    </Card>
  );
}

function JsonField(props: {
  label: string;
  placeholder: string;
  start: unknown;
  onChange: (value: unknown) => void;
}) {
  const [text, setText] = useState(props.start ? JSON.stringify(props.start) : "");
  return (
    <Field
      label={props.label}
      placeholder={props.placeholder}
      value={text}
      error={
        text && typeof typedValue(text) !== "object" ? `Write JSON, such as ${props.placeholder}` : undefined
      }
      onChange={(typed) => {
        setText(typed);
        props.onChange(typed ? typedValue(typed) : undefined);
      }}
    />
  );
}
