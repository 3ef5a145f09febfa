import { hasEnded, type Job, type Site } from "../api/types";

/** Site i runs the step node-i, and is better known by its own name. */
export function stepName({ sites }: Pick<Job, "sites">, step: string): string {
  return sites?.[Number(step.match(/^node-(\d+)$/)?.[1])] ?? step;
}

/** Sites that run their own XGBoost have no agent, so only the relay knows of them. */
export function siteState(job: Job, name: string, known: Site[] | undefined): string {
  const hasJoined = job.relay?.joined.includes(name);
  if (hasEnded(job.status)) {
    return hasJoined || job.status === "Complete" ? "Took part" : "Not joined when the job ended";
  }
  if (hasJoined) {
    return "Joined";
  }
  if (job.runtime !== "hist" || !known) {
    return "Not joined yet";
  }
  return known.some((site) => site.name === name && site.connected) ? "Connected" : "Not connected";
}
