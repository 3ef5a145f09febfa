import type { ModelFeature } from "../api/types";
import { Field } from "../kit/controls";

const MOST_MENU_ITEMS = 200;
const INPUTS: Record<string, "date" | "datetime-local" | "time"> = {
  date: "date",
  timestamp: "datetime-local",
  time: "time",
};
const HELP: Record<string, string> = { timestamp: "In UTC", duration: "Such as 54:00:00" };

/** The input that suits a feature's kind. */
export function FeatureField({
  feature,
  ...field
}: {
  feature: ModelFeature;
  value: string;
  error?: string;
  onChange: (text: string) => void;
}) {
  const { name, type, kind, decimal } = feature;
  const known = kind === "boolean" ? ["true", "false"] : feature.categories;
  const isMenu = kind === "boolean" || (type === "categorical" && known.length <= MOST_MENU_ITEMS);
  return (
    <Field
      {...field}
      label={name}
      type={INPUTS[kind]}
      placeholder="missing"
      help={decimal === "comma" ? "Here with a decimal point: 1234.5" : HELP[kind]}
      options={
        isMenu
          ? [...new Set(["", ...known, field.value])].map((choice) => [choice, choice || "missing"])
          : undefined
      }
      suggestions={
        isMenu || type === "numeric"
          ? undefined
          : known.filter((category) => category.startsWith(field.value)).slice(0, 50)
      }
    />
  );
}
