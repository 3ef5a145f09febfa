import { useQuery } from "@tanstack/react-query";
import { Undo2, X } from "lucide-react";
import { api, read } from "../api/client";
import type { RegisteredModel } from "../api/types";
import { Confirmed, DialogButton } from "../kit/dialogs";
import { useMayChange } from "../kit/hooks";
import { Ago } from "../kit/marks";
import { Card, Table } from "../kit/page";
import { MoveAlias } from "./MoveAlias";
import { Aliases, VersionLink } from "./marks";
import { lastChangeQuery, refreshRegistry } from "./queries";

export function AliasesCard({ registered }: { registered: RegisteredModel }) {
  const aliases = Object.entries(registered.aliases);
  return (
    <Card title="Aliases" flush={aliases.length > 0}>
      {aliases.length === 0 ? (
        <p className="muted">
          None yet. Promote a version, and callers can ask for it as <code>{registered.name}@champion</code>.
        </p>
      ) : (
        <Table
          label="Aliases"
          headings={[
            "Alias",
            "Points to",
            "Moved",
            <span key="" className="unseen">
              Actions
            </span>,
          ]}
        >
          {aliases.map(([alias, version]) => (
            <AliasRow key={alias} registered={registered} alias={alias} version={version} />
          ))}
        </Table>
      )}
    </Card>
  );
}

function AliasRow({
  registered,
  alias,
  version,
}: {
  registered: RegisteredModel;
  alias: string;
  version: number;
}) {
  const { name } = registered;
  const change = useQuery(lastChangeQuery(name, alias, version)).data;
  const before = change?.from_version;
  const remove = () =>
    read(
      api.DELETE("/api/v1/registry/{name}/aliases/{alias}", {
        params: { path: { name, alias }, query: { expected_version: version } },
      }),
    ).finally(refreshRegistry);
  return (
    <tr>
      <th scope="row">
        <Aliases aliases={[alias]} />
      </th>
      <td>
        <VersionLink short name={name} version={version} />
      </td>
      <td className="muted" title={change && `by ${change.changed_by}`}>
        {change && <Ago time={change.changed_at} />}
      </td>
      <td>
        {useMayChange() && (
          <div className="actions">
            {before && (
              <DialogButton icon={Undo2} label="Roll back" name={`Roll back ${alias}`}>
                {(onClose) => (
                  <MoveAlias registered={registered} rolledBack={alias} version={before} onClose={onClose} />
                )}
              </DialogButton>
            )}
            <Confirmed
              icon={X}
              label="Remove"
              name={`Remove ${alias}`}
              question={`Remove the alias ${alias}?`}
              confirm="Remove alias"
              action={remove}
            >
              Whatever asks for{" "}
              <code>
                {name}@{alias}
              </code>{" "}
              will fail. Version {version} stays.
            </Confirmed>
          </div>
        )}
      </td>
    </tr>
  );
}
