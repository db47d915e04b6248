// Opens a payload: reads its index, which describes the timeline and locates everything else.
import type { Band, Catalog, Side } from "../data/catalog";
import { COUNTER_UNITS, MINIMAP_FULL, SIDES, TRACK_KINDS } from "../data/described";
import { firstWhere } from "../data/search-sorted";
import type { Blocks } from "./blocks";
import type { Columns } from "./columns";
import { type Run, Series } from "./series";

export interface Row extends Run {
  band: Band;
  holdsInstants: boolean;
  /** Coarser copies of the row, finest first. */
  levels: (Run & { shift: number })[];
}

export interface Payload {
  blocks: Blocks;
  index: Columns;
  strings: string[];
  catalog: Catalog;
  rows: Row[];
  /** Each event also stands for the neighbours that were left out. */
  isThinned: boolean;
  isServed: boolean;
  series: Record<"events" | "arguments" | "coarse" | "links" | "samples", Series>;
}

/** Gives a reading function the payload as its first argument, opening that when first needed. */
export type Binder = <Parameters extends unknown[], Result>(
  read: (payload: Payload, ...parameters: Parameters) => Promise<Result>,
) => (...parameters: Parameters) => Promise<Result>;

function readTimes(index: Columns) {
  const time = (name: string) => index.numbers(`time.${name}`)[0];
  const minimap = (side: Side) =>
    index.numbers(`minimap.${side}`).map((height) => height / MINIMAP_FULL);
  return {
    zeroSeconds: time("zero_seconds"),
    whole: { startNs: time("start"), endNs: time("end") },
    activity: { startNs: time("activity_start"), endNs: time("activity_end") },
    strayCount: time("stray_count"),
    minimap: { host: minimap("host"), device: minimap("device") },
  };
}

function readCatalog(index: Columns, strings: string[]): Catalog {
  return {
    ...readTimes(index),
    processes: index.records("process.", "name", "detail", "side", "own_clock").map((process) => ({
      name: strings[process.name],
      detail: strings[process.detail],
      side: SIDES[process.side],
      hasOwnClock: process.own_clock === 1,
    })),
    bands: index
      .records("band.", "process", "kind", "name", "id", "first_row", "row_count", "has_instants")
      .map((band) => ({
        process: band.process,
        kind: TRACK_KINDS[band.kind],
        name: strings[band.name],
        threadId: strings[band.id],
        firstRow: band.first_row,
        rowCount: band.row_count,
        hasInstants: band.has_instants === 1,
      })),
    counters: index
      .records("counter.", "process", "name", "unit", "lowest", "highest")
      .map((counter) => ({
        ...counter,
        name: strings[counter.name],
        unit: COUNTER_UNITS[counter.unit],
      })),
    labels: index.records("label.", "name", "category", "side", "is_work").map((label) => ({
      name: strings[label.name],
      category: strings[label.category],
      side: SIDES[label.side],
      isWork: label.is_work === 1,
    })),
    hasLinks: index.numbers("links.start").length > 0,
  };
}

function readRows(index: Columns, bands: Band[]) {
  const runs = index.records("row.", "first", "count");
  const rows = bands.flatMap((band) =>
    runs.slice(band.firstRow, band.firstRow + band.rowCount).map(
      (run, depth): Row => ({
        ...run,
        band,
        holdsInstants: band.hasInstants && depth === 0,
        levels: [],
      }),
    ),
  );
  for (const level of index.records("level.", "row", "shift", "first", "count")) {
    rows[level.row].levels.push(level);
  }
  return rows;
}

export const isPlaced = ({ catalog }: Payload, row: Row) =>
  !catalog.processes[row.band.process].hasOwnClock;

export async function openPayload(blocks: Blocks): Promise<Payload> {
  const index = await blocks.get("index");
  const strings = index.strings("strings");
  const catalog = readCatalog(index, strings);
  const open = (name: string) => new Series(blocks, index, name);
  const series = {
    events: open("events"),
    arguments: open("arguments"),
    coarse: open("coarse"),
    links: open("links"),
    samples: open("samples"),
  };
  return {
    blocks,
    index,
    strings,
    catalog,
    rows: readRows(index, catalog.bands),
    series,
    isThinned: index.numbers("is_thinned")[0] === 1,
    isServed: index.numbers("is_served")[0] === 1,
  };
}

/** The number of rows if there is no such event. */
export function rowOfEvent({ rows }: Payload, event: number) {
  return firstWhere(0, rows.length, (row) => rows[row].first + rows[row].count > event);
}
