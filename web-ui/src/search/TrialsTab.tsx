import "./search.css";
import { useQuery } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import { trialsQuery } from "../api/queries";
import { hasEnded, type Job, type Trial } from "../api/types";
import { Curves } from "../charts/Curves";
import { count, number, sentence } from "../format/text";
import { useShownJob } from "../job/JobPage";
import { useUrlState } from "../kit/hooks";
import { Card, Facts } from "../kit/page";
import { Empty, Loaded, Notice } from "../kit/states";
import { curveOf } from "./curve";
import { CloneTrial, TrialScore, TrialStatus } from "./marks";
import { ParallelCoordinates } from "./ParallelCoordinates";
import { TrialsTable } from "./TrialsTable";
import { hasScore } from "./trials";

export function TrialsTab() {
  const { job, summary } = useShownJob();
  const trials = useQuery(trialsQuery(summary.name, job));
  return (
    <Loaded query={trials}>{(loaded) => <Trials job={job} name={summary.name} trials={loaded} />}</Loaded>
  );
}

export function NoTrials({ job }: { job: Job }) {
  if (job.trials?.ended) {
    return (
      <Empty icon={FlaskConical} title="No trial has a score">
        Each trial says why it failed.
      </Empty>
    );
  }
  const isOver = hasEnded(job.status) || !job.search;
  return (
    <Empty icon={FlaskConical} title={isOver ? "No trials" : "No trials yet"}>
      {isOver ? "This job finished none." : "Each trial appears here as it ends."}
    </Empty>
  );
}

function Trials({ job, name, trials }: { job: Job; name: string; trials: Trial[] }) {
  const [params, change] = useUrlState();
  const best = job.trials?.best?.number;
  const numbered = (wanted?: number) => trials.find((trial) => trial.number === wanted);
  const chosen = numbered(Number(params.get("trial"))) ?? numbered(best) ?? trials[0];
  if (!chosen) {
    return (
      <div className="card">
        <NoTrials job={job} />
      </div>
    );
  }
  const choice = { chosen: chosen.number, onChoose: (trial: number) => change({ trial: String(trial) }) };
  return (
    <>
      <div className="split">
        <Card title="Parameters and scores">
          {trials.some(hasScore) ? (
            <ParallelCoordinates trials={trials} space={job.search?.space} {...choice} />
          ) : (
            <NoTrials job={job} />
          )}
        </Card>
        <Card
          title={`Trial ${chosen.number}`}
          note={<TrialStatus trial={chosen} />}
          tools={<CloneTrial job={name} trial={chosen} />}
        >
          <TrialView job={job} trial={chosen} />
        </Card>
      </div>
      <Card title="Trials" note="A pruned trial was stopped early, because it was far behind." flush>
        <TrialsTable job={name} trials={trials} best={best} {...choice} />
      </Card>
    </>
  );
}

function TrialView({ job, trial }: { job: Job; trial: Trial }) {
  if (!hasScore(trial)) {
    return <Notice tone="warning">{sentence(trial.error ?? "it has no score")}</Notice>;
  }
  const hasFolds = trial.scores.length > 1;
  const curve = curveOf(job, trial);
  return (
    <div className="stack">
      <Curves
        key={trial.number}
        title={trial.metric}
        curves={[{ ...curve, name: curve.set, colour: 1, bestRound: trial.rounds }]}
      />
      <Facts
        facts={[
          [`At round ${count(trial.rounds)}`, <TrialScore key="" trial={trial} />],
          ["By fold", hasFolds && trial.scores.map((score) => number(score, 4)).join(", ")],
        ]}
      />
    </div>
  );
}
