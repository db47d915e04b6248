// A small training run of exactly 1 ms, whose figures can be worked out by eye. Times are in µs.
//
//   host  step 0-1000: forward 0-400 (aten::mm 50-250, which launches at 100-120),
//                      backward 500-900 (aten::mm 550-650, which launches at 600-620)
//   GPU   gemm 300-500 and 700-800, and then 400 reduce kernels of 0.025 µs, one every 0.25 µs
import { kernel, launch, span } from "../cli/events.mjs";

const operator = (ts, dur, args) => span("aten::mm", ts, dur, { cat: "cpu_op", args });

export const TRAINING = [
  { ph: "M", name: "process_name", pid: 1, args: { name: "trainer" } },
  { ph: "M", name: "thread_name", pid: 1, tid: 1, args: { name: "main" } },
  span("step", 0, 1000),
  span("forward", 0, 400),
  operator(50, 200, { shape: "64x128" }),
  launch(1, 100, 20),
  span("backward", 500, 400),
  operator(550, 100, { shape: "128x64" }),
  launch(2, 600, 20),
  kernel("gemm", 1, 300, 200),
  kernel("gemm", 2, 700, 100),
  ...Array.from({ length: 400 }, (_, index) => kernel("reduce", 0, 850 + index / 4, 0.025)),
  { ph: "i", name: "checkpoint", pid: 1, tid: 2, ts: 450, s: "t" },
  { ph: "C", name: "loss", pid: 1, ts: 0, args: { value: 2.5 } },
  { ph: "C", name: "loss", pid: 1, ts: 500, args: { value: 1.25 } },
];
