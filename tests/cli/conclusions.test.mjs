// Conclusions that rest on several parts at once. Times are in microseconds.
import assert from "node:assert/strict";
import { test } from "node:test";
import { database } from "./databases.mjs";
import { kernel, launch, operator, span, step } from "./events.mjs";
import { filesOf, isCollective, runJob } from "./job.mjs";
import { withServer } from "./server.mjs";
import {
  assertHas,
  columns,
  issuesOf,
  json,
  namesOf,
  REAL,
  realTrace,
  summary,
  text,
  writeFolder,
  writeTrace,
} from "./weft.mjs";

const sync = (ts, dur, tid = 1) =>
  span("cudaStreamSynchronize", ts, dur, { cat: "cuda_runtime", tid });
const totalOf = (answer, name) => answer.totals.find((total) => total.name === name);

test("every activity that is a real part of the idle time is listed", () => {
  const trace = [
    ...[0, 1000, 1600, 1650].flatMap((ts, id) => [
      launch(id + 1, ts, 0),
      kernel("gemm", id + 1, ts, 10),
    ]),
    operator("load", 10, 990),
    operator("augment", 1010, 590),
    operator("log", 1610, 40),
  ];
  assert.deepEqual(columns(json("gpu", trace).host_activities, "name", "idle_ns"), [
    ["load", 990e3],
    ["augment", 590e3],
  ]);
  assert.match(text("gpu", trace), /augment +590 µs +36\.4%/);
});

test("a real GPU idles under two operators", REAL, () => {
  const rows = json("gpu", realTrace("pytorch/a100-ddp-nccl.json.gz")).host_activities;
  const under = (name) => (rows.find((row) => row.name === name).idle_ns / 1e6).toFixed(1);
  assert.equal(under("aten::unflatten_dense_tensors"), "67.5");
  assert.equal(under("aten::cudnn_batch_norm"), "62.4");
});

test("work whose id two processes have just used is given to neither", () => {
  const rank = (pid, name, ts) => [
    { ...operator(name, ts, 10), pid },
    { ...launch(1, ts + 1, 5), pid },
    { ...operator("later", 2000, 10), pid },
    kernel(`${name} kernel`, 1, ts + 20, 100, pid),
  ];
  const together = [...rank(1, "mm", 0), ...rank(2, "conv", 3)];
  assert.deepEqual(issuesOf(summary(together)), { ambiguous_launch: 2 });
  assert.deepEqual(columns(json("gpu", together, "--group", "op").rows, "label"), [
    ["(no operator)"],
  ]);
  const inTurn = [...rank(1, "mm", 0), ...rank(2, "conv", 500)];
  assert.deepEqual(issuesOf(summary(inTurn)), {});
  assert.equal(json("gpu", inTurn, "--group", "op").rows.length, 2);
});

test("a full ring of VizTracer's is a loss", () => {
  for (const overflow of [true, false]) {
    const content = { traceEvents: [span("f", 0, 1)], viztracer_metadata: { overflow } };
    const issues = issuesOf(summary(writeTrace(JSON.stringify(content))));
    assert.deepEqual(issues, overflow ? { overwritten_event: 1 } : {});
  }
});

test("a long sync waits for work that seems to outlast it by microseconds", () => {
  const trace = [
    step(1, 0, 5100),
    launch(1, 0, 5),
    kernel("first", 1, 10, 990),
    launch(2, 5, 5),
    kernel("second", 2, 1000, 4006),
    sync(20, 4980),
  ];
  assert.equal(json("path", trace).kernel_ns, 4990e3);
});

test("waits on several threads are said to be a sum", () => {
  const trace = [launch(1, 0, 5), kernel("gemm", 1, 10, 990), sync(10, 995), sync(10, 995, 2)];
  const { message } = summary(trace).findings.find(({ code }) => code === "host_waits");
  assert.match(message, /waited 1\.99 ms for the GPU \(summed over threads\)/);
});

test("Nsight's syncs are on the device of their context", () => {
  const path = database(`
    CREATE TABLE StringIds (id, value);
    INSERT INTO StringIds VALUES (1, 'gemm');
    CREATE TABLE CUPTI_ACTIVITY_KIND_SYNCHRONIZATION
      (start, end, deviceId, contextId, streamId, globalPid, eventId);
    INSERT INTO CUPTI_ACTIVITY_KIND_SYNCHRONIZATION VALUES (9000, 9500, 0, 2, 15, 16777216, NULL);
    CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL
      (start, end, deviceId, contextId, streamId, globalPid, demangledName, shortName);
    INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (1000, 9000, 1, 2, 15, 16777216, 1, 1);`);
  const query = "select distinct process_name from tracks where side = 'device'";
  assert.equal(text("sql", path, query, "--format", "csv"), "process_name\nGPU 1\n");
});

test("the path of two busy GPUs does not count their syncs as the host's work", REAL, () => {
  for (const run of ["before", "after"]) {
    const path = json("path", realTrace(`nsys/h100-2gpu-${run}.sqlite.zst`), "--all");
    const syncs = path.rows.find(({ name }) => name === "cudaStreamSynchronize");
    assert.ok((syncs?.share ?? 0) < 0.01);
    assert.ok(path.kernel_ns > path.length_ns / 2);
  }
});

test("--comm and --launched-only change what ranks, path and diff say", () => {
  const job = runJob({ compute: (rank) => (rank === 2 ? 400 : 0) }).map((events) => [
    ...events.map((one) => (isCollective(one) ? { ...one, name: "my_exchange" } : one)),
    kernel("stray", 99999, 1e6 + 1, 5000, 33),
  ]);
  const folder = writeFolder(filesOf(job));
  const options = ["--comm", "my_ex*", "--launched-only"];
  assertHas(json("ranks", folder), { verdict: "cannot_tell" });
  const ranks = json("ranks", folder, ...options);
  assert.equal(ranks.straggler, 2);
  assertHas(ranks.rows[0], { comm_ns: 10 * 500e3, compute_ns: 10 * 700e3 });
  assert.equal(json("path", folder).comm_ns, 0);
  assert.equal(json("path", folder, ...options).comm_ns, 2 * 100e3);
  assert.ok(namesOf(json("diff", folder, folder)).includes("stray"));
  const diff = json("diff", folder, folder, ...options);
  assert.ok(!namesOf(diff).includes("stray"));
  assert.equal(totalOf(diff, "exposed communication").before_ns, (2 * (3 * 500e3 + 100e3)) / 4);
});

test("diff aligns the ranks of each run", () => {
  const folderOf = (offsets) => writeFolder(filesOf(runJob({ offsets })));
  const answer = json("diff", folderOf([]), folderOf([0, 5e5, -3e5, 7000]));
  assertHas(totalOf(answer, "wall time"), { before_ns: 10 * 1010e3, after_ns: 10 * 1010e3 });
});

test("diff leaves out Bazel's repeat of its critical path", REAL, () => {
  const path = realTrace("misread/bazel-critical.json");
  assert.deepEqual(namesOf(json("diff", path, path)), ["Compiling a.cc", "Compiling b.cc"]);
});

test("an activity is not blamed for the gaps between kernels that were queued", () => {
  const trace = [
    ...[0, 1, 2, 3, 4].flatMap((id) => [launch(id + 1, id, 1), kernel("k", id + 1, id * 200, 100)]),
    operator("busy", 5, 1000),
    launch(9, 905, 1),
    kernel("k", 9, 906, 10),
  ];
  assert.deepEqual(json("gpu", trace).host_activities, []);
});

test("untagged ranks in one file go by their GPUs, in whatever order it is", () => {
  const events = runJob({ compute: (rank) => (rank === 2 ? 400 : 0) }).flatMap((own, rank) =>
    own.map((one) => ({ ...one, pid: one.pid === 0 ? rank : 100 + rank })),
  );
  assert.equal(json("ranks", events).straggler, 2);
  assert.equal(json("ranks", [...events].reverse()).straggler, 2);
});

test("--comm and --launched-only change what is served", async () => {
  const path = writeTrace([
    launch(1, 0, 5),
    kernel("mine", 1, 10, 90),
    kernel("stray", 9, 100, 50),
  ]);
  await withServer([path, "--comm", "mine", "--launched-only"], async (address) => {
    const { devices } = await (await fetch(`${address}summary`)).json();
    assertHas(devices[0], { comm_ns: 90e3, busy_ns: 90e3 });
  });
});
