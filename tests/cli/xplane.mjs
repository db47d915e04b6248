// Writes XLA's profiles. Field numbers are those of tsl/profiler/protobuf/xplane.proto.
import { message } from "./perfetto.mjs";

export const SESSION_START = 1_750_000_000_000_000_000n;

/** A stat's text that the plane holds once, as the name of a stat type. */
export const shared = (text) => ({ shared: text });

/** Times are in microseconds. `type` has the `display` name and the `stats` of all such events. */
export const event = (name, startUs, durationUs, stats = {}, type = {}) => ({
  name,
  fields: { 2: Math.round(startUs * 1e6), 3: Math.round(durationUs * 1e6) },
  stats,
  type,
});

export const line = (id, name, events, startNs = 0) => ({ id, name, events, startNs });

export function plane(name, lines, stats = {}) {
  const statIds = new Map();
  const types = new Map();
  const statId = (key) => statIds.get(key) ?? statIds.set(key, statIds.size + 1).size;
  const spellValue = (value) =>
    value.shared ? { 7: statId(value.shared) } : { [typeof value === "string" ? 5 : 4]: value };
  const spellStats = (all = {}) =>
    Object.entries(all).map(([key, value]) => ({ 1: statId(key), ...spellValue(value) }));
  const spellEvent = (one) => {
    const { display = "", stats: ofType } = one.type;
    if (!types.has(one.name)) {
      types.set(one.name, { 1: types.size + 1, 2: one.name, 4: display, 5: spellStats(ofType) });
    }
    return { 1: types.get(one.name)[1], ...one.fields, 4: spellStats(one.stats) };
  };
  const spelt = {
    2: name,
    3: lines.map((one) => ({
      1: one.id,
      2: one.name,
      3: one.startNs,
      4: one.events.map(spellEvent),
    })),
    6: spellStats(stats),
  };
  return {
    ...spelt,
    4: [...types.values()].map((type) => ({ 1: type[1], 2: type })),
    5: [...statIds].map(([key, id]) => ({ 1: id, 2: { 1: id, 2: key } })),
  };
}

export const space = (planes, more = {}, startNs = SESSION_START) =>
  message({
    1: [...planes, plane("Task Environment", [], { profile_start_time: startNs })],
    ...more,
  });

export const onHost = (...events) => plane("/host:CPU", [line(7, "python", events)]);

const MODEL = "jit(step)/jit(main)";
const kernel = (name, startUs, durationUs, id, operation, scope) =>
  event(name, startUs, durationUs, {
    correlation_id: id,
    kernel_details: shared("regs:32"),
    tf_op: "XlaModule:",
    hlo_module: "jit_step",
    hlo_op: shared(operation),
    name: `${MODEL}/${scope}`,
  });

/** One step, which launches a copy and then a graph of five kernels. */
export const ON_GPU = space(
  [
    plane(
      "/device:GPU:0",
      [
        line(13, "Stream #13(Compute)", [
          kernel("gemm", 20, 10, 2, "custom-call.1", "jvp(Net)/Dense_0/dot_general"),
          kernel("reduce", 30, 2, 2, "custom-call.1", "jvp(Net)/Dense_0/dot_general"),
          kernel(
            "a",
            32,
            4,
            2,
            "fusion.2",
            "transpose(jvp(Net))/checkpoint/rematted_computation/Norm_0/mul",
          ),
          kernel(
            "gemm",
            36,
            20,
            2,
            "custom-call.3",
            "transpose(jvp(Net))/while/body/Dense_1/dot_general",
          ),
          kernel("b", 56, 3, 2, "loop_add_fusion", "optimizer/jit(_where)/add"),
        ]),
        line(14, "Stream #14(MemcpyH2D)", [
          event("MemcpyH2D", 5, 7, {
            correlation_id: 1,
            memcpy_details: "kind:x size:4096 dest:0",
          }),
        ]),
        line(99, "XLA Modules", [event("jit_step(1)", 20, 39)]),
      ],
      { gpu_device_name: "NVIDIA H100" },
    ),
    onHost(
      event("train", 0, 100, { _r: 1, step_num: 4 }),
      event("MemcpyH2D", 2, 2, { correlation_id: 1 }),
      event("cuGraphLaunch", 10, 5, { correlation_id: 2 }),
    ),
  ],
  { 4: "node1" },
);

const block = (name, atUs, stats) => event(name, atUs, 0, { index_on_host: 0, ...stats });

/** One program, with a loop around a product and a collective. */
export const ON_TPU = space([
  plane("/device:TPU:0", [
    line(3, "XLA Ops", [
      event("%while.1 = s32[] while()", 10, 30),
      event(
        "%fusion.4 = f32[8,8] fusion()",
        11,
        20,
        {},
        {
          display: "fusion.4",
          stats: {
            hlo_category: "convolution fusion",
            tf_op: "jit(f)/jvp(Mlp)/dot_general:",
            source: "train.py:29",
            flops: 1024,
            bytes_accessed: 768,
          },
        },
      ),
      event("%collective-permute.2 = f32[8] collective-permute()", 31, 8),
    ]),
    line(2, "XLA Modules", [event("jit_f(7)", 10, 31, { _ct: 12, _c: -5 })]),
  ]),
  onHost(
    event("DoEnqueueProgram", 1, 2, { _pt: 12, _p: -5 }),
    event("another type's", 4, 2, { _pt: 7, _p: -5 }),
    block("MemoryAllocation", 7, { addr: 64, allocation_bytes: 512, bytes_allocated: 612 }),
    block("MemoryDeallocation", 50, { addr: 64, bytes_allocated: 100 }),
  ),
]);
