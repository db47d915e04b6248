// The call tree as nested boxes: only as much of it as can be drawn.
import type { Side } from "./catalog";
import type { BOX_KINDS } from "./described";
import type { SpanName } from "./source";

/** A node of the tree, or -1 for the whole, less its `skipped` largest children. */
export interface BoxFocus {
  node: number;
  skipped: number;
}

export interface BoxNode extends SpanName {
  focus: BoxFocus;
  /** "rest" stands for the siblings that are too small to draw one by one. */
  kind: (typeof BOX_KINDS)[number] | "rest";
  count: number;
  totalNs: number;
  selfNs: number;
  /** Cache hits while it ran, or of its own spans. */
  hits: number;
  /** Hits on its name in the whole trace, of which only the total was recorded. */
  totalHits: number;
  /** An important node is labelled and shows its children. The others are specks. */
  isImportant: boolean;
  children: BoxNode[];
}

export interface BoxTree {
  root: BoxNode;
  /** From the whole down to the root's parent. */
  ancestors: { name: string; focus: BoxFocus }[];
  wholeNs: number;
  sides: Side[];
  omittedCount: number;
}

export interface BoxSource {
  /** Nodes under `leastShare` of the focus are merged. A null side is the first that has spans. */
  boxes(side: Side | null, focus: BoxFocus, leastShare: number): Promise<BoxTree>;
}
