import type { components } from "../../generated/api";

type Schemas = components["schemas"];

export type Agent = Schemas["Agent"];
export type BestMetric = Schemas["BestMetric"];
export type ColumnDescription = Schemas["ColumnDescription"];
export type Contributions = Schemas["Contributions"];
export type Dataset = Schemas["Dataset"];
export type Job = Schemas["Job"];
export type JobEvent = Schemas["JobEvent"];
export type JobSpec = Schemas["JobSpec"];
export type JobStatus = Schemas["JobStatus"];
export type JobSummary = Schemas["JobSummary"];
export type LogLine = Schemas["LogLine"];
export type ModelFeature = Schemas["ModelFeature"];
export type ModelSignature = Schemas["ModelSignature"];
export type ModelTree = Schemas["ModelTree"];
export type PredictResponse = Schemas["PredictResponse"];
export type Problem = Schemas["Problem"];
export type ReadOptions = Schemas["ReadOptions"];
export type StepStatus = Schemas["StepStatus"];
export type StoredModel = Schemas["StoredModel"];
export type TrainingParameter = Schemas["TrainingParameter"];
export type TreeNode = Schemas["TreeNode"];
export type TreeSplit = Schemas["TreeSplit"];

/** By set and metric, the value after each round. */
export type Metrics = Record<string, Record<string, (number | null)[]>>;

export interface Page<T> {
  items: T[];
  next_page_token?: string | null;
}

export function hasEnded(status: JobStatus): boolean {
  return status === "Complete" || status === "Failed" || status === "Cancelled";
}
