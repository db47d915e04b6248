// The .kuitrace reader and `weft frames`. Times are in microseconds, and the budget is 10 ms.
import assert from "node:assert/strict";
import { test } from "node:test";
import { SMALL, series, span, step } from "./events.mjs";
import { Kui } from "./kui.mjs";
import { at, capture } from "./tracy.mjs";
import {
  assertHas,
  assertRefused,
  assertTop,
  columns,
  issuesOf,
  json,
  namesOf,
  summary,
  text,
  top,
} from "./weft.mjs";

const frames = (...words) => json("frames", "--all", ...words);
const verdictsOf = (...words) => frames(...words).rows.map((row) => row.verdict);
const meansOf = (rows) => Object.fromEntries(rows.map((row) => [row.name, row.mean_ns / 1000]));

test("the format's own example", () => {
  const hex =
    "4b554954524143450100 020701056275696c64 0403000100 080b1400010001009003000000 0605d40701010c";
  const file = Buffer.from(hex.replaceAll(" ", ""), "hex");
  assertTop([file], { build: [1, 400, 400] });
  assertHas(frames(file).rows[0], {
    frame: 1,
    start_ns: 0,
    work_ns: 500_000,
    render_ns: null,
    verdict: null,
  });
});

test("all eighteen records are read", () => {
  const kui = new Kui().track(2, "decoder").track(2, "ignored");
  kui.input(5, "key").event(6, "click").wake(7, "net").request(8, "blink").sleep(9).woke(10);
  kui.begin(20, 1, "key", "wake: net").holder(1, "animate", "spinner").counter(21, 1, "glyphs", 4);
  kui.span(22, "decode", 5, { track: 2, origin: kui.idOf("video") + 2 }).gauge(23, "heap", 1.5);
  kui.mark(24, 2, "seek").note(25, "hello").placement(26, "params").end(30, 1).present(40, 1, 6, 4);
  const answer = summary(kui.file);
  assertHas(answer, { format: "kui trace", instant_count: 9, counter_count: 2, frame_count: 1 });
  assert.deepEqual(issuesOf(answer), {});
  assert.deepEqual(namesOf(top(kui.file, "--group", "category", "--thread", "decoder")), ["video"]);
  assertHas(frames(kui.file).rows[0], {
    work_ns: 16_000,
    wait_ns: 4000,
    causes: "key, wake: net",
    holders: "animate spinner",
  });
});

test("a child is written before its parent, and a name may be defined again", () => {
  const kui = new Kui().span(10, "inner", 5).span(10, "old", 5);
  kui.record(2, kui.idOf("old"), 3, ...Buffer.from("new"));
  assertTop([kui.file], { inner: [1, 5, 5], new: [1, 5, 0] });
});

test("an unknown tag and spare bytes are skipped, and a short body still moves the time", () => {
  const kui = new Kui().record(99, 50, 1, 2).timed(8, 100, 0).timed(6, 100, 7, 1, 1);
  kui.timed(4, 110, 1, 0, 9, 9).end(150, 1);
  const answer = frames(kui.file);
  assertHas(answer.rows[0], { start_ns: 110_000, work_ns: 40_000 });
  assert.deepEqual(issuesOf(answer), {
    unused_event_kind: 1,
    malformed_event: 1,
    unmatched_end: 1,
  });
});

test("a file cut at any byte keeps its whole records", () => {
  const kui = new Kui().frame(0, 1, 100);
  const wholeLength = kui.file.length;
  const { file } = kui.frame(200, 2, 100);
  for (let length = wholeLength + 1; length < file.length; length++) {
    const answer = frames(file.subarray(0, length));
    assert.equal(answer.health.level, "partial");
    assert.deepEqual(
      answer.rows.map((row) => row.work_ns).slice(0, 2),
      [100_000, null].slice(0, answer.rows.length),
    );
  }
  assertRefused([Buffer.from("KUITRACE\x02\x00")], /version 2/);
});

test("each verdict, with its reason", () => {
  const kui = new Kui().frame(0, 1, 5000);
  kui.input(6000, "key").sleep(7000).frame(16_001, 2, 20_000);
  kui.span(40_000, "save", 4000, { origin: 1 }).frame(56_002, 3, 1000);
  kui
    .begin(60_000, 4)
    .span(61_000, "measure", 6000, { origin: 1 })
    .span(60_500, "layout", 7000)
    .end(68_000, 4)
    .present(75_000, 4, 2001, 4000);
  kui.begin(80_000, 5).span(80_000, "build", 6000, { cpu: 3999 }).end(86_000, 5);
  kui.begin(90_000, 6).end(91_000, 6, 2);
  kui.input(92_000, "key").frame(102_000, 7, 10_000).begin(113_000, 8);
  const { rows, over_budget } = frames(kui.file);
  assert.deepEqual(columns(rows, "verdict", "reason"), [
    ["fine", "50.0% of the budget"],
    ["late", "an input waited 10.0 ms for it, and the loop went to sleep meanwhile"],
    ["blocked", "the loop was awake for the 20.0 ms before it, 16.0 ms of that in no span"],
    ["slow", "1.00 µs over; largest phase layout (7.00 ms); most self time in measure (6.00 ms)"],
    ["waited", "its spans took 6.00 ms, but only 4.00 ms of CPU time"],
    ["wasted", "it drew nothing new"],
    ["fine", "100.0% of the budget"],
    [null, null],
  ]);
  assert.equal(over_budget, 2);
  assert.match(summary(kui.file).findings[1].message, /^3 of 8 frames missed the budget/);
});

test("without a record of the loop, a long gap is not called blocked", () => {
  const answer = frames(new Kui().frame(0, 1, 100).frame(90_000, 2, 100).file);
  assert.deepEqual(columns(answer.rows, "verdict").flat(), ["fine", "fine"]);
  assertHas(answer.gaps, { total_ns: 89_900_000, asleep_ns: null, busy_ns: null });
});

test("a burn is thirty frames close together without input", () => {
  const run = (count, pacing, causeOf = () => "caret") => {
    const kui = new Kui();
    for (let frame = 0; frame < count; frame++) {
      kui.frame(frame * pacing, frame, 100, causeOf(frame));
    }
    return columns(frames(kui.file).burns, "first_frame", "frames");
  };
  assert.deepEqual(run(30, 100_000), [[0, 30]]);
  assert.deepEqual(run(29, 100_000), []);
  assert.deepEqual(run(30, 100_001), []);
  assert.deepEqual(
    run(70, 1000, (frame) => (frame === 20 ? "wheel" : "caret")),
    [[21, 49]],
  );
});

test("phases, gaps, the input's path and counters", () => {
  const kui = new Kui()
    .begin(0, 1)
    .span(0, "build", 300)
    .span(300, "build", 100, { origin: 1 })
    .end(1000, 1);
  kui.sleep(1100).woke(1600).input(1650, "key").span(1700, "handler", 200, { origin: 1 });
  kui
    .begin(2000, 2, "key")
    .span(2000, "build", 500)
    .counter(2100, 2, "glyphs", 9)
    .end(2600, 2)
    .present(3000, 2, 250, 150);
  kui.gauge(10, "heap", 7).gauge(2500, "heap", 3);
  const answer = frames(kui.file);
  assert.deepEqual(meansOf(answer.phases), {
    build: 400,
    handler: 100,
    render: 250,
    "vsync wait": 150,
  });
  assert.deepEqual(answer.gaps, { total_ns: 1e6, handlers_ns: 2e5, asleep_ns: 5e5, busy_ns: 3e5 });
  assert.deepEqual(meansOf(answer.input_path), {
    "to handler": 50,
    handler: 200,
    "to frame": 100,
    frame: 600,
    "to present call": 400,
    "input to present": 1350,
  });
  assert.deepEqual(columns(answer.counters, "name", "mean", "max", "last"), [
    ["glyphs", 4.5, 9, null],
    ["heap", 5, 7, 3],
  ]);
  assert.deepEqual(answer.causes, [{ name: "key", count: 1 }]);
});

const TICKS = series(
  "tick",
  Array.from({ length: 40 }, (_, index) => (index === 6 ? 900 : 100 + index)),
);

test("any span can be the frame, and gets only the verdicts that it has evidence for", () => {
  const answer = frames(TICKS, "--frame-span", "tick", "--budget", "0.2ms");
  assertHas(answer.verdicts, { slow: 1, fine: 39, burn: 0 });
  // Sorted, place round(0.95 * 39) = 37 holds 138.
  assertHas(answer.work, { p95_ns: 138_000, max_ns: 900_000 });
  assert.deepEqual(new Set(verdictsOf(TICKS, "--frame-span", "tick")), new Set([null]));
  assert.deepEqual(
    columns(json("frames", TICKS, "--frame-span", "tick", "--top", 2).rows, "frame").flat(),
    [7, 40],
  );
});

test("steps and Tracy's marks are frames", () => {
  assert.deepEqual(columns(frames([step(4, 0, 10), step(5, 10, 30)]).rows, "frame", "work_ns"), [
    [4, 10_000],
    [5, 30_000],
  ]);
  const marks = capture(
    ...[10, 26, 60].map((time) => at("frame", time)),
    ...[20, 25].map((time) => at("frame", time, { name: "audio" })),
  );
  assert.deepEqual(verdictsOf(marks, "--budget", "20ns"), ["fine", "slow"]);
  assert.equal(frames(marks, "--frame-span", "audio").rows[0].work_ns, 5);
});

test("one frame is explained against the median one", () => {
  const events = [...TICKS, span("collect garbage", TICKS[6].ts + 10, 700)];
  const answer = json("frames", events, "--frame-span", "tick", "--frame", 7);
  assertHas(answer.typical, { work_ns: 120_000 });
  assert.deepEqual(columns(answer.span_changes, "name", "change_ns"), [
    ["collect garbage", 700_000],
    ["tick", 80_000],
  ]);
  assert.match(text("frames", events, "--frame-span", "tick", "--frame", 7), /^Frame 7 .*900 µs/);
});

test("what is not there is refused with what to do", () => {
  assertRefused(["frames", SMALL], /--frame-span/);
  assertRefused(["frames", SMALL, "--frame-span", "tick"], /no selected span is named "tick"/);
  assertRefused(["frames", TICKS, "--frame-span", "tick", "--frame", 99], /no frame 99.*last 40/);
});

test("a burn that the selected time cuts is one burn for each trace", () => {
  const runOf = (...causes) => {
    const kui = new Kui();
    for (let frame = 1; frame <= 40; frame++) {
      kui.frame(frame * 10_000, frame, 1000, ...causes);
    }
    return kui.file;
  };
  const burnsOf = (...traces) =>
    columns(frames(...traces, "--since", "205ms").burns, "first_frame", "frames");
  assert.deepEqual(burnsOf(runOf("key"), runOf("caret")), [[21, 20]]);
  assert.deepEqual(burnsOf(runOf("caret"), runOf("caret")), [
    [21, 20],
    [21, 20],
  ]);
});

test("what a frame notes twice counts for one frame", () => {
  const kui = new Kui().begin(100, 1, "key", "key");
  kui.counter(110, 1, "rows", 3).counter(120, 1, "rows", 4).end(200, 1).frame(300, 2, 100);
  const { causes, counters } = frames(kui.file);
  assert.deepEqual(columns(causes, "name", "count"), [["key", 1]]);
  assertHas(counters[0], { name: "rows", min: 0, max: 7, mean: 3.5 });
});

test("--top limits a frame's changes in CSV too", () => {
  const trace = [step(1, 0, 100), span("a", 10, 10), span("b", 30, 40), step(2, 100, 50)];
  const printed = text("frames", trace, "--frame", 1, "--top", 1, "--format", "csv");
  assert.match(printed, /^name,.*\r?\nb,.*\r?\n$/);
});
