// Pipelines, late starts, and when the answer must be that it cannot be told.
import assert from "node:assert/strict";
import { it } from "node:test";
import { kernel, launch, span } from "./events.mjs";
import { filesOf, isCollective, runJob, seeded } from "./job.mjs";
import { assertHas, columns, json, REAL, realTrace, writeFolder } from "./weft.mjs";

const ranks = (job) => json("ranks", writeFolder(filesOf(job)));
const SEND_RECV = "ncclDevKernel_SendRecv(ncclDevKernelArgsStorage<4096ul>)";
const MICROBATCHES = 8;
const TRANSFER = 20;

// How a trace shows one side of a message. Each takes (verb, peer, id, start, length).
const STYLES = {
  "labelled kernels": (verb, peer, id, start, length) => {
    const call = kernel(SEND_RECV, id, start, length, 20);
    call.args["Collective name"] = verb;
    call.args[verb === "send" ? "Dst Rank" : "Src Rank"] = peer;
    return [call];
  },
  "kernels under named operators": (verb, _, id, start, length) => [
    span(`nccl:${verb}`, start, 4, { cat: "user_annotation" }),
    launch(id, start + 1, 2),
    kernel(SEND_RECV, id, start, length, 20),
  ],
  "bare kernels": (_verb, _, id, start, length) => [kernel(SEND_RECV, id, start, length, 20)],
  "MPI's calls": (verb, _, _id, start, length) => [
    span(verb === "send" ? "MPI_Send" : "MPI_Recv", start, length),
  ],
  "Gloo's calls": (verb, peer, _, start, length) => [
    span(verb === "send" ? "c10d::send" : "c10d::recv_", start - 1, 2, {
      cat: "cpu_op",
      args: { "Concrete Inputs": ["", "", `${peer}`, "0"], "Input type": ["TensorList"] },
    }),
    span(`gloo:${verb}`, start, length, { cat: "user_annotation" }),
  ],
};

/** Stages that pass microbatches on, and with `returns` pass them all back. Messages block. */
function runPipeline(lengths, style, { returns = false, offsets = [] } = {}) {
  const stages = lengths.map((length, rank) => ({ rank, length, now: 1e6, events: [] }));
  let id = 0;
  const work = (own) => {
    own.events.push(
      style.endsWith("calls")
        ? span("work", own.now + 2, own.length - 4)
        : kernel("work", ++id, own.now, own.length),
    );
    own.now += own.length;
  };
  const pass = (from, to) => {
    const end = Math.max(from.now, to.now) + TRANSFER;
    from.events.push(...STYLES[style]("send", to.rank, ++id, from.now, end - from.now));
    to.events.push(...STYLES[style]("recv", from.rank, ++id, to.now, end - to.now));
    [from.now, to.now] = [end, end];
  };
  for (const order of returns ? [stages, [...stages].reverse()] : [stages]) {
    for (let batch = 0; batch < MICROBATCHES; batch++) {
      for (const [place, own] of order.entries()) {
        work(own);
        if (order[place + 1]) {
          pass(own, order[place + 1]);
        }
      }
    }
  }
  return stages.map(({ rank, events }) =>
    events.map((one) => ({ ...one, ts: one.ts + (offsets[rank] ?? 0) })),
  );
}

for (const style of Object.keys(STYLES)) {
  it(`names a pipeline's slow stage from ${style}`, () => {
    for (const slow of [0, 2, 4]) {
      const lengths = [0, 1, 2, 3, 4].map((rank) => (rank === slow ? 6000 : 3000));
      const answer = ranks(runPipeline(lengths, style));
      assertHas(answer, {
        verdict: "slow_stage",
        straggler: slow,
        collective_count: 0,
        message_count: 4 * MICROBATCHES,
        unmatched_count: 0,
      });
      const work = answer.differences.find(({ name }) => name === "work");
      assert.equal(work.extra_ns, MICROBATCHES * 3e6);
    }
  });

  it(`blames no stage for the bubbles of a balanced pipeline of ${style}`, () => {
    const answer = ranks(runPipeline([3000, 3000, 3000, 3000], style, { returns: true }));
    assertHas(answer, { verdict: "none", straggler: null });
  });
}

it("takes bare kernels between two stages for messages", () => {
  for (const [lengths, straggler] of [
    [[3000, 3000], null],
    [[3000, 6000], 1],
    [[6000, 3000], 0],
  ]) {
    for (const returns of [false, true]) {
      assertHas(ranks(runPipeline(lengths, "bare kernels", { returns })), {
        verdict: straggler === null ? "none" : "slow_stage",
        straggler,
        collective_count: 0,
      });
    }
  }
});

it("aligns a pipeline's clocks by the messages that were waited for", () => {
  const offsets = [0, 5000, -70000, 123];
  for (const style of ["labelled kernels", "Gloo's calls"]) {
    const answer = ranks(runPipeline([300, 300, 900, 300], style, { offsets }));
    assert.equal(answer.straggler, 2);
    assert.deepEqual(
      answer.rows.map((row) => row.clock_offset_ns / 1000),
      offsets,
    );
  }
});

it("cannot tell from messages that have neither peers nor a common clock", () => {
  const offsets = [0, 1e6, 2e6, 3e6];
  const answer = ranks(runPipeline([300, 300, 900, 300], "bare kernels", { offsets }));
  assertHas(answer, { verdict: "cannot_tell", collective_count: 0 });
});

it("does not take a late start of the profiler for a straggler", () => {
  for (let seed = 1; seed <= 6; seed++) {
    const random = seeded(seed);
    const job = runJob({ steps: 10, compute: () => Math.round(20 * random()) });
    // The others begin 60 ms earlier, and so wait that much longer in their first collective.
    for (const events of job.filter((_, rank) => rank !== 2)) {
      const first = events.find(isCollective);
      for (const one of events.filter(({ ts }) => ts <= first.ts)) {
        one.dur += one.ts + one.dur > first.ts ? 60000 : 0;
        one.ts -= 60000;
      }
    }
    const answer = ranks(job);
    assertHas(answer, { verdict: "none", late_start_rank: 2 });
    assert.ok(answer.rows[2].caused_wait_ns < 1e6);
  }
});

it("cannot tell with most ranks missing, and says whom it cleared with one missing", () => {
  const files = Object.entries(filesOf(runJob({ size: 8, load: (rank) => 300 * (rank === 7) })));
  const first = (count) => json("ranks", writeFolder(Object.fromEntries(files.slice(0, count))));
  for (const count of [2, 4]) {
    assertHas(first(count), { verdict: "cannot_tell", straggler: null });
    assert.match(first(count).sentence, new RegExp(`cannot tell. Only ${count} of 8 ranks`));
  }
  assert.match(first(7).sentence, /among the 7 ranks compared, but one of the others may be/);
});

it("cannot tell when a clock drifts by more than the waits", () => {
  const job = runJob({ size: 2, steps: 20 });
  job[1] = job[1].map((one) => ({ ...one, ts: Math.round(1e6 + (one.ts - 1e6) * 1.02) }));
  const answer = ranks(job);
  assertHas(answer, { verdict: "cannot_tell", straggler: null });
  assert.match(answer.sentence, /clocks are known only to within/);
});

it("gives the right answers for the jobs that were once misread", REAL, () => {
  const read = (name) => json("ranks", realTrace(`misread/${name}`));
  const skewed = read("start-skew");
  assertHas(skewed, { straggler: 1, straggler_delay_ns: 900e3, late_start_rank: 2 });
  assertHas(skewed.differences[0], { name: "gemm", extra_ns: 900e3 });
  const labelled = read("pipeline-labelled");
  assertHas(labelled, { straggler: 2, collective_count: 0, message_count: 24 });
  assert.deepEqual(columns(labelled.rows, "clock_offset_ns").flat(), [0, 0, 0, 0]);
  assertHas(read("gloo-pipeline"), { straggler: 2, collective_count: 0, unmatched_count: 0 });
  const named = read("allreduce-names");
  assert.equal(named.straggler, 1);
  assertHas(named.rows[0], { comm_ns: 1500e3, span_ns: 2100e3 });
});

it("does not take a job with one message for a pipeline", () => {
  const job = runJob({ load: (rank) => 300 * (rank === 1) });
  job[0].push(...STYLES["labelled kernels"]("send", 1, 1e6, 1e6, TRANSFER));
  job[1].push(...STYLES["labelled kernels"]("recv", 0, 1e6, 1e6, TRANSFER));
  assertHas(ranks(job), { verdict: "straggler", straggler: 1, message_count: 1 });
});
