// Reads the whole-trace tables that C computed: the timings, the call trees and the sections.

import { SIDES } from "../data/described";
import type { CallTree, Timing } from "../data/source";
import type { Payload } from "./payload";

export async function readTimings({ blocks, strings }: Payload): Promise<Timing[]> {
  const block = await blocks.get("timings");
  const bins = block.numbers("bins");
  const shares = block.numbers("share");
  const spreads = block.records("", "mean", "min", "p50", "p90", "p99", "max");
  const areWork = block.numbers("is_work");
  let binEnd = 0;
  return block
    .records("", "name", "side", "count", "unfinished", "total", "self", "longest", "bin_count")
    .map((row, index) => {
      const spread = spreads[index];
      binEnd += row.bin_count;
      return {
        name: strings[row.name],
        side: SIDES[row.side],
        count: row.count,
        unfinishedCount: row.unfinished,
        totalNs: row.total,
        selfNs: row.self,
        isWork: areWork[index] === 1,
        share: shares[index],
        meanNs: spread.mean,
        minNs: spread.min,
        p50Ns: spread.p50,
        p90Ns: spread.p90,
        p99Ns: spread.p99,
        maxNs: spread.max,
        longestEvent: row.longest,
        histogram: bins.subarray(binEnd - row.bin_count, binEnd),
      };
    });
}

export async function readSection({ blocks }: Payload, name: string): Promise<unknown> {
  return JSON.parse((await blocks.get(name)).strings("json")[1]);
}

// Far more than a screen can show, and few enough for the page to lay out at once.
const MOST_NODES = 50000;

export async function readTree(
  { blocks, strings }: Payload,
  isInverted: boolean,
  isOfLaunches = false,
): Promise<CallTree> {
  const block = await blocks.get(
    `${isInverted ? "inverted-" : ""}${isOfLaunches ? "launch-" : ""}tree`,
  );
  const [names, sides, parents, counts, totals, selves, areWork, works, areSpans] =
    "name side parent count total self is_work work is_span"
      .split(" ")
      .map((name) => block.numbers(name));
  const leastNs =
    totals.length > MOST_NODES ? totals.slice().sort()[totals.length - MOST_NODES] : 0;
  const places = new Int32Array(totals.length).fill(-1);
  const nodes: CallTree["nodes"] = [];
  let tiesLeft = MOST_NODES - totals.filter((totalNs) => totalNs > leastNs).length;
  for (const [index, totalNs] of totals.entries()) {
    const parent = places[parents[index]] ?? -1;
    const isReached = parents[index] < 0 || parent >= 0;
    if (isReached && (totalNs > leastNs || (totalNs === leastNs && tiesLeft-- > 0))) {
      places[index] = nodes.length;
      const span = { name: strings[names[index]], side: SIDES[sides[index]] };
      const times = { totalNs, selfNs: selves[index], workNs: works[index] };
      const flags = { isWork: areWork[index] === 1, isAbstract: areSpans[index] === 0 };
      nodes.push({ ...span, ...times, ...flags, parent, count: counts[index] });
    }
  }
  return { nodes, omittedCount: block.numbers("omitted")[0] + totals.length - nodes.length };
}
