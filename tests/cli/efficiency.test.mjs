// Operations, bytes and shares of a peak, on constructed calls whose answers follow by reasoning.
import assert from "node:assert/strict";
import { test } from "node:test";
import { kernel, launch, span, step } from "./events.mjs";
import { assertHas, assertRefused, columns, json, text } from "./weft.mjs";

const BF16 = "c10::BFloat16";
const H100 = "NVIDIA H100 80GB HBM3";

// An input is [shape, type, value].
const tensor = (shape, type = BF16) => [shape, type, ""];
const scalar = (value) => [[], "Scalar", `${value}`];
const list = (...values) => [[], "ScalarList", `[${values.join(", ")}]`];
const NONE = [[], "", ""];
const [YES, NO] = [scalar("True"), scalar("False")];
const nones = (count) => Array(count).fill(NONE);

const argumentsOf = (inputs) => ({
  "Input Dims": inputs.map(([shape]) => shape),
  "Input type": inputs.map(([, type]) => type),
  "Concrete Inputs": inputs.map(([, , value]) => value),
});

/** Calls 10 ms apart. Each is [operator, inputs, work], and its work is [name, µs, more] each. */
function traceOf(calls, { model = H100, others = [] } = {}) {
  let correlation = 0;
  const events = calls.flatMap(([name, inputs, work = [["some_kernel", 100]]], index) => [
    span(name, index * 10_000 + 1, 100, { cat: "cpu_op", args: argumentsOf(inputs) }),
    ...work.flatMap(([kernelName, duration, { cat = "kernel", ...args } = {}], place) => {
      const one = kernel(kernelName, ++correlation, index * 10_000 + 200 + place * 3000, duration);
      return [
        launch(correlation, index * 10_000 + 10 + place * 10, 5),
        { ...one, cat, args: { ...one.args, ...args } },
      ];
    }),
  ]);
  const deviceProperties = [{ id: 0, name: model }];
  return Buffer.from(JSON.stringify({ deviceProperties, traceEvents: [...events, ...others] }));
}

const rowsOf = (trace, ...words) => json("gpu", trace, "--all", ...words).rows;

function assertNear(actual, expected) {
  assert.ok(Math.abs(actual / expected - 1) < 1e-4, `${actual} is not ${expected}`);
}

/** Each case is [operator, inputs, operations, bytes]. */
function assertCosts(cases) {
  const calls = cases.map(([name, inputs], index) => [name, inputs, [[`kernel_${index}`, 100]]]);
  const rows = rowsOf(traceOf(calls));
  for (const [index, [name, , flops, bytes]] of cases.entries()) {
    const row = rows.find(({ label }) => label === `kernel_${index}`);
    assert.deepEqual([index, name, row.flops, row.bytes], [index, name, flops, bytes]);
  }
}

test("products", () => {
  const batches = [tensor([3, 4, 5]), tensor([3, 5, 6])];
  const [bias, float8] = [tensor([3, 4, 6]), "c10::Float8_e4m3fn"];
  const scales = [tensor([], "float"), tensor([], "float")];
  const narrow = [tensor([16, 32], float8), tensor([32, 64], float8), ...scales];
  assertCosts([
    ["aten::bmm", batches, 720, 2 * (60 + 90 + 72)],
    ["aten::baddbmm", [bias, ...batches, scalar(1), scalar(1)], 792, 2 * (60 + 90 + 72 + 72)],
    ["aten::baddbmm", [bias, ...batches, scalar(0), scalar(1)], 720, 2 * (60 + 90 + 72)],
    ["aten::mv", [tensor([4, 5], "float"), tensor([5], "float")], 40, 4 * (20 + 5 + 4)],
    ["aten::linear", [tensor([2, 4, 5]), tensor([6, 5]), NONE], 480, 2 * (40 + 30 + 48)],
    ["aten::_scaled_mm", [...narrow, NONE, NONE, scalar(15)], 65536, 512 + 2048 + 2 * 1024],
    ["aten::_scaled_mm", [...narrow, NONE, NONE, scalar(6)], 65536, 512 + 2048 + 4 * 1024],
    ["aten::_int_mm", [tensor([4, 5], "signed char"), tensor([5, 6], "signed char")], 240, 146],
    ["aten::_grouped_mm", [tensor([8, 5]), tensor([3, 5, 6])], 480, 2 * (40 + 90 + 48)],
  ]);
});

test("convolutions, with groups, dilation, transposition and output masks", () => {
  const [input, weight] = [tensor([2, 8, 10, 10]), tensor([16, 4, 3, 3])];
  const [ones, twos, zeros] = [list(1, 1), list(2, 2), list(0, 0)];
  // With a stride of 2 and a padding of 1 the result is 2 × 16 × 5 × 5, and a filter has 36 weights.
  const [flops, bytes] = [2 * 800 * 36, 2 * (1600 + 576 + 800)];
  const backward = (...mask) => [
    ...[tensor([2, 16, 5, 5]), input, weight, list(0), twos, ones, ones, NO, zeros, scalar(2)],
    list(...mask),
  ];
  assertCosts([
    ["aten::cudnn_convolution", [input, weight, ones, twos, ones, scalar(2)], flops, bytes],
    // A dilation of 2 leaves 6 × 6 of 10 × 10.
    ["aten::cudnn_convolution", [input, weight, zeros, ones, twos], 2 * 1152 * 36, 2 * 3328],
    [
      "aten::cudnn_convolution_transpose",
      [tensor([2, 16, 5, 5]), weight, ones, ones, twos, ones, scalar(2)],
      flops,
      bytes,
    ],
    [
      "aten::_conv_depthwise2d",
      [input, tensor([8, 1, 3, 3]), list(3, 3), tensor([8]), ones, ones, ones],
      2 * 1600 * 9 + 1600,
      2 * (1600 + 72 + 8 + 1600),
    ],
    ["aten::convolution_backward", backward("True", "True", "False"), 2 * flops, 2 * bytes],
    ["aten::convolution_backward", backward("False", "True", "True"), flops, bytes],
    // Older releases record neither strides nor masks.
    ["aten::cudnn_convolution", [input, weight, ...nones(7)], null, null],
    ["aten::convolution_backward", [...backward().slice(0, 3), ...nones(8)], null, null],
  ]);
});

test("attention, with masks, windows, grouped queries and gradients", () => {
  const [query, key] = [tensor([2, 128, 8, 64]), tensor([2, 128, 2, 64])];
  const whole = 4 * 2 * 8 * 128 * 128 * 64;
  const bytes = 2 * (2 * 131072 + 2 * 32768);
  const flash = (causal, ...window) => [query, key, key, ...nones(5), causal, NO, NONE, ...window];
  const headsFirst = [tensor([2, 8, 128, 64]), tensor([2, 2, 128, 64]), tensor([2, 2, 128, 64])];
  const packed = (longest) => [
    ...[tensor([256, 8, 64]), tensor([256, 2, 64]), tensor([256, 2, 64])],
    ...[tensor([3], "int"), tensor([3], "int"), scalar(longest), scalar(longest), NONE, YES],
  ];
  const efficient = (first, mask) => [first, key, key, ...nones(6), scalar(mask)];
  const [short, shortBytes] = [tensor([2, 64, 8, 64]), bytes - 2 * 131072];
  assertCosts([
    ["aten::_flash_attention_forward", flash(NO), whole, bytes],
    ["aten::_flash_attention_forward", flash(YES), whole / 2, bytes],
    // A window of half the length cuts a triangle of an eighth from the causal half.
    ["aten::_flash_attention_forward", flash(YES, scalar(64), scalar(0)), whole * 0.375, bytes],
    ["aten::_flash_attention_forward", flash(NONE), null, null],
    ["aten::_flash_attention_forward", packed(128), whole / 2, bytes],
    ["aten::_flash_attention_forward", packed(200), null, null],
    [
      "aten::_flash_attention_backward",
      [query, query, key, key, ...nones(7), YES],
      (2.5 * whole) / 2,
      2 * bytes,
    ],
    ["aten::_efficient_attention_forward", efficient(query, 0), whole, bytes],
    // Half as many queries: the first of a causal square have an eighth, and the last three eighths.
    ["aten::_efficient_attention_forward", efficient(short, 1), whole * 0.125, shortBytes],
    ["aten::_efficient_attention_forward", efficient(short, 2), whole * 0.375, shortBytes],
    ["aten::_cudnn_attention_forward", [...headsFirst, ...nones(7), YES], whole / 2, bytes],
    [
      "aten::_scaled_dot_product_cudnn_attention_backward",
      [headsFirst[0], ...headsFirst, ...nones(10), NO],
      2.5 * whole,
      2 * bytes,
    ],
  ]);
});

test("work that memory limits", () => {
  const [rows, scale] = [tensor([10, 100]), tensor([100])];
  assertCosts([
    ["aten::mul", [tensor([10, 1], "float"), scale], 1000, 40 + 200 + 4000],
    ["aten::add_", [rows, tensor([100], "float"), scalar(1)], 1000, 2000 + 400 + 2000],
    ["aten::gt", [rows, scalar(0)], 1000, 2000 + 1000],
    ["aten::where", [tensor([10, 100], "bool"), rows, rows], 1000, 1000 + 3 * 2000],
    ["aten::copy_", [tensor([10, 100], "float"), rows, NO], null, 6000],
    ["aten::native_layer_norm", [rows, list(100), scale, scale, scalar(0.1)], null, 4400],
    ["aten::_softmax_backward_data", [rows, rows, scalar(-1)], null, 6000],
    ["my::own_operator", [rows, rows], null, null],
  ]);
});

test("absurd or damaged shapes are unknown", () => {
  const shapes = [[-1, 5], [1.5, 5], ["4", {}], [2 ** 62, 2 ** 62], Array(40).fill(2), 7, null];
  const names = ["mm", "add", "copy_", "convolution", "_flash_attention_forward"];
  assertCosts([
    ...shapes.flatMap((shape) =>
      names.map((name) => [`aten::${name}`, Array(3).fill(tensor(shape)), null, null]),
    ),
    ["aten::mm", [tensor([4, 5]), tensor([6, 7])], null, null],
    ["aten::mm", [], null, null],
  ]);
});

const square = (size, type) => [tensor([size, size], type), tensor([size, size], type)];
const PRODUCT_FLOPS = 2 * 4096 ** 3;
const product = (work, type) => ["aten::mm", square(4096, type), work];

test("a fused kernel that may look rows up in a table has no bytes", () => {
  const [indices, table, rows] = [tensor([4], "int"), tensor([1000, 8]), tensor([4, 8])];
  assertCosts([
    ["triton_poi_fused_embedding_0", [indices, table, rows], null, null],
    ["triton_poi_fused_1", [indices, table, rows], null, null],
    ["triton_poi_fused_2", [rows, rows], null, 2 * 64],
    ["triton_poi_fused_mul_3", [indices, rows, rows], null, 16 + 2 * 64],
  ]);
});

test("the share is of the lower of the two limits", () => {
  const thin = ["aten::bmm", [tensor([1, 1, 8192]), tensor([1, 8192, 8192])]];
  const [wide, narrow] = rowsOf(traceOf([product([["gemm", 200]]), thin]), "--group=op");
  assertNear(wide.flops_per_second, PRODUCT_FLOPS / 200e-6);
  assertNear(wide.peak_share, PRODUCT_FLOPS / 200e-6 / 989.4e12);
  assertNear(narrow.peak_share, (2 * 8194 * 8192) / 100e-6 / 3.35e12);
  assert.deepEqual([wide.bound, narrow.bound], ["compute", "memory"]);
});

test("a rate too small for its column is not shown as 0", () => {
  // Eight additions and 48 bytes in 100 µs.
  const trace = traceOf([["aten::add", [tensor([8]), tensor([8])]]]);
  assert.match(text("gpu", trace, "--group=op"), /^op .*\naten::add .* <0\.001 +<0\.001 /m);
});

test("rates are over the time of the modelled calls", () => {
  const trace = traceOf([product([["gemm", 200]]), ["my::operator", [], [["mine", 600]]]]);
  const [row] = rowsOf(trace, "--group=context");
  assertHas(row, { flops: PRODUCT_FLOPS, modelled_share: 0.25 });
  assertNear(row.flops_per_second, PRODUCT_FLOPS / 200e-6);
});

test("a call's cost goes to the kernel that multiplies, and a cut takes its part", () => {
  const work = [
    ["Memset (Device)", 50, { cat: "gpu_memset", bytes: 8 }],
    ["sm90_xmma_gemm_bf16", 200],
  ];
  const trace = traceOf([product(work)]);
  assert.deepEqual(columns(rowsOf(trace), "flops"), [[PRODUCT_FLOPS], [null]]);
  assertNear(rowsOf(trace, "--group=op")[0].flops_per_second, PRODUCT_FLOPS / 250e-6);
  assert.equal(rowsOf(trace, "--since", "3299us")[0].flops, PRODUCT_FLOPS / 2);
});

test("fp32 is held against tf32's peak if its kernel's name or its speed says so", () => {
  const share = (name, duration, model) =>
    rowsOf(traceOf([product([[name, duration]], "float")], { model }))[0].peak_share;
  const rate = PRODUCT_FLOPS / 2500e-6;
  assertNear(share("ampere_sgemm_128x64_nn", 2500), rate / 66.9e12);
  assertNear(share("sm90_xmma_gemm_f32f32_tf32f32_f32_nn_n", 2500), rate / 494.7e12);
  assertNear(share("mine", 500), (5 * rate) / 494.7e12);
  assertNear(share("Cijk_Ailk_Bljk_SB_MT128x128x16_MI16x16x4", 2500, "MI300X"), rate / 163.4e12);
});

test("a copy from the host has its bytes, but no share of the memory's bandwidth", () => {
  const copy = (name) => [
    "aten::copy_",
    [tensor([1000, 1000]), tensor([1000, 1000]), NO],
    [[name, 100, { cat: "gpu_memcpy", bytes: 2e6 }]],
  ];
  const names = ["Memcpy DtoD (Device -> Device)", "Memcpy HtoD (Pinned -> Device)"];
  const [within, across] = rowsOf(traceOf(names.map(copy)), "--sort=label");
  assertHas(within, { bytes: 4e6, bound: "memory" });
  assertHas(across, { bytes: 2e6, bytes_per_second: 2e10, peak_share: null, bound: null });
});

test("GPUs are told from their variants, and others are unknown", () => {
  const models = {
    "NVIDIA H100 PCIe": [756, 2000],
    "NVIDIA H100 NVL": [835.5, 3900],
    "NVIDIA H200": [989.4, 4800],
    "NVIDIA GH200 480GB": [989.4, 4000],
    "NVIDIA A100-SXM4-40GB": [312, 1555],
    "NVIDIA A100-SXM4-80GB": [312, 2039],
    "NVIDIA A100 80GB PCIe": [312, 1935],
    "NVIDIA A10": [125, 600],
    "Tesla V100-SXM2-32GB": [125, 900],
    "NVIDIA L40S": [362, 864],
    "NVIDIA GH200 144G HBM3e": [989.4, 4900],
    "NVIDIA B200": [2250, 7700],
    "NVIDIA GB200": [2500, 8000],
    "AMD Instinct MI300X": [1307.4, 5300],
    "AMD Instinct MI250X": [191.5, 1638],
    "AMD Instinct MI250X/MI250": [0, 0],
    "NVIDIA H100": [0, 0],
    "NVIDIA H800 PCIe": [0, 0],
    "NVIDIA A10G": [0, 0],
    "NVIDIA A100-SXM-64GB": [0, 0],
    "NVIDIA GeForce RTX 4090 D": [0, 0],
    "NVIDIA A100-SXM4-40GB MIG 1g.5gb": [0, 0],
    "NVIDIA GeForce RTX 4090 Laptop GPU": [0, 0],
    "AMD Radeon Graphics": [0, 0],
  };
  for (const [model, expected] of Object.entries(models)) {
    const [peaks] = json("gpu", traceOf([product()], { model })).peaks;
    const actual = [peaks.fp16_flops_per_second / 1e12, peaks.bytes_per_second / 1e9];
    assert.deepEqual([model, ...actual], [model, ...expected]);
  }
});

test("options give an unknown GPU its peaks", () => {
  const trace = traceOf([product([["gemm", 200]])], { model: "Acme 9" });
  const rate = PRODUCT_FLOPS / 200e-6;
  assertHas(rowsOf(trace)[0], { flops: PRODUCT_FLOPS, peak_share: null, bound: null });
  assert.match(text("gpu", trace), /The peaks of Acme 9 are not known/);
  const share = (...words) => rowsOf(trace, ...words)[0].peak_share;
  assertNear(share("--gpu-model", "mi300x"), rate / 1307.4e12);
  assertNear(share("--peak-flops=800T", "--peak-bandwidth=3TB/s"), rate / 800e12);
  assertNear(share("--peak-flops=bf16=1P", "--peak-flops=9e12", "--gpu-model=B200"), rate / 1e15);
  assertRefused(["gpu", trace, "--peak-flops", "989"], /a rate such as 989T/);
  assertRefused(["gpu", trace, "--peak-flops", "fp12=989T"], /not "fp12"/);
  assertRefused(["gpu", trace, "--peak-bandwidth", "fast"], /a rate such as/);
  assertRefused(["gpu", trace, "--gpu-model", "Acme"], /no peaks for "Acme"/);
});

test("a step has its utilisation, and the share of its work that this rests on", () => {
  const calls = [product([["gemm", 200]]), ["my::operator", [], [["mine", 600]]]];
  const others = [step(1, 0, 20_000)];
  const [first] = json("gpu", traceOf(calls, { others })).steps;
  assertHas(first, { flops: PRODUCT_FLOPS, modelled_share: 0.25 });
  assertNear(first.mfu, PRODUCT_FLOPS / 989.4e12 / 20e-3);
  const [unrated] = json("gpu", traceOf(calls, { others, model: "Acme 9" })).steps;
  assertHas(unrated, { flops: PRODUCT_FLOPS, mfu: null });
  calls[1] = ["my::product", [], [["sm90_xmma_gemm_bf16", 900]]];
  assert.equal(json("gpu", traceOf(calls, { others })).steps[0].mfu, null);
});

test("collectives are listed by size, with the bandwidth of their links", () => {
  const gather = (duration, elements) => {
    const described = { "Collective name": "allgather", "Group size": 4, dtype: "Float" };
    const sizes = { "In msg nelems": elements / 4, "Out msg nelems": elements };
    return ["record_param_comms", [], [["ncclDevKernel", duration, { ...described, ...sizes }]]];
  };
  const unsized = ["symm_mem::all_reduce", [tensor([500])], [["multimem_all_reduce_kernel", 1]]];
  const trace = traceOf([gather(100, 1e6), gather(300, 1e6), gather(8, 1000), unsized]);
  const rates = ["", "bus_", "best_bus_"].map((start) => `${start}gigabytes_per_second`);
  assert.deepEqual(columns(json("gpu", trace).collectives, "bytes", "count", ...rates), [
    [4e6, 2, 20, 15, 30],
    [4000, 1, 0.5, 0.375, 0.375],
    [1000, 1, 1, null, null],
  ]);
});

test("arguments taken from the scanner's fields equal those that are decoded in full", () => {
  let seed = 16;
  const random = (count) => {
    seed = (seed * 48271) % 2147483647;
    return seed % count;
  };
  const calls = Array.from({ length: 400 }, () => {
    const shape = Array.from({ length: random(3) + 1 }, () => random(6) + 1);
    const type = ["float", BF16, 'odd "\\ type'][random(3)];
    return ["aten::add", [tensor(shape, type), tensor(shape, type), scalar(random(3))]];
  });
  const trace = JSON.parse(traceOf(calls));
  const spell = (indent) => Buffer.from(JSON.stringify(trace, null, indent));
  const fast = [0, 2].map((indent) => rowsOf(spell(indent), "--group=op", "--shapes"));
  // Any event with a collective's group is decoded member by member.
  for (const event of trace.traceEvents.filter(({ cat }) => cat === "cpu_op")) {
    event.args["Process Group Name"] = "0";
  }
  const plain = rowsOf(spell(0), "--group=op", "--shapes");
  assert.deepEqual(fast, [plain, plain]);
});
