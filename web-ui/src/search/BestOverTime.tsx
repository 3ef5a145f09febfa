import type { Trial } from "../api/types";
import { Plot, type Point } from "../charts/Plot";
import { plural } from "../format/text";
import { bestOverTime, hasScore, withoutOutliers } from "./trials";

export function BestOverTime({ trials }: { trials: Trial[] }) {
  const shown = withoutOutliers(trials);
  const hidden = trials.filter(hasScore).length - shown.length;
  const last = Math.max(...trials.map((trial) => trial.seconds));
  const [unit, seconds] = last > 7200 ? ["hours", 3600] : last > 180 ? ["minutes", 60] : ["seconds", 1];
  const inUnit = ([time, score]: Point): Point => [time / seconds, score];
  return (
    <Plot
      title="Best score over time"
      note={`A dot for each trial, and a line for the best so far.${hidden > 0 ? ` ${plural(hidden, "far worse trial is", "far worse trials are")} left out.` : ""}`}
      x={{ name: `${unit} since the search began`, range: [0, (1.03 * last) / seconds || 1] }}
      y={{ name: shown[0]?.metric ?? "" }}
      points={shown.map((trial) => inUnit([trial.seconds, trial.score]))}
      line={bestOverTime(shown).map(inUnit)}
      marks="both"
    />
  );
}
