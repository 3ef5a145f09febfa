import createClient from "openapi-fetch";
import type { paths } from "../../generated/api";
import { csrfToken } from "./session";
import type { Dataset, Page, Problem, ReadOptions } from "./types";

const CSRF_HEADER = "Boostyard-CSRF-Token";

/** A refusal by the service. With the status 0, there was no answer. */
export class ApiError extends Error {
  readonly status: number;
  readonly code: string;
  /** The field, parameter or read option at fault. */
  readonly field: string | undefined;

  constructor(status: number, body?: unknown) {
    const problem = body as Partial<Problem> | null | undefined;
    super(problem?.detail ?? (status ? `the answer was HTTP ${status}` : "the service is not answering"));
    this.status = status;
    this.code = problem?.code ?? "";
    this.field = problem?.field ?? undefined;
  }

  /** Whether the same request may succeed in a moment. */
  get isPassing(): boolean {
    return this.status === 0 || this.status >= 500;
  }
}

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

/** With XMLHttpRequest, because fetch cannot tell how much it has sent. */
export function uploadDataset(
  file: File,
  options: ReadOptions,
  onProgress: (share: number) => void,
): Promise<Dataset> {
  const query = new URLSearchParams({ filename: file.name });
  for (const [name, values] of Object.entries(options)) {
    for (const value of [values ?? []].flat()) {
      query.append(name, String(value));
    }
  }
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `/api/v1/datasets?${query}`);
    request.responseType = "json";
    request.setRequestHeader(CSRF_HEADER, csrfToken.get());
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onloadend = () =>
      request.status === 201
        ? resolve(request.response)
        : reject(new ApiError(request.status, request.response));
    request.send(file);
  });
}
