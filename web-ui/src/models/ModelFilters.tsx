import { useQuery } from "@tanstack/react-query";
import { parametersQuery } from "../api/queries";
import { SearchBox, Segments } from "../kit/controls";
import { useFilterText, useUrlState } from "../kit/hooks";

const KINDS = [
  ["", "All"],
  ["registered", "Registered"],
  ["unregistered", "Not registered"],
  ["imported", "Imported"],
] as const;

const QUERIES = new Map([
  ["registered", { registered: true }],
  ["unregistered", { registered: false }],
  ["imported", { imported: true }],
]);

/** The filters of the list of models, as the service takes them, and their controls. */
export function useModelFilters() {
  const [params, change] = useUrlState();
  const [search, searchInput] = useFilterText("search");
  const objectives = useQuery(parametersQuery).data?.find(({ name }) => name === "objective")?.choices ?? [];
  const [kind = "", objective = "", since = ""] = ["show", "objective", "since"].map(
    (name) => params.get(name) ?? "",
  );
  const filters = {
    search: search || undefined,
    ...QUERIES.get(kind),
    objective: objective || undefined,
    // The start of that day where the user is. A date that cannot be read is null.
    since: (new Date(`${since}T00:00`).toJSON() as string | null) ?? undefined,
  };
  const controls = (
    <div className="toolbar">
      <SearchBox label="Search names, jobs and datasets" {...searchInput} />
      <Segments
        label="Models shown"
        value={kind}
        options={KINDS}
        onChange={(show) => change({ show, page: "" })}
      />
      <select
        aria-label="Objective"
        value={objective}
        onChange={({ target }) => change({ objective: target.value, page: "" })}
      >
        <option value="">Any objective</option>
        {objectives.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <label className="toolbar">
        <span className="muted">Since</span>
        <input
          type="date"
          defaultValue={since}
          onChange={({ target }) => change({ since: target.value, page: "" })}
        />
      </label>
    </div>
  );
  return { filters, controls, isFiltered: Object.values(filters).some((value) => value !== undefined) };
}
