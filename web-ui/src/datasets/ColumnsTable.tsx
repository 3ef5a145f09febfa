import { type ReactNode, useState } from "react";
import type { ColumnDescription } from "../api/types";
import { count, number, plural } from "../format/text";
import { valueText } from "../format/values";
import { SearchBox } from "../kit/controls";
import { Table } from "../kit/page";

const MOST_SHOWN = 100;

export const typeName = (type: string) => (type === "numeric" ? "Numbers" : "Categories");

/** How each column was read, and what it holds. */
export function ColumnsTable(props: {
  columns: ColumnDescription[];
  rows: number;
  readAs?: (column: ColumnDescription) => ReactNode;
  useAs?: (column: ColumnDescription) => ReactNode;
}) {
  const { columns, rows, readAs, useAs: role } = props;
  const [search, setSearch] = useState("");
  const shown = columns
    .filter(({ name }) => name.toLowerCase().includes(search.toLowerCase()))
    .slice(0, MOST_SHOWN);
  return (
    <>
      {columns.length > MOST_SHOWN && (
        <div className="toolbar card-body">
          <SearchBox label="Find a column" value={search} onChange={setSearch} />
          <span className="muted">
            Showing {shown.length} of {count(columns.length)}
          </span>
        </div>
      )}
      <Table
        label="Columns"
        className="tall"
        headings={["Column", ...(role ? ["Use as"] : []), "Read as", "#Missing", "Values"]}
      >
        {shown.map((column) => (
          <tr key={column.name}>
            <th scope="row" className="clipped" title={column.name}>
              {column.name}
            </th>
            {role && <td>{role(column)}</td>}
            <td>{readAs?.(column) ?? typeName(column.type)}</td>
            <td className="numeric" title={plural(column.missing_count, "row")}>
              {column.missing_count ? (
                `${number((100 * column.missing_count) / rows, 2)}%`
              ) : (
                <span className="muted">none</span>
              )}
            </td>
            <td className="clipped muted">{valuesOf(column)}</td>
          </tr>
        ))}
      </Table>
    </>
  );
}

function valuesOf({ type, kind, min, max, distinct_count, top_categories }: ColumnDescription): string {
  if (type === "numeric") {
    return typeof min === "number" && typeof max === "number"
      ? `${valueText(kind, min)} to ${valueText(kind, max)}`
      : "–";
  }
  const top = top_categories.slice(0, 4).map(({ category }) => category);
  const more = (distinct_count ?? Number.POSITIVE_INFINITY) > top.length;
  return more
    ? `${distinct_count ? count(distinct_count) : "Very many"} distinct: ${[...top, "…"].join(", ")}`
    : top.join(", ");
}
