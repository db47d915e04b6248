// A seeded trace of many tiles, against plain sums over the spans that made it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { json, writeTrace } from "../cli/weft.mjs";
import { writeReport } from "./reports.mjs";
import {
  below,
  lengthNs,
  listSlices,
  mergePlainly,
  outers,
  randomRange,
  spans,
} from "./seeded.mjs";
import { blocksOf, sourceOfBlocks } from "./sources.mjs";

const trace = writeTrace(spans);
const report = writeReport(trace, "--jobs", "1");
const blocks = blocksOf(report);

test("the report is the same for any number of jobs", () => {
  assert.ok(readFileSync(report).equals(readFileSync(writeReport(trace, "--jobs", "5"))));
});

test("slices at any zoom are what merging every span gives", async () => {
  const source = sourceOfBlocks(blocks);
  for (let round = 0; round < 60; round++) {
    const range = randomRange();
    const shift = 8 + below(18);
    const filter = round % 3 === 0 ? { text: "OUTER2" } : null;
    const found = listSlices((await source.slices([0], { ...range, shift }, filter))[0]);
    const events = outers.filter(({ name }) => !filter || name === "outer2");
    // A cell that an edge of the range cuts may be given in part.
    const isInside = ([start, end]) =>
      end > range.startNs + 3 * 2 ** shift && start < range.endNs - 2 ** shift;
    assert.deepEqual(found.filter(isInside), mergePlainly(events, shift).filter(isInside));
  }
});

test("a zoomed-out row reads none of the full-detail tiles", async () => {
  const source = sourceOfBlocks(blocks);
  const shift = Math.round(Math.log2(lengthNs / 1000));
  const [{ count }] = await source.slices([0], { startNs: 0, endNs: lengthNs, shift }, null);
  assert.equal(
    count.reduce((sum, one) => sum + one),
    outers.length,
  );
  assert.ok(count.length < 2000);
  assert.ok(!source.reads.some((name) => name.startsWith("events.")), `read ${source.reads}`);
});

test("a range's statistics are those of weft top over that range", async () => {
  const source = sourceOfBlocks(blocks);
  for (let round = 0; round < 20; round++) {
    const range = randomRange();
    const limits = ["--since", `${range.startNs}ns`, "--until", `${range.endNs}ns`];
    const top = json("top", trace, "--all", ...limits);
    const { rows } = await source.statistics(range);
    assert.deepEqual(
      rows.map((row) => [row.name, row.count, row.totalNs, row.selfNs]).sort(),
      top.rows.map((row) => [row.name, row.count, row.total_ns, row.self_ns]).sort(),
      limits.join(" "),
    );
  }
});

test("a search steps through its matches in time order, and wraps around", async () => {
  const source = sourceOfBlocks(blocks);
  const filter = { name: "outer3", side: "host" };
  const starts = outers.filter(({ name }) => name === "outer3").map(({ startNs }) => startNs);
  let from = null;
  for (const [direction, position] of [
    [1, 1],
    [1, 2],
    [-1, 1],
    [-1, starts.length],
    [1, 1],
  ]) {
    const found = await source.search(filter, from, direction);
    assert.deepEqual(
      [found.count, found.position, found.match.startNs],
      [starts.length, position, starts[position - 1]],
    );
    from = found.match.event;
  }
});
