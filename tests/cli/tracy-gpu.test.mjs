// GPU zones in Tracy JSONL, and the two formats of its own analyser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { at, capture, context, result, zone } from "./tracy.mjs";
import { assertHas, assertRefused, columns, fixture, issuesOf, json, text } from "./weft.mjs";

const sample = (name) => fixture(`tracy/${name}.jsonl`);
const lines = (...words) =>
  text("gpu", "--format", "jsonl", ...words)
    .trim()
    .split("\n")
    .map(JSON.parse);
const header = (...words) => lines(...words)[0];
const groups = (...words) => lines(...words).filter(({ kind }) => kind === "group");
const labels = (...words) => groups(...words).map(({ label }) => label);
const zones = (trace) => lines(trace, "--sort", "gpu-tail").filter(({ kind }) => kind === "zone");
const timesOf = (trace) =>
  Object.fromEntries(zones(trace).map((one) => [one.name, [one.gpu_start_ns, one.gpu_end_ns]]));

const SAMPLES = {
  "01-one-zone": "logfmt --top 4 --occurrences 8",
  "02-annotations": "jsonl --group annotation --context 1 --match OCCUPANCY --ignore-case",
  "03-tails": "logfmt --sort gpu-tail --occurrences 2",
  "04-malformed-pairs": "jsonl --sort gpu-tail --occurrences 8",
  "05-flight-gap": "logfmt",
  "06-calibration-sync": "logfmt --group context --occurrences 0",
};

for (const [name, options] of Object.entries(SAMPLES)) {
  test(`${name} is printed field for field`, () => {
    const printed = text("gpu", sample(name), "--format", ...options.split(" "))
      .replace(/(message"?[=:])"[^"]*"/g, '$1"..."')
      .replace(/"limits":\["[^"]*","[^"]*"\]/, '"limits":["...","..."]');
    assert.equal(printed, readFileSync(fixture(`tracy/${name}.expected`), "utf8"));
  });
}

test("recycled queries, query 0, large ticks and a wrap give the true times", () => {
  const trace = sample("07-real-world-traps");
  assertHas(header(trace), {
    zones: 6,
    completed_zones: 6,
    gpu_ns: 590,
    duration_evidence: "complete",
  });
  const answer = json("gpu", trace);
  assert.deepEqual(columns(answer.rows, "label", "gpu_ns"), [
    ["wrapped", 300],
    ["recycled", 150],
    ["large-ticks", 100],
    ["from-zero", 40],
  ]);
  assert.deepEqual(issuesOf(answer), { guessed_counter_width: 1 });
});

test("a calibrated context ignores syncs, and a synced one calibrations", () => {
  assert.deepEqual(timesOf(sample("06-calibration-sync")), {
    "cal-before": [1200, 1400],
    "sync-before": [1200, 1400],
    "cal-after": [3750, 4000],
    "sync-after": [3700, 3900],
  });
});

test("a calibration without its elapsed time takes it from the lines", () => {
  const trace = capture(
    context(1000, 0, { gpu_has_calibration: true }),
    at("gpu.calibration", 3000, { gpu_context: 1, gpu_time: 1000 }),
    ...zone("draw", 3000, 1100, 1150),
  );
  assert.deepEqual(timesOf(trace), { draw: [3200, 3300] });
});

test("a zone from the smallest tick to the largest does not overflow", () => {
  const trace = capture(...zone("all", 100, -(2n ** 63n), 2n ** 63n - 1n));
  assert.match(text("gpu", trace, "--format", "logfmt"), / gpu_max_ns=18446744073709551615 /);
  assert.match(text("gpu", trace, "--format", "json"), /"gpu_ns": 18446744073709551615,/);
});

test("large ticks are subtracted before a period scales them", () => {
  const base = 1_700_000_000_000_000_001n;
  const trace = capture(
    context(1000, base, { gpu_period: 2.5 }),
    ...zone("draw", 1000, base + 2n, base + 42n),
  );
  assert.deepEqual(timesOf(trace), { draw: [1005, 1105] });
});

test("a counter that wraps again, between sparse zones, stays on time", () => {
  const wrap = 2 ** 32;
  const starts = [1.5e9, wrap + 1e8, 2 * wrap - 50, 5 * wrap + 7];
  const trace = capture(
    context(1000, 1000),
    ...starts.flatMap((start) => zone(`${start}`, start - 20, start % wrap, (start + 100) % wrap)),
  );
  assert.deepEqual(
    timesOf(trace),
    Object.fromEntries(starts.map((start) => [start, [start, start + 100]])),
  );
});

test("a query that is used again before its result keeps its first zone", () => {
  const [first, second] = [zone("first", 100, 10, 30), zone("second", 200, 0, 0)];
  const trace = capture(...first.slice(0, 2), ...second.slice(0, 2), ...first.slice(2));
  assertHas(header(trace), { duplicate_queries: 2, completed_zones: 1, gpu_ns: 20 });
});

test("a reuse that never gets a result is flagged where it happened", () => {
  const flagged = lines(sample("04-malformed-pairs")).filter((line) => line.duplicate_query);
  assert.deepEqual(columns(flagged, "kind", "name"), [["zone-begin", "reused"]]);
});

test("ends and results without partners are counted", () => {
  const trace = capture(at("gpu.zone.end", 5, { gpu_context: 3 }), result(6, 9, 50));
  assertHas(header(trace), { unmatched_ends: 1, unmatched_times: 1, contexts: 1 });
  assert.deepEqual(issuesOf(json("gpu", trace)), { unmatched_end: 1, unmatched_gpu_result: 1 });
});

test("nested zones count in full in rows, and once in busy time", () => {
  const outer = zone("outer", 100, 100, 200);
  const inner = zone("inner", 101, 120, 150).map((line) => ({
    ...line,
    gpu_query: line.gpu_query + 2,
  }));
  const answer = json("gpu", capture(context(50, 50), outer[0], ...inner, ...outer.slice(1)));
  assert.deepEqual(columns(answer.rows, "label", "gpu_ns"), [
    ["outer", 100],
    ["inner", 30],
  ]);
  assertHas(answer.devices[0], { busy_ns: 100, own_clock: false });
});

test("a context that was never declared is not compared with the host", () => {
  const [device] = json("gpu", sample("03-tails")).devices;
  assertHas(device, { own_clock: true, busy_ns: 550, launch_delay_p50_ns: null, idle_host_ns: 0 });
});

test("a zone belongs to the CPU zone that recorded it", () => {
  const trace = capture(
    context(50, 50),
    at("zone.begin", 90, { id: 1, name: "render" }),
    ...zone("draw", 100, 120, 150),
    at("zone.end", 190, { id: 1 }),
  );
  assertHas(json("gpu", trace, "--group", "op").rows[0], {
    label: "render",
    gpu_ns: 30,
    cpu_ns: 100,
  });
});

const THREE = capture(
  context(50, 0, { name: "graphics", gpu_context_type: "vulkan" }),
  ...zone("shadow", 100, 100, 130, { file: "light.c" }),
  ...zone("Sky", 200, 200, 250, { thread: 8 }),
  ...zone("shadow", 300, 0, 5, { gpu_context: 2 }),
);

const FILTERS = {
  "--context 2": [["shadow"], 2],
  "--thread 8": [["Sky"], 2],
  "--thread 99": [[], 3],
  "--since-ns 110 --until-ns 199": [["shadow"], 2],
  "--since-ns 111 --until-ns 200": [["Sky"], 2],
  "--around-ns 295 --window-ns 9": [["shadow"], 2],
  "--around-ns 295 --window-ns 8": [[], 3],
  "--min-gpu-ns 31": [["Sky"], 2],
  "--match light": [["shadow"], 2],
  "--match sky": [[], 3],
  "--match sky --ignore-case": [["Sky"], 2],
  "--group context --match vulkan --min-gpu-ns 1000": [["context 1 graphics"], 1],
  "--group thread --sort thread": [["thread 7", "thread 8"], 0],
  "--group none --sort last": [["shadow", "Sky", "shadow"], 0],
  "--sort count": [["shadow", "Sky"], 0],
  "--sort label": [["Sky", "shadow"], 0],
  "--sort cpu": [["shadow", "Sky"], 0],
};

for (const [options, [expected, filtered]] of Object.entries(FILTERS)) {
  test(`zones with ${options}`, () => {
    const words = [THREE, ...options.split(" ")];
    assert.deepEqual(labels(...words), expected);
    assertHas(header(...words), { filtered, zones: 3, gpu_ns: 85 });
  });
}

test("events are listed by time, latest first for --sort last", () => {
  const listed = (...words) => lines(THREE, "--occurrences", 2, ...words).slice(-2);
  assert.deepEqual(columns(listed(), "time_ns"), [[50], [100]]);
  assert.deepEqual(columns(listed("--sort", "last"), "time_ns"), [[312], [311]]);
});

test("options that contradict each other are refused", () => {
  const refuse = (options, pattern) =>
    assertRefused(["gpu", THREE, ...options.split(" ")], pattern);
  refuse("--since-ns 5 --until-ns 4", /not be later/);
  refuse("--window-ns 5", /needs --around-ns/);
  refuse("--around-ns 5 --since-ns 4", /not both/);
  refuse("--context x", /whole number/);
  refuse("--format logfmt --top 0", /1 or more/);
  refuse("--shapes", /--group op/);
});

test("--since and --until choose single events too", () => {
  const trace = capture(context(10, 10), ...zone("a", 100, 100, 150), ...zone("b", 900, 900, 950));
  const begun = (...words) =>
    lines(trace, ...words).filter((line) => Object.values(line).includes("zone-begin"));
  assert.equal(begun().length, 2);
  assert.deepEqual(columns(begun("--since", "500ns"), "time_ns"), [[900]]);
  assert.deepEqual(columns(begun("--until", "500ns"), "time_ns"), [[100]]);
});
