// The server's answers, against those that the page works out from a file.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { kernel } from "../cli/events.mjs";
import { startServer } from "../cli/server.mjs";
import { writeTrace } from "../cli/weft.mjs";
import { importViewer } from "./modules.mjs";
import { writeReport } from "./reports.mjs";
import { below, lengthNs, outers, randomRange, spans } from "./seeded.mjs";
import { blocksOf, sourceOfBlocks } from "./sources.mjs";

const { payloadSource } = await importViewer("payload/source.ts");

const kernels = outers
  .filter(() => below(10) === 0)
  .map(({ startNs }, index) =>
    kernel("Größe", index + 1, startNs / 1000, 1 + below(300), 7 + below(2)),
  );
const trace = writeTrace([...spans, ...kernels]);
const inFile = sourceOfBlocks(blocksOf(writeReport(trace)));
const FILTERS = [
  { text: "OUTER2" },
  { text: "grÖ" },
  { text: "none" },
  { name: "left", side: "host" },
  { name: "left", side: "device" },
];

let server;
before(async () => {
  server = await startServer([trace]);
});
after(() => server.stop());

const served = payloadSource({
  read: async (name) => (await fetch(`${server.address}1/${name}`)).arrayBuffer(),
});

async function assertSame(ask) {
  const answer = await ask(served);
  assert.deepEqual(answer, await ask(inFile));
  return answer;
}

test("tables and tiles are the same", async () => {
  await assertSame((source) => source.catalog());
  await assertSame((source) => source.timings());
  await assertSame((source) => source.details(50_000));
  await assertSame((source) =>
    source.slices([0, 1], { startNs: 0, endNs: lengthNs, shift: 23 }, null),
  );
});

test("the matches in a viewport are the same", async () => {
  for (let round = 0; round < 40; round++) {
    const range = randomRange();
    const shift = Math.max(Math.ceil(Math.log2(range.endNs - range.startNs)) - below(12), 0);
    const filter = FILTERS[round % FILTERS.length];
    await assertSame((source) => source.slices([0, 1, 2, 3, 4], { ...range, shift }, filter));
  }
});

test("searches take the same steps", async () => {
  for (const filter of FILTERS) {
    let from = null;
    for (const direction of [-1, 1, 1, -1, -1, -1]) {
      const { match } = await assertSame((source) => source.search(filter, from, direction));
      from = match?.event ?? null;
    }
    const elsewhere = below(spans.length);
    await assertSame((source) => source.search(filter, elsewhere, 1));
  }
});

test("a range's statistics are the same", async () => {
  const byName = (left, right) => left.name.localeCompare(right.name);
  for (const range of [
    { startNs: -5000, endNs: lengthNs + 1e9 },
    ...Array.from({ length: 20 }, randomRange),
  ]) {
    await assertSame(async (source) => {
      const { rows, ...rest } = await source.statistics(range);
      return { ...rest, rows: rows.sort(byName) };
    });
  }
});
