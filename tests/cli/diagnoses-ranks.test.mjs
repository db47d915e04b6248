// Stragglers, bubbles and exposed communication. Times are in microseconds.
import assert from "node:assert/strict";
import { test } from "node:test";
import { kernel, launch, span, step } from "./events.mjs";
import { filesOf, onHosts, runJob, TRANSFER } from "./job.mjs";
import { assertHas, assertNear, REAL, realTrace, summary, writeFolder } from "./weft.mjs";

const findingsOf = (trace) => summary(trace, "--all").findings;
const findingOf = (trace, code) => findingsOf(trace).find((finding) => finding.code === code);
const folderOf = (job) => writeFolder(filesOf(job));

const SIZED = { "Collective name": "allreduce", "In msg nelems": 250000, dtype: "Float" };
const lateBy = (us) => (rank) => (rank === 2 ? us : 0);

test("a straggler is named first, with what it does longer, and its wait is no communication", () => {
  const job = runJob({ rounds: 1, steps: 8, load: lateBy(600), describe: () => SIZED });
  for (const folder of [folderOf(job), folderOf(onHosts(job, "gloo:all_reduce"))]) {
    const [first, ...others] = findingsOf(folder);
    assertHas(first, { code: "straggler", where: "rank 2: load", saving_ns: 6e5, per: "step" });
    assertHas(first.figures, { rank: 2, delay_ns: 6e5, longer_in: "load", extra_ns: 6e5 });
    const exposed = others.find(({ code }) => code === "exposed_communication");
    assert.equal(exposed.saving_ns, TRANSFER * 1000);
    assert.ok(others.every(({ saving_ns }) => saving_ns <= 21e4));
  }
});

test("a slow GPU is a straggler too, and a balanced job has none", () => {
  const slow = findingOf(folderOf(runJob({ steps: 8, compute: lateBy(300) })), "straggler");
  assertHas(slow, { where: "rank 2: gemm", saving_ns: 6e5 });
  assert.match(slow.advice, /GPU's clocks/);
  assert.equal(findingOf(folderOf(runJob()), "straggler"), undefined);
});

test("a straggler is found where one file has every rank", () => {
  const events = runJob({ rounds: 1, steps: 8, load: lateBy(600) }).flatMap((own, rank) =>
    own.map((one) => {
      const args = one.args && { ...one.args, ...(one.cat === "kernel" && { device: rank }) };
      return { ...one, args, pid: one.cat === "kernel" ? rank : 100 + rank };
    }),
  );
  assertHas(findingsOf(events)[0], { code: "straggler", where: "rank 2: load", saving_ns: 6e5 });
});

test("exposed communication has its size and bandwidth", () => {
  const job = runJob({ describe: () => SIZED });
  const finding = findingOf(folderOf(job), "exposed_communication");
  assertHas(finding, { saving_ns: 2e5, where: "allreduce of 1.00 MB" });
  const figures = { exposed_ns: 2e5, calls: 2, total_bytes: 2e6, gigabytes_per_second: 10 };
  assertHas(finding.figures, { ...figures, may_include_waiting: false });
  assertHas(findingOf(job[0], "exposed_communication").figures, {
    ...figures,
    may_include_waiting: true,
  });
});

test("communication that compute hides is no finding", () => {
  const events = [1, 2, 3].flatMap((number) => {
    const [ts, id] = [number * 1010, number * 2];
    return [
      step(number, ts, 1010),
      launch(id, ts, 5),
      launch(id + 1, ts + 5, 5),
      kernel("gemm", id, ts + 10, 1000),
      kernel("ncclKernel_AllReduce_RING_LL_Sum_float", id + 1, ts + 15, 800, 20),
      span("cudaDeviceSynchronize", ts + 10, 1000, { cat: "cuda_runtime" }),
    ];
  });
  assert.equal(findingOf(events, "exposed_communication"), undefined);
});

test("one rank's trace tells waiting from transfer by its faster calls", () => {
  const load = (rank, number) => (rank === 2 && number % 2 === 0 ? 2000 : 0);
  const [events] = runJob({ rounds: 1, steps: 6, load, describe: () => SIZED });
  const [first] = findingsOf(events);
  assertHas(first, { code: "straggler", saving_ns: 1e6 });
  assertHas(first.figures, { rank: null, longest_wait_ns: 2e6 });
  assertNear(findingOf(events, "exposed_communication").saving_ns, TRANSFER * 1000);
});

/** Stages that pass microbatches forward and then back, and so empty the pipeline in each step. */
function runPipeline({ stages = 4, microbatches = 4, workOf = () => 1000 }) {
  const ranks = Array.from({ length: stages }, (_, rank) => ({ rank, now: 1e6, events: [] }));
  const add = (own, name, end, cat) => {
    own.events.push(span(name, own.now, end - own.now, { cat }));
    own.now = end;
  };
  function pass(order) {
    for (let microbatch = 0; microbatch < microbatches; microbatch++) {
      for (const [index, own] of order.entries()) {
        add(own, "aten::mm", own.now + workOf(own.rank), "cpu_op");
        const next = order[index + 1];
        if (next) {
          const end = Math.max(own.now, next.now) + 2 + own.rank;
          add(own, "gloo:send", end, "user_annotation");
          add(next, "gloo:recv", end, "user_annotation");
        }
      }
    }
  }
  for (let number = 2; number < 6; number++) {
    const starts = ranks.map(({ now }) => now);
    pass(ranks);
    pass(ranks.toReversed());
    for (const { rank, now, events } of ranks) {
      events.push(step(number, starts[rank], now - starts[rank]));
    }
  }
  return ranks.map(({ events }) => events);
}

test("a pipeline's bubble is one pass of each other stage, and shrinks with more microbatches", () => {
  const job = runPipeline({});
  const [first] = findingsOf(folderOf(job));
  assert.equal(first.code, "pipeline_bubble");
  assert.equal(first.figures.stages, 4);
  assertNear(first.saving_ns, 2 * 3 * 1e6);
  assertNear(first.figures.bubble_share, 3 / 7);
  const alone = findingOf(job[1], "pipeline_bubble");
  assertNear(alone.saving_ns, 6e6);
  assert.match(alone.advice, /slower stage/);
  const many = runPipeline({ stages: 2, microbatches: 32 });
  assert.equal(findingOf(folderOf(many), "pipeline_bubble"), undefined);
});

test("waiting for a slow stage is the straggler's, and not the bubble's", () => {
  const folder = folderOf(runPipeline({ workOf: (rank) => (rank === 2 ? 3000 : 1000) }));
  const [first] = findingsOf(folder);
  assertHas(first, { code: "straggler", where: "rank 2: aten::mm" });
  assertNear(first.saving_ns, 8 * 2e6);
  assertNear(findingOf(folder, "pipeline_bubble").saving_ns, 6e6);
});

test(
  "real jobs: a slow all-reduce, a late rank, and communication that costs nothing",
  REAL,
  () => {
    const [first] = findingsOf(realTrace("pytorch/mi300-resnet-rccl.json.gz"));
    assert.equal(first.code, "exposed_communication");
    assertNear(first.figures.bytes, 17.6e6);
    assertNear(first.figures.gigabytes_per_second, 2, 0.05);
    const { findings } = summary(realTrace("pytorch/dlrm-8rank"));
    const straggler = findings.find(({ code }) => code === "straggler");
    assert.equal(straggler.where, "rank 7");
    assert.match(straggler.message, /Most of that .* before its trace began/);
    assert.ok(findings.every(({ code }) => code !== "exposed_communication"));
    const hostBound = summary(realTrace("pytorch/a100-ddp-nccl.json.gz")).findings;
    assert.ok(hostBound.every(({ code }) => code !== "exposed_communication"));
  },
);
