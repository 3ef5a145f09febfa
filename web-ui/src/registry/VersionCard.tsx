import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { api, read } from "../api/client";
import { Ago } from "../kit/marks";
import { Card } from "../kit/page";
import { Loaded } from "../kit/states";
import { Details, EditDetails } from "./Details";
import { Promote } from "./MoveAlias";
import { referenceOf } from "./marks";
import { registeredQuery, versionQuery } from "./queries";

/** What the registry knows of a model under one of its names. */
export function VersionCard({ name, version }: { name: string; version: number }) {
  const query = useQuery(versionQuery(name, version));
  const registered = useQuery(registeredQuery(name)).data;
  const params = { path: { name, version: String(version) } };
  return (
    <Card
      title={`Version ${version}`}
      note={
        <>
          of <Link to={`/registry/${name}`}>{name}</Link>
        </>
      }
      tools={
        query.data &&
        registered && (
          <>
            <EditDetails
              subject={referenceOf(query.data)}
              details={query.data}
              save={(body) => read(api.PATCH("/api/v1/registry/{name}/versions/{version}", { params, body }))}
            />
            <Promote registered={registered} version={version} />
          </>
        )
      }
    >
      <Loaded query={query}>
        {(loaded) => (
          <div className="stack">
            <Details details={loaded} />
            <p className="help">
              Registered <Ago time={loaded.created_at} /> by {loaded.created_by}.
            </p>
          </div>
        )}
      </Loaded>
    </Card>
  );
}
