import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronRight, ChevronsLeft } from "lucide-react";
import type { ReactNode } from "react";
import type { Page } from "../api/types";
import { useUrlState } from "./hooks";
import { type Heading, Table } from "./page";
import { Loaded } from "./states";

const PAGE_SIZE = 25;

/** A live table of one page of a list. The page is in the URL, so Back leads to the one before. */
export function PagedList<T>(props: {
  label: string;
  queryKey: unknown[];
  everyMs: number;
  fetchPage: (query: { page_size: number; page_token?: string }) => Promise<Page<T>>;
  headings: Heading[];
  row: (item: T, index: number) => ReactNode;
  empty: ReactNode;
  /** What the first and the next page are called. */
  order?: [string, string];
}) {
  const [params, change] = useUrlState();
  const token = params.get("page") ?? undefined;
  const query = useQuery({
    queryKey: [...props.queryKey, { token }],
    queryFn: () => props.fetchPage({ page_size: PAGE_SIZE, page_token: token }),
    refetchInterval: props.everyMs,
    placeholderData: keepPreviousData,
  });
  const next = query.data?.next_page_token;
  return (
    <>
      <div className="card">
        <Loaded query={query}>
          {({ items }) =>
            items.length === 0 ? (
              props.empty
            ) : (
              <Table label={props.label} headings={props.headings}>
                {items.map(props.row)}
              </Table>
            )
          }
        </Loaded>
      </div>
      {(token || next) && (
        <nav className="actions" aria-label="Pages">
          <button
            type="button"
            className="button"
            disabled={!token}
            onClick={() => change({ page: "" }, true)}
          >
            <ChevronsLeft size={14} />
            {props.order?.[0] ?? "Newest"}
          </button>
          <button
            type="button"
            className="button"
            disabled={!next}
            onClick={() => change({ page: next ?? "" }, true)}
          >
            {props.order?.[1] ?? "Older"}
            <ChevronRight size={14} />
          </button>
        </nav>
      )}
    </>
  );
}
