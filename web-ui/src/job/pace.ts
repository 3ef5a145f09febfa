import type { JobSummary } from "../api/types";

const WINDOW_MS = 30_000;

/** Tells the time left from the rounds seen lately, since loading and failed attempts say nothing of it. */
export class Pace {
  #sightings: { time: number; round: number }[] = [];

  millisLeft(
    { status, progress }: Pick<JobSummary, "status" | "progress">,
    time: number,
  ): number | undefined {
    const { round, total } = progress;
    if (status !== "Running" || round === 0) {
      this.#sightings = [];
      return undefined;
    }
    if (round !== this.#sightings.at(-1)?.round) {
      const recent = this.#sightings.filter(
        (seen, index, all) =>
          seen.round < round && (time - seen.time < WINDOW_MS || index === all.length - 1),
      );
      this.#sightings = [...recent, { time, round }];
    }
    const [first, last] = [this.#sightings[0], this.#sightings.at(-1)];
    if (!first || !last || first === last) {
      return undefined;
    }
    const perRound = (last.time - first.time) / (last.round - first.round);
    return (total - round) * perRound - Math.min(time - last.time, perRound);
  }
}
