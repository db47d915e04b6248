// XLA's .xplane.pb. The figures for real files are those of JAX's own ProfileData.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  assertHas,
  assertRefused,
  assertTop,
  columns,
  issuesOf,
  json,
  query,
  REAL,
  realTrace,
  run,
  summary,
  text,
  timesOf,
  top,
  writeFolder,
  writeTrace,
} from "./weft.mjs";
import { event, line, ON_GPU, ON_TPU, onHost, plane, SESSION_START, space } from "./xplane.mjs";

const real = (name) => realTrace(`xplane/${name}.xplane.pb.gz`);
const byOwner = (trace, group) =>
  Object.fromEntries(
    json("gpu", trace, "--all", "--group", group).rows.map((row) => [row.label, row.gpu_ns / 1000]),
  );

test("a GPU's streams are work with launches, and its other lines are not", () => {
  const [device] = summary(ON_GPU).devices;
  assertHas(device, { device: "GPU 0", busy_ns: 46_000 });
  assert.deepEqual(issuesOf(summary(ON_GPU)), {});
  const launches = `SELECT call.name, count(*) FROM spans work
    JOIN spans call ON call.id = work.launch_id GROUP BY 1 ORDER BY 1`;
  assert.deepEqual(query(ON_GPU, launches), [
    ["MemcpyH2D", 1],
    ["cuGraphLaunch", 5],
  ]);
  assert.deepEqual(timesOf(top(ON_GPU, "--step", 4, "--match", "gemm")), { gemm: [2, 30, 30] });
});

test("an operation's scope gives its module, its place and its phase, also once converted", () => {
  const converted = writeTrace("", "run.weft");
  text("convert", ON_GPU, "-o", converted);
  for (const trace of [ON_GPU, converted]) {
    assertHas(byOwner(trace, "op"), { "custom-call.1": 12, "custom-call.3": 20, "fusion.2": 4 });
    assertHas(byOwner(trace, "module"), { Dense: 32, Norm: 4, optimizer: 3 });
    assertHas(byOwner(trace, "instance"), { "Net/Dense_0": 12, "Net/Dense_1": 20 });
    assertHas(byOwner(trace, "phase"), {
      forward: 12,
      recomputation: 4,
      backward: 20,
      optimizer: 3,
    });
    assert.equal(summary(trace).step_count, 1);
  }
  const { rows } = json("gpu", ON_GPU, "--group", "op", "--match", "custom-call.1");
  assert.deepEqual(columns(rows, "count"), [[1]]);
});

test("TensorFlow's own operations are owners too", () => {
  const scoped = (name, startUs, tf_op) => event(name, startUs, 5, { tf_op });
  const stream = line(1, "Stream #1", [
    scoped("a", 0, "model/dense_1/MatMul:MatMul"),
    scoped("b", 5, "gradient_tape/model/dense_1/Relu:ReluGrad"),
  ]);
  const trace = space([plane("/device:GPU:0", [stream])]);
  assert.deepEqual(byOwner(trace, "op"), { MatMul: 5, ReluGrad: 5 });
  assert.deepEqual(byOwner(trace, "instance"), { "model/dense_1": 10 });
  assert.equal(byOwner(trace, "phase").backward, 5);
});

test("a TPU's work is its operations, without the loops and programs around them", () => {
  assertHas(summary(ON_TPU).devices[0], { device: "TPU 0", busy_ns: 28_000 });
  assert.deepEqual(byOwner(ON_TPU, "kind"), { matmul: 20, communication: 8 });
  assert.equal(byOwner(ON_TPU, "function")["train.py:29"], 20);
  const launches = `SELECT work.name, call.name FROM spans work
    JOIN spans call ON call.id = work.launch_id ORDER BY 1`;
  assert.deepEqual(query(ON_TPU, launches), [
    ["collective-permute.2", "DoEnqueueProgram"],
    ["fusion.4", "DoEnqueueProgram"],
  ]);
  assertHas(json("gpu", ON_TPU, "--group", "op").rows[0], { flops: 1024, bytes: 768 });
  assert.deepEqual(query(ON_TPU, "SELECT device, bytes FROM allocations"), [
    ["TPU 0", 512],
    ["TPU 0", -512],
  ]);
});

test("lines count from the session's start unless they give a date, and hosts are aligned", () => {
  const host = (name, startNs) => plane("/host:CPU", [line(1, "t", [event(name, 1, 9)], startNs)]);
  const folder = writeFolder({
    "a.xplane.pb": space([host("a", 2000)]),
    "b.xplane.pb": space([host("b", 2000)], {}, SESSION_START + 5000n),
    "c.xplane.pb": space([host("c", SESSION_START + 9000n)]),
  });
  assert.deepEqual(query(folder, "SELECT name, start_ns FROM spans ORDER BY 1"), [
    ["a", 0],
    ["b", 5000],
    ["c", 7000],
  ]);
});

test("ends are rounded and not durations, so a child stays inside its parent", () => {
  const trace = space([onHost(event("outer", 0.0004, 0.0104), event("inner", 0.0016, 0.0092))]);
  assert.deepEqual(timesOf(top(trace), 1), { outer: [1, 11, 2], inner: [1, 9, 9] });
});

test("what cannot be used is counted", () => {
  const odd = (fields) => ({ ...event("odd", 0, 1), fields });
  const events = [
    event("good", 0, 5),
    event("backwards", 9, -1),
    odd({ 2: 2n ** 63n - 1n, 3: 5 }),
    odd({ 3: 5, 5: 12 }),
    odd({ 1: 77, 2: 6e6, 3: 1e6 }),
  ];
  const trace = space([onHost(...events)], { 2: "CUPTI is missing", 3: "a harmless remark" });
  assertTop(
    [trace],
    { good: [1, 5, 5], "(no name)": [1, 1, 1] },
    {
      negative_duration: 1,
      time_out_of_range: 1,
      unused_event_kind: 1,
      dangling_reference: 1,
      profiler_error: 1,
    },
  );
  assert.match(run(["check", trace]).stdout, /CUPTI is missing/);
  assertRefused(["top", space([onHost()])], /no timed events/);
});

test("a cut keeps the planes before it, and says so", () => {
  const answer = top(ON_GPU.subarray(0, ON_GPU.indexOf("/host:CPU") + 12));
  assert.deepEqual(issuesOf(answer), { truncated_file: 1 });
  assert.deepEqual(timesOf(answer).gemm, [2, 30, 30]);
});

test("an event keeps a bounded number of its type's stats", () => {
  const stats = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`k${index}`, index]));
  const answer = json(
    "sql",
    space([onHost(event("a", 0, 1, {}, { stats }))]),
    "SELECT * FROM arguments",
  );
  assert.equal(answer.rows.length, 64);
  assert.deepEqual(issuesOf(answer), { unused_field: 36 });
});

const countEvents = (trace) =>
  query(trace, "SELECT (SELECT count(*) FROM spans) + (SELECT count(*) FROM instants)")[0][0];

test("JAX on a CPU", REAL, () => {
  const trace = real("jax-cpu");
  const times = timesOf(top(trace), 1);
  assert.deepEqual([times.train.slice(0, 2), times.update[1]], [[5, 21808241], 21708135]);
  assert.deepEqual(query(trace, "SELECT number FROM steps").flat(), [0, 1, 2, 3, 4]);
  const counts = "SELECT (SELECT count(*) FROM instants), (SELECT count(*) FROM flows)";
  assert.deepEqual([countEvents(trace), ...query(trace, counts)[0]], [233, 96, 57]);
  assert.deepEqual(issuesOf(top(trace)), { partial_overlap: 5 });
});

test("a profile's folder counts once, although JAX writes JSON there too", REAL, () => {
  const copy = readFileSync(realTrace("xplane/jax-cpu.trace.json.gz"));
  const folder = writeFolder({
    "plugins/profile/1/node.xplane.pb": readFileSync(real("jax-cpu")),
    "plugins/profile/1/node.trace.json.gz": copy,
    "plugins/profile/1/perfetto_trace.json.gz": copy,
  });
  assert.deepEqual(timesOf(top(folder)), timesOf(top(real("jax-cpu"))));
  assert.equal(issuesOf(top(folder)).repeated_run, 2);
});

const BY_DEVICE = `SELECT process_name, count(*), sum(duration_ns), count(launch_id)
  FROM spans JOIN tracks ON tracks.id = track_id WHERE spans.side = 'device' GROUP BY 1 ORDER BY 1`;

test("JAX on eight GPUs", REAL, () => {
  const trace = real("mi300-conv");
  const others = [3345845, 3524285, 3403364, 3493365, 3464884, 3403004, 3502165];
  assert.deepEqual(query(trace, BY_DEVICE), [
    ["GPU 0", 60, 4000165, 60],
    ...others.map((ns, index) => [`GPU ${index + 1}`, 25, ns, 25]),
  ]);
  const first = timesOf(top(trace, "--thread", "GPU 0"), 1);
  assert.deepEqual(first["input_transpose_fusion.kd"].slice(0, 2), [5, 1796162]);
  assert.deepEqual(first["__amd_rocclr_copyBuffer.kd"].slice(0, 2), [35, 563521]);
  assert.equal(countEvents(trace), 3650);
  assert.deepEqual(query(trace, "SELECT count(*) FROM flows"), [[195]]);
});

test("JAX on four TPUs", REAL, () => {
  const trace = real("tpu-v6e");
  const assertNear = (ns, ps, events) => assert.ok(Math.abs(ns - ps / 1000) <= events, `${ns}`);
  const lines = {
    "Async XLA Ops": [600, 197605761832850],
    "XLA Modules": [105, 78809571544558],
    "XLA Ops": [1504, 78784927635502],
    "XLA TraceMe": [108, 24609323670],
  };
  const sql = `SELECT tracks.name, count(*), sum(duration_ns) FROM spans
    JOIN tracks ON tracks.id = track_id WHERE process_name = 'TPU 0' GROUP BY 1`;
  const rows = query(trace, sql);
  assert.deepEqual(
    rows.map(([name]) => name),
    Object.keys(lines),
  );
  for (const [name, count, ns] of rows) {
    assert.equal(count, lines[name][0]);
    assertNear(ns, lines[name][1], count);
  }
  assertNear(summary(trace).devices[0].busy_ns, lines["XLA Ops"][1], 1504);
  assertNear(timesOf(top(trace, "--thread", "TPU 0"), 1)["copy-done.2"][1], 22029145484172, 100);
  assert.equal(countEvents(trace), 26723);
  assert.deepEqual(query(trace, "SELECT count(*) FROM flows"), [[2189]]);
});
