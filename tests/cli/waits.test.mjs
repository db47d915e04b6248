// What waits for what, in `weft path` and in the summary, and the path through a build.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { kernel, launch, span, step } from "./events.mjs";
import { assertHas, assertRefused, json, REAL, realTrace, text, writeFolder } from "./weft.mjs";

const call = (name, ts, dur, correlation) =>
  span(name, ts, dur, { cat: "cuda_runtime", args: { correlation } });
const mark = (name, tid, ts, args) => span(name, ts, 1, { cat: "cuda_sync", pid: 0, tid, args });

const partOf = (wanted, trace) =>
  json("path", trace)
    .segments.filter(({ part }) => part === wanted)
    .map(({ name, duration_ns }) => `${name} ${duration_ns / 1000}`);
const kernelsOf = (trace) => partOf("kernel", trace);
const findingOf = (trace) =>
  json("summary", trace).findings.find(({ code }) => code === "host_waits")?.message;

/** Makes `stream` wait, in the call `id`, for what the call `record` put on the stream `awaited`. */
const streamWait = (id, ts, stream, awaited, record, row = stream) => [
  call("cudaStreamWaitEvent", ts, 2, id),
  mark("Stream Wait Event", row, ts + 1, {
    correlation: id,
    stream,
    wait_on_stream: awaited,
    wait_on_cuda_event_record_corr_id: record,
  }),
];

const TWO_STREAMS = [
  step(1, 0, 1500),
  launch(1, 10, 5),
  kernel("needed", 1, 20, 900, 20),
  call("cudaEventRecord", 20, 2, 2),
  launch(3, 30, 5),
  kernel("bystander", 3, 40, 883, 24),
];
const CONSUMER = [
  launch(8, 60, 5),
  kernel("consumer", 8, 925, 500, 28),
  call("cudaDeviceSynchronize", 70, 1360, 9),
];

test("a kernel waits for the stream that the trace names, in any format", () => {
  for (const row of [28, 1000028]) {
    const events = [...TWO_STREAMS, ...streamWait(4, 40, 28, 20, 2, row), ...CONSUMER];
    assert.deepEqual(kernelsOf(events), ["needed 900", "consumer 500"]);
    for (const name of ["kept.weft", "kept.pftrace"]) {
      const path = join(writeFolder(), name);
      text("convert", events, "-o", path);
      assert.deepEqual(kernelsOf(path), ["needed 900", "consumer 500"], name);
    }
  }
});

test("work queued after the event is not waited for, and ids are a process's own", () => {
  const events = [
    ...TWO_STREAMS,
    launch(4, 36, 2),
    kernel("after the event", 4, 921, 3, 20),
    ...streamWait(5, 40, 28, 20, 2),
    ...CONSUMER,
    { ...call("cudaEventRecord", 39, 1, 2), pid: 2 },
  ];
  assert.deepEqual(kernelsOf(events), ["needed 900", "consumer 500"]);
});

test("a wait passes through a stream that only waits in its turn", () => {
  const relay = [...streamWait(4, 40, 26, 20, 2), call("cudaEventRecord", 45, 2, 5)];
  const events = [...TWO_STREAMS, ...relay, ...streamWait(6, 50, 28, 26, 5), ...CONSUMER];
  assert.deepEqual(kernelsOf(events), ["needed 900", "consumer 500"]);
});

test("a sync waits for its stream or event, on whichever row it is drawn", () => {
  const ofEvent = { stream: -1, wait_on_stream: 20, wait_on_cuda_event_record_corr_id: 2 };
  for (const [name, marker] of [
    ["cudaStreamSynchronize", mark("Stream Sync", 1000020, 41, { correlation: 4, stream: 20 })],
    ["cudaEventSynchronize", mark("Event Sync", -1, 41, { correlation: 4, ...ofEvent })],
  ]) {
    assert.deepEqual(kernelsOf([...TWO_STREAMS, call(name, 40, 885, 4), marker]), ["needed 900"]);
  }
});

const LONG_KERNEL = [step(1, 0, 1000), launch(1, 0, 10), kernel("k", 1, 10, 890)];
const polls = (count, from, period) =>
  Array.from({ length: count }, (_, at) => call("cudaEventQuery", from + at * period, 2, 10 + at));

test("a host that polls until a kernel ends waits for it", () => {
  const events = [...LONG_KERNEL, ...polls(19, 20, 50)];
  assert.deepEqual(kernelsOf(events), ["k 890"]);
  assert.match(findingOf(events), /waited 902 µs for the GPU, polling with 19 calls of cudaEventQ/);
});

test("a host that works between polls, gives up, or asks in one burst does not wait", () => {
  const work = polls(18, 25, 50).map(({ ts }) => span("aten::add", ts, 40, { cat: "cpu_op" }));
  for (const host of [[...polls(19, 20, 50), ...work], polls(10, 20, 50), polls(4, 892, 3)]) {
    assert.deepEqual(kernelsOf([...LONG_KERNEL, ...host]), []);
    assert.equal(findingOf([...LONG_KERNEL, ...host]), undefined);
  }
});

test("copies, frees and other vendors' calls wait alike in the path and the summary", () => {
  const copy = { ...kernel("Memcpy DtoH", 2, 900, 10), cat: "gpu_memcpy" };
  for (const name of ["cudaMemcpy", "cudaMemcpyAsync", "cudaFree", "hipFree", "urEventWait"]) {
    const events = [...LONG_KERNEL, call(name, 20, 900, 2), ...(/Memcpy/.test(name) ? [copy] : [])];
    assert.equal(kernelsOf(events)[0], "k 890", name);
    assert.equal(findingOf(events), `The host waited 900 µs for the GPU, in 1 call of ${name}.`);
  }
});

test("a call during which the device is idle, or that only queues, is the host's time", () => {
  const early = [step(1, 0, 1000), launch(1, 0, 10), kernel("k", 1, 10, 20)];
  for (const events of [
    [...early, call("cudaFree", 50, 900, 2)],
    [...LONG_KERNEL, call("cudaFreeAsync", 20, 900, 2)],
  ]) {
    assert.equal(json("path", events).host_ns, 1e6);
    assert.equal(findingOf(events), undefined);
  }
});

test("a sync in a trace without the device's side is still a wait", () => {
  const events = [step(1, 0, 1000), call("cudaDeviceSynchronize", 50, 900, 1)];
  assert.deepEqual(partOf("waiting", events), ["(work that was not recorded) 900"]);
  assert.match(findingOf(events), /waited 900 µs/);
});

test("a long gap before queued work has no known cause", () => {
  const queued = [launch(1, 0, 10), launch(2, 10, 10), kernel("a", 1, 10, 90)];
  const events = [step(1, 0, 100), ...queued, kernel("b", 2, 5100, 100)];
  assert.deepEqual(partOf("waiting", events), ["(cause unknown) 5000"]);
});

test("a step that the host is ahead of has the device's length", REAL, () => {
  const { steps } = json("path", realTrace("pytorch/mi300-resnet-rccl.json.gz"));
  assert.deepEqual(
    steps.map(({ length_ns }) => Math.round(length_ns / 1e6)),
    [19, 19, 19],
  );
});

test("a Ninja log gives its chain of commands", () => {
  const commands = [
    [0, 100, "config.h"],
    [0, 300, "small.o"],
    [101, 900, "large.o"],
    [300, 950, "tool"],
    [900, 1500, "program"],
  ];
  const lines = commands.map(([start, end, name], at) => `${start}\t${end}\t0\t${name}\t${at}a\n`);
  const log = Buffer.from(`# ninja log v5\n${lines.join("")}`);
  assert.deepEqual(partOf("host", log), ["config.h 100000", "large.o 799000", "program 600000"]);
  assertHas(json("path", log), { length_ns: 1.5e9, wait_ns: 1e6 });
  assert.match(text("path", log), /chain of 3 commands.*no dependencies/s);
});

test("Bazel's own chain is followed", () => {
  const action = (name, ts, dur, tid) => span(name, ts, dur, { cat: "action processing", tid });
  const link = (name, ts, dur) => span(name, ts, dur, { cat: "critical path component", tid: 0 });
  const actions = [action("a", 0, 600, 1), action("b", 0, 610, 2), action("c", 620, 80, 2)];
  const events = [...actions, link("action 'a'", 0, 600), link("action 'c'", 620, 80)];
  assert.deepEqual(partOf("host", events), ["action 'a' 600", "action 'c' 80"]);
});

test("compilers' traces alone have no path, but one of them has", () => {
  const unit = (dur) => {
    const traceEvents = [span("ExecuteCompiler", 0, dur, { args: { detail: "" } })];
    return Buffer.from(JSON.stringify({ traceEvents }));
  };
  assertRefused(["path", unit(100), unit(200)], /cannot give this build's critical path/);
  assert.equal(json("path", unit(100)).host_ns, 100e3);
});
