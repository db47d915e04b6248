// Whose GPU time and whose bytes. Times are in microseconds.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { event, kernel, launch, span, step } from "./events.mjs";
import { seeded } from "./job.mjs";
import { assertRefused, columns, json, REAL, realTrace, text, writeFolder } from "./weft.mjs";

const rowsOf = (trace, group, ...words) =>
  json("gpu", "--all", trace, "--group", group, ...words).rows;
const timesOf = (...words) =>
  Object.fromEntries(rowsOf(...words).map((row) => [row.label, row.gpu_ns / 1000]));
const ownersOf = (trace, group) =>
  Object.fromEntries(columns(rowsOf(trace, `name,${group}`), "name", group));

const frame = (name, ...inside) => ({ name, cat: "python_function", inside });
const module = (name, ...inside) => frame(`nn.Module: ${name}`, ...inside);
const range = (name, ...inside) => ({ name, cat: "user_annotation", inside });
const op = (name, ...inside) => ({ name, cat: "cpu_op", inside });
const numbered = (number, name, ...inside) => ({
  ...op(name, ...inside),
  args: { "Sequence number": number, "Fwd thread id": 0 },
});
const onThread = (tid, ...inside) => ({ tid, inside });
const work = (name, dur = 1) => ({ kernel: name, dur });
const take = (address, bytes) => ({ address, bytes });

function node(number, thread, name, ...inside) {
  const args = { "Sequence number": number, "Fwd thread id": thread };
  return {
    ...op(`autograd::engine::evaluate_function: ${name}`, { ...op(name, ...inside), args }),
    args,
  };
}

/** The events of a program whose parts run one after another. */
function record(...parts) {
  const events = [];
  let now = 0;
  const visit = (part, tid) => {
    const start = ++now;
    if (part.kernel) {
      events.push(
        { ...launch(start, start, 1), tid },
        kernel(part.kernel, start, start + 1, part.dur),
      );
      now += part.dur + 1;
    } else if (part.bytes) {
      const args = { "Device Type": 1, "Device Id": 0, Addr: part.address, Bytes: part.bytes };
      events.push(event("i", "[memory]", start, { tid, s: "t", cat: "cpu_instant_event", args }));
    }
    for (const child of part.inside ?? []) {
      visit(child, part.tid ?? tid);
    }
    if (part.name) {
      events.push(span(part.name, start, ++now - start, { tid, cat: part.cat, args: part.args }));
    }
  };
  visit({ inside: parts }, 1);
  return events;
}

const TRAINING = record(
  frame(
    "train.py(10): train",
    module(
      "Net_0",
      frame(
        "net.py(5): forward",
        module(
          "Linear_0",
          frame("torch/nn/linear.py(1): forward", numbered(7, "aten::mm", work("a", 10))),
        ),
        module("Linear_1", numbered(8, "aten::mm", work("b", 20))),
        frame("contextlib.py(3): inner", numbered(9, "aten::relu_", work("c", 1))),
      ),
    ),
    range(
      "the way back",
      onThread(
        2,
        node(9, 1, "ReluBackward0", op("aten::threshold_backward", work("d", 2))),
        node(8, 1, "MmBackward0", op("aten::mm", work("e", 40))),
        node(
          7,
          1,
          "MmBackward0",
          op("aten::mm", work("f", 30), work("ncclDevKernel_AllReduce", 50)),
        ),
        node(6, 1, "MmBackward0", op("aten::mm", work("early", 3))),
      ),
    ),
    range("Optimizer.step#SGD.step", op("aten::_foreach_add_", work("g", 5))),
  ),
);

test("backward work belongs to the forward operator's module and function", () => {
  assert.deepEqual(timesOf(TRAINING, "module"), { Linear: 150, Net: 3, "(no module)": 8 });
  assert.deepEqual(timesOf(TRAINING, "instance"), {
    "Net_0/Linear_0": 90,
    "Net_0/Linear_1": 60,
    Net_0: 3,
    "(no module)": 8,
  });
  assert.deepEqual(timesOf(TRAINING, "function"), {
    "net.py(5): forward": 153,
    "train.py(10): train": 5,
    "(no function)": 3,
  });
  assert.deepEqual(timesOf(TRAINING, "phase"), {
    forward: 31,
    backward: 75,
    communication: 50,
    optimizer: 5,
  });
  assert.deepEqual(timesOf(TRAINING, "kind"), {
    matmul: 103,
    elementwise: 3,
    communication: 50,
    optimizer: 5,
  });
  assert.equal(ownersOf(TRAINING, "annotation").e, "the way back");
});

test("groups combine, and a row has a key for each", () => {
  const rows = rowsOf(TRAINING, "module,phase");
  assert.deepEqual(
    columns(rows, "label", "module", "phase", "count", "gpu_ns", "kind").slice(0, 4),
    [
      ["Linear / backward", "Linear", "backward", 2, 70000, undefined],
      ["Linear / communication", "Linear", "communication", 1, 50000, undefined],
      ["Linear / forward", "Linear", "forward", 2, 30000, undefined],
      ["(no module) / optimizer", null, "optimizer", 1, 5000, undefined],
    ],
  );
  assert.match(
    text("gpu", TRAINING, "--group", "phase,module"),
    /^phase +module +count.*\nbackward +Linear +2 /m,
  );
  assert.deepEqual(timesOf(TRAINING, "phase,module", "--match", "Net"), {
    "forward / Net": 1,
    "backward / Net": 2,
  });
  assert.deepEqual(timesOf(TRAINING, "kind,kind"), timesOf(TRAINING, "kind"));
  assertRefused(["gpu", TRAINING, "--group", "module,thread"], /thread stands alone/);
  assertRefused(["gpu", TRAINING, "--group", "module,layer"], /not "layer"/);
  assertRefused(["gpu", TRAINING, "--group", "module,"], /not ""/);
});

test("a converted trace has the same owners", () => {
  const path = join(writeFolder(), "run.weft");
  text("convert", TRAINING, "-o", path);
  assert.deepEqual(
    rowsOf(path, "instance,function,phase"),
    rowsOf(TRAINING, "instance,function,phase"),
  );
});

test("a number is that of the latest operator, on the thread that the node names", () => {
  const forward = (number, name) => module(`${name}_0`, numbered(number, "aten::mul"));
  const trace = record(
    ...[forward(1, "MakesNoNode"), forward(1, "First"), forward(2, "Second")],
    onThread(3, forward(2, "OtherThread")),
    onThread(2, node(2, 1, "MulBackward0", work("a")), node(1, 1, "MulBackward0", work("b"))),
    forward(1, "Again"),
    onThread(2, node(1, 1, "MulBackward0", work("c"))),
  );
  assert.deepEqual(ownersOf(trace, "module"), { a: "Second", b: "First", c: "Again" });
});

test("a flow links a node that has no number", () => {
  const trace = record(
    module("Conv_0", op("aten::conv2d")),
    onThread(2, op("ConvBackward0", work("a"))),
  );
  const [from, to] = ["aten::conv2d", "ConvBackward0"].map((name) =>
    trace.find((one) => one.name === name),
  );
  const end = (ph, { ts, tid }) => event(ph, "fwdbwd", ts, { tid, id: 1, cat: "fwdbwd", bp: "e" });
  assert.deepEqual(ownersOf([...trace, end("s", from), end("f", to)], "module"), { a: "Conv" });
});

test("recomputation has its module's place, and a counter of its own", () => {
  const inner = (name) => module("Inner_0", numbered(1, "aten::mm", work(name)));
  const trace = record(
    module("Net_0", module("Stem_0", numbered(1, "aten::mm"))),
    module(
      "Net_0",
      numbered(2, "CheckpointFunction", module("Inner_0", op("aten::mm", work("first")))),
    ),
    onThread(
      2,
      node(
        2,
        1,
        "CheckpointFunctionBackward",
        inner("again"),
        node(1, 2, "MmBackward0", work("back")),
      ),
      node(1, 1, "MmBackward0", work("stem")),
    ),
  );
  assert.deepEqual(
    columns(rowsOf(trace, "name,instance,phase", "--sort", "label"), "label").flat(),
    [
      "again / Net_0/Inner_0 / recomputation",
      "back / Net_0/Inner_0 / backward",
      "first / Net_0/Inner_0 / forward",
      "stem / Net_0/Stem_0 / backward",
    ],
  );
});

test("without stacks, numbers tell recomputation, and a pass that builds a graph is none", () => {
  const trace = record(
    op("aten::clamp", work("outside")),
    numbered(5, "aten::mm", work("first")),
    node(5, 1, "MmBackward0", numbered(1, "aten::mm", work("again")), op("aten::mm", work("back"))),
    node(4, 1, "MmBackward0", numbered(2, "aten::mm", work("graph"))),
  );
  assert.deepEqual(ownersOf(trace, "phase"), {
    outside: "other",
    first: "forward",
    again: "recomputation",
    back: "backward",
    graph: "backward",
  });
});

test("an optimizer's closure runs both passes, and a range names the pass of another thread", () => {
  const closure = [op("aten::mm", work("a")), onThread(2, node(1, 1, "MmBackward0", work("b")))];
  const stepped = record(
    range("Optimizer.step#Adam.step", ...closure, op("aten::add_", work("c"))),
  );
  assert.deepEqual(ownersOf(stepped, "phase"), { a: "forward", b: "backward", c: "optimizer" });
  const ranges = record(
    range("forward", work("a")),
    range("backward", onThread(2, work("b"))),
    work("c"),
  );
  assert.deepEqual(ownersOf(ranges, "phase"), { a: "forward", b: "backward", c: "other" });
});

test("operators that are ranges are linked by their seq", () => {
  const ranged = (seq, name, ...inside) => ({ ...range(name, ...inside), args: { seq } });
  const trace = record(
    module("Linear_0", ranged(3, "aten::addmm", work("a"))),
    onThread(2, ranged(3, "AddmmBackward0", range("aten::mm", work("b", 2)))),
  );
  const path = join(writeFolder(), "ranges.weft");
  text("convert", trace, "-o", path);
  assert.deepEqual(timesOf(path, "module,phase,kind"), {
    "Linear / forward / matmul": 1,
    "Linear / backward / matmul": 2,
  });
});

test("a function is neither PyTorch's nor Python's", () => {
  const others = [
    "torch/nn/functional.py(1): linear",
    "/opt/conda/lib/python3.11/site-packages/torch/_ops.py(7): __call__",
    "/usr/lib/python3.11/functools.py(9): wrapper",
    "concurrent/futures/thread.py(53): run",
    "<built-in method matmul of type object at 0x7f00>",
    "<frozen importlib._bootstrap>(1): _find_and_load",
    "<eval_with_key>.3(4): forward",
    "/tmp/torchinductor_me/ab/cabc.py(40): call",
  ];
  const users = [
    "torchvision/models/resnet.py(89): forward",
    "/opt/conda/lib/python3.11/site-packages/timm/layers.py(3): forward",
    "threading_tools.py(1): run",
    "/home/me/my torch/os.py(2): main",
  ];
  const trace = record(
    frame("main.py(1): main", ...[...others, ...users].map((name) => frame(name, work(name)))),
  );
  const expected = [
    ...others.map((name) => [name, "main.py(1): main"]),
    ...users.map((name) => [name, name]),
  ];
  assert.deepEqual(ownersOf(trace, "function"), Object.fromEntries(expected));
});

const KINDS = {
  matmul: [
    "aten::baddbmm",
    "aten::_scaled_mm",
    "ampere_bf16_s16816gemm_bf16_128x128_ldg8_f2f_stages_32x5_tn",
    "nvjet_tst_192x192_64x4_2x1_v_bz_coopB_bias_TNN",
    "void cutlass::Kernel2<cutlass_80_simt_sgemm_128x32_8x5_nn_align1>(Params)",
    "void gemv2T_kernel_val<int, int, float>(cublasGemvParamsEx<int>)",
    "void cublasLt::splitKreduce_kernel<32, 16, int>(float*)",
    "Cijk_Alik_Bljk_BBS_BH_MT32x32x64",
    "triton_tem_fused_addmm_relu_3",
    "gemm_fusion_dot_12",
  ],
  convolution: [
    "aten::convolution_backward",
    "aten::conv_transpose2d",
    "sm80_xmma_fprop_implicit_gemm_indexed_tf32f32",
    "volta_scudnn_128x128_relu_interior_nn_v1",
    "igemm_wrw_gtcx3_nhwc_bf16_bx0",
    "miopenSp3AsmConv_v30_3_1_gfx9_fp32_f2x3_stride1",
  ],
  attention: [
    "aten::_scaled_dot_product_flash_attention_backward",
    "flash_attn::_flash_attn_forward",
    "void pytorch_flash::flash_fwd_kernel<Traits<cutlass::bfloat16_t>>(Params)",
    "fmha_cutlassF_f16_aligned_64x64_rf_sm80(Params)",
    "void vllm::paged_attention_v1_kernel<float>(float*)",
    "_ZN7ck_tile6kentryILi2ENS_38FmhaBatchPrefillWithPagedKVCacheKernelE",
  ],
  normalisation: [
    "aten::native_layer_norm_backward",
    "aten::_log_softmax_backward_data",
    "void cudnn::bn_fw_tr_1C11_kernel_NCHW<float>(float)",
    "void vllm::fused_add_rms_norm_kernel<c10::Half>(c10::Half*)",
    "triton_per_fused_add_native_layer_norm_2",
  ],
  elementwise: [
    "aten::mul_",
    "aten::gelu_backward",
    "aten::__and__",
    "void at::native::vectorized_elementwise_kernel<4, batch_norm_calc_invstd>(int)",
    "triton_poi_fused_convolution_relu_0",
    "loop_add_fusion_1",
  ],
  reduction: [
    "aten::max_pool2d_with_indices",
    "void at::native::reduce_kernel<512, 1>(R)",
    "input_reduce_fusion",
  ],
  copy: ["aten::cat", "aten::copy_", "void cudnn::ops::nchwToNhwcKernel<float>(float*)"],
  communication: ["ncclDevKernel_ReduceScatter_Sum_bf16_RING_LL"],
  optimizer: ["aten::_foreach_addcdiv_", "aten::_fused_adamw_", "multi_tensor_apply_kernel"],
  other: ["aten::sort", "my_kernel", "convert_layout"],
};

test("a kind comes from the operator, and else from the kernel's name", () => {
  const cases = Object.entries(KINDS).flatMap(([kind, names]) => names.map((name) => [name, kind]));
  const isOperator = (name) => /^\w+::\w+$/.test(name);
  const parts = cases.map(([name], index) =>
    isOperator(name) ? op(name, work(`k${index}`)) : work(name),
  );
  const rows = rowsOf(record(...parts), "op,name,kind");
  assert.deepEqual(
    Object.fromEntries(rows.map((row) => [row.op ?? row.name, row.kind])),
    Object.fromEntries(cases),
  );
  const mixed = record(
    op("aten::cudnn_convolution", work("volta_sgemm_64x64_nn")),
    op("my::op", work("sgemm")),
  );
  assert.deepEqual(ownersOf(mixed, "kind"), {
    volta_sgemm_64x64_nn: "convolution",
    sgemm: "matmul",
  });
});

test("a trace without stacks says how to record them", () => {
  const bare = record(op("aten::mm", work("a")));
  assert.match(
    text("gpu", bare, "--group", "module"),
    /no modules.*\swith_stack=True|profile\(with_stack=True\)/s,
  );
  assert.match(json("gpu", bare, "--group", "function").owners_note, /no Python functions/);
  assert.equal(json("gpu", bare, "--group", "kind").owners_note, undefined);
  assert.equal(json("gpu", TRAINING, "--group", "module,function").owners_note, undefined);
});

test("SQL has the owners and the step", () => {
  const query = `select name, operator, module, instance, function, annotation, phase, work_kind, step
    from spans where name in ('e', 'g') order by name`;
  const end = TRAINING.find(({ name }) => name === "Optimizer.step#SGD.step").ts - 0.5;
  assert.deepEqual(
    json("sql", [...TRAINING, { ...step(4, 0, end), tid: 5 }], query).rows.map(Object.values),
    [
      [
        "e",
        "aten::mm",
        "Linear",
        "Net_0/Linear_1",
        "net.py(5): forward",
        "the way back",
        "backward",
        "matmul",
        4,
      ],
      [
        "g",
        "aten::_foreach_add_",
        null,
        null,
        "train.py(10): train",
        "Optimizer.step#SGD.step",
        "optimizer",
        "optimizer",
        null,
      ],
    ],
  );
});

test("remembered owners are those that a plain walk finds, in seeded programs", () => {
  for (let seed = 1; seed <= 4; seed++) {
    const random = seeded(seed);
    const expected = {};
    const backward = [];
    const grow = (path, depth) => {
      if (depth > 1 && (depth > 5 || random() < 0.3)) {
        const number = backward.length;
        expected[`f${number}`] = expected[`b${number}`] = path.join("/") || null;
        backward.unshift(node(number, 1, "MulBackward0", work(`b${number}`)));
        return numbered(number, "aten::mul", work(`f${number}`));
      }
      const name = random() < 0.5 ? `M_${Math.floor(random() * 5)}` : null;
      const inside = [0, 1].map(() => grow(name ? [...path, name] : path, depth + 1));
      return name ? module(name, ...inside) : frame("torch/a.py(1): call", ...inside);
    };
    assert.deepEqual(ownersOf(record(grow([], 0), onThread(2, ...backward)), "instance"), expected);
  }
});

test("a very deep nest costs no more than its spans", () => {
  const depth = 50000;
  const levels = Array.from({ length: depth }, (_, level) => [
    span(`nn.Module: M_${level}`, 3 * level, 6 * (depth - level), { cat: "python_function" }),
    launch(level + 1, 3 * level + 1, 1),
    kernel("k", level + 1, 3 * level + 2, 1),
  ]);
  assert.deepEqual(timesOf(levels.flat(), "module"), { M: depth });
});

test("bytes at the peak have an owner and a use", () => {
  const trace = record(
    frame(
      "main.py(1): main",
      frame("torch/nn/modules/linear.py(9): __init__", op("aten::empty", take(1, 1000))),
    ),
    range("Optimizer.step#Adam.step", op("aten::zeros", take(2, 2000)), take(3, 1), take(3, -1)),
    module("A_0", numbered(1, "aten::mm", take(4, 400))),
    module("B_0", numbered(2, "aten::mm", take(5, 50))),
    onThread(
      2,
      node(2, 1, "MmBackward0", op("aten::mm", take(6, 600), take(7, 7))),
      node(1, 1, "MmBackward0", op("aten::mm", take(8, 80)), take(7, -7), take(4, -400)),
      op("torch::autograd::AccumulateGrad"),
    ),
    range("Optimizer.zero_grad#Adam.zero_grad", take(6, -600), take(8, -80)),
  );
  const keys = ["at_peak", "parameter", "gradient", "optimizer", "activation", "other"].map(
    (key) => `${key}_bytes`,
  );
  assert.deepEqual(columns(json("memory", trace, "--group", "module").rows, "module", ...keys), [
    [null, 3000, 1000, 0, 2000, 0, 0],
    ["B", 657, 0, 600, 0, 50, 7],
    ["A", 480, 0, 80, 0, 400, 0],
  ]);
  assert.deepEqual(
    columns(json("memory", trace, "--group", "function").rows, "function", "at_peak_bytes"),
    [
      [null, 3137],
      ["main.py(1): main", 1000],
    ],
  );
});

const pytorch = (name) => realTrace(`pytorch/${name}.json.gz`);
const assertNear = (actual, expected, slack, what) =>
  assert.ok(Math.abs(actual - expected) <= slack, `${what}: ${actual} is not ${expected}`);

/** TraceLens's time by operator, as [operator, module, whether recomputed, calls, time]. */
const reported = (name) =>
  readFileSync(realTrace("operators/time.csv"), "utf8")
    .split("\n")
    .map((line) => line.trim().split(","))
    .filter(([trace]) => trace === name)
    .map((cells) => cells.slice(1));

test("Qwen's modules and kinds are those of outside reports", REAL, () => {
  const modules = timesOf(pytorch("h100-qwen-full"), "module");
  for (const [name, time] of Object.entries({
    Qwen2Attention: 12441.5,
    Linear: 8997.8,
    Qwen2RMSNorm: 7378.0,
  })) {
    assertNear(modules[name], time, 0.06, name);
  }
  const kinds = timesOf(pytorch("h100-qwen-full"), "kind", "--launched-only");
  assertNear(
    kinds.elementwise,
    17361 + 1.5,
    1,
    "elementwise, with the arange that TraceLens leaves out",
  );
  assertNear(kinds.matmul, 9001, 0.5, "matmul");
  assertNear(kinds.reduction, 747, 0.5, "reduction");
  assertNear(kinds.attention + kinds.copy, 4796 - 1.5, 1, "the others");
});

test("operators by module are TraceLens's", REAL, () => {
  const rows = rowsOf(pytorch("mi300-sglang-prefill"), "op,module");
  for (const [name, parent, , calls, time] of reported("mi300-sglang-prefill")) {
    const owner = parent === "NA" ? null : parent.replace("nn.Module: ", "");
    const row = rows.find((one) => one.op === name && one.module === owner);
    if (owner) {
      assert.equal(row?.count, Number(calls), `${name} in ${owner}`);
      assertNear(row.gpu_ns / 1000, Number(time), 0.1, name);
    }
  }
});

test("recomputed operators are TraceLens's", REAL, () => {
  const query = `select operator, phase = 'recomputation' as again, sum(duration_ns) as ns from spans
    where kind in ('kernel', 'copy') and launch_id not null group by 1, 2`;
  const { rows } = json("sql", pytorch("mi300-resnet-rccl"), query);
  for (const [name, , again, , time] of reported("mi300-resnet-rccl")) {
    const row = rows.find(
      (one) => one.operator === name && Boolean(one.again) === (again === "True"),
    );
    assertNear(row?.ns / 1000, Number(time), 0.1, `${name} ${again}`);
  }
});

test("an operator's call stack names its function, forward and backward", REAL, () => {
  const rows = rowsOf(pytorch("v100-resnet50-2021"), "function,phase,kind", "--launched-only");
  const convolutions = rows.filter(({ kind }) => kind === "convolution");
  assert.deepEqual(
    new Set(convolutions.map(({ phase }) => phase)),
    new Set(["forward", "backward"]),
  );
  assert.ok(convolutions.every((row) => row.function?.includes("torchvision/models/resnet.py(")));
});

test("Nsight's kernels have kinds", REAL, () => {
  const kinds = ownersOf(realTrace("nsys/h100-2gpu-after.sqlite.zst"), "kind");
  assert.equal(kinds.flash_fwd_kernel, "attention");
  // It runs in a custom operator, which is a range with a sequence number.
  const phases = ownersOf(realTrace("nsys/h100-2gpu-after.sqlite.zst"), "phase");
  assert.equal(phases.flash_fwd_kernel, "forward");
  assert.equal(kinds.ncclDevKernel_SendRecv, "communication");
  assert.equal(kinds.vectorized_layer_norm_kernel, "normalisation");
});
