import { type HierarchyPointNode, hierarchy, tree as tidyTree } from "d3-hierarchy";
import { useMemo, useState } from "react";
import type { ModelFeature, ModelTree, TreeNode, TreeSplit } from "../api/types";
import { number, signed } from "../format/text";
import { branchesOf, testOf } from "./splits";

const BOX = { width: 172, height: 40 };
const STEP = { across: 248, down: 46 };
const MARGIN = 16;
const LEVELS_UNFOLDED = 4;

/** A tree from left to right, since pages scroll down more easily than sideways. */
export function TreeDrawing({ tree, features }: { tree: ModelTree; features: ModelFeature[] }) {
  const [flipped, setFlipped] = useState<number[]>([]);
  const root = useMemo(() => {
    const byId = new Map(tree.nodes.map((node) => [node.id, node]));
    const shown = hierarchy({ node: tree.nodes[0] as TreeNode, depth: 0 }, ({ node, depth }) => {
      if (!node.split || depth < LEVELS_UNFOLDED === flipped.includes(node.id)) {
        return undefined;
      }
      const { yes, no } = branchesOf(node.split);
      return [yes, no].map((id) => ({ node: byId.get(id) as TreeNode, depth: depth + 1 }));
    });
    return tidyTree<typeof shown.data>()
      .nodeSize([STEP.down, STEP.across])
      .separation((a, b) => (a.parent === b.parent ? 1 : 1.2))(shown);
  }, [tree, flipped]);

  const kinds = new Map(features.map(({ name, kind }) => [name, kind]));
  const places = root.descendants();
  const top = Math.min(...places.map((place) => place.x)) - BOX.height / 2 - MARGIN;
  const height = Math.max(...places.map((place) => place.x)) + BOX.height / 2 + MARGIN - top;
  const width = root.height * STEP.across + BOX.width + 2 * MARGIN;
  const flip = (id: number) =>
    setFlipped(flipped.includes(id) ? flipped.filter((other) => other !== id) : [...flipped, id]);
  const inOrder: typeof places = [];
  root.eachBefore((place) => inOrder.push(place));

  return (
    <div className="tree" tabIndex={0}>
      <div style={{ width, height }}>
        <svg
          width={width}
          height={height}
          viewBox={`${-MARGIN} ${top} ${width} ${height}`}
          aria-hidden="true"
        >
          {root.links().map(({ source, target }) => (
            <Branch
              key={target.data.node.id}
              from={source}
              to={target}
              share={target.data.node.cover / root.data.node.cover || 0}
            />
          ))}
        </svg>
        {inOrder.map(({ data: { node }, x, y, children }) => (
          <div
            key={node.id}
            className="tree-place"
            style={{ ...BOX, left: y + MARGIN, top: x - top - BOX.height / 2 }}
          >
            {node.split ? (
              <Test
                split={node.split}
                kind={kinds.get(node.split.feature)}
                open={Boolean(children)}
                onClick={() => flip(node.id)}
              />
            ) : (
              <Leaf node={node} />
            )}
          </div>
        ))}
      </div>
    </div>
  );
}

type Place = HierarchyPointNode<{ node: TreeNode; depth: number }>;

function Branch({ from, to, share }: { from: Place; to: Place; share: number }) {
  const start = from.y + BOX.width;
  const middle = (start + to.y) / 2;
  const answer = to.x < from.x ? "yes" : "no";
  const takesMissing = branchesOf(from.data.node.split as TreeSplit).missing === answer;
  return (
    <>
      <path
        d={`M${start} ${from.x}C${middle} ${from.x} ${middle} ${to.x} ${to.y} ${to.x}`}
        strokeWidth={1 + 9 * share}
      />
      <text x={to.y - 4} y={to.x + (answer === "yes" ? -8 : 15)}>
        {takesMissing ? `${answer}, missing` : answer}
      </text>
    </>
  );
}

function Test({
  split,
  kind,
  open,
  onClick,
}: {
  split: TreeSplit;
  kind?: string;
  open: boolean;
  onClick: () => void;
}) {
  const test = testOf(split, kind);
  const { missing } = branchesOf(split);
  return (
    <button
      type="button"
      className="tree-test"
      aria-expanded={open}
      title={`${split.feature} ${test}\nMissing counts as ${missing}. Gain ${number(split.gain, 3)}.`}
      onClick={onClick}
    >
      <strong>{split.feature}</strong> <span className="muted">{test}</span>
    </button>
  );
}

function Leaf({ node }: { node: TreeNode }) {
  const values = node.values.map(signed).join(" ");
  return (
    <span
      className="tree-leaf"
      data-negative={(node.values[0] ?? 0) < 0}
      title={`Leaf ${node.id}: ${values}\nCover ${number(node.cover)}`}
    >
      {values}
    </span>
  );
}
