import type { ModelSignature, StoredModel } from "../api/types";
import { number } from "../format/text";

export const isMulticlass = ({ objective }: ModelSignature) => objective.startsWith("multi:");

export const givesProbabilities = ({ objective }: ModelSignature) =>
  ["binary:logistic", "multi:softprob"].includes(objective);

/** A ranking's score and a hazard ratio only put rows in order. */
export const estimatesLabel = ({ objective }: ModelSignature) => !/^(rank:|survival:cox$)/.test(objective);

/** What each of a model's margins stands for: a class, a quantile or a label column. */
export function outputNames(signature: ModelSignature, { label }: Pick<StoredModel, "label">): string[] {
  const { outputs, class_labels, alphas, objective } = signature;
  return Array.from({ length: outputs }, (_, output) => {
    if (alphas.length > 0) {
      return `${objective.includes("expectile") ? "expectile" : "quantile"} ${alphas[output]}`;
    }
    const ofClass = isMulticlass(signature)
      ? class_labels[output]
      : outputs === 1
        ? class_labels[1]
        : undefined;
    return ofClass ?? (label?.length === outputs ? label[output] : undefined) ?? `output ${output}`;
  });
}

/** The output that an address names, if the model has it. */
export function outputIn(params: URLSearchParams, { outputs }: ModelSignature): number | undefined {
  const output = Number.parseInt(params.get("output") ?? "", 10);
  return output >= 0 && output < outputs ? output : undefined;
}

export const percent = (share: number) => `${number(100 * share, 3)}%`;

/** The name and the value of the output that the contributions explain. */
export function headlineOf(
  signature: ModelSignature,
  names: string[],
  values: number[],
  output: number,
): [name: string, value: string] | undefined {
  const value = values[output];
  // That objective's one value is the number of the class, which is shown by its name.
  if (value === undefined || signature.objective === "multi:softmax") {
    return undefined;
  }
  return givesProbabilities(signature)
    ? [`Probability of ${names[output]}`, percent(value)]
    : [(values.length > 1 && names[output]) || "Value", number(value)];
}
