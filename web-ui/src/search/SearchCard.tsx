import "./search.css";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { trialsQuery } from "../api/queries";
import { hasEnded, type Job, type Trial } from "../api/types";
import { count, plural } from "../format/text";
import { Card, type Fact, Facts } from "../kit/page";
import { Loaded, Notice } from "../kit/states";
import { BestOverTime } from "./BestOverTime";
import { CloneTrial, TrialScore } from "./marks";
import { NoTrials } from "./TrialsTab";
import { parameterText } from "./trials";

/** How far a search has come, and its best trial. */
export function SearchCard({ job, name }: { job: Job; name: string }) {
  const trials = useQuery(trialsQuery(name, job));
  const { best, ended = 0 } = job.trials ?? {};
  return (
    <Card
      title="Search"
      note={job.search?.method ?? "bayesian"}
      tools={
        ended > 0 && (
          <Link className="button" to="trials">
            See {ended === 1 ? "the trial" : `all ${plural(ended, "trial")}`}
          </Link>
        )
      }
    >
      {best ? (
        <div className="stack">
          <div className="search-summary">
            <Loaded query={trials}>
              {(loaded) => <BestOverTime trials={loaded.length > 0 ? loaded : [best]} />}
            </Loaded>
            <BestTrial job={job} name={name} best={best} />
          </div>
          <Notice tone="info">
            This score is the best of {plural(ended, "trial")} on the same rows, so it is optimistic. To know
            what the model will score, evaluate it on rows that the search did not see.
          </Notice>
        </div>
      ) : (
        <NoTrials job={job} />
      )}
    </Card>
  );
}

function BestTrial({ job, name, best }: { job: Job; name: string; best: Trial }) {
  const isCutShort = hasEnded(job.status) && job.status !== "Complete";
  return (
    <div className="stack">
      <h3>
        {job.status === "Complete" ? "Winner" : "Best so far"}: trial {best.number}
      </h3>
      <Facts
        facts={[
          [best.metric, <TrialScore key="" trial={best} />],
          ["rounds", count(best.rounds)],
          ...Object.entries(best.params).map(([parameter, value]): Fact => [parameter, parameterText(value)]),
        ]}
      />
      {isCutShort && (
        <p className="help">The job ended before it had a model. A clone of this trial trains one.</p>
      )}
      <div>
        <CloneTrial job={name} trial={best} />
      </div>
    </div>
  );
}
