// Reports that leave detail out to keep to their size, against the spans that made them.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { kernel, launch, span } from "../cli/events.mjs";
import { writeTrace } from "../cli/weft.mjs";
import { writeReport } from "./reports.mjs";
import { below, lengthNs, listSlices, mergePlainly, outers, spans } from "./seeded.mjs";
import { blocksOf, detailsOf, sourceOfBlocks } from "./sources.mjs";

const samples = outers.map(({ startNs }) => ({
  ph: "C",
  name: "level",
  pid: 1,
  ts: startNs / 1000,
  args: { value: below(1e6) },
}));
const trace = writeTrace([...spans, ...samples]);
const full = writeReport(trace);
// The page itself takes most of so small a report.
const pageBytes = statSync(writeReport(writeTrace([span("a", 0, 1)]))).size;
const maxBytes = pageBytes + 100_000;
const SMALL = ["--max-size", `${maxBytes / 1000}kB`];
const spared = { startNs: outers[20_000].startNs, endNs: outers[20_300].endNs };
const report = writeReport(
  trace,
  ...SMALL,
  "--since",
  `${spared.startNs}ns`,
  "--until",
  `${spared.endNs}ns`,
);

const summaryOf = (path) =>
  JSON.parse(readFileSync(path, "utf8").match(/id="summary">(.*?)<\/script>/s)[1]);
const { omitted } = summaryOf(report);
const shift = Math.log2(omitted.cell_ns);
const [source, fullSource] = [report, full].map((path) => sourceOfBlocks(blocksOf(path)));
const whole = { startNs: 0, endNs: lengthNs };

test("it fits, and counts what it left out", async () => {
  assert.ok(statSync(full).size > maxBytes && statSync(report).size <= maxBytes);
  assert.equal(summaryOf(full).omitted, null);
  const { count } = await source.search({ text: "" }, null, 1);
  assert.equal(count + omitted.events, spans.length);
  assert.equal((await source.statistics(whole)).omittedCount, omitted.events);
  assert.ok(omitted.events > 0 && omitted.samples > 0);
});

test("totals stay exact, and lead to each name's longest span", async () => {
  const timings = await source.timings();
  const figures = (rows) => rows.map((row) => ({ ...row, longestEvent: 0 }));
  assert.deepEqual(figures(timings), figures(await fullSource.timings()));
  assert.deepEqual(await source.tree(false), await fullSource.tree(false));
  for (const { longestEvent, maxNs } of timings) {
    const { startNs, endNs } = await source.details(longestEvent);
    assert.equal(endNs - startNs, maxNs);
  }
});

test("from its cells up, the timeline is what merging every span gives", async () => {
  for (const coarser of [shift, shift + 1, shift + 5]) {
    const [slices] = await source.slices([0], { ...whole, shift: coarser }, null);
    assert.deepEqual(listSlices(slices), mergePlainly(outers, coarser));
  }
});

test("a counter keeps each cell's extremes and last value, at every level", async () => {
  for (const [one, coarser] of [
    [source, shift],
    [fullSource, 14],
    [fullSource, 22],
    [fullSource, 27],
  ]) {
    const cells = new Map();
    for (const { ts, args } of samples) {
      const cell = Math.floor((ts * 1000) / 2 ** coarser);
      const { timeNs = ts * 1000, lowest = Infinity, highest = 0 } = cells.get(cell) ?? {};
      cells.set(cell, {
        timeNs,
        lowest: Math.min(lowest, args.value),
        highest: Math.max(highest, args.value),
        last: args.value,
      });
    }
    assert.deepEqual(await one.steps([0], { ...whole, shift: coarser }), [[...cells.values()]]);
  }
});

test("the chosen range keeps all of its detail", async () => {
  assert.deepEqual(await source.statistics(spared), await fullSource.statistics(spared));
  const isInside = ([start, end]) => end >= spared.startNs && start <= spared.endNs;
  const [kept, all] = await Promise.all(
    [source, fullSource].map((one) => one.slices([0, 1, 2], { ...spared, shift: 0 }, null)),
  );
  for (const row of [0, 1, 2]) {
    assert.deepEqual(listSlices(kept[row]).filter(isInside), listSlices(all[row]).filter(isInside));
  }
});

test("a kernel that is kept keeps its launch, and that its parent", async () => {
  const events = outers.flatMap(({ startNs }, index) => [
    span(index === 777 ? "caller" : "op", startNs / 1000, index === 777 ? 3 : 4 + below(5)),
    launch(index + 1, startNs / 1000 + 1, index === 777 ? 1 : 2),
    kernel(index === 777 ? "rare" : "common", index + 1, startNs / 1000 + 2, 1 + below(8)),
  ]);
  const path = writeReport(writeTrace(events), ...SMALL);
  assert.ok(summaryOf(path).omitted.arrows > 0);
  const thinned = sourceOfBlocks(blocksOf(path));
  const { relations } = await detailsOf(thinned, "rare");
  const call = await thinned.details(
    relations.find(({ kind }) => kind === "launched-by").other.event,
  );
  assert.equal(call.startNs, outers[777].startNs + 1000);
  assert.equal(call.relations[0].other.startNs, outers[777].startNs);
});

test("the graph's data is detail too, so a report fits even where that alone would not", () => {
  let start = 0;
  const events = Array.from({ length: 100_000 }, (_, index) => {
    start += 60 + below(20_000) / 1000;
    return [launch(index + 1, start, 2), kernel("k", index + 1, start + 3, below(50_000) / 1000)];
  });
  assert.ok(statSync(writeReport(writeTrace(events.flat()), ...SMALL)).size <= maxBytes);
});

test("what cannot fit is refused, with the way out", () => {
  assert.throws(
    () => writeReport(trace, "--max-size", "20kB"),
    /may take 20\.0 kB.*raise --max-size/,
  );
  assert.throws(() => writeReport(trace, ...SMALL, "--since", "0"), /narrow the range/);
  assert.throws(() => writeReport(trace, "--max-size", "32"), /such as 32MB/);
});
