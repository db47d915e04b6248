// A transformer and a residual network for loop.mjs, kernel by kernel, as PyTorch runs them on an
// H100. Each option plants one cause of slowness. A kernel's time is its operations or its bytes over
// a speed that is usual for such a kernel; none of these speeds is weft's.
const native = (functor) => `void at::native::vectorized_elementwise_kernel<4, ${functor}>(int)`;
const cutlass = (name) => `void cutlass::Kernel2<cutlass_${name}>(cutlass_${name}::Params)`;

const CAST = native("at::native::bfloat16_copy_kernel_cuda(at::TensorIteratorBase&)::{lambda}");
const BF16 = "c10::BFloat16";

// Kernels' names, and their TFLOP/s.
const PRODUCTS = {
  fast: ["nvjet_tst_256x128_64x4_1x2_h_bz_coopA_TNT", 690],
  plain: [
    "sm80_xmma_gemm_f32f32_f32f32_f32_tn_n_tilesize128x128x8_stage3_ffma_aligna4_alignc4",
    49,
  ],
  odd: [cutlass("75_tensorop_bf16_s1688gemm_bf16_128x128_tn_align1"), 105],
};

/** Queues operators. `shapes: false` leaves their shapes out. */
class Operators {
  constructor(host, { shapes = true, fp32 = false }) {
    Object.assign(this, { host, shapes, fp32, size: fp32 ? 4 : 2, sequence: Math.round(host.now) });
    this.tape = [];
  }

  #arguments(dims, types = dims.map(() => (this.fp32 ? "float" : BF16))) {
    return this.shapes && dims.length > 0 ? { "Input Dims": dims, "Input type": types } : {};
  }

  /** One operator whose kernels are [name, time]. */
  run(operator, kernels, dims = []) {
    const body = () => {
      for (const [name, us] of kernels) {
        this.host.spend(6);
        this.host.launch(name, us + 1.5);
      }
    };
    this.host.operator(`aten::${operator}`, body, this.#arguments(dims));
  }

  /** A kernel that moves so many bytes, at `speed` TB/s. */
  pass(operator, bytes, { kernel = native(`${operator}_kernel_cuda`), speed = 2.8, dims } = {}) {
    this.run(operator, [[kernel, bytes / speed / 1e6]], dims);
  }

  cast(elements) {
    if (!this.fp32) {
      this.pass("copy_", 6 * elements, { kernel: CAST });
    }
  }

  product(m, k, n, batch) {
    const isOdd = [m, k, n].some((size) => size % 8 !== 0);
    const [kernel, speed] = PRODUCTS[this.fp32 ? "plain" : isOdd ? "odd" : "fast"];
    const count = batch ?? 1;
    const bytes = count * (m * k + k * n + m * n) * this.size;
    const us = Math.max((2 * count * m * k * n) / speed, bytes / 2.6) / 1e6;
    const lead = batch ? [batch] : [];
    const dims = [
      [...lead, m, k],
      [...lead, k, n],
    ];
    this.run(batch ? "bmm" : "mm", [[kernel, us]], dims);
  }

  /** Runs `forward` now, and `backward` in the backward pass. */
  both(forward, backward) {
    const sequence = this.sequence++;
    this.host.operator("Function", forward, { "Sequence number": sequence, "Fwd thread id": 0 });
    this.tape.push(() => this.host.node("FunctionBackward", sequence, backward));
  }

  module(name, body) {
    this.host.module(name, () => this.host.frame(`model.py(7): ${name.split("_")[0]}`, body));
  }

  backward() {
    this.host.backward(() => {
      for (const node of this.tape.reverse()) {
        node();
      }
    });
  }

  /** AdamW, whose passes move these bytes for a parameter. `how` is "fused", "foreach" or "loop". */
  optimize(sizes, how) {
    const passes = [
      ["mul_", 8],
      ["lerp_", 12],
      ["mul_", 8],
      ["addcmul_", 12],
      ["sqrt", 8],
      ["div", 8],
      ["add_", 8],
      ["addcdiv_", 16],
    ];
    const all = sizes.reduce((sum, size) => sum + size);
    const list = (functor) => `void at::native::multi_tensor_apply_kernel<${functor}>()`;
    this.host.annotate("Optimizer.step#AdamW.step", () => {
      if (how === "fused") {
        this.pass("_fused_adamw_", 28 * all, { kernel: list("FusedAdamMathFunctor"), speed: 2.3 });
      }
      for (const [name, bytes] of how === "foreach" ? passes : []) {
        this.pass(`_foreach_${name}`, bytes * all, { kernel: list("ListFunctor"), speed: 2.6 });
      }
      for (const size of how === "loop" ? sizes : []) {
        for (const [name, bytes] of passes) {
          this.pass(name, bytes * size);
        }
      }
    });
  }
}

function linear(ops, name, rows, from, to) {
  const forward = () => {
    ops.cast(from * to);
    ops.product(rows, from, to);
  };
  const backward = () => {
    ops.product(rows, to, from);
    ops.product(to, rows, from);
    ops.pass("sum", rows * to * ops.size, { kernel: "void at::native::reduce_kernel<128, 4>()" });
    ops.cast(from * to);
  };
  ops.module(name, () => ops.both(forward, backward));
}

function layerNorm(ops, elements) {
  const forward = () => {
    ops.pass("native_layer_norm", 8 * elements, { kernel: "vectorized_layer_norm_kernel" });
    ops.cast(elements);
  };
  ops.both(forward, () => {
    ops.cast(elements);
    ops.pass("native_layer_norm_backward", 20 * elements, { kernel: "layer_norm_grad_kernel" });
    ops.pass("add_", 12 * elements);
    ops.cast(elements);
  });
}

function fusedAttention(ops, heads, length) {
  const flops = 2 * heads * length * length * 64; // causal, so half
  const kernel = (way) =>
    ops.fp32
      ? [`fmha_cutlass${way[0].toUpperCase()}_f32_aligned_64x64_rf_sm80`, 25]
      : [`pytorch_flash::flash_${way}_kernel`, 210];
  const run = (way, factor) => {
    const [name, speed] = kernel(way);
    ops.run("_flash_attention_forward", [[name, (factor * flops) / speed / 1e6]]);
  };
  ops.both(
    () => run("fwd", 1),
    () => run("bwd", 2.5),
  );
}

function attentionByHand(ops, heads, length) {
  const scores = heads * length * length;
  const dims = [[heads, length, length]];
  const scaleAndMask = () => {
    ops.pass("div", 4 * scores);
    ops.pass("copy_", 4 * scores, { kernel: CAST });
    ops.pass("masked_fill_", 5 * scores);
  };
  const forward = () => {
    ops.product(length, 64, length, heads);
    scaleAndMask();
    ops.cast(scores);
    ops.pass("_softmax", 8 * scores, { kernel: "void softmax_warp_forward<float>()", dims });
    ops.cast(scores);
    ops.product(length, length, 64, heads);
  };
  ops.both(forward, () => {
    ops.product(length, length, 64, heads);
    ops.product(length, 64, length, heads);
    ops.cast(scores);
    ops.pass("mul", 12 * scores);
    ops.pass("_softmax_backward_data", 12 * scores, { kernel: "void softmax_warp_backward<>()" });
    ops.cast(scores);
    scaleAndMask();
    ops.product(64, length, length, heads);
    ops.product(length, length, 64, heads);
  });
}

// Each pass is an operator, and the number of tensors that it reads and writes.
const GELUS = {
  native: [{ gelu: 2 }, { gelu_backward: 3 }],
  byHand: [
    { pow: 2, mul: 2, add: 3, div: 2, tanh: 2, sub: 2, neg: 2, mul_: 3 },
    { mul: 3, mul_: 3, tanh_backward: 3, div: 2, neg: 2, pow: 2, sub: 3, add: 3, add_: 3 },
  ],
};

function gelu(ops, elements, how) {
  const run = (passes) => () => {
    for (const [name, tensors] of Object.entries(passes)) {
      const kernel = how === "compiled" ? `triton_poi_fused_${name}_0` : undefined;
      ops.pass(name, tensors * elements * ops.size, { kernel });
    }
  };
  ops.module("Activation_0", () => ops.both(...(GELUS[how] ?? GELUS.byHand).map(run)));
}

function loss(ops, logits) {
  const softmax = (way) => ({ kernel: `void cunn_SoftMax${way}<LogSoftMax${way}Epilogue>()` });
  const forward = () => {
    ops.pass("_log_softmax", 2 * logits * ops.size, softmax("Forward"));
    ops.cast(logits);
    ops.pass("nll_loss_forward", 1e6, { kernel: "nll_loss_forward_reduce_cuda_kernel_2d" });
  };
  ops.both(forward, () => {
    ops.pass("fill_", 4 * logits, { kernel: native("FillFunctor<float>") });
    ops.pass("nll_loss_backward", 1e6, { kernel: "nll_loss_backward_reduce_cuda_kernel_2d" });
    ops.cast(logits);
    ops.pass("_log_softmax_backward_data", 3 * logits * ops.size, softmax("Backward"));
  });
}

export const transformer = (options) => (host) => {
  const { width = 768, layers = 4, batch = 16, length = 1024, vocabulary = 32000 } = options;
  const ops = new Operators(host, options);
  const rows = batch * length;
  const attend = options.byHand ? attentionByHand : fusedAttention;
  for (let layer = 0; layer < layers; layer++) {
    layerNorm(ops, rows * width);
    linear(ops, `Linear_${4 * layer}`, rows, width, 3 * width);
    ops.module(`Attention_${layer}`, () => attend(ops, (batch * width) / 64, length));
    linear(ops, `Linear_${4 * layer + 1}`, rows, width, width);
    ops.pass("add", 10 * rows * width);
    layerNorm(ops, rows * width);
    linear(ops, `Linear_${4 * layer + 2}`, rows, width, 4 * width);
    gelu(ops, 4 * rows * width, options.gelu ?? "native");
    linear(ops, `Linear_${4 * layer + 3}`, rows, 4 * width, width);
    ops.pass("add", 10 * rows * width);
  }
  linear(ops, "Head_0", rows, width, vocabulary);
  loss(ops, rows * vocabulary);
  ops.backward();
  const layer = [3, 1, 4, 4].flatMap((factor) => [factor * width * width, width, width]);
  const sizes = [...new Array(layers).fill(layer).flat(), width * vocabulary, width * vocabulary];
  ops.optimize(sizes, options.optimizer ?? "fused");
};

function convolution(ops, { elements, channels, channelsFirst }) {
  const flops = 2 * 9 * channels * elements;
  const transpose = (name) => [`void cudnn::${name}Kernel<bf16>()`, (4 * elements) / 2.5e6];
  const run = (operator, way) => {
    const types = ops.fp32 ? "f32f32_f32f32_f32" : "bf16bf16_bf16f32_f32";
    const main = [`sm90_xmma_${way}_implicit_gemm_${types}`, flops / (ops.fp32 ? 38e6 : 380e6)];
    ops.run(
      operator,
      channelsFirst ? [transpose("nchwToNhwc"), main, transpose("nhwcToNchw")] : [main],
    );
  };
  ops.module("Conv2d_0", () =>
    ops.both(
      () => run("cudnn_convolution", "fprop"),
      () => {
        run("convolution_backward", "dgrad");
        run("convolution_backward", "wgrad");
      },
    ),
  );
}

function batchNorm(ops, { elements, channelsFirst }) {
  const run = (operator, name, tensors) => () =>
    ops.pass(operator, tensors * elements * ops.size, {
      kernel: `void at::native::batch_norm_${name}${channelsFirst ? "" : "_channels_last"}_kernel<>()`,
      speed: channelsFirst ? 1.1 : 2,
    });
  ops.both(
    run("native_batch_norm", "transform_input", 3),
    run("native_batch_norm_backward", "backward", 5),
  );
}

export const residualNetwork = (options) => (host) => {
  const ops = new Operators(host, options);
  for (let layer = 0; layer < 16; layer++) {
    const stage = 2 ** Math.floor(layer / 4);
    const sizes = { ...options, channels: 64 * stage, elements: (256 * 64 * 56 * 56) / stage };
    const bytes = sizes.elements * ops.size;
    convolution(ops, sizes);
    batchNorm(ops, sizes);
    ops.both(
      () => {
        ops.pass("add_", 3 * bytes);
        ops.pass("clamp_min_", 2 * bytes);
      },
      () => {
        ops.pass("add", 3 * bytes);
        ops.pass("threshold_backward", 3 * bytes);
      },
    );
  }
  ops.backward();
  ops.optimize([11e6], "fused");
};
