// What the timeline is made of. Rows, events, labels and counters are known by their numbers.
//
// Every time in the page is in nanoseconds from `zeroSeconds` after the trace's start. That is 0
// unless the trace is so long that a double would lose its nanoseconds.
import type { COUNTER_UNITS, SIDES, TRACK_KINDS } from "./described";
import { firstWhere } from "./search-sorted";

export type Side = (typeof SIDES)[number];

export interface TimeRange {
  startNs: number;
  endNs: number;
}

export interface Process {
  name: string;
  detail: string;
  /** Its spans cannot be placed in the host's time, so the timeline leaves them out. */
  hasOwnClock: boolean;
  side: Side;
}

/** A thread, a stream, or all the async lanes of one category: rows in which nothing overlaps. */
export interface Band {
  process: number;
  kind: (typeof TRACK_KINDS)[number];
  name: string;
  /** Empty unless it is a thread. */
  threadId: string;
  firstRow: number;
  rowCount: number;
  /** Instants take the band's first row. */
  hasInstants: boolean;
}

export interface Counter {
  process: number;
  name: string;
  unit: (typeof COUNTER_UNITS)[number];
  lowest: number;
  highest: number;
}

export interface Label {
  name: string;
  category: string;
  side: Side;
  /** False for annotations and waits on a device, and for repeats of other spans. */
  isWork: boolean;
}

export interface Catalog {
  zeroSeconds: number;
  whole: TimeRange;
  /** The whole, less any stray events far from the rest. */
  activity: TimeRange;
  strayCount: number;
  /** Equal bins over the activity, from 0 to 1: how dense host events are, how busy devices are. */
  minimap: Record<Side, Float64Array>;
  processes: Process[];
  bands: Band[];
  counters: Counter[];
  labels: Label[];
  hasLinks: boolean;
}

export const lengthOf = (range: TimeRange) => range.endNs - range.startNs;

export function bandOfRow({ bands }: Catalog, row: number) {
  return bands[firstWhere(0, bands.length, (index) => bands[index].firstRow > row) - 1];
}
