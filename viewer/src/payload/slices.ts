// Turns a row into about as many slices as it has pixels. src/report/slices.h merges by the
// same rule, so starting from a coarse level gives the same extents, counts and busy times.
import type { Slice, Slices, Viewport } from "../data/source";
import type { Columns } from "./columns";
import type { Payload, Row } from "./payload";
import type { TilePart } from "./series";

class SliceMerger {
  private readonly slices: Slice[] = [];
  private readonly cellNs: number;
  private lastCell = Number.NaN;
  private heaviestNs = 0;

  constructor(private readonly viewport: Viewport) {
    this.cellNs = 2 ** viewport.shift;
  }

  /** Takes slices in time order, and keeps or changes them. */
  add(slice: Slice) {
    if (slice.endNs < this.viewport.startNs) {
      return;
    }
    const cell = Math.floor(slice.startNs / this.cellNs);
    const isShort = slice.count > 1 || slice.busyNs < this.cellNs;
    if (cell !== this.lastCell || !isShort) {
      this.slices.push(slice);
      this.lastCell = cell;
      this.heaviestNs = slice.busyNs;
      return;
    }
    const last = this.slices[this.slices.length - 1];
    last.endNs = slice.endNs;
    last.busyNs += slice.busyNs;
    last.count += slice.count;
    if (slice.busyNs > this.heaviestNs) {
      this.heaviestNs = slice.busyNs;
      last.event = slice.event;
      last.label = slice.label;
      last.unfinished = slice.unfinished;
    }
  }

  finish(): Slices {
    const column = (field: keyof Slice) => new Float64Array(this.slices.map((one) => one[field]));
    return {
      startNs: column("startNs"),
      endNs: column("endNs"),
      busyNs: column("busyNs"),
      count: column("count"),
      event: column("event"),
      label: column("label"),
      unfinished: column("unfinished"),
    };
  }
}

const shared = (tile: Columns) =>
  ["start", "duration", "label", "unfinished"].map((name) => tile.numbers(name));

function addPieces(merger: SliceMerger, { tile, first, end }: TilePart) {
  const [starts, durations, labels, unfinished] = shared(tile);
  const [events, counts, idle] = ["event", "count", "idle"].map((name) => tile.numbers(name));
  for (let index = first; index < end; index++) {
    merger.add({
      startNs: starts[index],
      endNs: starts[index] + durations[index],
      busyNs: durations[index] - idle[index],
      count: counts[index],
      event: events[index],
      label: labels[index],
      unfinished: unfinished[index],
    });
  }
}

function addEvents(merger: SliceMerger, part: TilePart, hasOthers: boolean, passes?: boolean[]) {
  const { tile, base, first, end } = part;
  const [starts, durations, labels, unfinished] = shared(tile);
  const [others, before, after, busy] = hasOthers
    ? ["count", "before", "after", "busy"].map((name) => tile.numbers(`others.${name}`))
    : [];
  for (let index = first; index < end; index++) {
    if (!passes || passes[labels[index]]) {
      merger.add({
        startNs: starts[index] - (hasOthers ? before[index] : 0),
        endNs: starts[index] + durations[index] + (hasOthers ? after[index] : 0),
        busyNs: durations[index] + (hasOthers ? busy[index] : 0),
        count: 1 + (hasOthers ? others[index] : 0),
        event: base + index,
        label: labels[index],
        unfinished: unfinished[index],
      });
    }
  }
}

export function slicesOfPieces(tile: Columns | null, viewport: Viewport) {
  const merger = new SliceMerger(viewport);
  if (tile) {
    addPieces(merger, { tile, base: 0, first: 0, end: tile.numbers("start").length });
  }
  return merger.finish();
}

/** `passes` says by label which events to keep. Levels have lost the labels, so it reads events. */
export async function readSlices(
  { series, isThinned }: Payload,
  row: Row,
  viewport: Viewport,
  passes?: boolean[],
) {
  const level = passes ? undefined : row.levels.findLast(({ shift }) => shift <= viewport.shift);
  const merger = new SliceMerger(viewport);
  if (level) {
    for await (const part of series.coarse.partsDuring(level, viewport)) {
      addPieces(merger, part);
    }
  } else {
    // What an event stands for may begin before it does.
    const hasOthers = isThinned && !passes;
    for await (const part of series.events.partsDuring(row, viewport, Number(hasOthers))) {
      addEvents(merger, part, hasOthers, passes);
    }
  }
  return merger.finish();
}
