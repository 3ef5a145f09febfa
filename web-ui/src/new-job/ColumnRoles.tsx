import type { ColumnDescription } from "../api/types";
import { ColumnsTable, typeName } from "../datasets/ColumnsTable";
import type { JobData } from "./draft";
import { listOf, ROLES, type Role, roleOf, withRole } from "./roles";

/** How each column was read, with what the job is to make of it. */
export function ColumnRoles(props: {
  columns: ColumnDescription[];
  rows: number;
  data: JobData;
  onChange: (data: JobData) => void;
}) {
  const { data, onChange } = props;
  const categorical = listOf(data.categorical);
  const readAs = (name: string, type: string) =>
    onChange({
      ...data,
      categorical: [
        ...categorical.filter((other) => other !== name),
        ...(type === "categorical" ? [name] : []),
      ],
    });
  return (
    <ColumnsTable
      columns={props.columns}
      rows={props.rows}
      readAs={({ name, type }) =>
        type === "numeric" && roleOf(data, name) === "feature" ? (
          <select
            aria-label={`Read ${name} as`}
            value={categorical.includes(name) ? "categorical" : "numeric"}
            onChange={(event) => readAs(name, event.target.value)}
          >
            {["numeric", "categorical"].map((choice) => (
              <option key={choice} value={choice}>
                {typeName(choice)}
              </option>
            ))}
          </select>
        ) : (
          typeName(type)
        )
      }
      useAs={(column) => (
        <>
          <select
            aria-label={`Use ${column.name} as`}
            data-role={roleOf(data, column.name)}
            value={roleOf(data, column.name)}
            onChange={(event) => onChange(withRole(data, column.name, event.target.value as Role))}
          >
            {ROLES.filter(([role]) => role !== "feature" || !column.index || data.features).map(
              ([role, name]) => (
                <option key={role} value={role}>
                  {name}
                </option>
              ),
            )}
          </select>
          {column.index && <p className="help">The table's index</p>}
          {!column.index && column.looks_like_id && <p className="help">Looks like an id</p>}
        </>
      )}
    />
  );
}
