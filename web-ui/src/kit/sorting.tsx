import { ArrowDown, ArrowUp, ChevronsUpDown } from "lucide-react";
import { useUrlState } from "./hooks";

export interface Order {
  column: string;
  descending: boolean;
}

/** A heading that sorts its table. */
export class SortableHeading {
  constructor(
    readonly name: string,
    readonly isNumeric: boolean,
    readonly direction: "ascending" | "descending" | undefined,
    readonly sort: () => void,
  ) {}
}

interface Column {
  /** What the address calls it. */
  column: string;
  name: string;
  isNumeric?: boolean;
  /** Whether the first click sorts downwards. */
  descending?: boolean;
}

/** A table's order, kept in the URL as `sort=name` or `sort=-name`, and the headings that change it. */
export function useOrder(columns: Column[], first: Order): [Order, SortableHeading[]] {
  const [params, change] = useUrlState();
  const [, sign, named] = params.get("sort")?.match(/^(-?)(.+)$/) ?? [];
  const order =
    named && columns.some(({ column }) => column === named)
      ? { column: named, descending: sign === "-" }
      : first;
  const headings = columns.map(({ column, name, isNumeric = false, descending = false }) => {
    const isSorted = column === order.column;
    const goesDown = isSorted ? !order.descending : descending;
    return new SortableHeading(
      name,
      isNumeric,
      isSorted ? (order.descending ? "descending" : "ascending") : undefined,
      () => change({ sort: `${goesDown ? "-" : ""}${column}`, page: "" }),
    );
  });
  return [order, headings];
}

const ARROWS = { ascending: ArrowUp, descending: ArrowDown, none: ChevronsUpDown };

export function SortingCell({ heading: { name, isNumeric, direction, sort } }: { heading: SortableHeading }) {
  const Arrow = ARROWS[direction ?? "none"];
  return (
    <th className={isNumeric ? "numeric" : undefined} aria-sort={direction}>
      <button type="button" className="sorter" onClick={sort}>
        {name}
        <Arrow size={12} />
      </button>
    </th>
  );
}
