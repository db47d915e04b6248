// Perfetto's protobuf. tests/consumers/perfetto.test.mjs compares real files with Perfetto itself.
import assert from "node:assert/strict";
import { test } from "node:test";
import { span } from "./events.mjs";
import {
  ANNOTATED,
  begin,
  compressed,
  double,
  end,
  fixed,
  instant,
  LEGACY,
  message,
  opening,
  packets,
  processTrack,
  sample,
  slice,
  stepped,
  thread,
  track,
} from "./perfetto.mjs";
import { assertRefused, assertTop, bytesFrom, issuesOf, json, query, text, top } from "./weft.mjs";

const spansOf = (trace) =>
  query(trace, "select name, start_ns, duration_ns from spans order by start_ns, depth");
const arrowsOf = (trace) =>
  query(
    trace,
    "select a.name, b.name from flows, spans a, spans b where a.id = from_span_id and b.id = to_span_id order by 1, 2",
  );
const MAIN = thread(1, 7, 8, "main");

test("events may come before their tracks, and out of order", () => {
  const trace = packets(
    end(9000, 2),
    slice(2000, 3000, 2, "inner"),
    track(2, 3, "queue"),
    begin(1000, 2, "outer"),
    processTrack(3, 7, "app"),
    slice(0, 1000, 5, "gemm", { 22: "kernel" }),
    track(5, 4, "stream"),
    track(4, 0, "GPU 1"),
  );
  assertTop([trace], { outer: [1, 8, 5], inner: [1, 3, 3], gemm: [1, 1, 1] });
  assert.deepEqual(query(trace, "select process_name, name, side from tracks"), [
    ["app", "queue", "host"],
    ["GPU 1", "stream", "device"],
  ]);
});

test("each sequence has its own names and incremental clock, until it is cleared", () => {
  const trace = packets(
    [MAIN, thread(2, 7, 9, "other"), opening(2, 1, 100, "a"), opening(3, 2, 200, "b")],
    stepped(2, 0, 5),
    stepped(3, 1, 7),
    { ...MAIN, 10: 2, 8: 10 },
    stepped(2, 2, 3),
    opening(4, 1, 300, "c"),
    { ...opening(4, 1, 400, "d"), 42: 0 },
    stepped(4, 0, 1),
  );
  assert.deepEqual(spansOf(trace), [
    ["a", 0, 5000],
    ["a", 17000, 3000],
    ["b", 101000, 7000],
    ["d", 300000, 1000],
  ]);
  assert.deepEqual(issuesOf(top(trace)), {});
});

test("a time takes the latest snapshot before it, through other clocks if need be", () => {
  const snapshot = (...pairs) => ({ 6: { 1: pairs.map(([id, time]) => ({ 1: id, 2: time })) } });
  const on = (clock, list) => list.map((packet) => ({ ...packet, 58: clock }));
  const trace = packets(
    [MAIN, ...slice(1000, 1, 1, "boot")],
    on(200, slice(15, 2, 1, "chained")),
    [snapshot([200, 0], [3, 100]), snapshot([3, 100], [6, 1000]), snapshot([3, 200], [6, 5000])],
    on(3, [...slice(150, 3, 1, "before"), ...slice(250, 4, 1, "after")]),
    on(201, [instant(5, 1, "unrelated")]),
  );
  assert.deepEqual(spansOf(trace), [
    ["boot", 0, 1],
    ["chained", 15, 2],
    ["before", 50, 3],
    ["after", 4050, 4],
  ]);
  assert.deepEqual(issuesOf(top(trace)), { unrelated_clock: 1 });
  assertTop([packets(MAIN, on(3, slice(0, 2000, 1, "alone")))], { alone: [1, 2, 2] });
});

test("state carries across compressed packets", () => {
  const zstd = { 133: bytesFrom("zstd", [], { input: packets(stepped(2, 1, 7)) }) };
  const trace = packets(
    compressed(MAIN, opening(2, 1, 0, "a")),
    compressed(stepped(2, 0, 5)),
    zstd,
  );
  assertTop([trace], { a: [2, 12, 12] });
  const broken = compressed(slice(0, 1, 1, "lost"));
  broken[50].fill(0xff, 2);
  assertTop([Buffer.concat([trace, packets(broken)])], { a: [2, 12, 12] }, { corrupt_data: 1 });
});

test("counters: plain, scaled, incremental, and riding on other events", () => {
  const trace = packets(
    [
      MAIN,
      processTrack(2, 7, "app"),
      track(3, 2, "load", { 8: {} }),
      track(4, 1, "cpu", { 8: { 4: 10, 5: 1 } }),
    ],
    [sample(0, 3, { 44: double(0.5) }), sample(1, 3, { 30: -2 })],
    [instant(2, 1, "a", { 31: 4, 12: 3 }), instant(3, 1, "b", { 31: 4, 12: 4 })],
    { ...sample(4, 4, { 30: 1 }), 13: 1 },
  );
  const cpu = "cpu (main 8)";
  assert.deepEqual(query(trace, "select name, value from counters order by time_ns"), [
    ["load", 0.5],
    ["load", -2],
    [cpu, 30],
    [cpu, 70],
    [cpu, 10],
  ]);
});

test("a flow joins the very slices that carry it, and an end frees its id", () => {
  const trace = packets(
    [MAIN, begin(0, 1, "around")],
    slice(0, 5, 1, "a", { 47: fixed(2n ** 63n + 5n) }),
    slice(10, 5, 1, "b", { 47: fixed(2n ** 63n + 5n) }),
    slice(20, 5, 1, "c", { 48: fixed(2n ** 63n + 5n) }),
    slice(30, 5, 1, "d", { 47: fixed(2n ** 63n + 5n), 36: Buffer.from([3, 4]) }),
    slice(40, 5, 1, "e", { 42: 4 }),
    end(50, 1),
  );
  assert.deepEqual(arrowsOf(trace), [
    ["a", "b"],
    ["b", "c"],
    ["d", "e"],
  ]);
});

test("annotations are arguments, and an environment is withheld", () => {
  assert.deepEqual(Object.fromEntries(query(ANNOTATED, "select key, value from arguments")), {
    word: "interned",
    negative: -3,
    ratio: 0.25,
    pointer: "0xff",
    list: '[1, "x\\"", {"on":true}]',
    "dict.size": 4,
    "dict.env": "(withheld)",
    "old.k": 9,
    "old.env": "(withheld)",
    "json.n": 2,
    "json.env": "(withheld)",
    "source.file_name": "a.c",
    "source.line_number": 12,
  });
  assert.doesNotMatch(text("convert", ANNOTATED, "--to", "chrome"), /secret/);
});

test("faults in arguments are counted alike, whichever arguments a command keeps", () => {
  const bad = Buffer.from([0x61, 0xff]);
  const annotations = [
    { 10: "text", 6: bad },
    { 10: "list", 12: [{ 6: bad }, { 6: bad }, { 17: 404 }] },
    { 10: "old", 8: { 2: bad, 3: { 8: bad } } },
  ];
  const trace = packets(
    MAIN,
    { 13: 1, 12: { 4: { 1: 1, 2: bad } } },
    slice(0, 5, 1, "a", { 4: annotations, 34: 1 }),
    slice(5, 5, 1, "a", { 34: 1 }),
    slice(10, 5, 1, "a", { 33: { 3: bad } }),
  );
  // Five in the annotations, one in the interned location, and one in the other.
  for (const words of ["top", "top --group arg:text", "top --group arg:list", "dump"]) {
    const issues = issuesOf(json(...words.split(" "), trace));
    assert.deepEqual(issues, { dangling_reference: 1, invalid_utf8: 7 }, words);
  }
  assert.deepEqual(query(trace, "select value from arguments where key = 'text'"), [["a\ufffd"]]);
});

test("typed fields are left out, and counted", () => {
  const trace = packets(
    MAIN,
    slice(0, 1000, 1, "a", { 38: { 1: "a mojo interface" }, 1017: { 1: 5 } }),
    slice(1000, 1000, 1, "a", { 4: { 10: "message", 14: { 1: 5 } } }),
    slice(2000, 1000, 1, "a", { 6: { 7: "the scope of a legacy id" } }),
  );
  assertTop([trace], { a: [3, 3, 3] }, { unused_field: 4 });
});

test("legacy events", () => {
  const times = { outer: [1, 10, 6], inner: [1, 4, 4], request: [1, 10, 10], elsewhere: [1, 2, 2] };
  assertTop([LEGACY], times, { unused_event_kind: 1 });
  assert.deepEqual(arrowsOf(LEGACY), [["inner", "elsewhere"]]);
  assert.deepEqual(query(LEGACY, "select name, time_ns, value from counters"), [
    ["heap.used", 4000, 64],
  ]);
  assert.deepEqual(query(LEGACY, "select name from tracks"), [["old"], ["thread 11"], ["net"]]);
});

test("after a reported loss, events that need their sequence wait for it to be cleared", () => {
  const trace = packets(
    [MAIN, opening(2, 1, 0, "a"), ...stepped(2, 0, 5), { 10: 2, 42: 1 }, ...stepped(2, 1, 5)],
    [{ ...opening(2, 1, 50, "b"), 42: 0 }, ...stepped(2, 0, 3)],
  );
  assertTop([trace], { a: [1, 5, 5], b: [1, 3, 3] }, { lost_packets: 1, lost_context: 2 });
});

test("a cut keeps every whole packet, and damage costs only what it covers", () => {
  const [first, second] = [
    packets(MAIN, slice(0, 2000, 1, "a")),
    packets(slice(5000, 3000, 1, "b")),
  ];
  for (let kept = 1; kept < packets(begin(5000, 1, "b")).length; kept += 3) {
    assertTop(
      [Buffer.concat([first, second.subarray(0, kept)])],
      { a: [1, 2, 2] },
      { truncated_file: 1 },
    );
  }
  for (const garbage of [
    Buffer.alloc(300_000),
    Buffer.from("\n\x05hello\n\x7f"),
    Buffer.from([10, 255, 255, 3]),
  ]) {
    assertTop(
      [Buffer.concat([first, garbage, second])],
      { a: [1, 2, 2], b: [1, 3, 3] },
      { damaged_packet: 1 },
    );
  }
  const steps = [
    packets(MAIN, opening(2, 1, 0, "a"), stepped(2, 0, 5)),
    Buffer.alloc(9),
    packets(stepped(2, 1, 5)),
  ];
  assertTop([Buffer.concat(steps)], { a: [1, 5, 5] }, { damaged_packet: 1, lost_context: 2 });
});

test("a system trace says what it holds", () => {
  const system = [{ 1: { 1: 0 } }, { 1: { 1: 1 } }, { 66: { 1: 0 } }, { 33: {} }];
  assertRefused(
    ["top", packets(system)],
    /no track events\. It holds ftrace events \(2 packets\), perf samples \(1 packet\);/,
  );
  assertRefused(["top", packets(MAIN)], /Perfetto trace with no events/);
  assertTop(
    [packets(system, MAIN, slice(0, 1000, 1, "a"))],
    { a: [1, 1, 1] },
    { unused_event_kind: 3 },
  );
});

test("JSON that starts with a newline, and other protobuf, are not taken for it", () => {
  assertTop([Buffer.from(`\n${JSON.stringify([span("a", 0, 1)])}`)], { a: [1, 1, 1] });
  assertRefused(
    [
      "top",
      message({
        1: [
          { 1: 1, 2: 2 },
          { 1: 3, 2: 4 },
        ],
      }),
    ],
    /not a trace/,
  );
});
