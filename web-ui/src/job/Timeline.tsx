import { useQuery } from "@tanstack/react-query";
import { eventsQuery } from "../api/queries";
import type { Job, JobEvent, JobSummary } from "../api/types";
import { gist, timeOfDay } from "../format/text";
import { useNow } from "../kit/hooks";
import { Elapsed } from "../kit/marks";
import { Loaded } from "../kit/states";
import { type Attempt, attemptsOf, toneOf } from "./attempts";
import { stepName } from "./sites";

export function Timeline({ job, sites }: { job: JobSummary; sites: Job["sites"] }) {
  const events = useQuery(eventsQuery(job));
  return (
    <Loaded query={events}>
      {(loaded) => (
        <div className="timeline" tabIndex={0}>
          {attemptsOf(
            loaded.map((event) => ({ ...event, step: event.step && stepName({ sites }, event.step) })),
          )
            .reverse()
            .map((attempt) => (
              <AttemptView key={attempt.number} attempt={attempt} job={job} />
            ))}
        </div>
      )}
    </Loaded>
  );
}

function AttemptView({ attempt, job }: { attempt: Attempt; job: JobSummary }) {
  const now = useNow();
  const start = Date.parse(job.created_at);
  const life = Math.max((job.finished_at ? Date.parse(job.finished_at) : now) - start, 1);
  const percent = (time?: string) => (time ? Math.min((100 * (Date.parse(time) - start)) / life, 100) : 100);
  return (
    <div className={`attempt ${attempt.tone}`}>
      <div className="toolbar">
        <h3>
          Attempt {attempt.number} <span className="status">{attempt.outcome}</span>
        </h3>
        <span className="actions muted">
          {attempt.from && <Elapsed from={attempt.from} to={attempt.to} />}
        </span>
      </div>
      <div className="lifetime" title="When in the job's life this attempt ran">
        {attempt.from && (
          <div style={{ left: `${percent(attempt.from)}%`, right: `${100 - percent(attempt.to)}%` }} />
        )}
      </div>
      <ol reversed>
        {attempt.events
          .map((event, index) => <EventView key={index} event={event} before={attempt.events[index - 1]} />)
          .reverse()}
      </ol>
    </div>
  );
}

function EventView({ event, before }: { event: JobEvent; before?: JobEvent }) {
  // A retry's message repeats its cause, which is the event before it.
  const message =
    event.reason === "Retrying" ? event.message.replace(/(of at most \d+): .*/s, "$1") : event.message;
  return (
    <li className={toneOf(event)}>
      <strong>{event.reason === "StepFailed" ? `${event.step} failed` : event.reason}</strong>
      <time className="muted" dateTime={event.time} title={new Date(event.time).toLocaleString()}>
        {timeOfDay(event.time)}
      </time>
      {message !== before?.message && <p className="muted">{gist(message)}</p>}
    </li>
  );
}
