// What the evidence views ask: the execution graph, a part at a time, and the allocations.

/** What was not recorded is empty or null. */
export interface Tensor {
  /** As a node of the graph. */
  id: string;
  recordedId: string;
  name: string;
  shape: string;
  type: string;
  device: string;
  category: string;
  denseBytes: number | null;
  requiresGradient: boolean;
}

/** A span "holds" a tensor that was recorded in it without being an input or an output. */
export type TensorRole = "reads" | "writes" | "holds";

export interface TensorUse {
  tensor: Tensor;
  role: TensorRole;
}

/** A group is the repeated siblings of one name. "more" stands for children that are not shown. */
export type NodeKind = "thread" | "span" | "operation" | "runtime call" | "group" | "more";

export interface GraphNode {
  id: string;
  kind: NodeKind;
  name: string;
  /** Of the spans that it stands for. */
  count: number;
  /** Its place in its group, from 1; or 0. */
  ordinal: number;
  /** The span itself, or the longest of those that it stands for. */
  event: number;
  totalNs: number;
  selfNs: number;
  isUnfinished: boolean;
  /** Null if nothing was allocated in or below it. A group has its members' highest. */
  peakBytes: number | null;
  childCount: number;
  /** Only the first few, of `useCount`. */
  uses: TensorUse[];
  useCount: number;
}

export interface OutlineRow extends GraphNode {
  /** An earlier row's id. */
  parent: string | null;
  depth: number;
  isOpen: boolean;
}

/** The nodes in sight, parents before their children. */
export interface Outline {
  rows: OutlineRow[];
  /** The edges that lead straight from one tensor to another, with an end among the rows' uses. */
  tensorEdges: [from: Tensor, to: Tensor][];
  hasTensors: boolean;
  hasMemory: boolean;
}

/** How many children each node shows, longest first. Any node named here is itself shown. */
export type Folds = Record<string, number>;

/** The parent of the threads, in folds and in the id of a node of the kind "more". */
export const ROOT_ID = "root";

export const FIRST_CHILDREN = { group: 5, other: 14 };

export interface NodeMatch {
  id: string;
  name: string;
  kind: NodeKind | "tensor";
  /** A name of spans is listed once, and leads to its longest. */
  count: number;
}

export interface DeviceBusy {
  process: number;
  /** Of the work that the spans launched themselves, and with that of their descendants. */
  ownNs: number;
  totalNs: number;
}

export interface SpanDetails extends GraphNode {
  busy: DeviceBusy[];
  allocatedBytes: number | null;
  residualBytes: number | null;
}

export interface TensorDetails {
  tensor: Tensor;
  /** Only the first few, of `userCount`. */
  users: { role: TensorRole; node: GraphNode }[];
  userCount: number;
  sources: Tensor[];
}

export interface Allocation {
  /** An index into the logical devices of the section "memory". */
  device: number;
  name: string;
  category: string;
  span: string;
  /** Of that span, or -1. */
  event: number;
  bytes: number;
  /** From the trace's start. */
  startNs: number;
  lifetimeNs: number;
  isFreed: boolean;
  isLiveAtPeak: boolean;
}

export interface EvidenceSource {
  outline(folds: Folds): Promise<Outline>;
  /** The ids from the busiest thread down the longest child of each node. */
  longestPath(): Promise<string[]>;
  /** The start of that path, as far as a node whose time its children share out. */
  openingPath(): Promise<string[]>;
  /** The ids from a thread down to the node, or for a tensor, to a span that uses it. */
  pathTo(id: string): Promise<string[]>;
  findNodes(text: string): Promise<{ matches: NodeMatch[]; count: number }>;
  /** Null if the graph has no such node. */
  nodeDetails(id: string): Promise<SpanDetails | TensorDetails | null>;
  /** Largest first. A very long list has only its largest. */
  allocations(): Promise<Allocation[]>;
}

export const spanId = (event: number) => `e${event}`;
export const tensorId = (index: number) => `t${index}`;
export const isGroupId = (id: string) => id.startsWith("g");

/** Null unless it is the id of one span. */
export const eventOfId = (id: string) => (/^e\d+$/.test(id) ? Number(id.slice(1)) : null);
