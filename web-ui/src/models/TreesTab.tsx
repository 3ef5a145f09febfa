import { useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, Trees } from "lucide-react";
import { api, read } from "../api/client";
import { count, number, plural } from "../format/text";
import { useUrlState } from "../kit/hooks";
import { Card } from "../kit/page";
import { Empty, Loaded } from "../kit/states";
import { useShownModel } from "./ModelPage";
import { outputNames } from "./outputs";
import { TreeDrawing } from "./TreeDrawing";

export function TreesTab() {
  const { model, signature } = useShownModel();
  const [params, change] = useUrlState();
  const last = signature.trees - 1;
  const index = Math.max(0, Math.min(Math.trunc(Number(params.get("tree"))) || 0, last));
  const show = (tree: number) => change({ tree: String(tree) });
  const tree = useQuery({
    queryKey: ["tree", model.id, index],
    queryFn: () =>
      read(api.GET("/api/v1/models/{id}/tree", { params: { path: { id: model.id }, query: { index } } })),

    staleTime: Number.POSITIVE_INFINITY,
    enabled: last >= 0,
  });
  if (last < 0) {
    return <Empty icon={Trees} title="This model has no trees" />;
  }
  const output =
    signature.outputs > 1 &&
    tree.data?.nodes.every((node) => node.values.length <= 1) &&
    outputNames(signature, model)[tree.data.output];
  return (
    <Card
      flush
      title={`Tree ${count(index)}`}
      note={
        tree.data &&
        [
          `round ${count(tree.data.iteration + 1)}`,
          output && `for ${output}`,
          tree.data.weight !== 1 && `dart's weight ${number(tree.data.weight)} included`,
          plural(tree.data.nodes.filter((node) => !node.split).length, "leaf", "leaves"),
        ]
          .filter(Boolean)
          .join(", ")
      }
      tools={
        <>
          <button
            type="button"
            className="button icon"
            aria-label="Previous tree"
            disabled={index === 0}
            onClick={() => show(index - 1)}
          >
            <ChevronLeft size={14} />
          </button>
          <input
            type="number"
            aria-label="Tree"
            min={0}
            max={last}
            value={index}
            onChange={(event) => show(Number(event.target.value))}
          />
          <button
            type="button"
            className="button icon"
            aria-label="Next tree"
            disabled={index === last}
            onClick={() => show(index + 1)}
          >
            <ChevronRight size={14} />
          </button>
          <span className="muted">0 to {count(last)}</span>
        </>
      }
    >
      <Loaded query={tree}>
        {(loaded) => <TreeDrawing key={index} tree={loaded} features={signature.features} />}
      </Loaded>
      <p className="card-body help tree-help">
        Rows that pass a test take the upper branch. A line's width is its share of the training data, and a
        leaf's value is added to the margin. Choose a test to fold or unfold it, and point at it to read all
        of it.
      </p>
    </Card>
  );
}
