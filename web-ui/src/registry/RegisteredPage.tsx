import { useQuery } from "@tanstack/react-query";
import { Outlet, useOutletContext, useParams } from "react-router";
import { api, read } from "../api/client";
import type { RegisteredModel } from "../api/types";
import { Card, PageHeader, Tabs } from "../kit/page";
import { Loaded } from "../kit/states";
import { AliasesCard } from "./AliasesCard";
import { Details, EditDetails } from "./Details";
import { registeredQuery } from "./queries";

/** The registered model of the page that a tab is on. */
export function useShownName(): RegisteredModel {
  return useOutletContext();
}

export function RegisteredPage() {
  const { name = "" } = useParams();
  const query = useQuery(registeredQuery(name));
  return (
    <Loaded query={query}>
      {(registered) => (
        <>
          <PageHeader title={name} parent="Registry" />
          <div className="halves">
            <AliasesCard registered={registered} />
            <Card
              title="About"
              tools={
                <EditDetails
                  subject={name}
                  details={registered}
                  save={(body) =>
                    read(api.PATCH("/api/v1/registry/{name}", { params: { path: { name } }, body }))
                  }
                />
              }
            >
              <Details details={registered} />
            </Card>
          </div>
          <Tabs
            base={`/registry/${name}`}
            tabs={[
              ["", "Versions"],
              ["/compare", "Compare"],
              ["/history", "History"],
            ]}
          />
          <Outlet context={registered} />
        </>
      )}
    </Loaded>
  );
}
