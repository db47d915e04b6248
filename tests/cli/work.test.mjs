// Only work enters a share, and a name has one share wherever it is shown.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { event, kernel, span } from "./events.mjs";
import {
  columns,
  issuesOf,
  json,
  REAL,
  realTrace,
  summary,
  text,
  top,
  writeFolder,
  writeTrace,
} from "./weft.mjs";

const onStream = (cat, name, ts, dur) => ({ ...kernel(name, 0, ts, dur), cat });
const sharesOf = ({ rows }) => Object.fromEntries(columns(rows, "name", "self_share"));
const ask = (path, query) => Object.values(json("sql", path, query).rows[0]);

function converted(path, name) {
  const output = join(writeFolder(), name);
  text("convert", path, "-o", output);
  return output;
}

const ANNOTATED = [
  onStream("gpu_user_annotation", "block", 0, 200),
  kernel("gemm", 1, 10, 60),
  kernel("act", 2, 100, 20),
  onStream("cuda_sync", "Stream Sync", 200, 500),
  kernel("act", 3, 700, 20),
];

test("annotations and waits keep their rows, and enter no share", () => {
  assert.deepEqual(
    columns(top(ANNOTATED).rows, "name", "is_work", "self_ns", "share", "self_share"),
    [
      ["Stream Sync", false, 500_000, null, null],
      ["block", false, 120_000, null, null],
      ["gemm", true, 60_000, 0.6, 0.6],
      ["act", true, 40_000, 0.4, 0.4],
    ],
  );
  assert.match(text("top", ANNOTATED), /^block +not work /m);
  assert.deepEqual(sharesOf(summary(ANNOTATED)), { gemm: 0.6, act: 0.4 });
  assert.deepEqual(ask(ANNOTATED, "select sum(self_ns) from spans where is_work"), [100_000]);
});

test("a track's work is a row apart from the rest of it", () => {
  assert.deepEqual(
    columns(top(ANNOTATED, "--group", "track").rows, "is_work", "self_ns", "share"),
    [
      [false, 620_000, null],
      [true, 100_000, 1],
    ],
  );
});

test("trees and folded stacks weigh work alone", () => {
  const rowsOf = (...words) =>
    columns(json("tree", ANNOTATED, ...words).rows, "name", "depth", "share");
  assert.deepEqual(rowsOf(), [
    ["block", 0, null],
    ["gemm", 1, 0.6],
    ["act", 1, 0.2],
    ["act", 0, 0.2],
    ["Stream Sync", 0, null],
  ]);
  assert.deepEqual(rowsOf("--inverted", "--depth", "1"), [
    ["gemm", 0, 0.6],
    ["act", 0, 0.4],
    ["Stream Sync", 0, null],
    ["block", 0, null],
  ]);
  assert.equal(
    readFileSync(converted(ANNOTATED, "out.folded"), "utf8"),
    "[device];act 20000\n[device];block;act 20000\n[device];block;gemm 60000\n",
  );
});

test("a zone loses self time to the work in an annotation, and none to the annotation", () => {
  const zone = {
    ...span("pass", 0, 100, { pid: 0, tid: 7 }),
    args: { "weft.kind": "device_zone" },
  };
  const events = [
    zone,
    onStream("gpu_user_annotation", "block", 10, 80),
    kernel("gemm", 1, 20, 30),
  ];
  assert.deepEqual(sharesOf(top(events)), { pass: 0.7, gemm: 0.3, block: null });
  assert.deepEqual(sharesOf(summary(events)), { pass: 0.7, gemm: 0.3 });
});

test("async spans are work only where no thread has any", () => {
  const request = [event("b", "request", 0, { id: 1 }), event("e", "request", 900, { id: 1 })];
  const events = [...request, span("parse", 0, 30), span("reply", 800, 10)];
  assert.deepEqual(sharesOf(top(events)), { request: null, parse: 0.75, reply: 0.25 });
  assert.deepEqual(sharesOf(summary(events)), { parse: 0.75, reply: 0.25 });
  assert.deepEqual(sharesOf(top(request)), { request: 1 });
});

test("Bazel's critical path is a repeat, in any format", () => {
  const path = writeTrace([
    span("a.cc", 0, 600, { tid: 30, cat: "action processing" }),
    span("b.cc", 0, 400, { tid: 31, cat: "action processing" }),
    span("action 'a.cc'", 0, 600, { tid: 0, cat: "critical path component" }),
  ]);
  for (const one of [
    path,
    ...["a.weft", "a.json", "a.pftrace"].map((name) => converted(path, name)),
  ]) {
    assert.deepEqual(columns(top(one).rows, "name", "count", "share"), [
      ["a.cc", 1, 0.6],
      ["b.cc", 1, 0.4],
      ["action 'a.cc'", 1, null],
    ]);
    assert.deepEqual(sharesOf(summary(one)), { "a.cc": 0.6, "b.cc": 0.4 });
  }
});

const ZERO_MS = 1_700_000_000_000;
const line = (output, start, end, stamp = end) =>
  `${start}\t${end}\t${ZERO_MS + stamp}000000\t${output}\t${output.split(".")[0]}\n`;
const logOf = (lines, version = 5) => `# ninja log v${version}\n${lines.join("")}`;
const unit = (...headers) => [
  ...headers.map((detail, index) => span("Source", 10 * index, 10, { args: { detail } })),
  span("ExecuteCompiler", 0, 60_000, { args: { detail: "" } }),
];

test("a Ninja command is a repeat only beside its compiler's trace", () => {
  const log = logOf([line("a.o", 0, 10), line("sub/a.o", 0, 61), line("sub/a", 61, 91)]);
  const folder = writeFolder({ ".ninja_log": log, "sub/a.json": unit() });
  const expected = { ExecuteCompiler: 0.6, "sub/a": 0.3, "a.o": 0.1, "sub/a.o": null };
  assert.deepEqual(sharesOf(top(folder)), expected);
  assert.deepEqual(sharesOf(top(converted(folder, "build.weft"))), expected);
  assert.equal(summary(folder).build.commands.length, 3);
});

test("traces that were gathered in one folder are matched by name", () => {
  const log = logOf([line("sub/a.cc.o", 0, 61), line("app", 61, 101)]);
  const folder = writeFolder({ ".ninja_log": log, "traces/a.cc.json": unit() });
  assert.deepEqual(sharesOf(top(folder)), { ExecuteCompiler: 0.6, app: 0.4, "sub/a.cc.o": null });
});

const DAY_MS = 86_400_000;
const LOGS = {
  "is rewritten in no order": [
    [
      line("c.o", 2000, 3000),
      line("a.o", 0, 1000),
      line("old.o", 0, 1500, -DAY_MS),
      line("c.d", 2000, 3000),
      line("b.o", 1000, 2000),
    ],
    "a.o b.o c.o",
  ],
  "has a short build before a long one": [
    [line("gen", 0, 300, -DAY_MS), line("a.o", 0, 5000), line("app", 5000, 7000)],
    "a.o app",
  ],
  "has one build straight after another": [
    [line("a.o", 0, 900, -20), line("b.o", 0, 100), line("app", 100, 200)],
    "app b.o",
  ],
  "has an output that kept its time": [
    [line("a.o", 0, 100), line("copy", 100, 200, -DAY_MS), line("app", 200, 300)],
    "a.o app copy",
  ],
  "stamps starts, and has a short build just before": [
    [line("gen", 0, 300, -2000), line("a.o", 0, 5000, 0)],
    "a.o",
    7,
  ],
  "stamps starts, and is rewritten": [
    [line("b.o", 900, 2000, 900), line("old.o", 0, 9, -DAY_MS), line("a.o", 0, 900, 0)],
    "a.o b.o",
    7,
  ],
  "stamped starts, until restat stamped its outputs": [
    [line("b.o", 900, 2000), line("old.o", 0, 9, -DAY_MS), line("a.o", 0, 900)],
    "a.o b.o",
    7,
  ],
};

for (const [title, [lines, outputs, version]] of Object.entries(LOGS)) {
  test(`the latest build is found in a Ninja log that ${title}`, () => {
    const { commands } = summary(Buffer.from(logOf(lines, version))).build;
    assert.equal(
      commands
        .map(({ name }) => name)
        .sort()
        .join(" "),
      outputs,
    );
  });
}

test("a header is one row under any spelling, and two headers are never one", () => {
  const folder = writeFolder({
    "src/a.json": unit("../include/common.h", "./config.h", "sys/types.h", "../lib/x.h"),
    "src/b/b.json": unit("../../include/common.h", "/p/zlib/config.h", "../../lib/x.h"),
    "src/c.json": unit("/p/src/../include/./common.h", "/usr/include/sys/types.h", "C:\\p\\w.h"),
    "src/d.json": unit("C:\\p\\src\\../w.h"),
  });
  const { headers } = summary(folder, "--all").build;
  assert.deepEqual(Object.fromEntries(columns(headers, "name", "count")), {
    "/p/include/common.h": 3,
    "../lib/x.h": 2,
    "C:\\p\\w.h": 2,
    "config.h": 1,
    "/p/zlib/config.h": 1,
    "sys/types.h": 1,
    "/usr/include/sys/types.h": 1,
  });
});

test("a declaration that runs into an include shares no self time with it", () => {
  const include = (ph, ts) => event(ph, "Source", ts, { cat: "Source", id: 0 });
  const answer = top([
    include("b", 30),
    include("e", 80),
    span("Parse", 10, 30),
    span("Frontend", 0, 100),
  ]);
  assert.deepEqual(columns(answer.rows, "name", "total_ns", "self_ns"), [
    ["Source", 50_000, 50_000],
    ["Frontend", 100_000, 30_000],
    ["Parse", 30_000, 20_000],
  ]);
  assert.deepEqual(issuesOf(answer), {});
});

test("clang 19's self times add up to the compile, in any format", REAL, () => {
  const path = realTrace("chrome/clang19-time-trace.json.gz");
  for (const one of [
    path,
    ...["a.weft", "a.json", "a.pftrace"].map((name) => converted(path, name)),
  ]) {
    assert.deepEqual(ask(one, "select sum(self_ns) from spans where is_work"), [569_486_000]);
  }
});

test("bazel-remote's critical path is 291 s of repeats", REAL, () => {
  const query = "select round(sum(duration_ns) / 1e9) from spans where not is_work";
  assert.deepEqual(ask(realTrace("chrome/bazel-remote.json.gz"), query), [291]);
});

test("a100-ddp-nccl's all-reduce has 28.3% in every command", REAL, () => {
  const path = realTrace("pytorch/a100-ddp-nccl.json.gz");
  for (const words of [["summary"], ["top"], ["tree"], ["tree", "--inverted"], ["gpu"]]) {
    const { rows } = json(...words, path, "--all");
    const row = rows.find((one) => (one.name ?? one.label).startsWith("ncclKernel_AllReduce"));
    assert.equal(
      (row.share ?? row.self_share ?? row.gpu_share).toFixed(3),
      "0.283",
      words.join(" "),
    );
  }
});
