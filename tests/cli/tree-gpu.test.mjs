import assert from "node:assert/strict";
import { test } from "node:test";
import { annotation, kernel, launch, operator, python, span, step } from "./events.mjs";
import { assertRefused, columns, json, REAL, realTrace, text, top, writeTrace } from "./weft.mjs";

const BACKWARD = "autograd::engine::evaluate_function: MmBackward0";

// 1,000 µs of kernels: 100 and 200 in two layers, 400 for the backward pass, 300 with no launch.
const trace = writeTrace([
  annotation("train", 0, 1000),
  annotation("forward", 0, 400),
  ...[0, 1].flatMap((layer) => [
    python(`nn.Module: Linear_${layer}`, 10 + 100 * layer, 90),
    python("torch/nn/modules/linear.py(124): forward", 20 + 100 * layer, 70),
    operator("aten::mm", 30 + 100 * layer, 50),
    launch(layer + 1, 40 + 100 * layer, 10),
  ]),
  annotation("launches nothing", 410, 50),
  annotation("backward", 500, 400),
  operator(BACKWARD, 510, 100, { tid: 2 }),
  { ...launch(3, 520, 10), tid: 2 },
  kernel("gemm", 1, 100, 100),
  kernel("gemm", 2, 200, 200),
  kernel("gemm_grad", 3, 600, 400),
  kernel("stray", 99, 1100, 300),
]);

const rowsOf = (...words) =>
  json("tree", trace, "--gpu", ...words).rows.map((row) => [
    `${" ".repeat(row.depth)}${row.name}`,
    row.count,
    row.total_ns / 1000,
    row.share,
  ]);

test("GPU time is under the stacks that launched it", () => {
  assert.deepEqual(rowsOf(), [
    ["train", 1, 700, 0.7],
    [" backward", 1, 400, 0.4],
    [`  ${BACKWARD}`, 1, 400, 0.4],
    ["   gemm_grad", 1, 400, 0.4],
    [" forward", 1, 300, 0.3],
    ["  Linear", 2, 300, 0.3],
    ["   aten::mm", 2, 300, 0.3],
    ["    gemm", 2, 300, 0.3],
    ["(no launch)", 1, 300, 0.3],
    [" stray", 1, 300, 0.3],
  ]);
});

test("whole stacks keep each module, the framework's frames and the launch", () => {
  const lines = text("tree", trace, "--gpu", "--whole-stacks", "--format", "folded").split("\n");
  const stack = "train;forward;nn.Module: Linear_1;torch/nn/modules/linear.py(124): forward";
  assert.ok(lines.includes(`[device];${stack};aten::mm;cudaLaunchKernel;gemm 200000`));
});

test("inverted, the roots are kernels, or the frame that is asked for", () => {
  assert.deepEqual(rowsOf("--inverted", "--depth", "1"), [
    ["gemm_grad", 1, 400, 0.4],
    ["gemm", 2, 300, 0.3],
    ["stray", 1, 300, 0.3],
  ]);
  assert.deepEqual(rowsOf("--inverted", "--match", "aten::mm", "--depth", "2"), [
    ["aten::mm", 2, 300, 0.3],
    [" Linear", 2, 300, 0.3],
  ]);
});

test("a name keeps its paths and their shares, and a thread what it launched", () => {
  assert.deepEqual(rowsOf("--match", "stray"), [
    ["(no launch)", 1, 300, 0.3],
    [" stray", 1, 300, 0.3],
  ]);
  assert.deepEqual(rowsOf("--thread", "2").at(-1), ["   gemm_grad", 1, 400, 1]);
});

test("steps add up, unless one is asked for", () => {
  const steps = writeTrace(
    [1, 2].flatMap((n) => [
      step(n, 100 * n, 90),
      launch(n, 100 * n + 5, 5),
      kernel("gemm", n, 100 * n + 20, 10 * n),
    ]),
  );
  const rootsOf = (...words) =>
    columns(
      json("tree", steps, "--gpu", "--depth", "1", ...words).rows,
      "name",
      "count",
      "total_ns",
    );
  assert.deepEqual(rootsOf(), [["ProfilerStep#*", 2, 30000]]);
  assert.deepEqual(rootsOf("--step", "2"), [["ProfilerStep#2", 1, 20000]]);
});

test("options that cannot go together are refused, and a trace without a GPU says so", () => {
  assertRefused(["tree", trace, "--whole-stacks"], /needs --gpu/);
  assertRefused(["tree", trace, "--inverted", "--format", "folded"], /every path/);
  assert.match(text("tree", writeTrace([span("main", 0, 1)]), "--gpu"), /no GPU work/);
});

test("a real kernel has the share that top gives it", REAL, () => {
  const path = realTrace("pytorch/h100-qwen-full.json.gz");
  const roots = json("tree", path, "--gpu", "--inverted", "--depth", "1", "--all").rows;
  const work = top(path).rows.filter((row) => row.side === "device" && row.is_work);
  assert.deepEqual(
    columns(roots, "name", "share").sort(),
    columns(work, "name", "self_share").sort(),
  );
});
