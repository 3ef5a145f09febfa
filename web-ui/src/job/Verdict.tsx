import { Link, useMatch } from "react-router";
import { sentence } from "../format/text";
import { Notice } from "../kit/states";
import type { ShownJob } from "./JobPage";
import { stepName } from "./sites";

/** Why the job failed, or what it waits for. */
export function Verdict({ job, summary: { error, reason, name, status } }: ShownJob) {
  // The log has the rest of the message, and needs the room.
  const aboveLog = useMatch("/jobs/:name/logs") !== null;
  if (error) {
    const [cause = "", ...rest] = error.message.trim().split("\n");
    return (
      <Notice tone="danger">
        <strong>The job failed{error.step && ` on ${stepName(job, error.step)}`}.</strong> {sentence(cause)}{" "}
        <code className="tag">{error.code}</code>
        {!aboveLog && rest.length > 0 && <pre tabIndex={0}>{rest.join("\n")}</pre>}
        {!aboveLog && error.step && (
          <p>
            <Link to={`/jobs/${name}/logs?node=${error.step}`}>
              Read the log of {stepName(job, error.step)}
            </Link>
          </p>
        )}
      </Notice>
    );
  }
  if (status === "Suspended") {
    return (
      <Notice tone="info">
        <strong>Suspended.</strong> It runs no nodes until it is resumed.
      </Notice>
    );
  }
  return (
    reason && (
      <Notice tone="warning">
        <strong>Waiting.</strong> {sentence(reason)}
      </Notice>
    )
  );
}
