// The one way by which views reach data. Questions and answers can cross to a worker unchanged.
import type { BoxSource } from "./boxes";
import type { Catalog, Side, TimeRange } from "./catalog";
import type { EvidenceSource } from "./evidence";
import type { WaveSource } from "./waves";

export interface SpanName {
  name: string;
  side: Side;
}

/** Events whose name contains a text, in either case, or the spans of exactly one name. */
export type Filter = { text: string } | SpanName;

/** A stretch of time, drawn in cells of 2^shift ns. */
export interface Viewport extends TimeRange {
  shift: number;
}

/** One event, or several that start in one cell and are each shorter than it. */
export interface Slice extends TimeRange {
  busyNs: number;
  count: number;
  /** The longest of the events, which the remaining fields describe. */
  event: number;
  label: number;
  /** 1 if no end was recorded, else 0. */
  unfinished: number;
}

/** In time order, as columns, which reach the page far sooner than so many objects would. */
export type Slices = Record<keyof Slice, Float64Array>;

/** A counter's samples within one cell. */
export interface CounterStep {
  timeNs: number;
  lowest: number;
  highest: number;
  last: number;
}

export interface LinkEnd {
  timeNs: number;
  row: number;
  /** -1 where no span was running. */
  event: number;
}

/** A flow, or the launch of GPU work. */
export interface Link {
  from: LinkEnd;
  to: LinkEnd;
  /** -1 for a launch. */
  label: number;
}

export interface TraceEvent extends TimeRange {
  event: number;
  row: number;
  label: number;
  isUnfinished: boolean;
}

export interface Relation {
  kind: "parent" | "launched-by" | "launches" | "flows-from" | "flows-to";
  other: TraceEvent;
}

export interface EventDetails extends TraceEvent {
  selfNs: number;
  asyncId: string;
  /** Values are text, so that 64-bit integers stay exact. */
  arguments: { key: string; value: string }[];
  relations: Relation[];
  /** The arrows of the event and of what it encloses. */
  links: Link[];
}

export interface SearchResult {
  count: number;
  /** The match's place in time order, from 1. */
  position: number;
  match: TraceEvent | null;
}

export interface RangeRow extends SpanName {
  isWork: boolean;
  /** The self time of its work, as a share of all the work on its side. NaN if it is not work. */
  share: number;
  count: number;
  totalNs: number;
  selfNs: number;
}

/** Of the parts of spans that lie within a range. Rows are sorted by self time. */
export interface RangeStatistics {
  rows: RangeRow[];
  devices: { process: number; busyNs: number }[];
  /** About how many spans in the range the report left out. They are missing from the sums. */
  omittedCount: number;
}

export interface Timing extends RangeRow {
  /** Spans with no recorded end, which make the times lower bounds. */
  unfinishedCount: number;
  meanNs: number;
  minNs: number;
  p50Ns: number;
  p90Ns: number;
  p99Ns: number;
  maxNs: number;
  /** -1 if the report left it out. */
  longestEvent: number;
  /** Counts in bins that are equal in log(1 + ns), from minNs to maxNs. Empty if those are equal. */
  histogram: Float64Array;
}

export interface TreeNode extends SpanName {
  /** An earlier node, or -1. Siblings are in the order in which they are drawn. */
  parent: number;
  count: number;
  totalNs: number;
  selfNs: number;
  isWork: boolean;
  /** How much of its total time, or self time if inverted, is work. An annotation has what it holds. */
  workNs: number;
  /** No span has its name: it stands for a module's class, a stated owner or a missing launch. */
  isAbstract?: boolean;
}

export interface CallTree {
  nodes: TreeNode[];
  /** How many of the smallest nodes were left out. */
  omittedCount: number;
}

export interface DataSource extends BoxSource, EvidenceSource, WaveSource {
  catalog(): Promise<Catalog>;
  timings(): Promise<Timing[]>;
  /** A whole-trace answer that C wrote as JSON. The view that asks for it knows its type. */
  section(name: string): Promise<unknown>;
  /** In the tree of launches every time is a device's, whatever the side of a node's name. */
  tree(isInverted: boolean, isOfLaunches?: boolean): Promise<CallTree>;
  /** For each row asked for, the events that pass the filter. */
  slices(rows: number[], viewport: Viewport, filter: Filter | null): Promise<Slices[]>;
  /** One list for each counter, beginning with the value that it had before the viewport. */
  steps(counters: number[], viewport: Viewport): Promise<CounterStep[][]>;
  /** The links with an end in the range, or null if there are more than the limit. */
  links(range: TimeRange, limit: number): Promise<Link[] | null>;
  /** Null if there is no such event. */
  details(event: number): Promise<EventDetails | null>;
  /** The match after or before an event in time, wrapping around at the ends. */
  search(filter: Filter, from: number | null, direction: 1 | -1): Promise<SearchResult>;
  statistics(range: TimeRange): Promise<RangeStatistics>;
}

export const isSameName = (left: SpanName, right: SpanName | null) =>
  left.name === right?.name && left.side === right.side;

export function filterTest(filter: Filter): (candidate: SpanName) => boolean {
  if ("text" in filter) {
    const text = filter.text.toLowerCase();
    return ({ name }) => name.toLowerCase().includes(text);
  }
  return (candidate) => isSameName(candidate, filter);
}
