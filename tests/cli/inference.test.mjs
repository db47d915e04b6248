// Inference engines' steps, and --frame-span as a pattern. Times are in microseconds.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { annotation, kernel, launch, span, step } from "./events.mjs";
import {
  assertHas,
  assertRefused,
  columns,
  json,
  REAL,
  realTrace,
  summary,
  text,
  writeFolder,
} from "./weft.mjs";

const query = (trace, sql) =>
  text("sql", trace, sql, "--format", "csv").trim().split(/\r?\n/).slice(1);
const LOAD = ["stage", "batch", "tokens", "tokens_per_second"];

/** A step every 2 ms. The host takes 100 µs, and its kernel ends 1 ms after the step's start. */
const engine = (names) =>
  names.flatMap((name, index) => [
    annotation(name, index * 2000, 100),
    launch(index + 1, index * 2000 + 10, 5),
    kernel("gemm", index + 1, index * 2000 + 20, 980),
  ]);

const SERVING = engine([
  "step[EXTEND bs=2 toks=500]",
  "step[DECODE bs=2]",
  "step[DECODE bs=2]",
  "step[DECODE bs=1]",
]);

test("each form of vLLM's and SGLang's annotations gives its stage, batch and tokens", () => {
  const forms = {
    execute_new_2_cached_0: ["prefill", 2, null],
    execute_new_1_cached_7: ["mixed", 8, null],
    "execute_context_2(512)_generation_0(0)": ["prefill", 2, 512],
    "execute_context_1(100)_generation_31(31)": ["mixed", 32, 131],
    "execute_context_0(0)_generation_4(12)": ["decode", 4, 12],
    "execute_9_context_1(sq8sk8sqsq64sqsk64)_generation_1(sq1sk9sqsq1sqsk9)": ["mixed", 2, 9],
    "step[EXTEND bs=2 toks=12 c_sqsq=80 c_sqsk=120 c_sk=20]": ["prefill", 2, 12],
    "step[DECODE bs=63]": ["decode", 63, 63],
    "step[MIXED bs=2]": ["mixed", 2, null],
    "step[MIXED bs=3 c=1 g=2 c_sq=64 c_sk=64 g_sq=2 g_sk=9]": ["mixed", 3, 66],
    "step[TARGET_VERIFY bs=4]": ["decode", 4, null],
    "step[IDLE bs=0]": ["idle", 0, 0],
    "step[SOMETHING_NEW bs=5]": [null, 5, null],
  };
  const trace = engine(Object.keys(forms));
  const expected = Object.values(forms).map((row) => [...row, row[2] && row[2] * 1000]);
  assert.deepEqual(columns(json("gpu", trace, "--all").steps, ...LOAD), expected);
  assert.deepEqual(columns(json("frames", trace, "--all").rows, ...LOAD), expected);
  assert.deepEqual(
    query(trace, "select stage, batch, tokens, cast(tokens_per_second as integer) from steps"),
    expected.map((row) => row.join(",")),
  );
});

test("names that only look like those, and vLLM's empty rounds, are no steps", () => {
  const names = [
    "execute_model",
    "execute_context_menu",
    "step[3]",
    "step[DECODE bs=99999999999999999999999]",
    "execute_context_0(0)_generation_0(0)",
  ];
  assertHas(summary(engine(names)), { step_count: 0, inference: [] });
});

test("a stage's rate is over its steps, and that of all includes the time between them", () => {
  for (const command of ["summary", "gpu", "frames"]) {
    const { inference } = json(command, SERVING);
    assert.deepEqual(columns(inference, "stage", "step_count", "duration_ns", "tokens"), [
      ["prefill", 1, 1e6, 500],
      ["decode", 3, 3e6, 5],
      ["all", 4, 7e6, 505],
    ]);
    assert.equal(Math.round(inference[2].tokens_per_second), 72143);
  }
  assert.match(text(SERVING), /1 prefill step \(batch 2, 500,000 tokens a second\)/);
});

test("annotations are the steps without their parts, in place of the profiler's, and in a .weft file", () => {
  const trace = [
    ...SERVING,
    step(7, 0, 9000),
    ...[2005, 2050].map((ts) => annotation("step[DECODE bs=9]", ts, 40)),
  ];
  const stored = join(writeFolder(), "run.weft");
  text("convert", trace, "-o", stored);
  for (const one of [trace, stored]) {
    assert.deepEqual(query(one, "select number, batch from steps"), ["1,2", "2,2", "3,2", "4,1"]);
  }
  assert.equal(json("frames", trace, "--frame-span", "ProfilerStep#*").frame_count, 1);
});

test("a pattern chooses spans of many names, unless it is itself a name", () => {
  const trace = ["Tick 1", "Tick é", "Tick 30", "a*", "ab"].map((name, index) =>
    span(name, index * 100, 50),
  );
  const countOf = (pattern) => json("frames", trace, "--frame-span", pattern).frame_count;
  assert.deepEqual(["Tick *", "Tick ?", "*k*0", "a*", "a?", "*"].map(countOf), [3, 2, 1, 1, 2, 5]);
  assertRefused(["frames", trace, "--frame-span", "Tick"], /no selected span is named "Tick"/);
  assert.equal(json("path", trace, "--frame-span", "Tick *").steps.length, 3);
  assert.match(text("sql", trace, "select count(*) from frames", "--frame-span", "Tick *"), /3/);
});

test("steps that a pattern chooses keep their numbers and their time on the GPU", () => {
  const decode = ["--frame-span", "step[DECODE*"];
  assert.deepEqual(columns(json("frames", SERVING, ...decode).rows, "frame", "work_ns"), [
    [2, 1e6],
    [3, 1e6],
    [4, 1e6],
  ]);
  const turns = engine(["step[DECODE bs=1]", "step[EXTEND bs=1 toks=9]", "step[DECODE bs=2]"]);
  const { rows } = json("diff", turns, turns, ...decode, "--all");
  const perStep = rows.filter((row) => row.per === "step");
  assert.equal(perStep.find((row) => row.name === "gemm").before_ns, 980_000);
  assert.equal(perStep.find((row) => row.name === "step[DECODE bs=N]").before_count, 1);
});

test("real traces of vLLM and SGLang have one step each", REAL, () => {
  const stepsOf = (name) =>
    columns(json("gpu", realTrace(`pytorch/${name}.json.gz`)).steps, "stage", "batch", "tokens");
  assert.deepEqual(stepsOf("mi300-vllm-graph"), [["decode", 32, 32]]);
  assert.deepEqual(stepsOf("mi300-sglang-prefill"), [["prefill", 15, 15360]]);
  // Its kernels take 493 ms. An annotation around SGLang's own also waits as long for older work.
  const { median_step_ns } = summary(realTrace("pytorch/mi300-sglang-prefill.json.gz"));
  assert.ok(median_step_ns > 490e6 && median_step_ns < 500e6);
});
