// The traces of tests/fixtures/damaged. Times are [count, total, self] in microseconds.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { assertHas, assertTop, columns, fixture, run, summary, text, top } from "./weft.mjs";

const damaged = (name) => fixture(`damaged/${name}.json`);
const leaf = (duration, count = 1) => [count, duration, duration];

const EXPECTED = {
  "clang19-async-source": {
    times: { ExecuteCompiler: [1, 100, 10], Frontend: [1, 90, 30], Source: [2, 90, 60] },
  },
  "epoch-ns-precision": { times: { outer: [1, 0.3, 0.22], a: leaf(0.05), b: leaf(0.03) } },
  "gpu-annotation-not-work": {
    times: { block: [1, 100, 30], gemm: leaf(40), act: leaf(30), nccl_sum: leaf(50) },
  },
  "gpu-timestamp-wrap": { times: { shadow: leaf(4) }, losses: { duration_out_of_range: 1 } },
  "graph-launch-fan-out": {
    times: {
      decode: [1, 120, 15],
      cudaGraphLaunch: leaf(10),
      cudaDeviceSynchronize: leaf(95),
      attn: leaf(60, 2),
      moe: leaf(30),
    },
  },
  "invalid-utf8": {
    times: { step: [1, 100, 50], "cfg.py(0): \ufffd\ufffd": leaf(20), matmul: leaf(30) },
    notes: { invalid_utf8: 1 },
  },
  "kernel-dur-overruns": {
    times: { attn: leaf(900045, 2), gemm: leaf(40, 2) },
    notes: { kernel_encloses_kernel: 1 },
  },
  "markup-in-names": {
    times: { "</script><b>bold</b>": [1, 30, 20], 'vec<pair<A, B>> "x" & <!--': leaf(10) },
  },
  "nan-inf": { times: { frame: leaf(16) }, notes: { non_finite_number: 4 } },
  "negative-dur-zero-ts": {
    times: { step: [1, 100, 70], op: leaf(30), gemm: leaf(25) },
    losses: { negative_duration: 1, zero_timestamp: 1 },
  },
  "overlapping-kernels": {
    times: { gemm: leaf(100), norm: leaf(50), add: leaf(10) },
    notes: { partial_overlap: 1 },
  },
  recursion: { times: { walk: [3, 240, 60], leaf: leaf(40) } },
  "reused-flow-id": {
    times: Object.fromEntries(
      ["send1", "recv1", "send2", "recv2", "send3", "recv3"].map((name) => [name, leaf(10)]),
    ),
    notes: { unmatched_flow: 2 },
  },
  "string-pid-tid": { times: { op: [1, 50, 45], launch: leaf(5), conv: leaf(40), copy: leaf(10) } },
  "truncated-mid-event": {
    times: { main: [1, 65, 20], load: leaf(20), draw: leaf(25) },
    losses: { truncated_file: 1, unclosed_span: 1 },
  },
  "unescaped-backslash": {
    times: { "app\\nets\\util.py(7): fit": [1, 40, 25], "ok\\path": leaf(15) },
    notes: { invalid_escape: 1 },
  },
  "unescaped-quote": {
    times: { step: [1, 100, 70], '{"mode": "fast"}(3): build': leaf(20), relu: leaf(10) },
    notes: { unescaped_quote: 1 },
  },
  "unterminated-array": { times: { parse: leaf(30), check: leaf(12) } },
};

test("every damaged fixture has its answers here", () => {
  const names = Object.keys(EXPECTED).map((name) => `${name}.json`);
  assert.deepEqual(readdirSync(fixture("damaged")).sort(), names.sort());
});

for (const [name, { times, notes, losses }] of Object.entries(EXPECTED)) {
  test(`${name} has the right times, issues and exit statuses`, () => {
    assertTop([damaged(name)], times, { ...notes, ...losses });
    assert.equal(run(["check", damaged(name), "--strict"]).status, losses ? 1 : 0);
    assert.equal(run(["check", damaged(name), "--strict=notes"]).status, losses || notes ? 1 : 0);
  });
}

test("starts at epoch scale keep their nanoseconds", () => {
  const { rows } = top(damaged("epoch-ns-precision"), "--worst");
  assert.deepEqual(Object.fromEntries(columns(rows, "name", "start_ns")), {
    outer: 0,
    a: 10,
    b: 70,
  });
});

test("dropped spans and summaries do not stretch the trace", () => {
  assert.equal(summary(damaged("negative-dur-zero-ts")).duration_ns, 100_000);
  assertHas(summary(damaged("clang19-async-source")), { duration_ns: 100_000, span_count: 4 });
});

test("ids as text make two processes and three tracks", () => {
  assertHas(summary(damaged("string-pid-tid")), { process_count: 2, track_count: 3 });
});

test("a flow id may be used again after its finish", () => {
  assert.equal(summary(damaged("reused-flow-id")).flow_count, 2);
});

test("a counter survives its non-finite samples", () => {
  assert.equal(summary(damaged("nan-inf")).counter_count, 1);
});

test("clang's includes nest, though all have one id", () => {
  assertTop([damaged("clang19-async-source"), "--group", "arg:detail", "--match", "Source"], {
    "outer.h": [1, 60, 30],
    "inner.h": leaf(30),
  });
});

test("recursion counts once in outer time and in the share", () => {
  assertHas(top(damaged("recursion")).rows[0], { name: "walk", outer_ns: 100_000, share: 1 });
});

test("a span left open is marked as a lower bound", () => {
  const path = damaged("truncated-mid-event");
  assertHas(top(path, "--match", "main").rows[0], { unfinished: 1 });
  assert.match(text("top", path), /^main .*≥/m);
});
