import assert from "node:assert/strict";
import { test } from "node:test";
import { importViewer } from "./modules.mjs";

const format = await importViewer("ui/format.ts");

test("durations have three digits, and rounding carries into the next unit", () => {
  const durations = [0, 999, 1000, 12_345, 99_960, 999_600, 1.5e9, 3600e9];
  assert.deepEqual(durations.map(format.formatDuration), [
    "0 ns",
    "999 ns",
    "1.00 µs",
    "12.3 µs",
    "100 µs",
    "1.00 ms",
    "1.50 s",
    "60.0 min",
  ]);
});

test("exact times keep every nanosecond, even beyond 2^53", () => {
  assert.equal(format.formatExact(100), "100 ns");
  assert.equal(format.formatExact(10_000), "10 µs");
  assert.equal(format.formatExact(1_200_003), "1.200003 ms");
  assert.equal(format.formatExact(7, 1_700_000_000), "1,700,000,000.000000007 s");
});

test("a share that is unknown or tiny does not read as zero", () => {
  const shares = [null, Number.NaN, 0, 0.0001, 0.125];
  assert.deepEqual(shares.map(format.formatShare), ["–", "–", "0.0%", "<0.1%", "12.5%"]);
});

test("bytes are in powers of 1000, as on the command line", () => {
  const sizes = [0, 999, 999_999, -2_500_000_000];
  assert.deepEqual(sizes.map(format.formatBytes), ["0 B", "999 B", "1.00 MB", "-2.50 GB"]);
});

test("control and reordering characters are spelled out", () => {
  assert.equal(format.visibleText("a\nb\u001b[0m\u202ec é"), "a\\nb\\u001b[0m\\u202ec é");
});

test("a long name keeps its beginning and its end", () => {
  const short = format.shortName(`void first<${"x".repeat(5000)}>(last)`);
  assert.match(short, /^first<x+…x+>\(last\)$/);
  assert.ok(short.length < 250);
});

test("a cut path keeps its file's name, and any other name its start", () => {
  const cuts = [30, 21, 18, 17, 9].map((length) =>
    format.cutName("lib/net/model.py(7): call", length),
  );
  assert.deepEqual(cuts, [
    "lib/net/model.py(7): call",
    "…et/model.py(7): call",
    "…model.py(7): call",
    "model.py(7): call",
    "model.py…",
  ]);
  assert.equal(format.cutName("operator/(a.b, c)", 9), "operator…");
  assert.equal(format.cutName("encoder/layer/dense", 9), "encoder/…");
});
