import type { components } from "../../generated/api";

type Schemas = components["schemas"];

export type Agent = Schemas["Agent"];
export type AliasChange = Schemas["AliasChange"];
export type ColumnDescription = Schemas["ColumnDescription"];
export type Comparison = Schemas["Comparison"];
export type ComparisonRequest = Schemas["ComparisonRequest"];
export type Contributions = Schemas["Contributions"];
export type Curve = Schemas["Curve"];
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
export type RegisteredModel = Schemas["RegisteredModel"];
export type SampledFeature = Schemas["SampledFeature"];
export type Score = Schemas["Score"];
export type ScoredSample = Schemas["ScoredSample"];
export type Scoring = NonNullable<JobSpec["scoring"]>;
export type Search = NonNullable<JobSpec["search"]>;
export type Site = Schemas["Site"];
export type StepStatus = Schemas["StepStatus"];
export type StoredModel = Schemas["StoredModel"];
export type TrainingParameter = Schemas["TrainingParameter"];
export type TreeNode = Schemas["TreeNode"];
export type TreeSplit = Schemas["TreeSplit"];
export type Trial = Schemas["Trial"];

export interface Page<T> {
  items: T[];
  next_page_token?: string | null;
}

export function hasEnded(status: JobStatus): boolean {
  return status === "Complete" || status === "Failed" || status === "Cancelled";
}
