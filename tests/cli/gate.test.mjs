// What the gate may conclude, and from which runs.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { kernel, launch, span, step } from "./events.mjs";
import { FIFTY_SPANS, NOISES, runOf, seeded } from "./runs.mjs";
import { assertHas, json, REAL, realTrace, run, text, writeFolder, writeTrace } from "./weft.mjs";

const WOBBLES = [1, 1.01, 0.99, 1.005, 0.995, 1.002, 0.998];

const rowOf = ({ rows, totals }, name) => [...totals, ...rows].find((row) => row.name === name);
const codesOf = ({ reasons }) => reasons.map(({ code }) => code);
const repeated = (make) => WOBBLES.map(make);

function gate(before, after, ...words) {
  const options = ["--fail-over=5%", "--format=json", "--all", ...words];
  const sides = ["--before", ...before, "--after", ...after];
  const { status, stdout, stderr } = run(["diff", ...sides, ...options]);
  assert.notEqual(status, 2, stderr);
  return { status, ...JSON.parse(stdout) };
}

/** `lengthOf` and `pauseOf` give each step's length and the pause after it, in microseconds. */
function loop(count, lengthOf, pauseOf = () => 0) {
  let end = 0;
  return Array.from({ length: count }, (_, number) => {
    const event = step(number, end, Math.round(lengthOf(number)));
    end += event.dur + pauseOf(number);
    return event;
  });
}

const steady = (by) => loop(100, () => 1000 * by);
const hitching = (by) => loop(100, (number) => (number % 10 === 9 ? 9100 : 1000) * by);

test("one run a side decides nothing, however many steps it has", () => {
  for (const [after, change_ns] of [
    [steady(1), 0],
    [steady(1.2), 200e3],
    [hitching(1), 810e3],
  ]) {
    const answer = gate([steady(1)], [after]);
    assertHas(answer, { status: 3, gate: "undecided", verdict: "inconclusive", confidence: null });
    assert.deepEqual(codesOf(answer), ["too_few_runs"]);
    assertHas(answer.totals[0], { name: "step time", change_ns });
    assert.ok([...answer.totals, ...answer.rows].every((row) => row.verdict === "inconclusive"));
  }
});

test("a long step in every ten fails the gate", () => {
  const answer = gate(repeated(steady), repeated(hitching));
  assert.equal(answer.status, 1);
  assertHas(answer.totals[0], { before_ns: 1e6, after_ns: 1.81e6, fails_gate: true });
  assertHas(rowOf(answer, "step time p95"), { after_ns: 9.1e6 });
});

test("pauses between steps count, even if the numbers of steps differ", () => {
  const pauseOf = (number) => (number % 10 === 4 ? 5000 : 0);
  const pausing = (count) => repeated((by) => loop(count, () => 1000 * by, pauseOf));
  assert.ok(rowOf(gate(repeated(steady), pausing(100)), "wall time").fails_gate);
  assertHas(rowOf(gate(repeated(steady), pausing(51)), "step to step"), {
    before_ns: 1e6,
    after_ns: 1.5e6,
    fails_gate: true,
  });
});

test("a slowdown in a minority of the runs does not pass", () => {
  const after = repeated((by, index) => steady(index < 2 ? 3 * by : by));
  assert.notEqual(gate(repeated(steady), after).status, 0);
});

test("equal programs pass despite noise that each run's steps share", () => {
  const random = seeded(5);
  const noisy = () =>
    repeated(() => {
      const level = 1000 * (1 + 0.015 * random.normal());
      return loop(30, () => level * (1 + 0.01 * random.normal()));
    });
  for (let trial = 0; trial < 10; trial++) {
    assert.equal(gate(noisy(), noisy()).status, 0);
  }
});

test("a row is the same only if a change that matters is ruled out", () => {
  const runs = (list) => list.map((save) => runOf({ solve: 100000, save }));
  const answer = gate(runs([800, 1000, 1200, 1400, 1600]), runs([900, 1100, 1500, 1600, 1700]));
  assert.equal(answer.status, 0);
  assert.equal(rowOf(answer, "solve").verdict, "same");
  const save = rowOf(answer, "save");
  assert.equal(save.verdict, "inconclusive");
  assert.ok(save.change_low_ns < 0 && save.change_high_ns > 60e3);
});

test("the ranks of one job are not runs", () => {
  const rankOf = (rank, traceEvents) =>
    Buffer.from(JSON.stringify({ distributedInfo: { rank, world_size: 7 }, traceEvents }));
  const job = (level) => repeated((by, rank) => rankOf(rank, steady(level * by)));
  for (const level of [1, 1.2]) {
    const answer = gate(job(1), job(level));
    assertHas(answer, { status: 3, samples: "none" });
    assert.deepEqual(codesOf(answer), ["ranks_as_runs"]);
  }
  const named = (word) => repeated((by, at) => writeTrace(steady(by), `${word}_${at}.json`));
  assert.deepEqual(codesOf(gate(named("rank"), named("rank"))), ["ranks_as_runs"]);
  assert.equal(gate(named("pagerank"), named("pagerank")).status, 0);
  const firstRanks = repeated((by) => rankOf(0, steady(by)));
  assert.equal(gate(firstRanks, firstRanks).status, 0);
});

test("a run counts once, under whatever names it is given", () => {
  const random = seeded(2);
  const runs = () => repeated(() => writeTrace(runOf(FIFTY_SPANS, NOISES.normal(random))));
  const [before, after] = [runs(), runs()];
  const [original] = before;
  const folder = writeFolder();
  const copies = ["link.json", "copy.json", "packed.json.gz", "kept.weft"].map((name) =>
    join(folder, name),
  );
  symlinkSync(original, copies[0]);
  copyFileSync(original, copies[1]);
  writeFileSync(copies[2], gzipSync(readFileSync(original)));
  text("convert", original, "-o", copies[3]);

  const alone = gate([original, original, ...copies], after);
  assertHas(alone, { status: 3, samples: "none" });
  assert.deepEqual(codesOf(alone), ["repeated_run", "too_few_runs"]);
  const among = gate([...before, ...copies], after);
  assertHas(among, { status: 0, totals: gate(before, after).totals });
  assertHas(among.health.issues[0], { code: "repeated_run", count: 4 });
});

test("recursion counts once, so a faster build that recurses deeper passes", () => {
  const recursing = (depth, length) => (by) =>
    Array.from({ length: depth }, (_, level) =>
      span(["parse", "expand"][level % 2], level * 10, (length - level * 20) * by),
    );
  const answer = gate(repeated(recursing(2, 100000)), repeated(recursing(10, 90000)));
  assertHas(answer, { status: 0, verdict: "faster" });
  assertHas(rowOf(answer, "parse"), { before_ns: 100e6, after_ns: 90e6, after_count: 5 });
});

test("annotations and waits on a device are not compared", () => {
  const marked = (length) => (by) => [
    span("main", 0, 1000 * by),
    launch(1, 0, 5),
    kernel("gemm", 1, 10, 300 * by),
    { ...kernel("region", 2, 10, length), cat: "gpu_user_annotation" },
  ];
  const answer = gate(repeated(marked(310)), repeated(marked(900)));
  assert.equal(answer.status, 0);
  assert.equal(rowOf(answer, "region"), undefined);
});

test("a step's time is the device's where the host runs ahead", REAL, () => {
  const trace = realTrace("pytorch/mi300-resnet-rccl.json.gz");
  const [{ before_ns }] = json("diff", trace, trace).totals;
  assert.ok(Math.abs(before_ns - 18.9e6) < 0.2e6, `${before_ns}`);
});
