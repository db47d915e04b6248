// The model's modules as a tree, from the place of each one that has GPU work.
import type { OwnerTimes } from "../../data/described";
import { sumOf } from "../../data/sum";

export interface ModuleNode {
  /** The names from the root down to it. */
  path: string;
  name: string;
  depth: number;
  /** How many of the model's modules it stands for. */
  instanceCount: number;
  /** These two include the modules inside it. */
  phaseNs: number[];
  gpuNs: number;
  selfNs: number;
  event: number | null;
  longestNs: number;
  children: ModuleNode[];
}

function newNode(path: string, name: string, depth: number): ModuleNode {
  const figures = { instanceCount: 0, gpuNs: 0, selfNs: 0, longestNs: -1 };
  return { path, name, depth, ...figures, phaseNs: [], event: null, children: [] };
}

function addTimes(node: ModuleNode, times: OwnerTimes) {
  for (const [phase, ns] of times.phase_ns.entries()) {
    node.phaseNs[phase] = (node.phaseNs[phase] ?? 0) + ns;
    node.gpuNs += ns;
  }
  if (times.longest_ns > node.longestNs) {
    node.longestNs = times.longest_ns;
    node.event = times.event;
  }
}

/** Merging makes one node of the siblings that differ only in their numbers, as equal layers do. */
export function buildModuleTree(instances: OwnerTimes[], merges: boolean): ModuleNode[] {
  const root = newNode("", "", -1);
  const nodes = new Map<string, ModuleNode>();
  const places = new Set<string>();
  for (const times of instances.filter(({ label }) => label)) {
    let node = root;
    let place = "";
    for (const part of times.label.split("/")) {
      const name = merges ? part.replace(/(?<=.)_\d+$/, "") : part;
      const path = `${node.path}/${name}`;
      const child = nodes.get(path) ?? newNode(path, name, node.depth + 1);
      if (!nodes.has(path)) {
        nodes.set(path, child);
        node.children.push(child);
      }
      place += `/${part}`;
      child.instanceCount += Number(!places.has(place));
      places.add(place);
      addTimes(child, times);
      node = child;
    }
    node.selfNs += sumOf(times.phase_ns);
  }
  for (const { children } of [root, ...nodes.values()]) {
    children.sort((left, right) => right.gpuNs - left.gpuNs);
  }
  return root.children;
}

/** Depth first, without what is inside a folded node. */
export function listOpen(roots: ModuleNode[], isOpen: (node: ModuleNode) => boolean) {
  const listed: ModuleNode[] = [];
  const waiting = [...roots].reverse();
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    listed.push(node);
    if (isOpen(node)) {
      waiting.push(...[...node.children].reverse());
    }
  }
  return listed;
}
