// What weft says is missing from a trace, and what it tells the user to do about it.
import assert from "node:assert/strict";
import test from "node:test";

import { SMALL, span } from "./events.mjs";
import { fixture, json, text } from "./weft.mjs";

test("only a PyTorch trace is told to add ProfilerActivity.CUDA", () => {
  assert.doesNotMatch(text("check", SMALL), /PyTorch|ProfilerActivity/);
  assert.match(text("check", [span("aten::mm", 0, 5, { cat: "cpu_op" })]), /Activity\.CUDA/);
});

test("a device that is not understood is never said to have no work", () => {
  const trace = [span("MatMul", 0, 500, { pid: "NPU 0" })];
  for (const command of ["gpu", "check"]) {
    const answer = text(command, trace).replace(/\s+/g, " ");
    assert.match(answer, /a device whose rows weft does not understand/);
    assert.doesNotMatch(answer, /no GPU work|no kernels/);
  }
});

test("memory that only the allocator's totals show is partial evidence", () => {
  const { logical } = json("memory", fixture("misread/memory-other-thread.json"));
  assert.equal(logical.level, "partial");
});
