// Places and shades the frames of the differential flame graph.
import type { Side } from "../../data/catalog";
import type { DiffCallPath } from "../../data/described";
import type { TreeNode } from "../../data/source";
import type { Theme } from "../../ui/palette";
import { type Frame, layOutFrames } from "../flame/layout";
import { type Comparison, idOf, isWithinNoise, type Row } from "./section";

export type Phase = "before_ns" | "after_ns";

/** From much faster to much slower, in blue and red, which colour blindness leaves apart. */
export const SHADES: Record<Theme, string[]> = {
  light: ["#7db1f5", "#a6cafa", "#cfe2fc", "#e9ebef", "#fcd9d2", "#fab4a7", "#f58c7c"],
  dark: ["#1f5cb0", "#234c85", "#263c5c", "#2a2e38", "#55332f", "#7f382f", "#a83a2e"],
};

const SHADE_RATIOS = [1.02, 1.1, 1.3];

/** From -3 to 3. A name whose total is within noise is not shaded, wherever it is called from. */
export function shadeOf({ before_ns, after_ns }: DiffCallPath, row?: Row) {
  const ratio = Math.max(before_ns, after_ns) / Math.min(before_ns, after_ns);
  const strength = SHADE_RATIOS.filter((least) => ratio >= least).length;
  return !row || isWithinNoise(row) ? 0 : strength * Math.sign(after_ns - before_ns);
}

/** The three lists are in step. */
export interface Graph {
  frames: Frame[];
  paths: DiffCallPath[];
  rows: (Row | undefined)[];
  levels: number;
}

/** Depth first, with siblings in one order for both phases, so that they keep their places. */
function listNodes(paths: DiffCallPath[], phase: Phase) {
  const children = Array.from({ length: paths.length + 1 }, (): number[] => []);
  for (const [index, { parent }] of paths.entries()) {
    children[parent + 1].push(index);
  }
  const size = (index: number) => paths[index].before_ns + paths[index].after_ns;
  const nodes: (TreeNode & { path: DiffCallPath })[] = [];
  const waiting = [{ index: -1, parent: -1 }];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const path = paths[next.index];
    if (path) {
      const times = { totalNs: path[phase], workNs: path[phase], selfNs: 0 };
      nodes.push({ ...path, ...times, path, parent: next.parent, count: 0, isWork: true });
    }
    for (const index of children[next.index + 1].sort((one, other) => size(one) - size(other))) {
      if (paths[index][phase] > 0) {
        waiting.push({ index, parent: nodes.length - 1 });
      }
    }
  }
  return nodes;
}

export function layOutGraph(
  { section, totals, rows }: Comparison,
  side: Side,
  phase: Phase,
): Graph {
  const nodes = listNodes(section.paths, phase);
  const frames = layOutFrames(nodes, side, false);
  const roots = section.paths.filter((path) => path.parent < 0 && path.side === side);
  const sum = (of: Phase) => roots.reduce((total, path) => total + path[of], 0);
  const all = { ...frames[0], parent: -1, before_ns: sum("before_ns"), after_ns: sum("after_ns") };
  const paths = [all, ...nodes.filter((node) => node.side === side).map(({ path }) => path)];
  const rowsById = new Map(rows.map((row) => [row.id, row]));
  const { per } = totals[0];
  return {
    frames,
    paths,
    rows: paths.map(({ name }) => rowsById.get(idOf({ kind: "span", per, side, name }))),
    levels: frames.reduce((most, { depth }) => Math.max(most, depth + 1), 0),
  };
}
