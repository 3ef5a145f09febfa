import { queryOptions } from "@tanstack/react-query";
import { api, read } from "../api/client";
import { CALM_MS, queryClient } from "../api/queries";
import type { ComparisonRequest } from "../api/types";

export const registeredQuery = (name: string) =>
  queryOptions({
    queryKey: ["registry", name],
    queryFn: () => read(api.GET("/api/v1/registry/{name}", { params: { path: { name } } })),
    refetchInterval: CALM_MS,
  });

export const recentNamesQuery = queryOptions({
  queryKey: ["registry", { recent: true }],
  queryFn: () => read(api.GET("/api/v1/registry")),
  select: (page) => page.items.map(({ name }) => name),
});

export const versionQuery = (name: string, version: number) =>
  queryOptions({
    queryKey: ["registry", name, "version", version],
    queryFn: () =>
      read(
        api.GET("/api/v1/registry/{name}/versions/{version}", {
          params: { path: { name, version: String(version) } },
        }),
      ),
  });

export const recentVersionsQuery = (name: string) =>
  queryOptions({
    queryKey: ["registry", name, "recent versions"],
    queryFn: () =>
      read(
        api.GET("/api/v1/registry/{name}/versions", { params: { path: { name }, query: { page_size: 20 } } }),
      ),
    select: (page) => page.items.map(({ version }) => version),
  });

/** The change that brought an alias to the version that it points to. */
export const lastChangeQuery = (name: string, alias: string, version: number) =>
  queryOptions({
    queryKey: ["registry", name, "last change", alias, version],
    queryFn: () =>
      read(
        api.GET("/api/v1/registry/{name}/history", {
          params: { path: { name }, query: { alias, page_size: 1 } },
        }),
      ),
    select: (page) => page.items.find((change) => change.to_version === version),
  });

/** It reads the whole dataset, and numbered versions never change, so it is asked only once. */
export const comparisonQuery = (body: ComparisonRequest) =>
  queryOptions({
    queryKey: ["comparison", body],
    queryFn: () => read(api.POST("/api/v1/comparisons", { body })),
    staleTime: Number.POSITIVE_INFINITY,
    retry: false,
  });

/** Models list their versions and aliases, so a change in the registry changes them too. */
export const refreshRegistry = () =>
  Promise.all(["registry", "models"].map((key) => queryClient.invalidateQueries({ queryKey: [key] })));
