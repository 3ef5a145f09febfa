import {
  keepPreviousData,
  MutationCache,
  QueryCache,
  QueryClient,
  queryOptions,
} from "@tanstack/react-query";
import type { paths } from "../../generated/api";
import { appendRounds, lastRound } from "../charts/metrics";
import { ApiError, api, promptly, read, readAllPages } from "./client";
import { csrfToken, endSession } from "./session";
import { type Curve, hasEnded, type Job, type JobSummary } from "./types";

export const LIVE_MS = 1000;
export const CALM_MS = 5000;

function noticeSignOut(error: Error) {
  if (error instanceof ApiError && (error.status === 401 || error.code === "csrf_token_invalid")) {
    endSession(error.status === 401 ? error.message : "this browser has signed in again elsewhere");
  }
}

export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noticeSignOut }),
  mutationCache: new MutationCache({ onError: noticeSignOut }),
  defaultOptions: {
    // The service is often on this machine, so the browser's being offline means nothing.
    mutations: { networkMode: "always" },
    queries: {
      networkMode: "always",
      retry: (failures, error) => failures < 1 && error instanceof ApiError && error.isPassing,
    },
  },
});

// Any tab may change the session, and what one team was shown is not for the next.
let session = csrfToken.get();
csrfToken.subscribe(() => {
  if (session !== csrfToken.get()) {
    session = csrfToken.get();
    queryClient.removeQueries();
  }
});

/** For what never changes under its id. */
const immutable = { staleTime: Number.POSITIVE_INFINITY };

/** Also tells whether the service is there. */
export const ownTokenQuery = queryOptions({
  queryKey: ["token"],
  queryFn: () => read(api.GET("/api/v1/tokens/self", promptly())),
  retry: false,
  refetchInterval: CALM_MS,
});

export const jobQuery = (name: string) =>
  queryOptions({
    queryKey: ["jobs", name],
    queryFn: () => read(api.GET("/api/v1/jobs/{name}", { params: { path: { name } } })),
    refetchInterval: ({ state }) => (!state.data || hasEnded(state.data.status) ? CALM_MS : LIVE_MS),
  });

export const summaryQuery = (name: string) =>
  queryOptions({
    queryKey: ["jobs", name, "summary"],
    queryFn: () => read(api.GET("/api/v1/jobs/{name}/summary", { params: { path: { name } } })),
    refetchInterval: ({ state }) => (!state.data || hasEnded(state.data.status) ? CALM_MS : LIVE_MS),
  });

/** A job's end changes the key, so that what came just before it is not missed. */
export const eventsQuery = ({ id, name, status }: JobSummary) =>
  queryOptions({
    queryKey: ["jobs", name, "events", id, hasEnded(status)],
    queryFn: () =>
      readAllPages((query) =>
        read(api.GET("/api/v1/jobs/{name}/events", { params: { path: { name }, query } })),
      ),
    placeholderData: keepPreviousData,
    refetchInterval: !hasEnded(status) && LIVE_MS,
  });

export function curvesQuery({ id, name, runtime, status }: JobSummary) {
  const queryKey = ["jobs", name, "curves", id, hasEnded(status)];
  return queryOptions({
    queryKey,
    queryFn: async (): Promise<Curve[]> => {
      // Our own trainer's curves only grow, whereas users' code starts over with each attempt.
      const known = (runtime === "hist" && queryClient.getQueryData<Curve[]>(queryKey)) || [];
      const query = { after: lastRound(known) };
      const added = await read(api.GET("/api/v1/jobs/{name}/curves", { params: { path: { name }, query } }));
      return appendRounds(known, added.curves);
    },
    structuralSharing: false,
    placeholderData: keepPreviousData,
    refetchInterval: !hasEnded(status) && LIVE_MS,
  });
}

/** Trials come with their curves, so they are read again only once the job says that more have ended. */
export const trialsQuery = (name: string, { id, trials }: Job) =>
  queryOptions({
    queryKey: ["jobs", name, "trials", id],
    queryFn: () =>
      readAllPages((query) =>
        read(api.GET("/api/v1/jobs/{name}/trials", { params: { path: { name }, query } })),
      ),
    refetchInterval: ({ state }) => (state.data?.length ?? 0) < (trials?.ended ?? 0) && LIVE_MS / 2,
  });

export const datasetQuery = (id: string) =>
  queryOptions({
    queryKey: ["datasets", id],
    queryFn: () => read(api.GET("/api/v1/datasets/{id}", { params: { path: { id } } })),
    refetchInterval: ({ state }) => state.data?.status === "Scanning" && LIVE_MS,
  });

export const descriptionQuery = (id: string) =>
  queryOptions({
    queryKey: ["description", id],
    queryFn: () => read(api.GET("/api/v1/datasets/{id}/description", { params: { path: { id } } })),
    ...immutable,
  });

export const previewQuery = (id: string) =>
  queryOptions({
    queryKey: ["preview", id],
    queryFn: () => read(api.GET("/api/v1/datasets/{id}/preview", { params: { path: { id } } })),
    ...immutable,
  });

export const recentDatasetsQuery = queryOptions({
  queryKey: ["datasets", "recent"],
  queryFn: () => read(api.GET("/api/v1/datasets")),
  select: (page) => page.items.filter((dataset) => dataset.status === "Ready"),
});

export const modelQuery = (id: string) =>
  queryOptions({
    queryKey: ["models", id],
    queryFn: () => read(api.GET("/api/v1/models/{id}", { params: { path: { id } } })),
  });

export const signatureQuery = (id: string) =>
  queryOptions({
    queryKey: ["signature", id],
    queryFn: () => read(api.GET("/api/v1/models/{id}/signature", { params: { path: { id } } })),
    ...immutable,
  });

type SampleOptions = NonNullable<paths["/api/v1/models/{id}/sample"]["get"]["parameters"]["query"]>;

export const sampleQuery = (id: string, query: SampleOptions) =>
  queryOptions({
    queryKey: ["sample", id, query],
    queryFn: () => read(api.GET("/api/v1/models/{id}/sample", { params: { path: { id }, query } })),
    ...immutable,
  });

export const sitesQuery = queryOptions({
  queryKey: ["sites"],
  queryFn: () => readAllPages((query) => read(api.GET("/api/v1/sites", { params: { query } }))),
  refetchInterval: CALM_MS,
});

export const parametersQuery = queryOptions({
  queryKey: ["parameters"],
  queryFn: () => readAllPages((query) => read(api.GET("/api/v1/parameters", { params: { query } }))),
  ...immutable,
});
