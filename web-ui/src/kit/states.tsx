import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, Info, type LucideIcon, SearchX, TriangleAlert } from "lucide-react";
import { type ReactNode, use } from "react";
import { Link, useLocation } from "react-router";
import { ApiError, isMissing, isOutage } from "../api/client";
import { sentence } from "../format/text";
import { Contact } from "./contact";

export function Empty(props: { icon: LucideIcon; title: string; children?: ReactNode; action?: ReactNode }) {
  return (
    <div className="empty">
      <props.icon size={22} />
      <strong>{props.title}</strong>
      {props.children && <p>{props.children}</p>}
      {props.action}
    </div>
  );
}

export function Loading({ rows = 4 }: { rows?: number }) {
  return (
    <div className="skeleton" role="status" aria-label="Loading">
      {Array.from({ length: rows }, (_, row) => (
        <span key={row} />
      ))}
    </div>
  );
}

export function Failure({ error, retry }: { error: Error; retry: () => void }) {
  const missing = isMissing(error);
  const section = useLocation().pathname.match(/^\/(models|registry|datasets)\//)?.[1] ?? "jobs";
  return (
    <div role="alert">
      <Empty
        icon={missing ? SearchX : CircleAlert}
        title={missing ? "Not found" : "This could not be loaded"}
        action={
          missing ? (
            <Link className="button" to={`/${section}`}>
              Go to the {section}
            </Link>
          ) : (
            <button type="button" className="button" onClick={retry}>
              Try again
            </button>
          )
        }
      >
        {sentence(error.message)}.
      </Empty>
    </div>
  );
}

/** Shows a query's data, and keeps showing it while the service is away. */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}) {
  const { data, error } = query;
  if (error && (data === undefined || (error instanceof ApiError && !error.isPassing))) {
    return <Failure error={error} retry={() => void query.refetch()} />;
  }
  return data === undefined ? <Loading /> : children(data);
}

const NOTICE_ICONS = { info: Info, warning: TriangleAlert, danger: CircleAlert };

export function Notice({ tone, children }: { tone: keyof typeof NOTICE_ICONS; children: ReactNode }) {
  const Icon = NOTICE_ICONS[tone];
  return (
    <div className={`notice ${tone}`} role={tone === "danger" ? "alert" : "status"}>
      <Icon size={16} />
      <div>{children}</div>
    </div>
  );
}

/** Why an action failed. Its children offer what to do about it. */
export function Refusal({
  error,
  lead,
  children,
}: {
  error: Error | null;
  lead?: string;
  children?: ReactNode;
}) {
  const { answeredAt } = use(Contact);
  if (isOutage(error) && answeredAt > error.time) {
    return <Notice tone="info">{lead} The service did not answer, but is back. Try again.</Notice>;
  }
  return (
    error && (
      <Notice tone="danger">
        {lead} {sentence(error.message)}
        {children}
      </Notice>
    )
  );
}

export function Warnings({ warnings }: { warnings: string[] }) {
  return warnings.map((warning, index) => (
    <Notice key={index} tone="warning">
      {sentence(warning)}
    </Notice>
  ));
}
