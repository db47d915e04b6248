// Operations and bytes against TraceLens's reference reports, and other figures of real traces.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertHas, json, REAL, realTrace, text, writeFolder } from "./weft.mjs";

const pathOf = (name) => realTrace(`pytorch/${name}.json.gz`);
const sum = (rows, value) => rows.reduce((total, row) => total + value(row), 0);

function readReference() {
  const [heading, ...lines] = readFileSync(realTrace("operators/work.csv"), "utf8")
    .trim()
    .split(/\r?\n/)
    .map((line) =>
      line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/).map((cell) => cell.replaceAll('"', "")),
    );
  return lines.map((cells) => Object.fromEntries(heading.map((key, at) => [key, cells[at]])));
}

// The report names some operators that call another, whereas weft has the innermost. These give
// that one's name and its first shapes.
const asProduct = ([left, right, bias]) =>
  bias?.length
    ? ["aten::addmm", [bias, left, right.toReversed()]]
    : ["aten::mm", [left, right.toReversed()]];
const INNER = {
  "aten::convolution": (shapes) => ["aten::miopen_convolution", shapes],
  "aten::_scaled_dot_product_flash_attention": (shapes) => [
    "aten::_flash_attention_forward",
    shapes.slice(0, 3).map(([batch, heads, length, width]) => [batch, length, heads, width]),
  ],
  "vllm::rocm_unquantized_gemm": asProduct,
  "aiter::gemm_a16w16": asProduct,
};

function findRow(rows, { operator, input_dims }) {
  const [label, shapes] = INNER[operator]?.(JSON.parse(input_dims)) ?? [
    operator,
    JSON.parse(input_dims),
  ];
  const start = JSON.stringify(shapes).slice(0, -1);
  const row = rows.find(
    (one) => one.label === label && one.shapes?.replaceAll(" ", "").startsWith(start),
  );
  assert.ok(row, `${operator} ${input_dims}`);
  return row;
}

// This division by a number calls the one by a tensor, and the report has both for one kernel.
const isRepeat = ({ operator, input_types }) =>
  operator === "aten::div" && input_types.endsWith("'Scalar']");

// The report counts two gradients for every convolution. The images need none, so the first layer's
// output mask asks only for that of its weight, and only that kernel runs.
const partComputed = ({ operator, input_dims }) =>
  operator === "aten::convolution_backward" && input_dims.includes("[10, 3, 224, 224]") ? 0.5 : 1;

const TRACES = {
  "h100-qwen-full": [],
  "h100-bert": [],
  "mi300-bert": [],
  "mi300-resnet-rccl": [],
  "mi300-sglang-prefill": [],
  "mi300-vllm-graph": ["mi300-vllm-graph-capture"],
};

for (const [name, others] of Object.entries(TRACES)) {
  test(`${name}: every operator has TraceLens's operations and bytes`, REAL, () => {
    const all = readReference();
    assert.ok(all.every(({ trace }) => trace in TRACES));
    const expected = all.filter((one) => one.trace === name && !isRepeat(one));
    const { rows } = json(
      "gpu",
      ...[name, ...others].map(pathOf),
      "--all",
      "--group=op",
      "--shapes",
    );
    for (const one of expected) {
      const row = findRow(rows, one);
      const alike = expected.filter(
        (other) => other.operator === one.operator && other.input_dims === one.input_dims,
      );
      const calls = sum(alike, (other) => Number(other.calls));
      assert.deepEqual(
        [row.count, row.flops, row.bytes],
        [
          calls,
          ...[one.flops_a_call, one.bytes_a_call].map((each) => calls * each * partComputed(one)),
        ],
        `${one.operator} ${one.input_dims}`,
      );
    }
  });
}

test("every grouping has the same operations in all", REAL, () => {
  const totals = ["op", "name", "none", "context", "module,phase", "kind"].map((group) => {
    const { rows } = json("gpu", pathOf("h100-bert"), "--all", "--group", group);
    return sum(rows, (row) => row.flops ?? 0);
  });
  // Each row is rounded.
  assert.ok(Math.max(...totals) - Math.min(...totals) < 100, `${totals}`);
  assert.ok(totals[0] > 17 * 73996800 + 4411192050);
});

test("a step's utilisation is its products and attention over the H100's peak", REAL, () => {
  const matrixWork = readReference().filter(
    ({ trace, kind }) => trace === "h100-qwen-full" && kind !== "BinaryElementwise",
  );
  const flops = sum(matrixWork, (one) => one.calls * one.flops_a_call);
  const [step] = json("gpu", pathOf("h100-qwen-full")).steps;
  assert.ok(Math.abs(step.mfu - flops / 989.4e12 / (step.step_ns / 1e9)) < 1e-5);
  assert.ok(step.modelled_share > 0.95 && step.modelled_share < 1);
});

test("recomputed convolutions count only towards the hardware's utilisation", REAL, () => {
  const recomputed = readReference().filter(
    (one) => one.kind === "CONV_fwd" && one.recomputed === "True",
  );
  const { steps } = json("gpu", pathOf("mi300-resnet-rccl"));
  const flops = sum(steps, (step) => ((step.hfu - step.mfu) * step.step_ns * 1307.4e12) / 1e9);
  assert.ok(Math.abs(flops / sum(recomputed, (one) => one.calls * one.flops_a_call) - 1) < 1e-4);
});

test("one rank's all-reduces have their size and bandwidth", REAL, () => {
  const [largest] = json("gpu", pathOf("mi300-resnet-rccl")).collectives;
  assertHas(largest, { name: "allreduce", count: 3, group_size: 8, bytes: 8_816_192 * 2 });
  assert.equal(Math.round(largest.mean_ns / 1000), 8933);
  const rate = (8_816_192 * 2) / 8_933_000;
  assert.ok(Math.abs(largest.gigabytes_per_second - rate) < 0.001);
  assert.ok(Math.abs(largest.bus_gigabytes_per_second - (rate * 2 * 7) / 8) < 0.001);
});

test("a converted trace gives the same figures", REAL, () => {
  const converted = join(writeFolder(), "run.weft");
  text("convert", pathOf("mi300-resnet-rccl"), "-o", converted);
  const [before, after] = [pathOf("mi300-resnet-rccl"), converted].map((path) => {
    const { rows, steps, peaks, collectives } = json("gpu", path, "--all", "--group", "op");
    return { rows, steps, peaks, collectives };
  });
  assert.deepEqual(after, before);
});
