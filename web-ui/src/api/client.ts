import createClient from "openapi-fetch";
import type { paths } from "../../generated/api";
import { csrfToken } from "./session";
import type { Page, Problem } from "./types";

const CSRF_HEADER = "Boostyard-CSRF-Token";

/** A refusal by the service. With the status 0, there was no answer. */
export class ApiError extends Error {
  readonly status: number;
  readonly code: string;
  /** The field, parameter or read option at fault. */
  readonly field: string | undefined;
  /** Values of that field of which one would settle it. */
  readonly choices: string[];
  readonly time = Date.now();

  constructor(status: number, body?: unknown) {
    const problem = body as Partial<Problem> | null | undefined;
    super(problem?.detail ?? (status ? `the answer was HTTP ${status}` : "the service is not answering"));
    this.status = status;
    this.code = problem?.code ?? "";
    this.field = problem?.field ?? undefined;
    this.choices = problem?.choices ?? [];
  }

  /** Whether the same request may succeed in a moment. */
  get isPassing(): boolean {
    return this.status === 0 || this.status >= 500;
  }
}

/** The service, or the proxy in front of it, could not be reached. */
export const isOutage = (error: unknown): error is ApiError =>
  error instanceof ApiError && [0, 502, 503, 504].includes(error.status);

export const isMissing = (error: unknown) => error instanceof ApiError && error.status === 404;

/** For requests that are always quick. A frozen service would hold them for ever. */
export const promptly = () => ({ signal: AbortSignal.timeout(6000) });

export const api = createClient<paths>();
api.use({
  onRequest({ request }) {
    request.headers.set(CSRF_HEADER, csrfToken.get());
  },
  onError: () => new ApiError(0),
});

/** The body of an answer. A refusal is thrown. */
export async function read<T>(call: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const { data, error, response } = await call;
  if (!response.ok) {
    throw new ApiError(response.status, error);
  }
  return data as T;
}

export async function readAllPages<T>(
  page: (query: { page_size: number; page_token?: string }) => Promise<Page<T>>,
): Promise<T[]> {
  const items: T[] = [];
  let token: string | undefined;
  do {
    const next = await page({ page_size: 1000, page_token: token });
    items.push(...next.items);
    token = next.next_page_token ?? undefined;
  } while (token);
  return items;
}

export interface Posted {
  body: Blob;
  header: (name: string) => string | null;
}

/** Posts one file as it is, or several as parts. With XMLHttpRequest, because fetch cannot tell how much it has sent. */
export async function postFiles(
  path: string,
  query: object,
  files: File[],
  onProgress?: (share: number) => void,
): Promise<Posted> {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => [name, String(value)]),
  );
  const parts = new FormData();
  for (const file of files) {
    parts.append("file", file);
  }
  const request = new XMLHttpRequest();
  request.open("POST", `/api/v1${path}?${new URLSearchParams(pairs)}`);
  request.responseType = "blob";
  request.setRequestHeader(CSRF_HEADER, csrfToken.get());
  if (files.length === 1) {
    request.setRequestHeader("Content-Type", "application/octet-stream");
  }
  request.upload.onprogress = (event) => onProgress?.(event.loaded / event.total);
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.send(files.length > 1 ? parts : files[0]);
  });
  const posted = {
    body: request.response ?? new Blob(),
    header: (name: string) => request.getResponseHeader(name),
  };
  if (request.status < 200 || request.status > 299) {
    throw new ApiError(request.status, await jsonOf(posted).catch(() => undefined));
  }
  return posted;
}

export async function jsonOf<T>({ body }: Posted): Promise<T> {
  return JSON.parse(await body.text());
}
