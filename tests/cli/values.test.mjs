import assert from "node:assert/strict";
import { test } from "node:test";
import { candle, expecting, gradient, scalar } from "./candle.mjs";
import { event, SMALL } from "./events.mjs";
import { train } from "./training.mjs";
import { assertHas, columns, json, summary, text } from "./weft.mjs";

const NAN_LOSS = scalar("loss", 0, { non_finite: 1 });

test("a counter has its first, last, least, most and mean", () => {
  const samples = [4, 1, 7].map((used, ts) => event("C", "heap", ts, { args: { used } }));
  const expected = { name: "heap.used", count: 3, first: 4, last: 7, min: 1, max: 7, mean: 4 };
  assertHas(json("values", samples).counters[0], expected);
  assertHas(json("values", samples, "--since", "1us").counters[0], { count: 2, first: 1 });
  assert.match(text("values", SMALL, "--match", "nothing"), /^There are no counters/);
});

test("a repeated label is another observation, and non-finite is not zero", () => {
  const trace = candle([scalar("loss", 2), NAN_LOSS, scalar("loss", -1)]);
  const { scalars, scalar_series } = json("values", trace);
  assert.deepEqual(columns(scalars, "occurrence", "value", "non_finite", "span"), [
    [1, 2, 0, "step"],
    [2, null, 1, "step"],
    [3, -1, 0, "step"],
  ]);
  assertHas(scalar_series[0], { count: 3, non_finite: 1, min: -1, max: 2, mean: 0.5 });
  assert.match(text("values", trace, "--format", "csv"), /\nscalars,.*,loss,3,-1,/);
});

test("the statistics of a tensor with a NaN in it are unknown", () => {
  const trace = candle([scalar("h", 0, { shape: [2, 3], elements: 6, non_finite: 2 })]);
  const expected = { shape: "[2, 3]", non_finite: 2, mean: null, rms: null, abs_max: null };
  assertHas(json("values", trace).tensor_statistics[0], expected);
});

test("--top leaves out what is non-finite last", () => {
  const trace = candle([scalar("loss", 3), scalar("loss", 2), scalar("loss", 1), NAN_LOSS]);
  const { scalars, omitted_rows } = json("values", trace, "--top", 2);
  assert.deepEqual([columns(scalars, "occurrence").flat(), omitted_rows.scalars], [[1, 4], 2]);
});

test("gradients are shown against their expectation, also one that was never recorded", () => {
  const contract = expecting(["a", "b", "c"], "active", 3);
  const trace = candle([gradient("a", "present", 0.5), gradient("b", "zero", 0)], { contract });
  const { gradients, families } = json("values", trace);
  assert.deepEqual(columns(gradients, "key", "state", "norm", "expectation", "unexpected"), [
    ["a", "present", 0.5, "active", false],
    ["b", "zero", 0, "active", true],
    ["c", "not_recorded", null, "active", true],
  ]);
  assertHas(families[0], { verdict: "below_minimum", present: 1, zero: 1, not_recorded: 1 });
});

test("the training example learns, with every kind of evidence that it promises", () => {
  const path = train();
  const { scalar_series, families } = json("values", path);
  assert.equal(scalar_series[0].count, 40);
  assert.ok(scalar_series[0].last < scalar_series[0].first / 2);
  assert.deepEqual(columns(families, "family", "verdict", "rounds"), [
    ["trained", "as_expected", 40],
    ["frozen", "as_expected", 40],
  ]);
  const { coverage } = json("check", path);
  for (const kind of ["operations", "tensors", "logical_memory", "gradients"]) {
    assert.equal(coverage[kind].level, "complete", kind);
  }
});

test("a run that blows up says in which round, in its values and its findings", () => {
  const path = train("inf");
  const expected = { verdict: "non_finite", round: 2, failed_rounds: 39 };
  assertHas(json("values", path).families[0], expected);
  assert.deepEqual(columns(summary(path).findings.slice(0, 2), "code", "level"), [
    ["non_finite_values", "complete"],
    ["unexpected_gradients", "complete"],
  ]);
});

test("an inactive family with a gradient leaks, whatever its minimum", () => {
  const contract = expecting(["a", "b"], "inactive", 2);
  const trace = candle([gradient("a", "present", 1), gradient("b", "missing")], { contract });
  const finding = summary(trace).findings.find(({ code }) => code === "unexpected_gradients");
  assert.equal(finding.message, "The gradients of body should be missing, and are not.");
});
