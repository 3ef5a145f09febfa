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
    name: "command" | "func_args" | "env" | "packages_to_install" | "pip_index_urls",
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
          {json("pip_index_urls", "Package indexes", '["https://pypi.example.com/simple"]')}
          {json("env", "Environment", '{"NAME": "value"}')}
        </div>
      </div>
    </Card>
  );
}

/** What the service shows for a variable's value, and for the credentials in a URL. */
const MASKED = /:\s*"\*\*\*"|:\/\/\*\*\*@/;

function mistakeIn(text: string, example: string): string | undefined {
  if (text && typeof typedValue(text) !== "object") {
    return `Write JSON, such as ${example}`;
  }
  return MASKED.test(text) ? "Secrets are not copied. Type each again in place of ***" : undefined;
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
      error={mistakeIn(text, props.placeholder)}
      onChange={(typed) => {
        setText(typed);
        props.onChange(typed ? typedValue(typed) : undefined);
      }}
    />
  );
}
