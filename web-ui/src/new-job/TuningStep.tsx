import type { TrainingParameter } from "../api/types";
import { Checkbox, Field, Folded, Segments } from "../kit/controls";
import { Card } from "../kit/page";
import type { JobData } from "./draft";
import { withRole } from "./roles";
import { SpaceFields } from "./SpaceFields";
import type { Mode, Tuning } from "./tuning";

const MODES = [
  ["single", "One model"],
  ["folds", "Cross-validation"],
  ["search", "Search"],
] as const;

const PURPOSES: Record<Mode, string> = {
  single: "Trains one model with the parameters below.",
  folds: "Scores the parameters below on each fold, and trains a model on all rows.",
  search: "Tries many parameters, and trains the best on all rows. Those that you set below stay fixed.",
};

const METHODS = [
  ["", "Bayesian"],
  ["random", "Random"],
  ["grid", "Grid"],
] as const;

const STRATIFIED = [
  ["", "Automatic"],
  ["true", "Yes"],
  ["false", "No"],
] as const;

/** Each of them decides the folds, so choosing one clears the others. */
const FOLD_ROLES = [
  ["validation_group", "Group column", "Rows that agree in it stay in one fold."],
  ["fold_time", "Time column", "Each fold is scored by a model of the rows before it."],
  ["fold_column", "Fold column", "It names each row's fold."],
] as const;

interface Props {
  tuning: Tuning;
  data: JobData;
  /** Unknown where the data does not lie at the service. */
  columns: string[] | undefined;
  isFederated: boolean;
  parameters: TrainingParameter[];
  errors: Record<string, string>;
  onMode: (mode: Mode) => void;
  onChange: (changes: Partial<Tuning>) => void;
  onData: (data: JobData) => void;
}

export function TuningStep(props: Props) {
  const { tuning, errors } = props;
  const foldFields = ["folds", "stratified", "out_of_fold", ...FOLD_ROLES.map(([role]) => role)];
  return (
    <Card
      title="What to run"
      tools={<Segments label="What to run" value={tuning.mode} options={MODES} onChange={props.onMode} />}
    >
      <div className="stack">
        <p className="muted">{PURPOSES[tuning.mode]}</p>
        {tuning.mode === "folds" && <FoldFields {...props} />}
        {tuning.mode === "search" && (
          <>
            <SearchFields {...props} />
            <Folded summary="Folds" hasError={foldFields.some((name) => name in errors)}>
              <FoldFields {...props} />
            </Folded>
          </>
        )}
      </div>
    </Card>
  );
}

function SearchFields({ tuning, parameters, errors, onChange }: Props) {
  const bound = (name: "trials" | "method" | "metric" | "time_budget_seconds") => ({
    value: tuning[name],
    error: errors[`search.${name}`] ?? errors[name],
    onChange: (text: string) => onChange({ [name]: text }),
  });
  return (
    <>
      <div className="fields narrow">
        <Field
          {...bound("trials")}
          label="Trials"
          placeholder={tuning.method === "grid" ? "the whole grid" : "as time allows"}
          help="How many sets of parameters to try."
        />
        <Field
          {...bound("time_budget_seconds")}
          label="Time budget"
          placeholder="none"
          help="In seconds. It may end the search sooner."
        />
        <Field
          {...bound("method")}
          label="Method"
          options={METHODS}
          help="Bayesian learns from the trials so far."
        />
        <Field
          {...bound("metric")}
          label="Compare by"
          placeholder="the last eval_metric"
          suggestions={parameters.find(({ name }) => name === "eval_metric")?.choices}
          help="The metric that picks the winner."
        />
      </div>
      <SpaceFields
        rows={tuning.space}
        parameters={parameters}
        errors={errors}
        onChange={(space) => onChange({ space })}
      />
    </>
  );
}

function FoldFields({ tuning, data, columns, isFederated, errors, onChange, onData }: Props) {
  const choose = (role: (typeof FOLD_ROLES)[number][0], column: string) => {
    const cleared = { ...data, validation_group: undefined, fold_time: undefined, fold_column: undefined };
    onData(column && columns ? withRole(cleared, column, role) : { ...cleared, [role]: column });
    if (role === "fold_column" && column) {
      onChange({ folds: "" });
    }
  };
  return (
    <div className="stack">
      <div className="fields">
        <Field
          label="Number of folds"
          value={tuning.folds}
          error={errors.folds}
          placeholder={
            data.fold_column ? "as the column says" : tuning.mode === "search" ? "automatic" : "none"
          }
          help={
            tuning.mode === "search"
              ? "Automatic scores on the validation rows if there are any, and else on five folds."
              : "Each row is held out in one of them."
          }
          onChange={(folds) => onChange({ folds })}
        />
        <Field
          label="Stratified"
          value={tuning.stratified}
          error={errors.stratified}
          options={STRATIFIED}
          help="Whether random folds keep the classes' shares. Automatic does if there are classes."
          onChange={(stratified) => onChange({ stratified })}
        />
      </div>
      <div className="fields">
        {FOLD_ROLES.map(([role, label, help]) => (
          <Field
            key={role}
            label={label}
            help={help}
            value={data[role] ?? ""}
            error={errors[role]}
            placeholder="none"
            options={columns && [["", "None"], ...columns.map((name) => [name, name] as const)]}
            onChange={(column) => choose(role, column)}
          />
        ))}
      </div>
      {!isFederated && (
        <Checkbox checked={tuning.out_of_fold} onChange={(out_of_fold) => onChange({ out_of_fold })}>
          Keep each row's out-of-fold prediction, for download
        </Checkbox>
      )}
    </div>
  );
}
