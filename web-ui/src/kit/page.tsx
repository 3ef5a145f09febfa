import { type ReactNode, useId } from "react";
import { Link, NavLink } from "react-router";
import { SortableHeading, SortingCell } from "./sorting";

export function Title({ children }: { children: string }) {
  return <title>{`${children} · Boostyard`}</title>;
}

/** The heading of a page, with the list that it belongs to and its actions. */
export function PageHeader(props: {
  title: string;
  /** Leads the title of the browser's tab. */
  state?: string;
  parent?: "Jobs" | "Models" | "Registry" | "Datasets";
  badge?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <div className="page-header">
      <Title>{props.state ? `${props.state} · ${props.title}` : props.title}</Title>
      <div className="page-title">
        {props.parent && <Link to={`/${props.parent.toLowerCase()}`}>{props.parent}</Link>}
        <h1>{props.title}</h1>
        {props.badge}
      </div>
      <div className="actions">{props.children}</div>
    </div>
  );
}

export function Card(props: {
  title: string;
  note?: ReactNode;
  tools?: ReactNode;
  flush?: boolean;
  children: ReactNode;
}) {
  const id = useId();
  return (
    <section className="card" aria-labelledby={id}>
      <header>
        <h2 id={id}>{props.title}</h2>
        {props.note && <span className="muted">{props.note}</span>}
        {props.tools && <div className="actions">{props.tools}</div>}
      </header>
      {props.flush ? props.children : <div className="card-body">{props.children}</div>}
    </section>
  );
}

type Tab = [path: string, name: string];

/** Links to the views of one thing, by their paths below it. */
export function Tabs({ base, tabs }: { base: string; tabs: (Tab | null | undefined)[] }) {
  return (
    <nav className="tabs" aria-label="Views">
      {tabs
        .filter((tab) => tab !== null && tab !== undefined)
        .map(([path, name]) => (
          <NavLink key={path} to={base + path} end>
            {name}
          </NavLink>
        ))}
    </nav>
  );
}

export type Fact = [name: string, value: ReactNode];

/** Names and values, in rows or in one line. Those without a value are left out. */
export function Facts({ facts, inline }: { facts: Fact[]; inline?: boolean }) {
  return (
    <dl className={inline ? "stats" : "facts"}>
      {facts
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** A heading that starts with # is of numbers. */
export type Heading = ReactNode | SortableHeading;

/** A table that scrolls by itself, from the keyboard too. */
export function Table(props: {
  label: string;
  headings: Heading[];
  className?: string;
  children: ReactNode;
}) {
  return (
    <div className={`table ${props.className ?? ""}`} tabIndex={0}>
      <table aria-label={props.label}>
        <thead>
          <tr>
            {props.headings.map((heading, column) =>
              heading instanceof SortableHeading ? (
                <SortingCell key={column} heading={heading} />
              ) : typeof heading === "string" && heading.startsWith("#") ? (
                <th key={column} className="numeric">
                  {heading.slice(1)}
                </th>
              ) : (
                <th key={column}>{heading}</th>
              ),
            )}
          </tr>
        </thead>
        <tbody>{props.children}</tbody>
      </table>
    </div>
  );
}

export function Pairs({ pairs }: { pairs: Record<string, string> | null | undefined }) {
  return Object.entries(pairs ?? {}).map(([name, value]) => (
    <span key={name} className="tag">
      {name}: {value}
    </span>
  ));
}
