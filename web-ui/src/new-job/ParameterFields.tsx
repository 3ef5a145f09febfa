import { Fragment } from "react";
import type { TrainingParameter } from "../api/types";
import { sentence, typed } from "../format/text";
import { Field, Folded } from "../kit/controls";

const COMMON = [
  "objective",
  "eval_metric",
  "eta",
  "max_depth",
  "min_child_weight",
  "subsample",
  "colsample_bytree",
  "lambda",
];
/** The form has these among the job's own settings. */
const ELSEWHERE = ["num_boost_round", "early_stopping_rounds"];
const SECTIONS = {
  task: "Task",
  trees: "Trees",
  sampling: "Sampling",
  objectives: "For some objectives",
  run: "Running",
};

interface Props {
  parameters: TrainingParameter[];
  texts: Record<string, string>;
  errors: Record<string, string>;
  /** What is left empty may then be searched, and need not keep its default. */
  isSearch: boolean;
  onChange: (name: string, text: string) => void;
}

export function ParameterFields(props: Props) {
  const { parameters, texts, errors } = props;
  const matters = ({ name, objectives }: TrainingParameter) =>
    texts[name] ||
    errors[name] ||
    !texts.objective ||
    objectives.length === 0 ||
    objectives.includes(texts.objective);
  const more = parameters.filter(
    (parameter) => ![...COMMON, ...ELSEWHERE].includes(parameter.name) && matters(parameter),
  );
  const set = more.filter(({ name }) => texts[name]).length;
  const fields = (shown: TrainingParameter[]) => (
    <div className="fields">
      {shown.map((parameter) => (
        <ParameterField key={parameter.name} parameter={parameter} {...props} />
      ))}
    </div>
  );
  return (
    <div className="stack">
      {fields(COMMON.flatMap((name) => parameters.filter((parameter) => parameter.name === name)))}
      <Folded
        summary={`More parameters${set > 0 ? ` (${set} set)` : ""}`}
        hasError={more.some(({ name }) => errors[name])}
      >
        <div className="stack">
          {Object.entries(SECTIONS).map(([section, heading]) => {
            const shown = more.filter((parameter) => parameter.section === section);
            return (
              shown.length > 0 && (
                <Fragment key={section}>
                  <h3>{heading}</h3>
                  {fields(shown)}
                </Fragment>
              )
            );
          })}
        </div>
      </Folded>
    </div>
  );
}

function ParameterField({
  parameter,
  texts,
  errors,
  isSearch,
  onChange,
}: Props & { parameter: TrainingParameter }) {
  const { name, choices, takes } = parameter;
  const fallback = isSearch ? "" : typed(parameter.default_value);
  const isMenu = choices.length > 0 && name !== "eval_metric";
  // The objective's help goes on to list what "automatic" chooses, which would fill the form.
  const help =
    name === "objective"
      ? "The loss to minimise. Automatic classifies text labels and fits numbers."
      : parameter.help;
  return (
    <Field
      code
      label={name}
      value={texts[name] ?? ""}
      onChange={(text) => onChange(name, text)}
      placeholder={fallback || "automatic"}
      options={
        isMenu
          ? [
              ["", fallback ? `default (${fallback})` : "automatic"],
              ...choices.map((choice) => [choice, choice] as const),
            ]
          : undefined
      }
      suggestions={isMenu || choices.length === 0 ? undefined : choices}
      error={errors[name]}
      help={
        <>
          {help.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
          {!isMenu && !COMMON.includes(name) && ` ${sentence(takes)}.`}
        </>
      }
    />
  );
}
