// Small traces, through the C writer and the page's reader.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inflateSync } from "node:zlib";
import { kernel, launch, span } from "../cli/events.mjs";
import { writeTrace } from "../cli/weft.mjs";
import { writeReport } from "./reports.mjs";
import { blocksOf, detailsOf, sourceOf, sourceOfBlocks } from "./sources.mjs";

const rowsOf = (source, names) =>
  Promise.all(names.map(async (name) => (await detailsOf(source, name)).row));

test("a sibling that overlaps another moves down, with its children", async () => {
  const source = sourceOf([span("a", 0, 10), span("b", 5, 10), span("c", 11, 2), span("d", 15, 1)]);
  assert.deepEqual(await rowsOf(source, ["a", "b", "c", "d"]), [0, 1, 2, 0]);
});

test("async lanes share rows unless they overlap", async () => {
  const lane = (name, id, start, end) => [
    { ph: "b", cat: "net", name, id, pid: 1, tid: 1, ts: start },
    { ph: "e", cat: "net", name, id, pid: 1, tid: 1, ts: end },
  ];
  const source = sourceOf([...lane("x", 1, 0, 10), ...lane("y", 2, 5, 8), ...lane("z", 3, 10, 12)]);
  assert.equal((await source.catalog()).bands.length, 1);
  assert.deepEqual(await rowsOf(source, ["x", "y", "z"]), [0, 1, 0]);
  assert.equal((await detailsOf(source, "y")).asyncId, "2");
});

test("arguments keep every digit, and belong to their own event", async () => {
  const source = sourceOf(`[
    {"ph":"X","name":"a","pid":1,"tid":1,"ts":0,"dur":1,"args":{"id":-3,"note":"x"}},
    {"ph":"X","name":"b","pid":1,"tid":1,"ts":2,"dur":1,
     "args":{"id":9007199254740993,"top":18446744073709551615,"note":"y","in":{"ratio":0.1}}}]`);
  const argumentsOf = async (name) =>
    (await detailsOf(source, name)).arguments.map(({ key, value }) => `${key}=${value}`);
  assert.deepEqual(await argumentsOf("a"), ["id=-3", "note=x"]);
  assert.deepEqual(await argumentsOf("b"), [
    "id=9007199254740993",
    "top=18446744073709551615",
    "note=y",
    "in.ratio=0.1",
  ]);
});

test("a launch leads to each of its kernels, and an operator shows its launches", async () => {
  const source = sourceOf([
    span("aten::mm", 0, 20, { cat: "cpu_op" }),
    launch(1, 5, 5),
    kernel("first", 1, 30, 10),
    kernel("second", 1, 45, 10),
  ]);
  const { labels } = await source.catalog();
  const relationsOf = async (name) =>
    (await detailsOf(source, name)).relations.map(
      ({ kind, other }) => `${kind} ${labels[other.label].name}`,
    );
  assert.deepEqual(await relationsOf("cudaLaunch"), [
    "parent aten::mm",
    "launches first",
    "launches second",
  ]);
  assert.deepEqual(await relationsOf("second"), ["launched-by cudaLaunchKernel"]);
  const { links } = await detailsOf(source, "aten::mm");
  assert.deepEqual(
    links.map(({ to }) => to.timeNs),
    [30_000, 45_000],
  );
  assert.equal(await source.links({ startNs: 0, endNs: 60_000 }, 1), null);
});

test("a device's busy time in a range is the union of its streams", async () => {
  const source = sourceOf([
    kernel("a", 1, 0, 10),
    kernel("b", 2, 5, 10, 8),
    kernel("c", 3, 20, 10),
  ]);
  // Busy from 2 to 15 and from 20 to 24.
  const { devices } = await source.statistics({ startNs: 2000, endNs: 24_000 });
  assert.deepEqual(devices, [{ process: 0, busyNs: 17_000 }]);
});

test("a counter keeps its spikes when samples merge", async () => {
  const sample = (ts, value) => ({ ph: "C", name: "queue", pid: 1, ts, args: { value } });
  const source = sourceOf([sample(0, 1), sample(1, 90.5), sample(2, 3), sample(100, 4)]);
  const [steps] = await source.steps([0], { startNs: 0, endNs: 100_000, shift: 14 });
  assert.deepEqual(steps, [
    { timeNs: 0, lowest: 1, highest: 90.5, last: 3 },
    { timeNs: 100_000, lowest: 4, highest: 4, last: 4 },
  ]);
});

test("a histogram's bins are equal on a log scale", async () => {
  // log(1 + ns) is 1, 2.5 and 4 times log(10), so the middle one is half way along.
  const durations = [0.009, 0.009, 0.316, 9.999];
  const source = sourceOf(durations.map((dur, index) => span("a", index * 100, dur)));
  const [{ histogram, longestEvent }] = await source.timings();
  const filled = [...histogram.entries()].filter(([, count]) => count > 0);
  assert.deepEqual(filled, [
    [0, 2],
    [16, 1],
    [31, 1],
  ]);
  assert.equal((await source.details(longestEvent)).startNs, 300_000);
});

test("one event on a wrong clock neither hides the others nor costs them precision", async () => {
  const spans = Array.from(
    { length: 100 },
    (_, index) =>
      `{"ph":"X","name":"n${index}.","pid":1,"tid":1,"ts":${1.7e15 + index}.001,"dur":0.5}`,
  );
  const source = sourceOf(`[{"ph":"X","name":"stray","pid":1,"tid":2,"ts":1,"dur":1},${spans}]`);
  const { activity, strayCount, zeroSeconds } = await source.catalog();
  assert.equal(strayCount, 1);
  assert.equal(activity.endNs - activity.startNs, 99_500);
  const { startNs } = await detailsOf(source, "n7.");
  assert.equal(BigInt(zeroSeconds) * 10n ** 9n + BigInt(startNs), 1_700_000_000_000_006_001n);
});

test("what a trace stores beside its events stays out of the report", () => {
  const trace = { environment: { TOKEN: "hunter2" }, traceEvents: [span("shown", 0, 1)] };
  const blocks = [...blocksOf(writeReport(writeTrace(JSON.stringify(trace)))).values()];
  const contents = blocks.map((text) => inflateSync(Buffer.from(text, "base64"))).join();
  assert.match(contents, /shown/);
  assert.doesNotMatch(contents, /hunter2/);
});

test("a damaged block is named, and the others still answer", async () => {
  const blocks = blocksOf(writeReport(writeTrace([span("a", 0, 1)])));
  blocks.set("events.0", blocks.get("events.0").slice(0, 40));
  const source = sourceOfBlocks(blocks);
  await assert.rejects(source.details(0), /cut short or damaged: its part "events.0"/);
  assert.equal((await source.timings())[0].name, "a");
});
