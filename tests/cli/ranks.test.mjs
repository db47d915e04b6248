import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { gunzipSync } from "node:zlib";
import { SMALL } from "./events.mjs";
import { filesOf, isCollective, onHosts, runJob, seeded, TRANSFER } from "./job.mjs";
import {
  assertHas,
  assertRefused,
  bytesFrom,
  columns,
  issuesOf,
  json,
  REAL,
  realTrace,
  run,
  text,
  writeFolder,
  writeTrace,
} from "./weft.mjs";

const folderOf = (job) => writeFolder(filesOf(job));
const ranks = (job, ...words) => json("ranks", folderOf(job), ...words);
const microseconds = ({ rows }, key) =>
  rows.map((row) => (row[key] === null ? null : row[key] / 1000));

const OFFSETS = [40, -123456, 7_000_040, 43];
const RELATIVE_OFFSETS = [0, -123496, 7_000_000, 3];
const SLOW_LOADER = { load: (rank) => (rank === 2 ? 300 : 0), offsets: OFFSETS };

it("finds the clocks, the waits and the straggler of a known job", () => {
  const answer = ranks(runJob(SLOW_LOADER));
  assertHas(answer, {
    schema: "weft.ranks/1",
    straggler: 2,
    straggler_delay_ns: 3e6,
    caveats: "",
    collective_count: 10,
  });
  assert.deepEqual(microseconds(answer, "clock_offset_ns"), RELATIVE_OFFSETS);
  assert.deepEqual(microseconds(answer, "clock_uncertainty_ns"), [0, 0, 0, 0]);
  assert.deepEqual(microseconds(answer, "wait_ns"), [3000, 3000, 0, 3000]);
  assert.deepEqual(microseconds(answer, "caused_wait_ns"), [0, 0, 9000, 0]);
  assert.deepEqual(microseconds(answer, "transfer_ns"), Array(4).fill(10 * TRANSFER));
  assert.deepEqual(microseconds(answer, "compute_ns"), Array(4).fill(7000));
  assertHas(answer.differences[0], {
    name: "load",
    side: "host",
    extra_ns: 3e6,
    straggler_ns: 5e6,
    median_ns: 2e6,
  });
  assertHas(answer.rows[0], { bytes: null, gigabytes_per_second: null });
});

it("blames a slow kernel, and a single stall in its step", () => {
  const slow = ranks(runJob({ compute: (rank) => (rank === 0 ? 150 : 0) }));
  assert.equal(slow.straggler, 0);
  const onDevice = slow.differences.filter(({ side }) => side === "device");
  assert.deepEqual(columns(onDevice, "name", "extra_ns"), [["gemm", 1.5e6]]);

  const stall = ranks(runJob({ load: (rank, step) => (rank === 3 && step === 4 ? 2000 : 0) }));
  assert.equal(stall.straggler, 3);
  assert.deepEqual(
    columns(
      stall.steps.filter((cell) => cell.caused_wait_ns > 0),
      "rank",
      "step",
      "caused_wait_ns",
    ),
    [[3, 4, 12e6]],
  );
});

it("blames time that no span covers", () => {
  const job = runJob({ ...SLOW_LOADER, hasSteps: false });
  const answer = ranks(job.map((events) => events.filter(({ name }) => name !== "load")));
  // The first of the ten delays precedes the straggler's first event.
  assert.deepEqual(columns(answer.differences, "name", "extra_ns"), [
    ["(outside any span)", 2.7e6],
    ["(before its trace began)", 0.3e6],
  ]);
});

it("finds no straggler in noise, and the right one under it", () => {
  for (let seed = 1; seed <= 12; seed++) {
    const random = seeded(seed);
    const size = [2, 4, 8][seed % 3];
    const noisy = { size, steps: 15, compute: () => Math.round(200 * random()) };
    assertHas(ranks(runJob(noisy)), { straggler: null, differences: [] });
    const load = (rank) => (rank === seed % size ? 150 : 0);
    assert.equal(ranks(runJob({ ...noisy, load })).straggler, seed % size);
  }
  assert.match(text("ranks", folderOf(runJob())), /^There is no straggler/);
});

it("names no straggler in a few noisy collectives, and a plain one in as few", () => {
  for (let seed = 1; seed <= 12; seed++) {
    const random = seeded(seed);
    const short = { size: 4, steps: 3, rounds: 1 };
    const compute = () => Math.round(100 * random());
    assert.equal(ranks(runJob({ ...short, compute })).straggler, null, `seed ${seed}`);
  }
  const load = (rank) => (rank === 1 ? 50 : 0);
  assert.equal(ranks(runJob({ size: 4, steps: 3, rounds: 1, load })).straggler, 1);
  assert.equal(ranks(runJob({ size: 2, load })).straggler, 1);
});

it("names a second rank that stands out", () => {
  const load = (rank, number) => (number % 2 ? 300 * (rank === 5) : 200 * (rank === 2));
  const answer = ranks(runJob({ size: 8, steps: 20, load }));
  assert.equal(answer.straggler, 5);
  // Twenty collectives, at each of which seven ranks waited 200 µs.
  assert.match(answer.sentence, /Rank 2 stands out too, and cost the others 28\.0 ms/);
});

it("gives an uncertainty that covers the error when ends are ragged", () => {
  const random = seeded(5);
  const job = runJob({ ...SLOW_LOADER, steps: 20 });
  for (const call of job.flat().filter(isCollective)) {
    call.dur -= Math.round(20 * random());
  }
  for (const row of ranks(job).rows.slice(1)) {
    assert.ok(
      Math.abs(row.clock_offset_ns - 1000 * RELATIVE_OFFSETS[row.rank]) <= row.clock_uncertainty_ns,
    );
    assert.ok(row.clock_uncertainty_ns > 0 && row.clock_uncertainty_ns < 20000);
  }
});

it("matches by group, reaches clocks through other ranks, and gives bandwidth", () => {
  const describe = (rank, round) => ({
    "Collective name": "allreduce",
    "Process Group Name": round === 0 ? `pair ${rank >> 1}` : `cross ${rank & 1}`,
    "Group size": 2,
    "In msg nelems": 250000,
    "Out msg nelems": 250000,
    dtype: "BFloat16",
  });
  const answer = ranks(runJob({ ...SLOW_LOADER, describe }));
  assertHas(answer, {
    straggler: 2,
    collective_count: 20,
    unmatched_count: 0,
    incomplete_count: 0,
  });
  assert.deepEqual(microseconds(answer, "clock_offset_ns"), RELATIVE_OFFSETS);
  assert.equal(answer.operations.length, 4);
  // 500 kB in 100 µs, and between two ranks each link carries the message once.
  assertHas(answer.operations[0], {
    count: 5,
    bytes: 2.5e6,
    gigabytes_per_second: 5,
    bus_gigabytes_per_second: 5,
  });
});

it("tells groups of one name apart by their members", () => {
  const describe = (rank, round) => ({
    "Process Group Name": `${round}`,
    "Process Group Ranks":
      round === 0 ? `[${rank & 2}, ${(rank & 2) + 1}]` : `[${rank & 1}, ${(rank & 1) + 2}]`,
  });
  const job = runJob({ ...SLOW_LOADER, describe });
  const answer = ranks(job);
  assertHas(answer, { straggler: 2, collective_count: 20, unmatched_count: 0 });
  assert.deepEqual(answer.operations.map(({ group }) => group).sort(), [
    "0 [0, 1]",
    "0 [2, 3]",
    "1 [0, 2]",
    "1 [1, 3]",
  ]);
  // Escapes hide the keys from the search that passes over other spans' arguments.
  const escaped = Object.entries(filesOf(job)).map(([name, content]) => [
    name,
    content.replaceAll("Process Group", "Process\\u0020Group"),
  ]);
  assert.deepEqual(json("ranks", writeFolder(Object.fromEntries(escaped))).steps, answer.steps);
});

it("takes the collectives of a job without GPUs from its threads", () => {
  for (const [name, ...words] of [
    ["gloo:all_reduce"],
    ["MPI_Allreduce"],
    ["swap", "--comm=swap"],
  ]) {
    const answer = ranks(onHosts(runJob(SLOW_LOADER), name), ...words);
    assertHas(answer, { straggler: 2, collective_count: 10, caveats: "" });
    assert.deepEqual(microseconds(answer, "clock_offset_ns"), RELATIVE_OFFSETS);
    assert.deepEqual(microseconds(answer, "wait_ns"), [3000, 3000, 0, 3000]);
    assert.deepEqual(columns(answer.differences, "name", "extra_ns"), [["load", 3e6]]);
    assertHas(answer.rows[0], { transfer_ns: 10 * TRANSFER * 1000, busy_ns: null });
  }
});

it("pairs streams that are numbered differently", () => {
  assertHas(ranks(runJob({ ...SLOW_LOADER, stream: (rank) => 20 + rank })), {
    straggler: 2,
    unmatched_count: 0,
  });
});

it("confines the harm of a lost kernel, and counts it", () => {
  const job = runJob(SLOW_LOADER);
  job[1].splice(job[1].indexOf(job[1].filter(isCollective)[4]), 1);
  const answer = ranks(job);
  assertHas(answer, {
    straggler: 2,
    collective_count: 10,
    unmatched_count: 0,
    incomplete_count: 1,
  });
  assert.deepEqual(microseconds(answer, "wait_ns"), [3000, 2700, 0, 3000]);
});

it("matches recordings without steps that start at different calls", () => {
  const random = seeded(3);
  const job = runJob({
    size: 2,
    steps: 6,
    hasSteps: false,
    offsets: [0, 5000],
    compute: () => Math.round(2000 * random()),
  });
  const [last, first] = [job[0].findLast(isCollective), job[1].find(isCollective)];
  const answer = ranks(job.map((events) => events.filter((one) => one !== last && one !== first)));
  assertHas(answer, { collective_count: 10, unmatched_count: 2 });
  assert.deepEqual(microseconds(answer, "clock_offset_ns"), [0, 5000]);
});

it("reports missing, unreadable and repeated ranks, and goes on", () => {
  const files = filesOf(runJob({ ...SLOW_LOADER, size: 6 }));
  delete files["worker5.json"];
  const folder = writeFolder({
    ...files,
    "worker1.json": "",
    "worker9.json": files["worker3.json"],
    "log.txt": "done",
  });
  const answer = json("ranks", folder);
  assertHas(answer, { straggler: 2, world_size: 6, missing_ranks: [1, 5] });
  assert.deepEqual(issuesOf(answer), { unreadable_file: 1, repeated_run: 1, skipped_file: 1 });
  assert.match(
    answer.left_out.join("\n"),
    /worker1.json is empty.*\n.*worker9.json repeats another file/,
  );
  assert.match(text("ranks", folder), /Missing ranks: 1, 5\./);
  assert.match(run(["ranks", folder, "--format", "csv"]).stderr, /Missing ranks: 1, 5\./);
  assert.equal(run(["ranks", writeFolder(files), "--strict"]).status, 1);
});

it("calls unknown what it cannot compare", () => {
  const answer = json("ranks", writeFolder({ "rank3.json": SMALL, "rank1.json": SMALL }));
  assert.match(answer.sentence, /unknown.*no collectives/);
  assert.deepEqual(columns(answer.rows, "rank", "clock_offset_ns", "wait_ns", "busy_ns"), [
    [1, 0, null, null],
    [3, null, null, null],
  ]);
  assertRefused(["ranks"], /needs a trace of each rank/);
  assertRefused(["ranks", writeFolder({ "a.json": "{}" })], /no rank to compare.*a\.json/);
});

it("takes other kernels as collectives with --comm", () => {
  const job = runJob(SLOW_LOADER).map((events) =>
    events.map((one) => (isCollective(one) ? { ...one, name: "my_exchange" } : one)),
  );
  assert.deepEqual([ranks(job).straggler, ranks(job, "--comm", "my_*").straggler], [null, 2]);
});

it("answers the same for any number of threads, and from an archive", () => {
  const folder = folderOf(runJob(SLOW_LOADER));
  assert.deepEqual(json("ranks", folder, "-j", 1), json("ranks", folder, "-j", 9));
  assert.equal(
    text("ranks", writeTrace(bytesFrom("tar", ["-cC", folder, "."]), "job.tar")),
    text("ranks", folder),
  );
});

const DLRM = realTrace("pytorch/dlrm-8rank");

it("finds rank 7 in the real job, whose clocks agree", REAL, () => {
  const answer = json("ranks", DLRM);
  assertHas(answer, { straggler: 7, collective_count: 8, unmatched_count: 0 });
  assert.match(answer.sentence, /entered step 10 late, 7\.51 ms after rank 1/);
  assert.ok(
    answer.rows.every(
      (row) => Math.abs(row.clock_offset_ns) <= 5000 && row.clock_uncertainty_ns <= 5000,
    ),
  );
  // As Holistic Trace Analysis gives them.
  assert.deepEqual(
    microseconds(answer, "comm_ns"),
    [5798, 11336, 3492, 9774, 6587, 6251, 3558, 1746],
  );
  assert.deepEqual(
    microseconds(answer, "idle_ns"),
    [6419, 6428, 7046, 8145, 8887, 9121, 7051, 8308],
  );
});

it("still finds rank 7 when one file is cut short and another is junk", REAL, () => {
  const files = Array.from({ length: 8 }, (_, rank) => readFileSync(`${DLRM}/rank${rank}.json.gz`));
  files[3] = files[3].subarray(0, 30000);
  files[5] = "junk";
  const named = files.map((content, rank) => [`rank${rank}.json.gz`, content]);
  const answer = json("ranks", writeFolder(Object.fromEntries(named)));
  assertHas(answer, { straggler: 7, missing_ranks: [5] });
  assert.match(answer.caveats, /no matched collective, and so not judged: 3\./);
});

it("recovers shifts added to the real job", REAL, () => {
  const shifts = [100, -40000, 250, 3_600_000_000, 0, 17, -9000, -7400];
  const shifted = shifts.map((shift, rank) => {
    const original = gunzipSync(readFileSync(`${DLRM}/rank${rank}.json.gz`)).toString();
    return [
      `${rank}.json`,
      original.replace(/"ts": ?(\d+)/g, (_, ts) => `"ts":${Number(ts) + shift}`),
    ];
  });
  const folder = writeFolder(Object.fromEntries(shifted));
  const answer = json("ranks", folder);
  assert.equal(answer.straggler, 7);
  for (const [rank, offset] of microseconds(answer, "clock_offset_ns").entries()) {
    assert.ok(Math.abs(offset - (shifts[rank] - shifts[0])) <= 5, `rank ${rank}: ${offset}`);
  }
  assert.deepEqual(json("path", folder).segments, json("path", DLRM).segments);
});

it("takes each GPU of an Nsight Systems file as a rank", REAL, () => {
  const { rows } = json("ranks", realTrace("nsys/h100-2gpu-before.sqlite.zst"));
  assert.deepEqual(columns(rows, "rank", "matched_count", "clock_offset_ns"), [
    [0, 33, 0],
    [1, 33, 0],
  ]);
  assert.equal(
    rows.reduce((sum, row) => sum + row.wait_ns + row.transfer_ns, 0),
    25401752,
  );
});

it("reads sizes from real kernels, and from operators around real launches", REAL, () => {
  for (const [name, bytes] of [
    ["a100-ddp-nccl", 2049000 * 4],
    ["mi300-resnet-rccl", 2873320 * 2],
  ]) {
    const original = gunzipSync(readFileSync(realTrace(`pytorch/${name}.json.gz`))).toString();
    const folder = writeFolder({
      "a.json": original,
      "b.json": original.replace(/"rank": ?0/, '"rank": 1'),
    });
    const { collectives } = json("ranks", folder, "--all");
    assert.ok(
      collectives.some(
        (one) => one.name === "allreduce" && one.group.startsWith("0 [0, ") && one.bytes === bytes,
      ),
      name,
    );
  }
});

it("reads a rank from a name that has the word twice", () => {
  const [first, second] = runJob({ size: 2 });
  const folder = writeFolder({ "reranker_rank4.json": first, "reranker_rank5.json": second });
  assert.deepEqual(columns(json("ranks", folder).rows, "rank"), [[4], [5]]);
});
