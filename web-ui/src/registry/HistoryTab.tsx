import { History } from "lucide-react";
import { api, read } from "../api/client";
import { CALM_MS } from "../api/queries";
import type { AliasChange } from "../api/types";
import { PagedList } from "../kit/PagedList";
import { Empty } from "../kit/states";
import { Aliases } from "./marks";
import { useShownName } from "./RegisteredPage";

const when = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });

function moveOf({ from_version: from, to_version: to }: AliasChange): string {
  if (!to) {
    return `Removed from version ${from}`;
  }
  return from ? `Moved from version ${from} to ${to}` : `Set to version ${to}`;
}

export function HistoryTab() {
  const { name } = useShownName();
  return (
    <PagedList
      label="History"
      queryKey={["registry", name, "history"]}
      everyMs={CALM_MS}
      fetchPage={(query) =>
        read(api.GET("/api/v1/registry/{name}/history", { params: { path: { name }, query } }))
      }
      headings={["Alias", "Change", "By", "#When"]}
      row={(change, index) => (
        <tr key={index}>
          <td>
            <Aliases aliases={[change.alias]} />
          </td>
          <td>
            {moveOf(change)} {change.forced && <span className="status waiting">(forced)</span>}
          </td>
          <td className="clipped">{change.changed_by}</td>
          <td className="numeric muted">
            <time dateTime={change.changed_at}>{when.format(new Date(change.changed_at))}</time>
          </td>
        </tr>
      )}
      empty={
        <Empty icon={History} title="No alias has moved yet">
          Each move is recorded here, with who made it and when.
        </Empty>
      }
    />
  );
}
