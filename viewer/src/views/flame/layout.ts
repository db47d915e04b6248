// Places the nodes of a call tree, as shares of the whole width.
import type { Side } from "../../data/catalog";
import type { SpanName, TreeNode } from "../../data/source";

/** One side's spans, or the devices' work under the host's stacks that launched it. */
export type Subject = Side | "launches";

export interface Frame extends SpanName {
  /** Null for the frame that stands for the whole side. */
  node: TreeNode | null;
  isWork: boolean;
  /** The work that it does or holds. */
  workNs: number;
  /** The time that its width stands for. */
  weightNs: number;
  depth: number;
  left: number;
  width: number;
  parent: Frame | null;
  children: Frame[];
  /** Its place in the list of all frames. */
  index: number;
}

function placeChildren(frame: Frame) {
  // Children that overlap in time can add up to more than their parent, and then shrink to fit.
  const childrenNs = frame.children.reduce((sum, child) => sum + child.weightNs, 0);
  const widthPerNs = frame.width / (Math.max(childrenNs, frame.weightNs) || 1);
  let { left } = frame;
  for (const child of frame.children) {
    child.left = left;
    child.width = child.weightNs * widthPerNs;
    left += child.width;
  }
}

/** Parents come before their children, and the first frame holds all the others. */
export function layOutFrames(
  nodes: TreeNode[],
  subject: Subject,
  isInverted: boolean,
  showsWork = false,
): Frame[] {
  const side = subject === "launches" ? "device" : subject;
  const place = {
    side,
    left: 0,
    width: 1,
    depth: 0,
    index: 0,
    weightNs: 0,
    workNs: 0,
    isWork: true,
  };
  const root: Frame = {
    ...place,
    name: showsWork ? `All ${side} time` : `All ${side} spans, work or not`,
    node: null,
    parent: null,
    children: [],
  };
  const frames = [root];
  const frameOfNode = new Map<number, Frame>();
  for (const [number, node] of nodes.entries()) {
    if (subject === "launches" || node.side === side) {
      const parent = frameOfNode.get(node.parent) ?? root;
      const weightNs = showsWork ? node.workNs : isInverted ? node.selfNs : node.totalNs;
      const own = {
        node,
        parent,
        weightNs,
        workNs: node.workNs,
        depth: parent.depth + 1,
        index: frames.length,
      };
      const span = { name: node.name, side: node.side, isWork: node.isWork };
      const frame = { ...place, ...own, ...span, children: [] };
      root.weightNs += parent === root ? weightNs : 0;
      root.workNs += parent === root ? node.workNs : 0;
      parent.children.push(frame);
      frameOfNode.set(number, frame);
      frames.push(frame);
    }
  }
  frames.forEach(placeChildren);
  return frames;
}

/** The frame at a depth that covers a share of the whole width. */
export function frameAt(root: Frame, depth: number, share: number): Frame | null {
  let frame: Frame | undefined = root;
  while (frame && frame.depth < depth) {
    frame = frame.children.find(({ left, width }) => share >= left && share < left + width);
  }
  return depth >= 0 && frame ? frame : null;
}

export function siblingOf(frame: Frame, offset: number): Frame | undefined {
  const siblings = frame.parent?.children ?? [];
  return siblings[siblings.indexOf(frame) + offset];
}
