// Simulates a PyTorch loop: a host that runs ahead of one stream. The same loop gives a trace, as
// PyTorch's profiler would write it, and the step time that a stopwatch would give without the
// profiler. Times are in microseconds.
import { span } from "./events.mjs";

const QUEUE_DEPTH = 1024;
const LAUNCH_US = 4;
const LATENCY_US = 3;
const GAP_US = 1;
const MAIN_THREAD = 1;
const AUTOGRAD_THREAD = 2;

// What recording one span adds to the host's time.
const OVERHEAD_US = { cpu_op: 2, python_function: 0.5 };

class Host {
  now = 1000;
  events = [];
  isRecording = false;
  #thread = MAIN_THREAD;
  #ends = []; // of all work on the stream
  #options;

  constructor(options) {
    this.#options = options;
  }

  /** Spends time in the innermost span. */
  spend(us) {
    this.now += us;
  }

  /** `body` is a function, or a time to spend. */
  #span(name, cat, body, args = {}) {
    const isShown = this.isRecording && (cat !== "python_function" || this.#options.stacks);
    const margin = 0.05 + (isShown && this.#options.overhead ? (OVERHEAD_US[cat] ?? 0) / 2 : 0);
    const start = this.now;
    this.spend(margin);
    if (typeof body === "function") {
      body();
    } else {
      this.spend(body);
    }
    this.spend(margin);
    if (isShown) {
      this.#emit(name, start, this.now, { cat, tid: this.#thread, args });
    }
  }

  #emit(name, start, end, more) {
    const [from, to] = [start, end].map((us) => Math.round(us * 1000));
    this.events.push(span(name, from / 1000, (to - from) / 1000, more));
  }

  /** A Python frame, such as "train.py(10): step" or "<built-in function collect>". */
  frame(name, body) {
    this.#span(name, "python_function", body);
  }

  /** A call of a module, such as "Linear_0". */
  module(name, body) {
    this.frame(`nn.Module: ${name}`, () =>
      this.frame("torch/nn/modules/module.py(1782): _call_impl", body),
    );
  }

  annotate(name, body) {
    this.#span(name, "user_annotation", body);
  }

  /** `args` may hold "Input Dims", "Input type" and "Sequence number". */
  operator(name, body, args = {}) {
    this.#span(name, "cpu_op", body, args);
  }

  /** A call into the runtime that puts nothing on the stream. */
  runtime(name, body) {
    this.#span(name, "cuda_runtime", body);
  }

  /** Blocks until the stream is empty. */
  drain() {
    this.now = Math.max(this.now, this.#ends.at(-1) ?? 0) + 2;
  }

  synchronize(name = "cudaDeviceSynchronize") {
    this.runtime(name, () => this.drain());
  }

  /** One call that queues `work`, a list of [name, time]. */
  #queue(call, cat, work, { blocks = false, args = {} } = {}) {
    const correlation = this.#ends.length + 1;
    const body = () => {
      this.now = Math.max(this.now, this.#ends.at(-QUEUE_DEPTH) ?? 0) + LAUNCH_US;
      for (const [name, us] of work) {
        const start = Math.max(this.now + LATENCY_US, (this.#ends.at(-1) ?? 0) + GAP_US);
        const place = { cat, pid: 0, tid: 7, args: { device: 0, stream: 7, correlation, ...args } };
        this.#ends.push(start + us);
        if (this.isRecording) {
          this.#emit(name, start, start + us, place);
        }
      }
      if (blocks) {
        this.drain();
      }
    };
    this.#span(call, "cuda_runtime", body, { correlation });
  }

  launch(kernel, us) {
    this.#queue("cudaLaunchKernel", "kernel", [[kernel, us]]);
  }

  /** Replays a graph of [kernel, time]. */
  launchGraph(kernels) {
    this.#queue("cudaGraphLaunch", "kernel", kernels);
  }

  /** An operator that takes `hostUs` to launch one kernel. */
  compute(operator, kernel, us, { hostUs = 10, args = {} } = {}) {
    const body = () => {
      this.spend(hostUs);
      this.launch(kernel, us);
    };
    this.operator(operator, body, args);
  }

  /** `route` is like "HtoD (Pageable -> Device)". A copy of pageable memory blocks its call. */
  copy(route, us, bytes) {
    const options = { blocks: route.includes("Pageable"), args: { bytes } };
    this.#queue("cudaMemcpyAsync", "gpu_memcpy", [[`Memcpy ${route}`, us]], options);
  }

  /** Tensor.to or Tensor.cpu, without non_blocking. */
  transfer(route, us, bytes) {
    this.operator("aten::to", () =>
      this.operator("aten::copy_", () => {
        this.spend(5);
        this.copy(route, us, bytes);
        this.synchronize("cudaStreamSynchronize");
      }),
    );
  }

  item() {
    this.operator("aten::item", () =>
      this.operator("aten::_local_scalar_dense", () => {
        this.spend(3);
        this.copy("DtoH (Device -> Pinned)", 2, 4);
        this.synchronize("cudaStreamSynchronize");
      }),
    );
  }

  /** Runs `body` on autograd's thread while the main one waits. */
  backward(body) {
    this.frame("torch/_tensor.py(566): backward", () => {
      this.spend(20);
      this.#thread = AUTOGRAD_THREAD;
      body();
      this.#thread = MAIN_THREAD;
      this.spend(20);
    });
  }

  /** One node of the backward pass, such as "MmBackward0", for the forward operator's number. */
  node(name, sequence, body) {
    const args = { "Sequence number": sequence, "Fwd thread id": 1 };
    const inner = () => this.operator(name, body, args);
    this.operator(`autograd::engine::evaluate_function: ${name}`, inner, args);
  }
}

/**
 * The events of some steps. `step` is called with the host and the step's number. As in a careful
 * benchmark, the stream is empty when the recording starts, and the last step ends with a sync.
 */
export function record(step, { steps = 3, first = 2, stacks = true, overhead = true } = {}) {
  const host = new Host({ stacks, overhead });
  host.isRecording = true;
  for (let number = first; number < first + steps; number++) {
    host.annotate(`ProfilerStep#${number}`, () => {
      host.frame("train.py(10): step", () => step(host, number));
      if (number === first + steps - 1) {
        host.synchronize();
      }
    });
    host.frame("torch/profiler/profiler.py(1150): step", 30);
  }
  return host.events;
}

/** The mean time of a step once the loop runs steadily, without a profiler. */
export function stepTime(step, steps = 60) {
  const host = new Host({});
  const start = host.now;
  for (let number = 0; number < steps; number++) {
    step(host, number);
  }
  host.drain();
  return (host.now - start) / steps;
}

/** The passes of a model of equal layers, each with one kernel forward and two backward. */
export function trainLayers(host, { layers = 40, kernelUs = 400, afterLayer, afterBackward } = {}) {
  const gemm = "sm90_xmma_gemm_bf16bf16_bf16f32_f32_tn_n_tilesize128x128x64";
  const first = Math.round(host.now);
  for (let layer = 0; layer < layers; layer++) {
    const args = { "Sequence number": first + layer, "Fwd thread id": 0 };
    host.module(`Linear_${layer}`, () => {
      host.spend(8);
      host.compute("aten::mm", gemm, kernelUs, { args });
    });
    afterLayer?.();
  }
  host.backward(() => {
    for (let layer = layers - 1; layer >= 0; layer--) {
      host.node("MmBackward0", first + layer, () => {
        host.compute("aten::mm", gemm, kernelUs);
        host.compute("aten::mm", gemm, kernelUs);
      });
    }
  });
  afterBackward?.();
  host.annotate("Optimizer.step#AdamW.step", () => {
    host.spend(100);
    host.compute(
      "aten::_fused_adamw_",
      "multi_tensor_apply_kernel<FusedAdamMathFunctor>",
      kernelUs,
    );
  });
}
