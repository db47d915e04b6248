// Causes of slowness in a device's work. A planted cause's true gain is its step time less that of
// the same model without it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { record, stepTime } from "./loop.mjs";
import { residualNetwork, transformer } from "./models.mjs";
import {
  assertHas,
  REAL,
  realTrace,
  shell,
  succeeded,
  summary,
  WEFT,
  writeTrace,
} from "./weft.mjs";

const H100 = "NVIDIA H100 80GB HBM3";
const CODES = /^(no_tensor_cores|misaligned_shapes|layout_conversion|unfused_\w+)$/;

// What each way of recording keeps. The last is what Nsight Systems or rocprof would see.
const RECORDINGS = {
  "stacks and shapes": { shapes: true, stacks: true },
  "operators alone": { shapes: false, stacks: false },
  "kernels alone": { shapes: false, stacks: false, isBare: true },
};

function traceOf(model, options, { shapes = true, stacks = true, isBare, gpu = H100 } = {}) {
  const events = record(model({ ...options, shapes }), { stacks }).filter(
    ({ cat, name }) => !isBare || !(cat === "cpu_op" || name.startsWith("Optimizer")),
  );
  const deviceProperties = [{ id: 0, name: gpu }];
  return writeTrace(JSON.stringify({ deviceProperties, traceEvents: events }));
}

const findingsOf = (...words) => summary(...words, "--all").findings;
const ours = (findings) => findings.filter(({ code }) => CODES.test(code));
const find = (findings, code) => findings.find((finding) => finding.code === code);

const PLANTED = [
  ["no_tensor_cores", transformer, { fp32: true }],
  ["no_tensor_cores", residualNetwork, { fp32: true }],
  ["misaligned_shapes", transformer, { vocabulary: 32003 }],
  ["layout_conversion", residualNetwork, { channelsFirst: true }],
  ["unfused_attention", transformer, { byHand: true }],
  ["unfused_elementwise", transformer, { gelu: "byHand" }],
  ["unfused_optimizer", transformer, { optimizer: "loop" }],
];

for (const [code, model, options] of PLANTED) {
  for (const [way, recording] of Object.entries(RECORDINGS)) {
    test(`${code} comes first in a ${model.name} with ${way}, with its true gain`, () => {
      const gainUs = stepTime(model(options), 10) - stepTime(model({}), 10);
      const findings = findingsOf(traceOf(model, options, recording));
      assert.equal(findings[0].code, code);
      assert.equal(ours(findings).length, 1);
      const ratio = findings[0].saving_ns / 1000 / gainUs;
      assert.ok(Math.abs(ratio - 1) < 0.2, `${ratio} times the true ${gainUs} µs`);
      assert.ok(findings[0].where && findings[0].advice);
    });
  }
}

for (const [way, recording] of Object.entries(RECORDINGS)) {
  test(`tuned models get no advice with ${way}`, () => {
    assert.deepEqual(ours(findingsOf(traceOf(transformer, {}, recording))), []);
    assert.deepEqual(ours(findingsOf(traceOf(residualNetwork, {}, recording))), []);
  });
}

test("a compiler's kernels are never unfused", () => {
  assert.deepEqual(ours(findingsOf(traceOf(transformer, { gelu: "compiled" }))), []);
});

/** A loop that launches these kernels, each [name, time], with no framework around them. */
const launching = (kernels) => () => (host) => {
  for (const [name, us] of kernels) {
    host.launch(name, us);
  }
};

const codesOf = (kernels) =>
  ours(findingsOf(traceOf(launching(kernels), {}))).map(({ code }) => code);

test("kernels' names tell how they multiply", () => {
  const names = {
    no_tensor_cores: [
      "ampere_sgemm_128x64_tn",
      "void cutlass::Kernel2<cutlass_80_simt_sgemm_256x128_8x4_nn_align1>(Params)",
      "Cijk_Ailk_Bljk_S_B_Bias_HA_S_SAV_UserArgs_MT128x128x16_MI16x16x1_SN",
      "volta_scudnn_128x64_relu_interior_nn_v1",
    ],
    misaligned_shapes: [
      "volta_fp16_sgemm_fp16_128x64_nn",
      "void cutlass::Kernel2<cutlass_80_tensorop_bf16_s16816gemm_bf16_256x128_64x3_tn_align2>(P)",
      "void cutlass::Kernel<cutlass_80_tensorop_s1688gemm_128x128_16x5_nn_align1>(Params)",
    ],
    none: [
      "void cutlass::Kernel<cutlass_80_tensorop_s1688gemm_256x64_16x4_nn_align4>(Params)",
      "cutlass3x_sm100_tensorop_gemm_e4m3_e4m3_f32_bf16_bf16_64x8x128_0x0x1_0_tnt_align16_1sm",
      "sm90_xmma_gemm_f32f32_tf32f32_f32_tn_n_tilesize128x128x32_warpgroupsize1x1x1",
      "Cijk_Alik_Bljk_BBS_BH_Bias_HA_S_SAV_UserArgs_MT128x256x32_MI16x16x1_SN",
      "maxwell_sgemm_128x64_nn",
      "volta_dgemm_128x64_nn",
    ],
  };
  for (const [code, kernels] of Object.entries(names)) {
    for (const name of kernels) {
      assert.deepEqual(codesOf([[name, 1000]]), code === "none" ? [] : [code], name);
    }
  }
});

test("a program without PyTorch is not told to use its functions", () => {
  const [first] = findingsOf(traceOf(launching([["ampere_sgemm_128x64_tn", 1000]]), {}));
  assert.doesNotMatch(first.advice, /torch|with_stack/);
  assert.deepEqual(codesOf(new Array(20).fill(["reduce_kernel", 100])), []);
});

test("only a network's first convolution may have odd channels unremarked", () => {
  const odd = [
    ["void cudnn::nhwcAddPaddingKernel<__half>()", 300],
    ["cutlass_tensorop_f16_s16816fprop_optimized_f16_128x64_32x3_nhwc_align4", 1000],
  ];
  const even = ["sm90_xmma_fprop_implicit_gemm_f16f16_f16f32_f32", 5000];
  assert.deepEqual(codesOf([...odd, even, ...odd]), []);
  assert.deepEqual(codesOf([...new Array(6).fill(odd).flat(), even]), ["misaligned_shapes"]);
});

test("a router's softmax is no attention", () => {
  const product = ["nvjet_tst_128x128_64x6_TNT", 100];
  const softmax = ["void softmax_warp_forward<float>()", 300];
  assert.deepEqual(codesOf([product, softmax, product]), ["unfused_attention"]);
  assert.deepEqual(codesOf([product, softmax, ["sbtopk::gatherTopK", 20], product]), []);
});

test("absurd shapes count as unknown", () => {
  const huge = 2 ** 53 - 1;
  const dims = [
    [huge, huge],
    [huge, huge],
  ];
  const args = { "Input Dims": dims, "Input type": ["c10::Half", "c10::Half"] };
  const model = () => (host) =>
    host.compute("aten::mm", "cutlass_75_tensorop_f16_s1688gemm_f16_tn_align1", 1000, { args });
  const [first] = findingsOf(traceOf(model, {}));
  assert.equal(first.figures.size, null);
  assert.ok(first.saving_ns > 0 && first.saving_ns < 1e6);
});

test("findings name their places, and their commands run", () => {
  const places = [
    [{ vocabulary: 32003 }, /Head.*model\.py\(7\): Head; aten::mm of 16384×768 and 768×32003$/],
    [
      { byHand: true },
      /^Attention, in model\.py\(7\): Attention; aten::_softmax of 192×1024×1024$/,
    ],
    [{ gelu: "byHand" }, /^Activation/],
    [{ optimizer: "loop" }, /^Optimizer\.step#AdamW\.step, in train\.py\(10\): step$/],
    [{ fp32: true }, /^Linear and Head/],
  ];
  for (const [options, place] of places) {
    const [first] = findingsOf(traceOf(transformer, options));
    assert.match(first.where, place);
    assert.doesNotMatch(first.advice, /with_stack/);
    succeeded(shell(first.command.replace(/^weft/, WEFT)));
  }
});

test("an odd size is named with its padding, or else the way to record it is", () => {
  const odd = (recording) => findingsOf(traceOf(transformer, { vocabulary: 32003 }, recording))[0];
  assertHas(odd({}).figures, { size: 32003, padded_size: 32064 });
  const blind = odd(RECORDINGS["operators alone"]);
  assertHas(blind.figures, { size: null, padded_size: null });
  assert.match(blind.advice, /record_shapes=True.*with_stack=True/);
});

test("attention by hand over an odd length is not told to pad", () => {
  const findings = findingsOf(traceOf(transformer, { byHand: true, length: 1025 }));
  assert.deepEqual(
    ours(findings).map(({ code }) => code),
    ["unfused_attention"],
  );
});

test("an optimizer on lists is pressing only where it is much of a step", () => {
  const path = (batch) => traceOf(transformer, { optimizer: "foreach", width: 2048, batch });
  assertHas(summary(path(1)).findings[0], { code: "unfused_optimizer" });
  assert.equal(findingsOf(path(1))[0].figures.uses_foreach, true);
  assert.deepEqual(ours(summary(path(16)).findings), []);
});

test("the advice on precision suits the GPU", () => {
  const advice = (gpu) =>
    find(findingsOf(traceOf(transformer, { fp32: true }, { gpu })), "no_tensor_cores")?.advice;
  assert.match(advice(H100), /bfloat16.*TF32/);
  assert.match(advice("Tesla V100-SXM2-32GB"), /with float16 and a GradScaler\.$/);
  assert.match(advice("An unknown GPU"), /autocast/);
  assert.equal(advice("Tesla P100-PCIE-16GB"), undefined);
});

test("Qwen's elementwise work is in its attention and RMSNorm", REAL, () => {
  const findings = findingsOf(realTrace("pytorch/h100-qwen-full.json.gz"));
  assert.equal(findings[0].code, "unfused_elementwise");
  assert.match(findings[0].where, /Qwen2Attention.*Qwen2RMSNorm/);
  // TraceLens counts 17.361 ms of elementwise work.
  assert.ok(Math.abs(findings[0].figures.gpu_ns / 17.361e6 - 1) < 0.1);
  assert.equal(ours(findings).length, 1);
});

test("ResNet-50 on a V100 convolves in fp32, after it has waited for its loader", REAL, () => {
  const findings = findingsOf(realTrace("pytorch/v100-resnet50-2021.json.gz"));
  assert.equal(findings[0].code, "data_loading");
  assert.match(find(findings, "no_tensor_cores").message, /^Convolutions in plain fp32/);
});

test("layout conversions gain little while the host sets the pace", REAL, () => {
  const findings = findingsOf(realTrace("pytorch/a100-ddp-nccl.json.gz"));
  const { figures, saving_ns } = find(findings, "layout_conversion");
  assert.ok(Math.abs((3 * figures.gpu_ns) / 15e6 - 1) < 0.05); // over its three steps
  assert.ok(saving_ns < figures.gpu_ns / 2);
  assert.equal(find(findings, "no_tensor_cores"), undefined);
});

test("servers whose kernels are fused get no advice on them", REAL, () => {
  for (const name of ["mi300-sglang-prefill", "mi300-vllm-graph", "b200-symmetric-memory"]) {
    assert.deepEqual(ours(findingsOf(realTrace(`pytorch/${name}.json.gz`))), []);
  }
});

test("a trace that has shapes is not told to record them", () => {
  const args = { "Input Dims": [[512, 2862]], "Input type": ["float"] };
  const compiled = () => (host) =>
    host.operator(
      "CompiledFunction",
      () => host.launch("cutlass_80_tensorop_s1688gemm_256x64_16x4_tn_align1", 5000),
      args,
    );
  const { advice } = find(findingsOf(traceOf(compiled, {})), "misaligned_shapes");
  assert.match(advice, /without compiling/);
  assert.doesNotMatch(advice, /record_shapes/);
});

test("a gain that comes from faster neighbours is not put down to launches", () => {
  const [first] = findingsOf(traceOf(residualNetwork, { channelsFirst: true }));
  assert.ok(first.saving_ns > first.figures.gpu_ns);
  assert.doesNotMatch(first.message, /Launching/);
});
