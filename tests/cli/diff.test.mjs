import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { candle } from "./candle.mjs";
import { event, kernel, launch, span, step } from "./events.mjs";
import { interactiveRun } from "./kui.mjs";
import { FIFTY_SPANS, NOISES, runOf, seeded } from "./runs.mjs";
import {
  assertHas,
  assertRefused,
  columns,
  json,
  namesOf,
  REAL,
  realTrace,
  run,
  text,
  writeFolder,
  writeTrace,
} from "./weft.mjs";

const WOBBLES = [1, 1.01, 0.99, 1.005, 0.995, 1.002, 0.998];
const PROGRAM = { load: 40000, solve: 50000, save: 9500, log: 500 };

const runsOf = (durations, wobbles = WOBBLES) => wobbles.map((by) => runOf(durations, () => by));
const sides = (before, after) => ["--before", ...before, "--after", ...after];
const rowOf = ({ rows, totals }, name) => [...totals, ...rows].find((row) => row.name === name);
const codesOf = ({ reasons }) => reasons.map(({ code }) => code);

function gate(before, after, ...words) {
  const options = ["--fail-over", "5%", "--format", "json", "--all", ...words];
  const { status, stdout, stderr } = run(["diff", ...sides(before, after), ...options]);
  assert.notEqual(status, 2, stderr);
  return { status, ...JSON.parse(stdout) };
}

const gateOn = (change) => gate(runsOf(PROGRAM), runsOf({ ...PROGRAM, ...change }));

/** Steps with a gap after each, whose kernels run during the next. */
function training(count, { forward = 1000, first = 1, setup = 5000 } = {}) {
  let start = setup;
  const steps = Array.from({ length: count }, (_, index) => {
    const ts = start;
    const duration = Math.round(forward * WOBBLES[index % 7]);
    start += duration + 510;
    return [
      step(first + index, ts, duration + 500),
      span("forward", ts + 10, duration),
      launch(index + 1, ts + 20, 5),
      kernel("gemm", index + 1, start + 50, 300),
    ];
  });
  return [span("main", 0, start + 400), span("setup", 0, setup - 1), ...steps.flat()];
}

test("equal runs pass, with the medians of their totals", () => {
  const answer = gateOn({});
  assertHas(answer, { status: 0, verdict: "same", gate: "passed", samples: "runs", reasons: [] });
  assertHas(rowOf(answer, "solve"), { before_ns: 50e6, after_ns: 50e6, verdict: "same" });
  assertHas(answer.totals[0], { name: "wall time", before_ns: 100e6 });
});

test("a row of 1% fails the gate if it is slower by more than the threshold", () => {
  const answer = gateOn({ save: 11400 });
  assertHas(answer, { status: 1, verdict: "slower", gate: "failed" });
  const failing = answer.rows.filter((row) => row.fails_gate);
  assert.deepEqual(columns(failing, "name", "change_ns"), [["save", 1.9e6]]);
  assert.ok(failing[0].change_low_ns > 1.5e6 && failing[0].change_high_ns < 2.3e6);
});

test("a small row, a small slowdown and a speed-up all pass", () => {
  const small = gateOn({ log: 900 });
  assertHas(small, { status: 0, verdict: "same" });
  assert.equal(rowOf(small, "log").verdict, "slower");
  assertHas(gateOn({ solve: 52000 }), { status: 0, verdict: "slower" });
  assertHas(gateOn({ solve: 25000 }), { status: 0, verdict: "faster" });
});

test("a slower row fails even if the whole is faster", () => {
  assertHas(gateOn({ solve: 25000, save: 12000 }), { status: 1, verdict: "slower" });
});

test("a new row fails the gate, and one that is gone is shown", () => {
  const { log, ...rest } = PROGRAM;
  const answer = gate(runsOf(PROGRAM), runsOf({ ...rest, verify: 2000 }));
  assert.equal(answer.status, 1);
  assertHas(rowOf(answer, "verify"), { calls: "new", before_ns: 0, fails_gate: true });
  assertHas(rowOf(answer, "log"), { calls: "gone", before_ns: log * 1000, after_ns: 0 });
});

test("five runs without any noise are enough", () => {
  const still = [1, 1, 1, 1, 1];
  const answer = gate(runsOf(PROGRAM, still), runsOf({ ...PROGRAM, save: 10500 }, still));
  assert.equal(answer.status, 1);
  assertHas(rowOf(answer, "save"), { change_low_ns: 1e6, change_high_ns: 1e6 });
  assert.equal(gate(runsOf(PROGRAM, still), runsOf(PROGRAM, still)).status, 0);
});

test("one wild run neither raises an alarm nor hides a regression", () => {
  const wild = [...WOBBLES.slice(1), 3];
  assert.equal(gate(runsOf(PROGRAM), runsOf(PROGRAM, wild)).status, 0);
  assert.equal(gate(runsOf(PROGRAM, wild), runsOf({ ...PROGRAM, save: 11400 })).status, 1);
});

test("a pass names a row that looks slower but is too noisy to tell", () => {
  const saves = (list) => list.map((save) => runOf({ ...PROGRAM, save }));
  const answer = gate(saves([800, 1000, 1200, 1400, 1600]), saves([900, 1100, 1500, 1600, 1700]));
  assert.equal(answer.status, 0);
  assert.match(answer.explanation, /save went from 1.20 ms to 1.50 ms.*more runs/);
});

test("runs that state different conditions, or one id twice, are not compared", () => {
  const stated = (run_id, device = "cpu") => candle([], { run_id, device });
  const ids = ["a", "b", "c", "d", "e"];
  const runs = ids.map((id) => stated(id));
  assert.equal(gate(runs, runs).status, 0);
  const elsewhere = ids.map((id) => stated(id, "cuda:0"));
  assert.match(gate(runs, elsewhere).reasons[0].message, /The device is cpu in .* and cuda:0 in/);
  assert.deepEqual(codesOf(gate(runs, [stated("a"), ...runs])), ["repeated_run"]);
});

test("an interactive program is compared by the work of its frames", () => {
  const { totals, samples } = json("diff", interactiveRun(100), interactiveRun(200));
  assert.equal(samples, "none");
  assert.deepEqual(columns(totals, "name", "per"), [
    ["frame work", "frame"],
    ["frame work p95", "run"],
    ["wall time", "run"],
  ]);
});

test("on seeded noise, regressions are caught and equal runs pass, for any --jobs", () => {
  const random = seeded(1);
  const noisy = (durations) => WOBBLES.map(() => runOf(durations, NOISES.normal(random)));
  const slower = { ...FIFTY_SPANS, span7: FIFTY_SPANS.span7 * 1.15 };
  const count = (after) =>
    Array.from({ length: 20 }).filter(() => gate(noisy(FIFTY_SPANS), noisy(after)).status).length;
  assert.ok(count(FIFTY_SPANS) <= 1);
  assert.ok(count(slower) >= 18);
  // More runs than there is time to deal in every way.
  const many = [FIFTY_SPANS, slower].map((one) => [...noisy(one), ...noisy(one)]);
  const paths = many.map((runs) => runs.map((events) => writeTrace(events)));
  assert.deepEqual(gate(...paths, "--jobs=1"), gate(...paths, "--jobs=3"));
  assert.ok(rowOf(gate(...paths), "span7").fails_gate);
});

test("the gate says why it cannot decide", () => {
  const good = runsOf(PROGRAM);
  const once = writeTrace(good[0]);
  const doubled = runsOf({ ...PROGRAM, solve: 100000 });
  const cut = Buffer.from(JSON.stringify({ traceEvents: good[0] }).slice(0, -20));
  const cases = [
    ["too_few_runs", good.slice(0, 1), doubled.slice(0, 1)],
    ["too_few_runs", good, doubled.slice(0, 4)],
    ["too_noisy", good, runsOf(PROGRAM, [0.8, 0.9, 1, 1.1, 1.2, 1.3, 0.95])],
    ["data_lost", good, [cut, ...good.slice(1)]],
    ["repeated_run", Array(5).fill(once), good],
    ["not_comparable", good, runsOf({ other: 100000 })],
    ["not_comparable", good, Array(5).fill(training(5))],
  ];
  for (const [code, before, after] of cases) {
    const answer = gate(before, after);
    assertHas(answer, { status: 3, verdict: "inconclusive", gate: "undecided" });
    assert.equal(codesOf(answer)[0], code);
    assert.ok(answer.reasons[0].remedy);
  }
});

test("without repetition the differences are shown, and none is significant", () => {
  const answer = json("diff", runOf(PROGRAM), runOf({ ...PROGRAM, solve: 90000 }));
  assertHas(answer, { verdict: "inconclusive", gate: null, samples: "none", memory: null });
  assertHas(answer.rows[0], { name: "solve", change_ns: 40e6, change_low_ns: null });
  assert.ok(answer.rows.every((row) => row.verdict === "inconclusive"));
});

test("steps are compared by their means, whatever their numbers", () => {
  const runs = (count, options) => WOBBLES.map(() => training(count, options));
  const answer = gate(runs(7), runs(14, { forward: 1200, first: 50 }));
  assertHas(answer, { status: 1, samples: "runs" });
  assertHas(answer.totals[0], { name: "step time", explained_by: "forward" });
  assertHas(rowOf(answer, "forward"), { per: "step", before_ns: 1e6, after_ns: 1.2e6 });
  assertHas(rowOf(answer, "ProfilerStep#N"), { per: "step", before_count: 1, calls: "same" });
  for (const name of ["gemm", "GPU busy", "kernel time"]) {
    assertHas(rowOf(answer, name), { before_samples_ns: Array(7).fill(300e3), verdict: "same" });
  }
  assertHas(rowOf(answer, "main"), { per: "run_outside_steps", verdict: "inconclusive" });
});

test("longer runs are not slower, and time outside the steps is not lost", () => {
  const runs = (count, setup) => WOBBLES.map((by) => training(count, { setup: setup * by }));
  assertHas(gate(runs(7, 5000), runs(14, 5000)), { status: 0, verdict: "same" });
  assert.ok(rowOf(gate(runs(7, 5000), runs(7, 7000)), "setup").fails_gate);
});

test("--frame-span names the frames, and --since leaves out the first", () => {
  const ticks = (first) =>
    [first, 100, 100, 100, 100, 100].map((d, at) => span("tick", at * 1e3, d));
  const answer = json("diff", ticks(900), ticks(500), "--frame-span=tick", "--since=1ms");
  assertHas(answer.totals[0], { name: "frame work", before_samples_ns: [1e5] });
  assertRefused(["diff", ticks(1), runOf(PROGRAM), "--frame-span=tick"], /json: no .*"tick"/);
});

test("names match despite counters and addresses, and other digits stay", () => {
  const names = (number, address) => [
    `Iteration #${number}`,
    `train_step ${number}`,
    `aten::mm, seq = ${number}`,
    `<method of Tensor object at 0x${address}>`,
    `iter${number}`,
    `layer${number}`,
    `{lambda()#${number}}`,
    `gemm_${number}0x1280`,
  ];
  const trace = (list) => list.map((name, index) => span(name, index * 10, 5));
  const { rows } = json("diff", trace(names(1, "7f3a9c")), trace(names(2, "55d0e1f0")));
  assert.deepEqual(namesOf({ rows: rows.filter((row) => row.calls === "same") }), [
    "<method of Tensor object at 0xN>",
    "Iteration #N",
    "aten::mm, seq = N",
    "iterN",
    "train_step N",
  ]);
  assert.equal(rows.length, 5 + 2 * 3);
});

test("the deepest span that explains a change is named, with its calls", () => {
  const nested = (calls, by) => [
    span("main", 0, (2000 + calls * 100) * by),
    span("draw", 0, (1000 + calls * 100) * by),
    ...Array.from({ length: calls }, (_, at) => span("glyph", at * 100 * by, 98 * by)),
  ];
  const answer = gate(...[10, 20].map((calls) => WOBBLES.map((by) => nested(calls, by))));
  assert.match(answer.explanation, /is glyph \(\+980 µs\), under main > draw\./);
  assert.equal(rowOf(answer, "draw").explained_by, "glyph");
  assertHas(rowOf(answer, "glyph"), { calls: "more", before_count: 10, after_count: 20 });
});

test("several changes side by side are each named", () => {
  const nested = (glyph, line, by) => [
    span("draw", 0, (glyph + line + 500) * by),
    span("glyph", 0, glyph * by),
    span("line", (glyph + 1) * by, line * by),
  ];
  const answer = gate(
    WOBBLES.map((by) => nested(1000, 1000, by)),
    WOBBLES.map((by) => nested(1550, 1450, by)),
  );
  assert.match(answer.explanation, /changed most in glyph \(\+550 µs\) and line \(\+450 µs\)\./);
});

test("peak memory is compared, and does not fail the gate", () => {
  const allocation = (bytes) =>
    event("i", "[memory]", 5, {
      args: { Addr: 8, Bytes: bytes, "Total Allocated": bytes, "Device Type": 0, "Device Id": -1 },
    });
  const runs = (bytes) => runsOf(PROGRAM).map((events) => [...events, allocation(bytes)]);
  const { status, memory } = gate(runs(1000), runs(3000));
  assert.equal(status, 0);
  assertHas(memory, { before_bytes: 1000, after_bytes: 3000, verdict: "larger" });
});

test("text, CSV and Markdown give the verdict, and keep names as text", () => {
  const name = "@all |`<b>[x](y)\u001b";
  const words = ["diff", ...sides(runsOf(PROGRAM), runsOf({ ...PROGRAM, [name]: 2000 }))];
  const shown = (format) => run([...words, "--fail-over=5%", "--top=0", `--format=${format}`]);
  assert.match(shown("text").stdout, /^Slower: the 5% gate fails\n/);
  assert.doesNotMatch(shown("text").stdout, /\p{Cc}(?<!\n)| \n/u);
  assert.match(shown("csv").stdout, /^name,kind,.*\nwall time,total,.*\n'@all/);
  assert.match(shown("csv").stderr, /gate fails/);
  const markdown = shown("markdown").stdout;
  assert.match(markdown, /^### Slower.*\| `@all .* \| \*\*slower: fails\*\* \|/s);
  assert.doesNotMatch(markdown.replace(/`[^`|\n]+`/g, ""), /[@<[`]/);
});

test("a page is written even when the gate fails, and the log says why", () => {
  const page = join(writeFolder(), "diff.html");
  const words = sides(runsOf(PROGRAM), runsOf({ ...PROGRAM, save: 20000 }));
  const { status, stdout, stderr } = run(["diff", ...words, "--fail-over=5%", "-o", page]);
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /gate fails/);
  assert.match(readFileSync(page, "utf8"), /"has_diff": ?true/);
});

test("bad usage is refused", () => {
  const trace = writeTrace(runOf(PROGRAM));
  for (const words of [[], [trace], [trace, trace, trace], [trace, "--after", trace]]) {
    assertRefused(["diff", ...words], /two traces, or --before/);
  }
  for (const value of ["0.05", "-5%", "fast", "%"]) {
    assertRefused(["diff", trace, trace, `--fail-over=${value}`], /such as 5%/);
  }
  assertRefused(["diff", trace, trace, "-o", trace], /is an input/);
  assertRefused(["diff", trace, "absent.json"], /absent\.json/);
  assertRefused(["diff", "-", "-"], /only one run/);
  assert.equal(run(["diff", trace, [event("B", "open", 1)], "--strict"]).status, 1);
});

test("two Nsight captures give the figures published for them", REAL, () => {
  const paths = ["before", "after"].map((name) => realTrace(`nsys/h100-2gpu-${name}.sqlite.zst`));
  const answer = json("diff", ...paths, "--all");
  const figures = (name) => ["before_ns", "after_ns"].map((key) => rowOf(answer, name)[key]);
  assert.deepEqual(figures("kernel time"), [535200650, 488835406]);
  assert.deepEqual(figures("exposed communication"), [25401752, 33742101]);
  assert.deepEqual(figures("ncclDevKernel_SendRecv"), [25401752, 33742101]);
  assert.deepEqual(figures("flash_fwd_kernel"), [272317378, 240755667]);
  assertHas(rowOf(answer, "ncclDevKernel_SendRecv"), { before_count: 66, after_count: 62 });
  assertHas(rowOf(answer, "flash_fwd_kernel"), { before_count: 68, after_count: 60 });
  assert.match(text("diff", ...paths), /GPU is in\s+flash_fwd_kernel/);
});

test("a trace of any format does not differ from itself", REAL, () => {
  const names = [
    "pytorch/dlrm-8rank",
    "chrome/clang19-time-trace.json.gz",
    "rustc/cache-hits.mm_profdata.zst",
    "rocpd/rocprofv3-hip-api.db.zst",
    "tracy-jsonl/03-tails.jsonl",
  ];
  for (const name of names) {
    const { rows, totals } = json("diff", realTrace(name), realTrace(name));
    assert.ok(rows.length > 0 && [...rows, ...totals].every((row) => row.change_ns === 0), name);
  }
});

test("runs are at odds even if the first does not state what they differ in", () => {
  const ofJob = (world_size) => (traceEvents) =>
    Buffer.from(JSON.stringify({ distributedInfo: { rank: 0, world_size }, traceEvents }));
  const [first, ...rest] = runsOf(PROGRAM);
  const answer = gate([ofJob()(first), ...rest.map(ofJob(2))], rest.map(ofJob(4)));
  assertHas(answer, { status: 3, gate: "undecided" });
  assert.match(answer.reasons[0].message, /job of 2 ranks.* one of 4/);
});
