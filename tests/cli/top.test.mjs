import assert from "node:assert/strict";
import { test } from "node:test";
import { event, kernel, launch, SMALL, series, span, step, threadName } from "./events.mjs";
import { assertHas, assertTop, columns, json, namesOf, text, top, writeTrace } from "./weft.mjs";

const upTo = (last) => Array.from({ length: last }, (_, index) => index + 1);

test("a row has every figure, with percentiles by nearest rank", () => {
  const answer = top(series("work", upTo(200).reverse()));
  assert.equal(answer.schema, "weft.top/1");
  assertHas(answer.rows[0], {
    name: "work",
    side: "host",
    count: 200,
    total_ns: 20_100_000,
    outer_ns: 20_100_000,
    self_ns: 20_100_000,
    mean_ns: 100_500,
    min_ns: 1000,
    p50_ns: 100_000,
    p90_ns: 180_000,
    p99_ns: 198_000,
    max_ns: 200_000,
  });
});

test("there are 20 rows unless --top or --all says otherwise", () => {
  const events = upTo(30).map((number) => span(`name ${number}`, number * 100, number));
  assert.equal(json("top", events).rows.length, 20);
  assert.equal(json("top", events, "--all").rows.length, 30);
  const two = json("top", events, "--top", 2);
  assert.deepEqual([namesOf(two), two.omitted_rows], [["name 30", "name 29"], 28]);
  assert.match(text("top", events, "--top", 2), /28 more/);
});

test("--sort orders by each key, largest first, and by name", () => {
  const events = [
    ...series("many", Array(200).fill(9), 0, { tid: 1 }),
    ...series("steady", [40, 40], 0, { tid: 2 }),
    ...series("spiky", [...Array(150).fill(1), 900], 0, { tid: 3 }),
    ...series("tail", [...Array(20).fill(2), 500], 0, { tid: 4 }),
    ...series("uneven", [1, 1, 1, 300], 0, { tid: 5 }),
    ...upTo(30).map((depth) => span("deep", depth, 100 - 2 * depth, { tid: 6 })),
  ];
  for (const key of [
    "self",
    "total",
    "outer",
    "count",
    "mean",
    "min",
    "p50",
    "p90",
    "p99",
    "max",
  ]) {
    const values = columns(top(events, "--sort", key).rows, key === "count" ? key : `${key}_ns`);
    assert.deepEqual(
      values,
      [...values].sort(([left], [right]) => right - left),
      key,
    );
  }
  assert.deepEqual(top(events), top(events, "--sort", "self"));
  assert.deepEqual(namesOf(top(events, "--sort", "name")), namesOf(top(events)).sort());
  assert.deepEqual(namesOf(json("top", events, "--sort", "total", "--top", 1)), ["deep"]);
});

const SERVER = [
  threadName(1, "Listener"),
  threadName(12, "Worker"),
  span("Request", 0, 100, { cat: "net", args: { route: "/a" } }),
  span("parse", 10, 20, { cat: "cpu", args: { route: "/a", size: 7 } }),
  span("query", 40, 30, { cat: "cpu", args: { route: "/b", size: [2, 3] } }),
  span("query", 50, 45, { cat: "disk", tid: 12 }),
];

test("--group category", () => {
  const times = { net: [1, 100, 50], cpu: [2, 50, 50], disk: [1, 45, 45] };
  assertTop([SERVER, "--group", "category"], times);
});

test("--group track", () => {
  const { rows } = top(SERVER, "--group", "track");
  assert.deepEqual(columns(rows, "count", "outer_ns").flat(), [3, 100_000, 1, 45_000]);
  assert.match(namesOf({ rows }).join(), /Listener.*,.*Worker/);
});

test("--group arg:KEY takes text, numbers and lists, and keeps spans without the key", () => {
  const routes = { "/a": [2, 120, 70], "/b": [1, 30, 30], "(no route)": [1, 45, 45] };
  assertTop([SERVER, "--group", "arg:route"], routes);
  const sizes = namesOf(top(SERVER, "--group", "arg:size")).map((name) => name.replace(" ", ""));
  assert.deepEqual(sizes.slice(1), ["[2,3]", "7"]);
});

test("--group arg:KEY sees the arguments of an end", () => {
  const events = [event("B", "get", 0), event("E", "get", 5, { args: { status: 404 } })];
  assertTop([events, "--group", "arg:status"], { 404: [1, 5, 5] });
});

test("--group arg:KEY finds a key however it is spelt", () => {
  const spellings = ['{"a/b": {"c": 1}}', '{"a/b.c": 1}', '{"a\\/b.c": 1}', '{"\\u0061/b.c": 1}'];
  const events = [...spellings, '{"a/b": 1}', '{"c": 1}'].map(
    (args, index) => `{"ph": "X", "name": "n", "ts": ${10 * index}, "dur": 2, "args": ${args}}`,
  );
  assertTop([writeTrace(`[${events}]`), "--group", "arg:a/b.c"], {
    1: [4, 8, 8],
    "(no a/b.c)": [2, 4, 4],
  });
});

test("--worst lists single spans, by duration or by self time", () => {
  const { rows } = json("top", SERVER, "--worst", "--top", 3);
  assert.deepEqual(columns(rows, "name", "duration_ns", "self_ns", "start_ns"), [
    ["Request", 100_000, 50_000, 0],
    ["query", 45_000, 45_000, 50_000],
    ["query", 30_000, 30_000, 40_000],
  ]);
  assert.match(rows[1].track, /Worker/);
  const wrapped = [span("wrapper", 0, 10), span("work", 0, 9)];
  assert.deepEqual(namesOf(top(wrapped, "--worst", "--sort", "self")), ["work", "wrapper"]);
});

test("--match takes plain text, and leaves self times alone", () => {
  assertTop([SERVER, "--match", "Req"], { Request: [1, 100, 50] });
  assertTop([SERVER, "--match", "req"], {});
  assertTop([SERVER, "--match", "q.*"], {});
  assertTop([SERVER, "--match", "req", "--ignore-case"], { Request: [1, 100, 50] });
  assertTop([[span("Übung", 0, 1)], "--match", "üB", "-i"], { Übung: [1, 1, 1] });
});

test("--thread takes an id or part of a name", () => {
  for (const words of [["12"], ["Work"], ["work", "-i"]]) {
    assertTop([SERVER, "--thread", ...words], { query: [1, 45, 45] });
  }
  assert.deepEqual(namesOf(top(SERVER, "--thread", "1", "--worst")), ["Request", "query", "parse"]);
});

test("--since and --until clip spans, in any unit from the trace's start", () => {
  const late = SMALL.map((one) => ({ ...one, ts: one.ts + 1e6 }));
  const middle = { main: [1, 30, 10], load: [1, 10, 10], draw: [1, 10, 10] };
  assertTop([late, "--since", "20us", "--until", "0.05ms"], middle);
  assertTop([late, "--since", "20000ns", "--until", "0.00005s"], middle);
  assertTop([late, "--until", "10µs"], { main: [1, 10, 10] });
  assertTop([late, "--since", "65us"], { main: [1, 35, 35] });
});

test("--step takes GPU work by its launch, however late it ran", () => {
  const events = [
    step(7, 0, 100),
    step(8, 100, 100),
    launch(0, 90, 5),
    launch(2, 110, 4),
    kernel("late", 0, 120, 30),
    kernel("later", "2", 190, 40),
  ];
  const first = { "ProfilerStep#7": [1, 100, 95], cudaLaunchKernel: [1, 5, 5], late: [1, 30, 30] };
  assertTop([events, "--step", 7], first);
  assertTop([events, "--step", 8, "--match", "late"], { later: [1, 40, 40] });
});

test("a long name is shortened, for display only", () => {
  const name = `void begin<${"float, ".repeat(60)}int>(end)`;
  const events = [span(name, 0, 1500)];
  assert.match(text("top", events), /^begin<float> .* 1\.50 ms/m);
  assert.deepEqual(namesOf(top(events)), [name]);
  assert.ok(text("top", events, "--format", "csv").includes(name));
});
