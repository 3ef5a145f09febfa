import { Check, Copy, Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from "react";

/** One choice among a few, all in view. */
export function Segments<T extends string>(props: {
  label: string;
  value: T;
  options: readonly (readonly [value: T, name: string])[];
  onChange: (value: T) => void;
}) {
  return (
    <fieldset className="segments" aria-label={props.label}>
      {props.options.map(([value, name]) => (
        <button
          key={value}
          type="button"
          aria-pressed={value === props.value}
          onClick={() => props.onChange(value)}
        >
          {name}
        </button>
      ))}
    </fieldset>
  );
}

/** The page's search box, which the key "/" reaches. */
export function SearchBox(props: {
  label: string;
  value: string;
  onChange: (text: string) => void;
  onKeyDown?: (event: KeyboardEvent) => void;
}) {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const focus = (event: globalThis.KeyboardEvent) => {
      if (
        event.key === "/" &&
        !(event.target as Element).closest("input[type=search], input[type=text], select, textarea")
      ) {
        event.preventDefault();
        input.current?.select();
      }
    };
    document.addEventListener("keydown", focus);
    return () => document.removeEventListener("keydown", focus);
  }, []);
  return (
    <label className="search">
      <Search size={14} />
      <input
        ref={input}
        type="search"
        aria-label={props.label}
        placeholder={props.label}
        spellCheck={false}
        value={props.value}
        onChange={(event) => props.onChange(event.target.value)}
        onKeyDown={props.onKeyDown}
      />
      <kbd>/</kbd>
    </label>
  );
}

interface FieldProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  help?: ReactNode;
  error?: string;
  placeholder?: string;
  /** The label is a name from the API or the user's data. */
  code?: boolean;
  /** Makes it a menu. */
  options?: readonly (readonly [value: string, name: string])[];
  suggestions?: readonly string[];
  type?: "text" | "password" | "textarea" | "date" | "datetime-local" | "time";
}

/** A labelled input, with its help and its error beside it. */
export function Field({
  label,
  help,
  error,
  code,
  options,
  suggestions,
  type = "text",
  ...input
}: FieldProps) {
  const id = useId();
  const shared = {
    id,
    value: input.value,
    onChange: (event: { target: { value: string } }) => input.onChange(event.target.value),
    "aria-invalid": error !== undefined,
    "aria-describedby": `${id}-help`,
  };
  const text = { ...shared, placeholder: input.placeholder, spellCheck: false, autoComplete: "off" };
  return (
    <div className="field">
      <label htmlFor={id} className={code ? "mono" : undefined}>
        {label}
      </label>
      {options ? (
        <select {...shared}>
          {options.map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
      ) : type === "textarea" ? (
        <textarea {...text} rows={Math.min(Math.max(input.value.split("\n").length, 3), 24)} />
      ) : (
        <input
          {...text}
          type={type}
          step={type.includes("time") ? "any" : undefined}
          list={suggestions && `${id}-list`}
        />
      )}
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
      <div id={`${id}-help`} className="help">
        {error !== undefined && (
          <p className="error" role="alert">
            {error}
          </p>
        )}
        {help}
      </div>
    </div>
  );
}

export function Checkbox(props: {
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: ReactNode;
}) {
  return (
    <label className="toolbar">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.target.checked)}
      />
      {props.children}
    </label>
  );
}

/** Fields that are folded away, unless one has an error. */
export function Folded(props: { summary: string; hasError: boolean; children: ReactNode }) {
  return (
    <details
      ref={(details) => {
        if (details && props.hasError) {
          details.open = true;
        }
      }}
    >
      <summary>{props.summary}</summary>
      {props.children}
    </details>
  );
}

export function CodeBlock({ label, code }: { label: string; code: string }) {
  const [copied, setCopied] = useState("");
  const text = useRef<HTMLPreElement>(null);
  // Pages served over plain HTTP from another machine have no navigator.clipboard.
  const copy = () => {
    getSelection()?.selectAllChildren(text.current as Node);
    if (document.execCommand("copy")) {
      getSelection()?.removeAllRanges();
      setCopied(code);
    }
  };
  return (
    <figure className="code-block" aria-label={label}>
      <pre ref={text} tabIndex={0}>
        {code}
      </pre>
      <button type="button" className="button icon" aria-label={`Copy ${label}`} title="Copy" onClick={copy}>
        {copied === code ? <Check size={14} /> : <Copy size={14} />}
      </button>
    </figure>
  );
}
