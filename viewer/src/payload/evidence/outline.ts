// Which nodes are in sight, and the ways to bring others into it.
import {
  type Folds,
  type GraphNode,
  type Outline,
  type OutlineRow,
  ROOT_ID,
  spanId,
} from "../../data/evidence";
import type { Forest } from "./forest";
import type { Nodes, Stem } from "./nodes";
import { indexOfTensor, readTensor, tensorCount, usesOfTensor } from "./tensors";

const FIRST_THREADS = 12;
const MOST_TENSOR_EDGES = 200;
const MOST_PATH_LEVELS = 250;
const OPENING_LEVELS = { least: 4, most: 64 };

const longestFirst = (stems: Stem[]) => [...stems].sort((a, b) => b.totalNs - a.totalNs);

function standIn(parent: string, hidden: Stem[]): GraphNode {
  return {
    id: `m${parent}`,
    kind: "more",
    name: "",
    count: hidden.length,
    ordinal: 0,
    event: -1,
    totalNs: hidden.reduce((sum, { totalNs }) => sum + totalNs, 0),
    selfNs: 0,
    isUnfinished: false,
    peakBytes: null,
    childCount: 0,
    uses: [],
    useCount: 0,
  };
}

/** The longest that fit, and any that the folds name, in their own order. */
function choose(stems: Stem[], limit: number, folds: Folds) {
  // A stand-in for one would take as much room as that one.
  const longest = new Set(stems.length > limit + 1 ? longestFirst(stems).slice(0, limit) : stems);
  const isShown = (stem: Stem) => longest.has(stem) || stem.id in folds;
  return { shown: stems.filter(isShown), hidden: stems.filter((stem) => !isShown(stem)) };
}

function findTensorEdges(forest: Forest, rows: OutlineRow[]): Outline["tensorEdges"] {
  const edges = new Set<number>();
  for (const { tensor } of rows.flatMap(({ uses }) => uses)) {
    const index = indexOfTensor(forest, tensor.id) as number;
    for (const edge of [...forest.edgesFrom.of(index), ...forest.edgesTo.of(index)]) {
      edges.add(edge);
    }
  }
  const end = (column: string, edge: number) =>
    readTensor(forest, forest.block.numbers(column)[edge]);
  return [...edges]
    .slice(0, MOST_TENSOR_EDGES)
    .map((edge) => [end("edge.from", edge), end("edge.to", edge)]);
}

export function readOutline(nodes: Nodes, folds: Folds): Outline {
  const { forest } = nodes;
  const rows: OutlineRow[] = [];
  const waiting: { stem?: Stem; node: GraphNode; parent: string | null; depth: number }[] = [];

  function push(stems: Stem[], limit: number, parent: string | null, depth: number) {
    const { shown, hidden } = choose(stems, limit, folds);
    if (hidden.length > 0) {
      waiting.push({ node: standIn(parent ?? ROOT_ID, hidden), parent, depth });
    }
    for (const stem of shown.reverse()) {
      waiting.push({ stem, node: nodes.describe(stem), parent, depth });
    }
  }

  push(nodes.threads, FIRST_THREADS + (folds[ROOT_ID] ?? 0), null, 0);
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { stem, node, parent, depth } = next;
    const isOpen = folds[node.id] > 0 && node.childCount + node.useCount > 0;
    rows.push({ ...node, parent, depth, isOpen });
    if (stem && isOpen) {
      push(nodes.children(stem), folds[node.id], node.id, depth + 1);
    }
  }
  return {
    rows,
    tensorEdges: findTensorEdges(forest, rows),
    hasTensors: tensorCount(forest) > 0,
    hasMemory: forest.block.numbers("memory.event").length > 0,
  };
}

/** It starts from the thread with the most events, since one that only sleeps is as long as any. */
function descend(nodes: Nodes, isFarEnough: (path: Stem[]) => boolean) {
  const { catalog, rows } = nodes.forest.payload;
  function weightOf({ id, totalNs }: Stem) {
    if (!id.startsWith("b")) {
      return totalNs;
    }
    const { firstRow, rowCount, kind } = catalog.bands[Number(id.slice(1))];
    const own = rows.slice(firstRow, firstRow + rowCount);
    return kind === "async" ? 0 : own.reduce((sum, { count }) => sum + count, 0);
  }
  const path: Stem[] = [];
  for (let stems = nodes.threads; stems.length > 0; ) {
    const next = stems.reduce((best, stem) => (weightOf(stem) > weightOf(best) ? stem : best));
    path.push(next);
    stems = isFarEnough(path) ? [] : nodes.children(next);
  }
  return path.map(({ id }) => id);
}

export const findLongestPath = (nodes: Nodes) =>
  descend(nodes, ({ length }) => length === MOST_PATH_LEVELS);

/** A node that spends most of its time in one child, as Python's wrappers do, says nothing yet. */
export const findOpeningPath = (nodes: Nodes) =>
  descend(nodes, (path) => {
    const [parent, child] = path.slice(-2);
    return (
      path.length === OPENING_LEVELS.most ||
      (path.length >= OPENING_LEVELS.least && child.totalNs <= parent.totalNs / 2)
    );
  });

export function findPath(nodes: Nodes, id: string) {
  const tensor = indexOfTensor(nodes.forest, id);
  const user = tensor === null ? undefined : usesOfTensor(nodes.forest, tensor)[0];
  const stem = nodes.find(user ? spanId(user.event) : id);
  return stem ? nodes.path(stem) : [];
}
