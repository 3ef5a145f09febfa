import type { JobSummary } from "../api/types";

/** Users' code may report only every tenth round, so of that it cannot be told. */
export const stoppedEarly = ({ runtime, status, progress }: JobSummary) =>
  runtime === "hist" && status === "Complete" && progress.round < progress.total;
