// Cuts the boxes out of the call tree's columns, at a cost that follows the boxes and not the tree.
// Their areas are of work alone.
import type { BoxFocus, BoxNode, BoxTree } from "../data/boxes";
import type { Side } from "../data/catalog";
import { BOX_KINDS, SIDES } from "../data/described";
import type { Columns } from "./columns";
import type { Payload } from "./payload";

const IMPORTANT_SHARE = 0.01;
const MOST_PLAIN_CHILDREN = 5;
// Each level takes a heading's height, so no screen shows more.
const DEEPEST = 64;

/** Nodes are in depth-first order with the largest sibling first, so `ends` leads to the next. */
class Tree {
  private readonly ends: Uint32Array;
  private readonly childCounts: Uint32Array;
  private readonly totalHits = new Map<number, number>();

  constructor(
    private readonly block: Columns,
    private readonly strings: string[],
  ) {
    const parents = block.numbers("parent");
    this.ends = Uint32Array.from(parents, (_, node) => node + 1);
    this.childCounts = new Uint32Array(parents.length);
    for (let node = parents.length - 1; node >= 0; node--) {
      if (parents[node] >= 0) {
        this.ends[parents[node]] = Math.max(this.ends[parents[node]], this.ends[node]);
        this.childCounts[parents[node]]++;
      }
    }
    for (const { name, count } of block.records("total_hits.", "name", "count")) {
      this.totalHits.set(name, (this.totalHits.get(name) ?? 0) + count);
    }
  }

  at(column: string, node: number) {
    return this.block.numbers(column)[node];
  }

  nameOf(node: number) {
    return this.strings[this.at("name", node)];
  }

  childrenOf(node: number) {
    const children: number[] = [];
    const end = node < 0 ? this.ends.length : this.ends[node];
    for (let child = node + 1; child < end; child = this.ends[child]) {
      children.push(child);
    }
    return children;
  }

  sum(nodes: number[]) {
    const totals = this.block.numbers("work");
    return nodes.reduce((sum, node) => sum + totals[node], 0);
  }

  describe(node: number, importantNs: number): BoxNode {
    const totalNs = this.at("work", node);
    return {
      focus: { node, skipped: 0 },
      name: this.nameOf(node),
      side: SIDES[this.at("side", node)],
      kind: BOX_KINDS[this.at("kind", node)],
      count: this.at("count", node),
      totalNs,
      selfNs: this.at("is_work", node) ? this.at("self", node) : 0,
      hits: this.at("hits", node),
      totalHits: this.totalHits.get(this.at("name", node)) ?? 0,
      isImportant: totalNs >= importantNs || this.childCounts[node] > MOST_PLAIN_CHILDREN,
      children: [],
    };
  }
}

const trees = new WeakMap<Columns, Tree>();

function groupOf(focus: BoxFocus, side: Side, count: number, totalNs: number): BoxNode {
  const name = focus.skipped > 0 ? `${count} more` : `All ${side} time`;
  const figures = { count, totalNs, selfNs: 0, hits: 0, totalHits: 0 };
  return { focus, name, side, kind: "rest", ...figures, isImportant: false, children: [] };
}

function fill(tree: Tree, box: BoxNode, nodes: number[], limits: Limits, depth: number) {
  // The largest is always drawn, so that opening the rest gets somewhere.
  const small = nodes.findIndex(
    (node, index) => index + depth > 0 && tree.at("work", node) < limits.leastNs,
  );
  for (const node of small < 0 ? nodes : nodes.slice(0, small)) {
    const child = tree.describe(node, limits.importantNs);
    box.children.push(child);
    if (child.isImportant && depth < DEEPEST) {
      fill(tree, child, tree.childrenOf(node), limits, depth + 1);
    }
  }
  if (small >= 0) {
    const focus = { node: box.focus.node, skipped: box.focus.skipped + small };
    box.children.push(groupOf(focus, box.side, nodes.length - small, tree.sum(nodes.slice(small))));
  }
}

interface Limits {
  leastNs: number;
  importantNs: number;
}

function ancestorsOf(tree: Tree, { node, skipped }: BoxFocus, side: Side) {
  const ancestors: BoxTree["ancestors"] = [];
  for (
    let above = skipped > 0 || node < 0 ? node : tree.at("parent", node);
    above >= 0;
    above = tree.at("parent", above)
  ) {
    ancestors.push({ name: tree.nameOf(above), focus: { node: above, skipped: 0 } });
  }
  if (node >= 0 || skipped > 0) {
    ancestors.push({ name: `All ${side} time`, focus: { node: -1, skipped: 0 } });
  }
  return ancestors.reverse();
}

export async function readBoxes(
  { blocks, strings }: Payload,
  wanted: Side | null,
  focus: BoxFocus,
  leastShare: number,
): Promise<BoxTree> {
  const block = await blocks.get("tree");
  const tree = trees.get(block) ?? new Tree(block, strings);
  trees.set(block, tree);
  const allRoots = tree.childrenOf(-1);
  const sides = [...new Set(allRoots.map((node) => SIDES[tree.at("side", node)]))];
  const side = wanted ?? sides[0];
  const roots = allRoots.filter((node) => SIDES[tree.at("side", node)] === side);
  const nodes = (focus.node < 0 ? roots : tree.childrenOf(focus.node)).slice(focus.skipped);
  const isNode = focus.node >= 0 && focus.skipped === 0;
  const root = isNode
    ? tree.describe(focus.node, 0)
    : groupOf(focus, side, nodes.length, tree.sum(nodes));
  root.isImportant = true;
  const limits = {
    leastNs: Math.max(root.totalNs * leastShare, 1),
    importantNs: root.totalNs * IMPORTANT_SHARE,
  };
  fill(tree, root, nodes, limits, 0);
  const ancestors = ancestorsOf(tree, focus, side);
  return {
    root,
    ancestors,
    wholeNs: tree.sum(roots),
    sides,
    omittedCount: block.numbers("omitted")[0],
  };
}
