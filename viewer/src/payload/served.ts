// Under `weft serve`, the questions that read every event go to src/serve/questions.c.
import type { TimeRange } from "../data/catalog";
import {
  type Filter,
  filterTest,
  type RangeStatistics,
  type SearchResult,
  type Viewport,
} from "../data/source";
import { readEvent } from "./details";
import type { Payload } from "./payload";
import { slicesOfPieces } from "./slices";
import { listDevices } from "./statistics";

function ask({ blocks }: Payload, question: string, parameters: Record<string, string | number>) {
  const pairs = Object.entries(parameters).map(([name, value]) => [name, String(value)]);
  return blocks.load(`${question}?${new URLSearchParams(pairs)}`);
}

/** A name can be longer than an address may be, so it goes as a label that has it. */
function spellFilter({ catalog }: Payload, filter: Filter): Record<string, string | number> | null {
  if ("text" in filter) {
    return { text: filter.text };
  }
  const like = catalog.labels.findIndex(filterTest(filter));
  return like < 0 ? null : { like };
}

const spellRange = ({ startNs, endNs }: TimeRange) => ({
  start: Math.round(startNs),
  end: Math.round(endNs),
});

export async function askMatches(
  payload: Payload,
  rows: number[],
  viewport: Viewport,
  filter: Filter,
) {
  const wanted = spellFilter(payload, filter);
  const range = { ...spellRange(viewport), shift: viewport.shift };
  return Promise.all(
    rows.map(async (row) =>
      slicesOfPieces(
        wanted && (await ask(payload, "matches", { ...wanted, ...range, row })),
        viewport,
      ),
    ),
  );
}

export async function askSearch(
  payload: Payload,
  filter: Filter,
  from: number | null,
  direction: 1 | -1,
): Promise<SearchResult> {
  const wanted = spellFilter(payload, filter);
  if (!wanted) {
    return { count: 0, position: 0, match: null };
  }
  const answer = await ask(payload, "search", { ...wanted, from: from ?? -1, direction });
  const [{ count, position, event }] = answer.records("", "count", "position", "event");
  return { count, position, match: count > 0 ? await readEvent(payload, event) : null };
}

export async function askStatistics(payload: Payload, range: TimeRange): Promise<RangeStatistics> {
  const answer = await ask(payload, "statistics", spellRange(range));
  const devices = answer.records("device.", "process", "busy");
  return {
    rows: answer.records("", "label", "count", "total", "self", "is_work").map((row, index) => {
      const { name, side } = payload.catalog.labels[row.label];
      const work = { isWork: row.is_work === 1, share: answer.numbers("share")[index] };
      return { name, side, count: row.count, totalNs: row.total, selfNs: row.self, ...work };
    }),
    devices: listDevices(
      payload.catalog,
      (wanted) => devices.find(({ process }) => process === wanted)?.busy ?? 0,
    ),
    omittedCount: 0,
  };
}
