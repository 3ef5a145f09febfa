import { BookMarked } from "lucide-react";
import { api, read } from "../api/client";
import { CALM_MS } from "../api/queries";
import { Ago } from "../kit/marks";
import { PagedList } from "../kit/PagedList";
import { Pairs } from "../kit/page";
import { Empty } from "../kit/states";
import { LastMetric } from "../models/LastMetric";
import { Promote } from "./MoveAlias";
import { Aliases, aliasesOf, VersionLink } from "./marks";
import { useShownName } from "./RegisteredPage";

export function VersionsTab() {
  const registered = useShownName();
  const { name } = registered;
  return (
    <PagedList
      label="Versions"
      queryKey={["registry", name, "versions"]}
      everyMs={CALM_MS}
      fetchPage={(query) =>
        read(api.GET("/api/v1/registry/{name}/versions", { params: { path: { name }, query } }))
      }
      headings={[
        "Version",
        "Score in training",
        "Dataset",
        "Registered by",
        "#Registered",
        <span key="" className="unseen">
          Actions
        </span>,
      ]}
      row={({ version, description, tags, model, created_by, created_at }) => (
        <tr key={version}>
          <td className="wrapped">
            <VersionLink short name={name} version={version} />{" "}
            <Aliases aliases={aliasesOf(registered, version)} />
            <Pairs pairs={Object.fromEntries(Object.entries(tags).slice(0, 3))} />
            <p className="help clipped">{description}</p>
          </td>
          <td>
            <LastMetric model={model} />
          </td>
          <td className="clipped">{model.dataset_name ?? "–"}</td>
          <td className="clipped">{created_by}</td>
          <td className="numeric muted">
            <Ago time={created_at} />
          </td>
          <td>
            <div className="actions">
              <Promote registered={registered} version={version} />
            </div>
          </td>
        </tr>
      )}
      empty={<Empty icon={BookMarked} title="No more versions" />}
    />
  );
}
