import "./agents.css";
import { useQuery } from "@tanstack/react-query";
import { Server } from "lucide-react";
import { Link } from "react-router";
import { api, read, readAllPages } from "../api/client";
import { LIVE_MS } from "../api/queries";
import type { Agent, Job } from "../api/types";
import { bytes, count, plural } from "../format/text";
import { Ago, Meter, Status } from "../kit/marks";
import { PagedList } from "../kit/PagedList";
import { PageHeader, Pairs } from "../kit/page";
import { Empty } from "../kit/states";

const withStatus = (status: string) =>
  readAllPages((page) => read(api.GET("/api/v1/jobs", { params: { query: { ...page, status } } })));

export function AgentsPage() {
  const jobs = useQuery({
    queryKey: ["jobs", { placed: true }],
    // A job is Created until its last node has started.
    queryFn: async () => [...(await withStatus("Running")), ...(await withStatus("Created"))],
    refetchInterval: 2 * LIVE_MS,
  });
  return (
    <>
      <PageHeader title="Agents" />
      <PagedList
        label="Agents"
        queryKey={["agents"]}
        everyMs={2 * LIVE_MS}
        order={["First", "Next"]}
        fetchPage={(query) => read(api.GET("/api/v1/agents", { params: { query } }))}
        headings={["Name", "Status", "Slots", "CPUs", "Memory", "GPUs", "Running", "#Last heard from"]}
        row={(agent) => <AgentRow key={agent.name} agent={agent} jobs={jobs.data} />}
        empty={
          <Empty icon={Server} title="No agent serves your team">
            Jobs wait until one does. On a machine that should train, set <code>BOOSTYARD_URL</code> and{" "}
            <code>BOOSTYARD_TOKEN</code> and run <code>boostyard agent</code>.
          </Empty>
        }
      />
    </>
  );
}

function AgentRow({ agent, jobs }: { agent: Agent; jobs?: Job[] }) {
  const { used, capacity } = agent;
  const here = (jobs ?? [])
    .map(({ name, steps }) => ({
      name,
      nodes: steps.filter(
        (step) => step.agent === agent.name && ["Pending", "Running"].includes(step.status),
      ),
    }))
    .filter(({ nodes }) => nodes.length > 0);
  const others = used.slots - here.reduce((sum, { nodes }) => sum + nodes.length, 0);
  return (
    <tr className="agent-row card-row">
      <td>
        <span className="name">{agent.name}</span>
        <div>
          <Pairs pairs={agent.labels} />
        </div>
      </td>
      <td>
        <Status status={!agent.connected ? "Disconnected" : agent.draining ? "Draining" : "Connected"} />
      </td>
      <Usage label="Slots" used={used.slots} of={capacity.slots} />
      <Usage
        label="CPUs"
        used={used.cpu}
        of={capacity.cpu}
        note={agent.overcommits_cpu && used.cpu > capacity.cpu ? ", shared" : ""}
      />
      <Usage label="Memory" used={used.memory_bytes} of={capacity.memory_bytes} format={bytes} />
      <Usage label="GPUs" used={used.gpu} of={capacity.gpu} />
      <td data-label="Running">
        {here.map(({ name, nodes }) => (
          <div key={name} className="clipped">
            <Link to={`/jobs/${name}`}>{name}</Link>{" "}
            <span className="muted">{nodes.map((step) => step.name).join(", ")}</span>
          </div>
        ))}
        {jobs && others > 0 && <div className="muted">{plural(others, "other node")}</div>}
        {used.slots === 0 && here.length === 0 && <span className="muted">Nothing</span>}
      </td>
      <td className="numeric muted" data-label="Last heard from">
        <Ago time={agent.last_heard_at} />
      </td>
    </tr>
  );
}

function Usage(props: {
  label: string;
  used: number;
  of: number;
  note?: string;
  format?: (amount: number) => string;
}) {
  const { label, used, of, note, format = count } = props;
  return of === 0 ? (
    <td className="muted" data-label={label}>
      None
    </td>
  ) : (
    <td data-label={label}>
      {format(used)}{" "}
      <span className="muted">
        of {format(of)}
        {note}
      </span>
      <Meter label={`${label} in use`} value={used} max={of} />
    </td>
  );
}
