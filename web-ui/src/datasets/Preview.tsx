import { useQuery } from "@tanstack/react-query";
import { previewQuery } from "../api/queries";
import { Table } from "../kit/page";
import { Loaded } from "../kit/states";

const MOST_COLUMNS = 100;

export function Preview({ id }: { id: string }) {
  return <Loaded query={useQuery(previewQuery(id))}>{(preview) => <FirstRows {...preview} />}</Loaded>;
}

export function FirstRows({ columns, rows }: { columns: string[]; rows: string[][] }) {
  return (
    <Table
      label="First rows"
      className="tall"
      headings={columns.slice(0, MOST_COLUMNS).map((name) => <span key={name}>{name}</span>)}
    >
      {rows.map((cells, row) => (
        <tr key={row}>
          {cells.slice(0, MOST_COLUMNS).map((cell, column) => (
            <td key={column} className="clipped mono">
              {cell}
            </td>
          ))}
        </tr>
      ))}
    </Table>
  );
}
