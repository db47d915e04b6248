// Steps, blame for idle time, and launches without their work. Times are in microseconds.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { annotation, kernel, launch, span, step } from "./events.mjs";
import {
  assertHas,
  columns,
  issuesOf,
  json,
  REAL,
  realTrace,
  run,
  summary,
  text,
  writeFolder,
  writeTrace,
} from "./weft.mjs";

const gpu = (...words) => json("gpu", "--all", ...words);
const call = (name, ts, dur, more) => span(name, ts, dur, { cat: "cuda_runtime", ...more });
const operator = (name, ts, dur, tid = 1) => span(name, ts, dur, { cat: "cpu_op", tid });
const work = (id, launchTs, ts, dur, stream) => [
  launch(id, launchTs, 5),
  kernel("gemm", id, ts, dur, stream),
];
const stepTimes = (trace) => gpu(trace).steps.map((row) => row.step_ns / 1000);
const findingOf = (answer, code) => answer.findings.find((finding) => finding.code === code);
const lostOf = (trace) => issuesOf(summary(trace)).missing_gpu_work ?? 0;
const milliseconds = (ns, digits = 1) => Number((ns / 1e6).toFixed(digits));

// The host takes 2 ms a step and the device 10, which begins with 30 ms of older work.
const AHEAD = [0, 1, 2].flatMap((index) => [
  step(index, index * 2000, 2000),
  ...work(index + 1, index * 2000 + 100, 30000 + index * 10000, 10000),
]);
const OLDER = kernel("older", 99, 10, 29990);

test("a host that runs ahead has its device's pace, whether or not older work is recorded", () => {
  for (const trace of [AHEAD, [...AHEAD, OLDER]]) {
    assert.deepEqual(stepTimes(trace), [10000, 10000, 10000]);
    assert.equal(summary(trace).median_step_ns, 1e7);
    assert.equal(json("frames", trace).work.max_ns, 1e7);
    assert.match(
      text("sql", trace, "select sum(step_ns) from steps", "--format", "csv"),
      /30000000/,
    );
  }
});

test("a step in which the host catches up is not slow", () => {
  const trace = [0, 1, 2].flatMap((index) => [
    step(index, index * 2000, index === 2 ? 26100 : 2000),
    ...work(index + 1, index * 2000 + 90, 100 + index * 10000, 10000),
  ]);
  assert.deepEqual(stepTimes(trace), [10000, 10000, 10000]);
  assert.equal(findingOf(summary(trace), "slow_step"), undefined);
});

test("a step that is slow only on the device is found", () => {
  const trace = [
    ...[0, 1, 2].map((index) => step(index, index * 100, 100)),
    ...work(1, 10, 20, 1000),
    ...work(2, 110, 1020, 3000),
    ...work(3, 210, 4020, 1000),
  ];
  assert.match(findingOf(summary(trace), "slow_step").message, /^Step 1 took 3\.00 ms, 3\.0 times/);
});

test("work launched before the recording belongs to no step", () => {
  const trace = [step(5, 0, 1000), kernel("older", 9, 5, 400), ...work(2, 10, 410, 300)];
  assertHas(gpu(trace).steps[0], { step_ns: 1e6, busy_ns: 3e5, step_busy_share: 0.3 });
  assert.deepEqual(columns(gpu(trace, "--step", 5).rows, "label"), [["gemm"]]);
  const withSideStream = [...trace, kernel("older", 8, 200, 5), ...work(3, 20, 30, 10, 8)];
  assert.equal(gpu(withSideStream).steps[0].busy_ns, 310e3);
  assert.equal(gpu([...trace, kernel("later", 8, 800, 50)]).steps[0].busy_ns, 350e3);
  assert.equal(gpu([step(5, 0, 1000), kernel("alone", 9, 5, 400)]).steps[0].busy_ns, 400e3);
});

test("the profiler's closing stub is no step, but a short step is", () => {
  const trace = [step(1, 0, 1000), ...work(1, 10, 20, 100), step(2, 1010, 40)];
  assertHas(summary(trace), { step_count: 1, median_step_ns: 1e6 });
  assert.equal(summary([...trace, call("cudaDeviceSynchronize", 1015, 20)]).step_count, 1);
  assert.equal(summary([...trace, operator("aten::mm", 1015, 20)]).step_count, 2);
  assert.equal(summary([...trace, ...work(2, 1015, 2000, 20)]).step_count, 2);
});

test("busy time is over the steps, with the host's time at both ends", () => {
  const trace = [step(1, 0, 1000), ...work(1, 290, 300, 420)];
  const answer = summary(trace);
  assertHas(answer.devices[0], { busy_share: 1, steps_ns: 1e6, steps_busy_share: 0.42 });
  assert.match(findingOf(answer, "device_idle").message, /idle for 58\.0% of the steps' 1\.00 ms/);
  assert.match(text(trace), /busy for 420 µs of 1\.00 ms \(42\.0%\) over the steps/);
});

test("an activity is blamed for what it overlaps, and named only for a real part", () => {
  const trace = [...work(1, 0, 10, 90), operator("load", 200, 600), ...work(2, 1095, 1100, 10)];
  assertHas(gpu(trace).devices[0], { host_activity: "load", host_activity_ns: 600e3 });
  assertHas(gpu([...trace, ...work(3, 9995, 10000, 10)]).devices[0], { host_activity: null });
});

test("a long gap before queued work has an unknown cause, unless a wait is recorded", () => {
  for (const stream of [7, 8]) {
    const trace = [...work(1, 0, 10, 90), ...work(2, 20, 463100, 10, stream)];
    assertHas(gpu(trace).devices[0], { idle_unknown_ns: 463e6, idle_queue_ns: 0 });
    assert.doesNotMatch(text(trace), /queued kernels|other streams/);
    const wait = { ...kernel("Stream Wait Event", 3, 100, 463000, stream), cat: "cuda_sync" };
    assertHas(gpu([...trace, wait]).devices[0], { idle_unknown_ns: 0, idle_stream_ns: 463e6 });
  }
});

test("the backward pass belongs to the annotation that waits for it", () => {
  const onThread = (name, tid, id, ts) => [
    operator(name, ts, 50, tid),
    { ...launch(id, ts + 10, 5), tid },
    kernel("gemm", id, ts + 20, 10 * id),
  ];
  const trace = [
    annotation("train_backward", 100, 800),
    ...onThread("MmBackward0", 2, 1, 200),
    ...onThread("copy_bucket_to_grad", 2, 2, 300),
    ...onThread("aten::copy_", 3, 4, 400),
  ];
  assert.deepEqual(columns(gpu(trace, "--group", "annotation").rows, "label", "gpu_ns"), [
    ["(no annotation)", 40e3],
    ["train_backward", 30e3],
  ]);
});

const GRAPHS = [0, 1, 2].flatMap((index) => [
  call("hipGraphLaunch", index * 1000, 50, { args: { correlation: 10 + index } }),
  ...work(index + 1, index * 1000 + 60, index * 1000 + 900, 50),
]);

test("launches without their work are a loss, once, and no idle time between kernels", () => {
  const answer = summary(GRAPHS);
  assert.deepEqual(issuesOf(answer), { missing_gpu_work: 3 });
  assert.equal(answer.coverage.device_time.level, "partial");
  assert.equal(findingOf(answer, "device_idle"), undefined);
  assertHas(answer.devices[0], { idle_queue_ns: 0, idle_unknown_ns: 1900e3 });
  assert.equal(run(["top", GRAPHS, "--strict"]).status, 1);
  for (const name of ["copy.weft", "copy.json"]) {
    const copy = join(writeFolder(), name);
    text("convert", writeTrace(GRAPHS), "-o", copy);
    assert.equal(lostOf(copy), 3);
  }
});

test("launches that need have no work are no loss", () => {
  const around = (...events) => [...work(1, 0, 10, 10), ...events, ...work(2, 500, 510, 10)];
  const [begin, end] = [
    call("cudaStreamBeginCapture", 50, 5),
    call("cudaStreamEndCapture", 200, 5),
  ];
  const driver = call("cuLaunchKernel", 501, 2, { args: { correlation: 8 } });
  assert.equal(lostOf(around(launch(9, 100, 5))), 1);
  assert.equal(lostOf(around(begin, { ...launch(9, 100, 5), tid: 2 }, end)), 0);
  assert.equal(lostOf(around(launch(9, 100, 5), end, launch(8, 300, 5))), 1);
  assert.equal(lostOf(around(call("cudaMemsetAsync", 50, 5), call("cudaMemcpyAsync", 60, 5))), 0);
  assert.equal(lostOf(around(driver)), 0);
  assert.equal(lostOf(around(launch(9, 100, 5), kernel("unnamed", 77, 110, 5))), 0);
  assert.equal(lostOf([launch(1, 0, 5), launch(2, 50000, 5)]), 0);
});

test("the last launches are no loss, unless the host went on without their work", () => {
  const start = [...work(1, 0, 10, 10), launch(2, 100, 5), launch(3, 200, 5)];
  const wait = call("cudaDeviceSynchronize", 300, 5);
  assert.equal(lostOf(start), 0);
  assert.equal(lostOf([...start, wait]), 0);
  assert.equal(lostOf([...start, wait, launch(4, 400, 5)]), 2);
  assert.equal(lostOf([...start, launch(4, 50000, 5)]), 2);
  const queued = [...work(1, 0, 5000, 1000), launch(2, 100, 5), ...work(3, 200, 210, 10, 8)];
  assert.equal(lostOf(queued), 0);
});

test("names that only look like NCCL's are no communication", () => {
  const trace = [kernel("AsyncClearBuffers", 1, 0, 10), kernel("srcClampKernel", 2, 10, 10)];
  assert.equal(gpu(trace).devices[0].comm_ns, 0);
});

test("--comm and --launched-only reach every command with GPU figures", () => {
  const trace = writeTrace([...AHEAD, OLDER]);
  const options = ["--comm", "gemm", "--launched-only"];
  const answer = summary(trace, ...options);
  assertHas(answer.devices[0], { busy_ns: 3e7, comm_ns: 3e7 });
  assert.ok(answer.rows.every((row) => row.name !== "older"));
  assert.match(findingOf(answer, "exposed_communication").command, /--launched-only --comm gemm$/);
  for (const command of ["view", "serve", "ranks", "path", "diff"]) {
    assert.match(text(command, "--help"), /--launched-only.*--comm/s);
  }
});

test("steps, blame and owners in real traces", REAL, () => {
  const real = (name, ...words) => gpu(realTrace(`pytorch/${name}.json.gz`), ...words);
  const ahead = real("mi300-resnet-rccl");
  assert.deepEqual(
    ahead.steps.map((row) => [row.step_ns, row.span_ns, row.idle_ns].map((ns) => milliseconds(ns))),
    [
      [19, 19, 0.1],
      [19, 19, 0.1],
      [18.6, 18.6, 0.1],
    ],
  );
  const stub = summary(realTrace("pytorch/mi250-stub-step.json.gz"));
  assert.deepEqual([stub.step_count, milliseconds(stub.median_step_ns, 2)], [1, 9.29]);
  const { devices, rows } = real("a100-ddp-nccl", "--group", "annotation");
  assert.equal(devices[0].host_activity, "aten::unflatten_dense_tensors");
  assert.equal(milliseconds(devices[0].host_activity_ns), 67.5);
  assert.equal(rows[0].label, "## backward ##");
  assert.ok(rows.every((row) => row.label !== "(no annotation)"));
});

test("symmetric-memory kernels communicate", REAL, () => {
  const [device] = gpu(realTrace("pytorch/b200-symmetric-memory.json.gz")).devices;
  assert.equal(milliseconds(device.comm_ns, 4), 2.1415);
});

test(
  "real captures of graphs, and recordings that stop with work queued, lose nothing",
  REAL,
  () => {
    for (const name of [
      "pytorch/mi300-vllm-graph-capture.json.gz",
      "nsys/h100-2gpu-before.sqlite.zst",
    ]) {
      assert.equal(lostOf(realTrace(name)), 0, name);
    }
  },
);
