import assert from "node:assert/strict";
import { test } from "node:test";
import { candle, span as candleSpan, memory, sample, tensor } from "./candle.mjs";
import { event, SMALL, span } from "./events.mjs";
import { train } from "./training.mjs";
import {
  assertHas,
  assertRefused,
  columns,
  json,
  REAL,
  realTrace,
  summary,
  text,
} from "./weft.mjs";

// Live on cuda:0: 100 from 200, 150 from 300, 50 from 400, 150 from 500 and 100 from 600.
const RUN = candle([
  candleSpan("layer", "step", 250, 100),
  tensor("w", { label: "weights", shape: [1000, 1000] }),
  memory(200, "w", 100, { category: "parameter" }),
  memory(300, "a", 50, { span_id: "layer" }),
  memory(310, "a", 50, { span_id: "layer", tensor_id: "view" }),
  memory(400, "w", -100),
  memory(500, "g", 100, { category: "gradient" }),
  memory(600, "a", -50),
  memory(550, "host", 7, { device: "cpu" }),
]);

function allocation(ts, Bytes, more) {
  const args = { Bytes, "Device Type": 1, "Device Id": 0, ...more };
  return event("i", "[memory]", ts, { cat: "cpu_instant_event", args });
}

test("each device has its first maximum, and the run that of their sum", () => {
  const { logical, physical } = json("memory", RUN);
  assertHas(logical, { peak_bytes: 157, peak_at_ns: 550, level: "partial" });
  assert.deepEqual(columns(logical.devices, "device", "peak_bytes", "peak_at_ns", "end_bytes"), [
    ["cuda:0", 150, 300, 100],
    ["cpu", 7, 550, 7],
  ]);
  assert.equal(physical, null);
});

test("the peak is itemised by allocation and category, with aliases counted once", () => {
  const { logical } = json("memory", RUN, "--device", "cuda");
  assert.deepEqual(columns(logical.live_at_peak.rows, "name", "bytes", "span", "lifetime_ns"), [
    ["weights", 100, "step", 200],
    ["a, view", 50, "layer", 300],
  ]);
  assert.deepEqual(columns(logical.categories, "category", "at_peak_bytes"), [
    ["parameter", 100],
    ["activation", 50],
    ["gradient", 0],
  ]);
  assert.deepEqual(columns(logical.never_freed.rows, "name", "end_ns"), [["g", null]]);
  const [{ categories, timeline }] = logical.devices;
  assert.deepEqual(categories, ["parameter", "activation", "gradient"]);
  assert.deepEqual(columns(timeline.slice(1), "time_ns", "live_bytes", "category_bytes"), [
    [200, 100, [100, 0, 0]],
    [300, 150, [100, 50, 0]],
    [400, 50, [0, 50, 0]],
    [500, 150, [0, 50, 100]],
    [600, 100, [0, 0, 100]],
  ]);
});

test("options choose the time, the rows and their order", () => {
  const peakOf = (...words) => json("memory", RUN, ...words).logical;
  assertHas(peakOf("--since", "410ns", "--until", "490ns"), { peak_bytes: 50, peak_at_ns: 410 });
  const namesBy = (...words) => json("memory", RUN, ...words).rows.map(({ name }) => name);
  assert.deepEqual(namesBy("--sort", "lifetime"), ["g", "host", "a, view", "weights"]);
  assert.deepEqual(namesBy("--match", "layer"), ["a, view"]);
  assert.match(
    text("memory", RUN, "--group", "span", "--format", "csv"),
    /\n50,1,0,50,1,cuda:0,layer\n/,
  );
  assert.match(
    text("memory", RUN, "--group", "time", "--format", "csv"),
    /\n400,cuda:0,50,50,activation\n/,
  );
  assertRefused(["memory", RUN, "--device", "tpu"], /no device with memory has "tpu"/);
});

test("events at one time make no peak between them", () => {
  const trace = candle([memory(200, "a", 10), memory(300, "b", 12), memory(300, "a", -10)]);
  assertHas(json("memory", trace).logical, { peak_bytes: 12, peak_at_ns: 300 });
});

test("a shape is no allocation, and physical figures are not derived from one another", () => {
  const samples = [sample(5, { used_bytes: 70, free_bytes: 30 }), sample(9, { used_bytes: 70 })];
  const { logical, physical } = json("memory", candle([tensor("t"), ...samples]));
  assert.equal(logical, null);
  assertHas(physical, { peak_bytes: 70, peak_at_ns: 5 });
  assertHas(physical.devices[0], { min_free_bytes: 30, capacity_bytes: null, sample_count: 2 });
  const operators = SMALL.map((one) => ({ ...one, cat: "cpu_op" }));
  assert.match(text("memory", operators), /unavailable.*profile_memory=True/s);
});

test("what an allocator held before the recording counts, and is not itemised", () => {
  const block = (ts, bytes, Addr, total) =>
    allocation(ts, bytes, { Addr, "Total Allocated": total });
  const trace = [
    span("work", 0, 9),
    block(1, 30, 16, 1030),
    block(2, -400, 32, 630),
    block(3, 500, 48, 1130),
  ];
  const [device] = json("memory", trace).logical.devices;
  assertHas(device, {
    before_recording_bytes: 1000,
    peak_bytes: 1130,
    peak_unitemised_bytes: 600,
    unmatched_free_count: 1,
  });
  assertHas(summary(trace).findings.at(-1), { code: "memory_peak", level: "partial" });
});

test("without addresses, frees are paired by size, and the result says so", () => {
  const trace = [span("work", 0, 9), allocation(1, 8), allocation(2, 8), allocation(3, -8)];
  const { logical, rows } = json("memory", trace);
  assertHas(logical.devices[0], {
    peak_bytes: 16,
    paired_by_size: true,
    before_recording_bytes: null,
  });
  assert.deepEqual(columns(rows, "start_ns", "end_ns"), [
    [1000, null],
    [2000, 3000],
  ]);
});

test("a thinned timeline keeps the peak", () => {
  const events = Array.from({ length: 3000 }, (_, index) => {
    const bytes = index === 1234 ? 999 : 5;
    return [
      allocation(2 * index, bytes, { Addr: 8 }),
      allocation(2 * index + 1, -bytes, { Addr: 8 }),
    ];
  });
  const [{ timeline, timeline_is_thinned }] = json("memory", events.flat()).logical.devices;
  assert.ok(timeline_is_thinned && timeline.length < 210);
  assertHas(
    timeline.find(({ live_bytes }) => live_bytes === 999),
    { time_ns: 2468000 },
  );
});

test("the training example peaks in its backward pass, and never frees its network", () => {
  const { logical, physical } = json("memory", train());
  const floats = {
    parameter: 3 * 16 + 16 * 32 + 32,
    optimizer: 16 * 32 + 32,
    input: 128 * 3 + 128,
    activation: 128 * (16 + 32 + 1),
    gradient: 128 + 32 + 2 * 128 * 32,
  };
  assert.deepEqual(
    Object.fromEntries(logical.categories.map((row) => [row.category, row.at_peak_bytes / 4])),
    floats,
  );
  assertHas(logical.never_freed, { count: 5, bytes: 4 * (floats.parameter + floats.optimizer) });
  assert.equal(logical.level, "complete");
  assert.ok(physical.peak_bytes > logical.peak_bytes);
});

test("an H100's peak, and what was allocated before its recording", REAL, () => {
  const path = realTrace("pytorch/h100-qwen-full.json.gz");
  assertHas(json("memory", path).logical.devices[0], {
    device: "GPU 0",
    peak_bytes: 2088508416,
    before_recording_bytes: 984742400,
  });
  assert.match(
    text("memory", path).replace(/\s+/g, " "),
    /984,742,400 bytes were allocated before the recording began, and are not itemised/,
  );
});
