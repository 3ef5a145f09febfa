import { BookMarked, SearchX } from "lucide-react";
import { Link } from "react-router";
import { api, read } from "../api/client";
import { CALM_MS } from "../api/queries";
import { count, namesIn } from "../format/text";
import { SearchBox } from "../kit/controls";
import { useFilterText } from "../kit/hooks";
import { Ago } from "../kit/marks";
import { PagedList } from "../kit/PagedList";
import { PageHeader, Pairs } from "../kit/page";
import { useOrder } from "../kit/sorting";
import { Empty } from "../kit/states";
import { Aliases, VersionLink } from "./marks";

export function RegistryPage() {
  const [search, searchInput] = useFilterText("search");
  const [tags, tagsInput] = useFilterText("tags");
  const [alias, aliasInput] = useFilterText("alias");
  const [order, [name, created, updated]] = useOrder(
    [
      { column: "name", name: "Name" },
      { column: "created", name: "Created", isNumeric: true, descending: true },
      { column: "updated", name: "Updated", isNumeric: true, descending: true },
    ],
    { column: "updated", descending: true },
  );
  const filters = {
    search,
    tag: namesIn(tags),
    alias: alias || undefined,
    sort: order.column,
    order: order.descending ? "desc" : "asc",
  } as const;
  return (
    <>
      <PageHeader title="Registry" />
      <div className="toolbar">
        <SearchBox label="Search names and descriptions" {...searchInput} />
        <FilterBox label="Tags" placeholder="Tags, such as owner=risk" {...tagsInput} />
        <FilterBox label="Alias" placeholder="Has the alias" {...aliasInput} />
      </div>
      <PagedList
        label="Registered models"
        queryKey={["registry", filters]}
        everyMs={CALM_MS}
        order={["First", "Next"]}
        fetchPage={(page) =>
          read(api.GET("/api/v1/registry", { params: { query: { ...page, ...filters } } }))
        }
        headings={[name, "Latest", "Aliases", "#Versions", created, updated]}
        row={(registered) => (
          <tr key={registered.name}>
            <td className="wrapped">
              <Link className="name" to={`/registry/${registered.name}`}>
                {registered.name}
              </Link>{" "}
              <Pairs pairs={Object.fromEntries(Object.entries(registered.tags).slice(0, 3))} />
              <p className="help clipped">{registered.description}</p>
            </td>
            <td>
              <VersionLink short name={registered.name} version={registered.latest_version} />
            </td>
            <td className="wrapped">
              <Aliases
                aliases={Object.entries(registered.aliases).map(([each, version]) => `${each} → ${version}`)}
              />
            </td>
            <td className="numeric">{count(registered.version_count)}</td>
            <td className="numeric muted">
              <Ago time={registered.created_at} />
            </td>
            <td className="numeric muted">
              <Ago time={registered.updated_at} />
            </td>
          </tr>
        )}
        empty={
          search || tags || alias ? (
            <Empty icon={SearchX} title="No name matches">
              Try other words, tags or another alias.
            </Empty>
          ) : (
            <Empty
              icon={BookMarked}
              title="No model is registered yet"
              action={
                <Link className="button" to="/models">
                  Go to the models
                </Link>
              }
            >
              Register a model under a name, and callers can ask for <code>churn@champion</code> while you
              choose which version that is.
            </Empty>
          )
        }
      />
    </>
  );
}

function FilterBox(props: {
  label: string;
  placeholder: string;
  value: string;
  onChange: (text: string) => void;
}) {
  return (
    <input
      type="text"
      aria-label={props.label}
      placeholder={props.placeholder}
      spellCheck={false}
      value={props.value}
      onChange={(event) => props.onChange(event.target.value)}
    />
  );
}
