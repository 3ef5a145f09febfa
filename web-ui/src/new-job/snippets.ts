import type { JobSpec, Scoring } from "../api/types";
import { stated } from "./draft";

/** The quoted here-document keeps the shell from expanding anything in users' names. */
export function asCurl(spec: JobSpec, origin: string): string {
  return [
    "curl --fail-with-body \\",
    `  '${origin}/api/v1/jobs' \\`,
    `  -H "Authorization: Bearer $BOOSTYARD_TOKEN" \\`,
    `  -H 'Content-Type: application/json' \\`,
    `  --data-binary @- <<'JSON'`,
    JSON.stringify(spec, null, 2),
    "JSON",
  ].join("\n");
}

export function asCommand(spec: JobSpec): string {
  return ["boostyard submit - --watch <<'JSON'", JSON.stringify(spec, null, 2), "JSON"].join("\n");
}

export function asPython(spec: JobSpec): string {
  if (spec.scoring) {
    return asScoreCall(spec, spec.scoring);
  }
  return spec.code ? asTrainer(spec, spec.code) : asTrainCall(spec);
}

function asTrainCall({ data, params, search, runtime: _, ...rest }: JobSpec): string {
  const { train, evals, ...roles } = data ?? {};
  const sets = Object.fromEntries((evals ?? []).map((set) => [set.name, set.dataset]));
  const { method: search_method, metric: search_metric, ...searched } = search ?? {};
  const keywords = keywordsOf({ ...roles, evals: sets, search_method, search_metric, ...searched, ...rest });
  return `import boostyard\n\nresult = ${call("boostyard.train", [literal(params ?? {}), literal(train), ...keywords])}`;
}

function asScoreCall({ scoring: _, ...rest }: JobSpec, scoring: Scoring): string {
  const { model, dataset, rounds, margins, leaf_indices, contributions, ...output } = scoring;
  const extras = { output_margin: margins, pred_leaf: leaf_indices, pred_contribs: contributions };
  const keywords = [
    ...(rounds ? [`rounds=${roundsLiteral(rounds)}`] : []),
    ...keywordsOf({ ...output, ...extras, ...rest }),
  ];
  return `import boostyard\n\nresult = ${call("boostyard.score", [literal(model), literal(dataset), ...keywords])}`;
}

/** Python takes a number of rounds as a number, and a range as a tuple. */
function roundsLiteral(rounds: string): string {
  if (!/^\d+(:\d+)?$/.test(rounds)) {
    return literal(rounds);
  }
  const ends = rounds.split(":").map(Number);
  return ends.length > 1 ? `(${ends.join(", ")})` : String(ends[0]);
}

const OPTIONS = {
  name: "Name",
  tags: "Labels",
  deadline_seconds: "ActiveDeadlineSeconds",
  priority: "Priority",
  min_nodes: "MinNodes",
  max_attempts: "MaxAttempts",
  agent_labels: "AgentLabels",
};

function asTrainer(spec: JobSpec, code: NonNullable<JobSpec["code"]>): string {
  const { source, function: name, command, ...settings } = code;
  const trainer = name ? "CustomTrainer" : "CommandTrainer";
  const what = name ? `func=${name}` : `command=${literal(command ?? ["python", "-c", source])}`;
  const size = { num_nodes: spec.num_nodes, resources_per_node: spec.resources_per_node };
  const options = Object.entries(OPTIONS)
    .filter(([field]) => field in spec)
    .map(([field, option]) => `options.${option}(${literal(spec[field as keyof JobSpec])})`);
  const train = call("TrainerClient().train", [
    'runtime="xgboost-distributed"',
    `trainer=${call(trainer, [what, ...keywordsOf({ ...settings, ...size })])}`,
    `options=[${options.join(", ")}]`,
  ]);
  return [
    `from boostyard import ${trainer}, TrainerClient, options`,
    name && source?.trimEnd(),
    `name = ${train}`,
  ]
    .filter(Boolean)
    .join("\n\n\n");
}

function keywordsOf(fields: object): string[] {
  return Object.entries(stated(fields)).map(([name, value]) => `${name}=${literal(value)}`);
}

function call(name: string, args: string[]): string {
  return `${name}(\n${indented(args)})`;
}

function indented(items: string[]): string {
  return items.map((item) => `    ${item.replaceAll("\n", "\n    ")},\n`).join("");
}

function literal(value: unknown): string {
  if (value === null || value === undefined) {
    return "None";
  }
  if (typeof value === "boolean") {
    return value ? "True" : "False";
  }
  if (Array.isArray(value)) {
    return `[${value.map(literal).join(", ")}]`;
  }
  if (typeof value === "object") {
    const entries = Object.entries(value).map(([key, item]) => `${literal(key)}: ${literal(item)}`);
    return entries.join().length > 40 ? `{\n${indented(entries)}}` : `{${entries.join(", ")}}`;
  }
  return JSON.stringify(value);
}
