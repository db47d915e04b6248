import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { event, kernel, launch, SMALL, series, span, step } from "./events.mjs";
import {
  assertHas,
  columns,
  namesOf,
  REAL,
  realTrace,
  run,
  shell,
  succeeded,
  summary,
  text,
  writeFolder,
  writeTrace,
} from "./weft.mjs";

// The third step is slow, because the host waits for a GPU that had been idle from 40 to 250.
const TRAINING = [
  step(1, 0, 100),
  step(2, 100, 100),
  step(3, 200, 400),
  launch(1, 10, 5),
  kernel("gemm", 1, 20, 20),
  launch(2, 210, 5),
  kernel("gemm", 2, 250, 270),
  span("cudaDeviceSynchronize", 220, 300, { cat: "cuda_runtime" }),
];

const findingOf = (answer, code) => answer.findings.find((finding) => finding.code === code);

/** Pastes each finding's command into a shell. It must show the name that the finding is about. */
function assertCommandsRun(...words) {
  const { findings } = summary(...words);
  assert.ok(findings.length >= 1 && findings.length <= 5);
  for (const { command, message, name } of findings) {
    assert.match(message, /\d/);
    const answer = JSON.parse(succeeded(shell(`${command} --format json`)));
    assert.ok(answer.coverage ?? answer.rows.length > 0, command);
    assert.ok(name === null || namesOf(answer).includes(name), command);
  }
}

test("summary is the default command", () => {
  const path = writeTrace(TRAINING);
  assert.equal(text(path), text("summary", path));
  assert.equal(text("--top", 1, path), text("summary", path, "--top", 1));
});

test("it says what the trace is, its health, where the time went and what to do next", () => {
  const screen = text(writeTrace(TRAINING, "training.json"));
  assert.match(screen, /^training\.json\n.*600 µs long, 8 spans.*3 steps/);
  assert.match(screen, /^Health: complete\./m);
  assert.match(screen, /on the host\n *300 µs +50\.0% +1 +cudaDeviceSynchronize/);
  assert.match(screen, /on the device\n *290 µs +100\.0% +2 +gemm/);
  assert.match(screen, /^1\. .*\n +weft /m);
});

test("its JSON has the same figures", () => {
  const answer = summary(TRAINING, "--top", 1);
  assertHas(answer, {
    schema: "weft.summary/1",
    duration_ns: 600_000,
    span_count: 8,
    track_count: 2,
    step_count: 3,
    median_step_ns: 100_000,
  });
  assertHas(answer.devices[0], { span_ns: 500_000, busy_ns: 290_000, idle_ns: 210_000 });
  assert.deepEqual(columns(answer.rows, "name", "side", "self_ns"), [
    ["cudaDeviceSynchronize", "host", 300_000],
    ["gemm", "device", 290_000],
  ]);
});

test("what was not recorded is null, not zero", () => {
  const answer = summary(SMALL);
  assertHas(answer, { median_step_ns: null, devices: [] });
  assertHas(answer.sources[0], { rank: null, world_size: null });
});

test("filters narrow the rows and the devices", () => {
  const answer = summary(TRAINING, "--step", 1);
  assert.deepEqual(namesOf(answer), ["ProfilerStep#1", "cudaLaunchKernel", "gemm"]);
  assert.equal(answer.devices[0].busy_ns, 20_000);
  assert.deepEqual(namesOf(summary(TRAINING, "--match", "gemm")), ["gemm"]);
});

test("it finds an idle GPU, a waiting host and a slow step, each with its figure", () => {
  const answer = summary(TRAINING);
  assertHas(findingOf(answer, "device_idle"), { start_ns: 40_000, end_ns: 250_000 });
  assert.match(findingOf(answer, "device_idle").message, /42\.0%/);
  assert.match(findingOf(answer, "host_waits").message, /300 µs/);
  assert.match(findingOf(answer, "slow_step").message, /Step 3 .* 4\.0 times/);
});

test("a slow step outside the selected time is no finding", () => {
  assert.equal(findingOf(summary(TRAINING, "--until", "200us"), "slow_step"), undefined);
  assert.match(findingOf(summary(TRAINING, "--since", "300us"), "slow_step").message, /Step 3 /);
});

test("it finds an outlier, and only where there is one", () => {
  const outlierOf = (last) => findingOf(summary(series("tick", [5, 5, 5, 5, 5, last])), "outlier");
  assertHas(outlierOf(500), { name: "tick", start_ns: 25_000, end_ns: 525_000 });
  assert.equal(outlierOf(6), undefined);
});

test("damage comes first among at most five findings", () => {
  const spiky = series("tick", [1, 1, 1, 1, 1, 90], 0, { tid: 2 });
  const { findings } = summary([...TRAINING, ...spiky, event("E", "stray", 1, { tid: 3 })]);
  assert.deepEqual([findings[0].code, findings.length], ["damaged_trace", 5]);
});

test("suggested commands run, whatever the path and the filter", () => {
  const path = writeTrace([...TRAINING, event("B", "open", 590)], "it's a $trace (1).json");
  assertCommandsRun(path);
  assertCommandsRun(path, "--step", 3);
  assertCommandsRun(path, "--since", "30us", "--until", "0.4ms", "--thread", "7");
  assertCommandsRun(TRAINING, SMALL);
});

for (const name of ['it\'s "$HOME" `pwd`; *', "--all", "a\nb", "\u001b[1m", "核".repeat(40), ""]) {
  test(`suggested commands run for the name ${JSON.stringify(name)}`, () => {
    assertCommandsRun(series(name, [5, 5, 5, 5, 5, 500]));
  });
}

test("a report suggests the same commands as the summary, for an archive too", () => {
  const cwd = writeFolder({ "run/trace.json": JSON.stringify(TRAINING) });
  succeeded(shell("tar cf run.tar run", { cwd }));
  succeeded(run(["view", "run.tar"], { cwd }));
  assert.match(readFileSync(join(cwd, "run.html"), "utf8"), /"command": ?"weft \w+ run\.tar[ "]/);
});

test("suggested commands run on real traces", REAL, () => {
  assertCommandsRun(realTrace("pytorch/dlrm-8rank"));
  assertCommandsRun(realTrace("pytorch/a100-alexnet-syncs.json.gz"));
  assertCommandsRun(realTrace("pytorch/mi300-vllm-graph.json.gz"));
  assertCommandsRun(realTrace("chrome/node20-async.json.gz"));
  assertCommandsRun(realTrace("chrome/bazel-remote.json.gz"));
});
