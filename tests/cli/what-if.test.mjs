// `weft path --what-if`, on runs whose answers are known. Times are in microseconds.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { kernel, launch, operator, span, step } from "./events.mjs";
import { filesOf, onHosts, runJob, seeded, TRANSFER } from "./job.mjs";
import { record, stepTime } from "./loop.mjs";
import {
  assertHas,
  assertNear,
  assertRefused,
  json,
  REAL,
  realTrace,
  text,
  writeFolder,
  writeTrace,
} from "./weft.mjs";

const optionsOf = (changes) => changes.flatMap((change) => ["--what-if", change]);
const whatIf = (trace, ...changes) => json("path", trace, ...optionsOf(changes));
const lengthOf = (trace, ...changes) => whatIf(trace, ...changes).length_ns / 1000;

const sync = (ts, dur) => span("cudaDeviceSynchronize", ts, dur, { cat: "cuda_runtime" });
const ALL_REDUCE = "ncclKernel_AllReduce_RING_LL_Sum_float(ncclWork*)";

// The device multiplies from 210 to 810, and hides 300 of logging.
const HIDING = writeTrace([
  step(1, 0, 900),
  span("load", 0, 200),
  operator("aten::mm", 200, 10),
  launch(1, 205, 5),
  kernel("gemm", 1, 210, 600),
  span("log", 210, 300),
  sync(510, 300),
  span("save", 810, 90),
]);

test("a change on the path gains its time, and hidden work gains nothing", () => {
  assertHas(whatIf(HIDING, "load=1"), { schema: "weft.what_if/1", recorded_ns: 9e5, saving_ns: 0 });
  assert.equal(lengthOf(HIDING, "load=0"), 700);
  assert.equal(lengthOf(HIDING, "load=0.5", "save=0"), 710);
  assert.equal(lengthOf(HIDING, "load=0.5", "l?ad=0.5"), 750);
  assert.equal(lengthOf(HIDING, "log=0"), 900);
  assert.equal(lengthOf(HIDING, "log=2"), 900);
  assertHas(whatIf(HIDING, "log=3"), { length_ns: 12e5, saving_ns: -3e5, bound: "host" });
});

test("a gain stops at the next bottleneck, which is named", () => {
  assertHas(whatIf(HIDING, "gemm=0.75"), { length_ns: 75e4, bound: "kernel", kernel_ns: 45e4 });
  const answer = whatIf(HIDING, "gemm=0.1");
  assertHas(answer, { length_ns: 6e5, bound: "host", kernel_ns: 0 });
  assertHas(answer.rows[0], { name: "log", time_ns: 3e5, share: 0.5 });
  assertHas(answer.changes[0], { target: "gemm", factor: 0.1, host_ns: 0, work_ns: 6e5 });
  assert.match(
    text("path", HIDING, "--what-if", "gemm=0.1").replaceAll("\n", " "),
    /^Step 1 would take 600 µs instead of 900 µs, a gain of 300 µs \(33\.3%\)\. .* bound by the host/,
  );
});

test("an operator brings its work, unless a side is given, and a launch does not", () => {
  assert.equal(lengthOf(HIDING, "aten::mm=0.5"), 595);
  assert.equal(lengthOf(HIDING, "host:aten::mm=0.5"), 895);
  assert.equal(lengthOf(HIDING, "device:aten::*=0.5"), 600);
  assert.equal(lengthOf(HIDING, "cudaLaunchKernel=0"), 895);
  assert.equal(lengthOf(HIDING, "matmul=0.75"), 750);
  assert.equal(lengthOf(HIDING, "host=0"), 600);
  assert.equal(lengthOf(HIDING, "device=2"), 1500);
});

test("only a factor of 0 changes a wait", () => {
  assert.equal(lengthOf(HIDING, "cudaDeviceSynchronize=0"), 810);
  const answer = whatIf(HIDING, "cudaDeviceSynchronize=0.5");
  assert.equal(answer.saving_ns, 0);
  assert.match(answer.caveats, /only waits/);
});

test("a sync that found the device idle blocks once the device is behind", () => {
  const events = [step(1, 0, 700), launch(1, 0, 10), kernel("gemm", 1, 10, 300)];
  const trace = [...events, span("log", 10, 490), sync(500, 1), span("save", 501, 199)];
  assertNear(lengthOf(trace, "log=0"), 310 + 199, 0.005);
});

test("communication that compute hid is exposed once the compute is faster", () => {
  const trace = writeTrace([
    step(1, 0, 1010),
    ...[1, 2, 3].map((id) => launch(id, id * 3, 1)),
    kernel("first", 1, 10, 200),
    kernel(ALL_REDUCE, 2, 210, 500, 20),
    kernel("second", 3, 210, 800),
    sync(10, 1000),
  ]);
  assert.equal(lengthOf(trace, "communication=0"), 1010);
  assertHas(whatIf(trace, "second=0.25"), { length_ns: 71e4, bound: "communication" });
  assert.equal(lengthOf(trace, "first=2", "second=0"), 910);
});

test("ranks still wait for the last, on devices and on threads", () => {
  const job = runJob({ rounds: 1, load: (rank) => (rank === 2 ? 600 : 0) });
  const folder = writeFolder(filesOf(job));
  assert.equal(lengthOf(folder, "communication=0"), 1510);
  assert.equal(lengthOf(folder, "load=0.5"), 400 + 710 + TRANSFER);
  const onThreads = writeFolder(filesOf(onHosts(job, "gloo:all_reduce")));
  assert.equal(lengthOf(onThreads, "gloo:all_reduce=0"), 1510);
  assert.equal(lengthOf(onThreads, "communication=3", "gemm=0"), 810 + 3 * TRANSFER);
});

test("a module brings its backward pass and the modules inside it", () => {
  const loop =
    (factor) =>
    (host, number = 0) => {
      const args = { "Sequence number": number, "Fwd thread id": 0 };
      host.module("Block_0", () =>
        host.module("Linear_0", () => host.compute("aten::mm", "gemm", 1000 * factor, { args })),
      );
      host.compute("aten::relu", "relu", 1500);
      host.backward(() =>
        host.node("MmBackward0", number, () => host.compute("aten::mm", "gemm", 2000 * factor)),
      );
    };
  const trace = writeTrace(record(loop(1)));
  for (const name of ["Linear", "Block", "*Block_0"]) {
    assertNear(lengthOf(trace, `${name}=0.5`), stepTime(loop(0.5)));
  }
});

test("launches that block on a full queue are waits, and no host work", () => {
  const loop = (us) => (host) => {
    for (let index = 0; index < 1500; index++) {
      host.compute("aten::mm", "gemm", us);
    }
  };
  const trace = writeTrace(record(loop(100), { overhead: false }));
  assertNear(lengthOf(trace, "gemm=0.4"), stepTime(loop(40)));
  assertNear(lengthOf(trace, "gemm=0.05"), stepTime(loop(5)));
  assertNear(lengthOf(trace, "host=0"), stepTime(loop(100)), 0.001);
});

test("a host that is steps ahead still bounds the step", () => {
  const loop = (us) => (host) => {
    host.annotate("prepare", 3000);
    host.compute("aten::mm", "gemm", us);
  };
  const trace = writeTrace(record(loop(20000), { steps: 6, overhead: false }));
  const answer = json("path", trace, "--what-if", "gemm=0.001", "--step", 6);
  assertNear(answer.length_ns / 1000, stepTime(loop(20)));
  assert.equal(answer.bound, "host");
});

test("seeded loops replay to what they take when they are run with the change", () => {
  for (let seed = 1; seed <= 12; seed++) {
    const random = seeded(seed);
    const actions = Array.from({ length: 30 }, () => ({
      choice: random(),
      name: random() < 0.5 ? "a" : "b",
      us: 50 + Math.round(random() * 900),
    }));
    const loop = (factors) => (host) => {
      for (const { choice, name, us } of actions) {
        if (choice < 0.1) {
          host.item();
        } else if (choice < 0.5) {
          host.annotate(`code_${name}`, us * (factors[`code_${name}`] ?? 1));
        } else {
          host.compute("aten::mm", `kernel_${name}`, us * (factors[`kernel_${name}`] ?? 1));
        }
      }
    };
    const trace = writeTrace(record(loop({}), { steps: 5, overhead: false }));
    const factors = { code_a: Math.round(random() * 20) / 10, kernel_b: random() < 0.5 ? 0.2 : 2 };
    const changes = Object.entries(factors).map(([name, factor]) => `${name}=${factor}`);
    assertNear(lengthOf(trace, ...changes), stepTime(loop(factors), 300), 0.03);
  }
});

test("programs without steps or devices are replayed too", () => {
  const frame = (ts) => [span("frame", ts, 100), span("draw", ts + 10, 60)];
  const trace = writeTrace([...frame(0), ...frame(100), span("idle", 0, 50, { tid: 2 })]);
  assertHas(whatIf(trace, "draw=0.5"), { first_step: null, length_ns: 14e4 });
  assert.equal(
    json("path", trace, "--what-if", "draw=0.5", "--frame-span", "frame").length_ns,
    7e4,
  );
  assert.match(whatIf(trace, "idle=0").caveats, /takes no time in these steps/);
  const kernels = [kernel("gemm", 1, 0, 100), kernel("relu", 2, 101, 50)];
  assert.equal(lengthOf(kernels, "gemm=0.5"), 101);
});

test("seeded traces whose clocks and launches make no sense still replay unchanged", () => {
  const calls = ["cudaLaunchKernel", "cudaMemcpyAsync", "cudaStreamSynchronize", "cudaGraphLaunch"];
  for (let seed = 1; seed <= 20; seed++) {
    const random = seeded(seed);
    const upTo = (most) => Math.floor(random() * most);
    const rankOf = () => [
      ...[1, 2, 3].slice(seed % 4).map((number) => step(number, number * 300, 250 + upTo(100))),
      ...Array.from({ length: 40 }, (_, id) => [
        span(calls[upTo(4)], upTo(1300), upTo(80), {
          cat: "cuda_runtime",
          tid: 1 + upTo(2),
          args: { correlation: id },
        }),
        kernel(upTo(4) ? "gemm" : ALL_REDUCE, id + upTo(2), upTo(1300), upTo(40), 7 + upTo(3)),
      ]).flat(),
    ];
    const folder = writeFolder(filesOf([rankOf(), rankOf()]));
    assert.equal(whatIf(folder, "*=1").saving_ns, 0, `seed ${seed}`);
    assert.ok(whatIf(folder, "*=0.5").length_ns >= 0);
    assert.ok(json("summary", folder, "--all").findings.every(({ saving_ns }) => saving_ns >= 0));
  }
});

test("a change that is malformed, or names nothing, is refused", () => {
  for (const change of ["gemm", "=1", "gemm=", "gemm=-1", "gemm=fast", "gemm=1e9"]) {
    assertRefused(["path", HIDING, "--what-if", change], /takes a name and a factor/);
  }
  assertRefused(["path", HIDING, "--what-if", "gem=0"], /nothing called "gem"/);
  assertRefused(["path", HIDING, "--what-if", "host:gemm=0"], /nothing called "host:gemm"/);
  assertRefused(["path", HIDING, "--what-if", "kind:gemm=0"], /the kinds are .*matmul/);
  assertRefused(["path", HIDING, "--what-if", "communication=0"], /no work that is/);
});

test("with nothing changed, every real trace's steps are as recorded", REAL, () => {
  const traces = ["pytorch", "nsys", "rocpd"].flatMap((folder) =>
    readdirSync(realTrace(folder))
      .filter((name) => !/\.csv$|\.rpd\./.test(name))
      .map((name) => realTrace(`${folder}/${name}`)),
  );
  for (const trace of traces) {
    const answer = whatIf(trace, "*=1");
    assertNear(answer.length_ns, answer.recorded_ns, 0.001);
    const parts = answer.host_ns + answer.kernel_ns + answer.comm_ns + answer.wait_ns;
    assertNear(parts, answer.length_ns);
  }
  // The means of the ProfilerStep spans, on the host where it sets the pace and else on the device.
  assertNear(lengthOf(realTrace("pytorch/a100-ddp-nccl.json.gz"), "*=1"), 222000);
  assertNear(lengthOf(realTrace("pytorch/v100-resnet50-2021.json.gz"), "*=1"), 176000);
});
