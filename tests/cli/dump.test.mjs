import assert from "node:assert/strict";
import { test } from "node:test";
import { rocprofv3, writeCapture } from "./captures.mjs";
import { event, kernel, launch, SMALL, series, span, step, threadName } from "./events.mjs";
import { readEvents, spansOf } from "./reference.mjs";
import { SAMPLES } from "./samples.mjs";
import { scatteredEvents } from "./scattered.mjs";
import {
  assertRefused,
  columns,
  json,
  namesOf,
  REAL,
  realTrace,
  run,
  shell,
  text,
  writeTrace,
} from "./weft.mjs";

const JOB = [
  threadName(1, "main"),
  kernel("gemm", 1, 60, 25.5),
  launch(1, 12, 4),
  step(1, 0, 50),
  step(2, 50, 50),
  event("i", "saved", 55, { args: { file: "a.pt", ok: true, loss: 0.25 } }),
  event("C", "queue", 12, { args: { length: 2 } }),
];

test("a line an event, in order of time", () => {
  assert.equal(
    text("dump", JOB),
    `\
  0.000000000s       50.000us  span         process 1 / main: ProfilerStep#1 [user_annotation]
  0.000012000s        4.000us  span         process 1 / main: cudaLaunchKernel [cuda_runtime]  correlation=1
  0.000012000s              -  counter      process 1: queue.length  value=2
  0.000050000s       50.000us  span         process 1 / main: ProfilerStep#2 [user_annotation]
  0.000055000s              -  instant      process 1 / main: saved  file=a.pt  ok=true  loss=0.25
  0.000060000s       25.500us  span         GPU 0 / stream 7: gemm [kernel]  device=0  stream=7  correlation=1
`,
  );
});

test("JSON and CSV", () => {
  const answer = json("dump", JOB, "--match", "saved");
  assert.deepEqual([answer.schema, answer.health.level], ["weft.dump/1", "complete"]);
  assert.deepEqual(answer.rows, [
    {
      time_ns: 55000,
      duration_ns: null,
      type: "instant",
      id: 0,
      name: "saved",
      category: null,
      process: "process 1",
      track: "main",
      unfinished: false,
      arguments: { file: "a.pt", ok: true, loss: 0.25 },
    },
  ]);
  assert.equal(
    text("dump", [span("=1+1", 0, 2, { args: { a: 1 } })], "--format", "csv"),
    `time_ns,duration_ns,type,id,name,category,process,track,unfinished,arguments
0,2000,span,0,'=1+1,,process 1,thread 1,false,"{""a"": 1}"
`,
  );
});

test("filters", () => {
  const names = (...words) => namesOf(json("dump", JOB, ...words));
  assert.deepEqual(names("--step", 1), [
    "ProfilerStep#1",
    "cudaLaunchKernel",
    "queue.length",
    "gemm",
  ]);
  assert.deepEqual(names("--since", "50us", "--until", "60us"), ["ProfilerStep#2", "saved"]);
  assert.deepEqual(names("--thread", 7), ["gemm"]);
  assert.deepEqual(names("--match", "QUEUE", "-i"), ["queue.length"]);
  assert.deepEqual(names("--match", "absent"), []);
  assert.equal(json("dump", JOB, "--since", "99us").rows[0].duration_ns, 50000);
  assertRefused(["dump", JOB, "--step", 9], /no step 9/);
});

test("a span that never ended is marked, and the health goes to standard error", () => {
  const { stdout, stderr } = run(["dump", [event("B", "open", 0), span("last", 1, 2)]]);
  assert.match(stdout, /^ {2}0\.000000000s +3\.000us\+ span .* open\n.* last\n$/);
  assert.match(stderr, /^weft: Data was lost.*1 unclosed span/);
});

test("text stays on its line, and environment variables stay out", () => {
  const args = { "k\ney": "\x1b[2J", env: { TOKEN: "hunter2" } };
  assert.match(
    text("dump", [span("a\nb", 0, 1, { args })]),
    /^[^\n]*: a\\x0ab {2}k\\x0aey=\\x1b\[2J {2}env=\(withheld\)\n$/,
  );
});

test("an environment is withheld in any case of letters, and a name that only looks like one is not", () => {
  const args = { e: 1, ENV: 2, Client_Env: 3, "Environment Variables": 4, end: 5, class: 6 };
  const values = text("dump", [span("a", 0, 1, { args })]).match(/(?<==)\S+/g);
  assert.deepEqual(values, ["1", "(withheld)", "(withheld)", "(withheld)", "5", "6"]);
});

// Each type's table, its column of times, and which rows are events.
const TYPES = [
  ["frame", "frames where span_id is null", "start_ns"],
  ["span", "spans", "start_ns"],
  ["instant", "instants", "time_ns"],
  ["counter", "counters", "time_ns"],
  ["flow", "flows", "from_ns"],
  ["gpu_zone", "gpu_zones", "start_ns"],
  ["loop", "loop_events", "time_ns"],
  ["cache_hit", "cache_hits", "time_ns"],
  ["allocation", "allocations", "time_ns"],
  ["memory", "memory_samples", "time_ns"],
  ["tensor", "tensors", "time_ns"],
  ["observation", "observations", "time_ns"],
  ["gradient", "gradients", "time_ns"],
  ["total", "reported_totals", "null"],
  ["wave", "waves", "null"],
  ["instruction", "wave_instructions", "null"],
  ["wave_counter", "wave_counters", "null"],
];

test("the merge gives what one plain sort of all the tables gives", () => {
  const parts = TYPES.map(
    ([type, table, time], rank) =>
      `select ${time} time_ns, '${type}' type, id, ${rank} rank from ${table}`,
  );
  const query = `${parts.join(" union all ")} order by time_ns nulls last, rank, id`;
  const seeded = [2, 3, 4, 5, 6].map((seed) => writeTrace(scatteredEvents(seed)));
  for (const trace of [...seeded, ...Object.values(SAMPLES).map((make) => make())]) {
    const keysOf = (...words) => columns(json(...words).rows, "time_ns", "type", "id");
    assert.deepEqual(keysOf("dump", trace), keysOf("sql", trace, query), trace);
  }
});

test("cycles are not passed off as times", () => {
  const { rows } = json("dump", writeCapture(rocprofv3()), "--match", "s_endpgm");
  // Each wave ends with it: 4 cycles before 1000 + 684, 2000 + 976 and 1200 + 392.
  assert.deepEqual(
    rows.map((row) => [row.time_ns, row.arguments.start_cycle]),
    [
      [null, 1680],
      [null, 2972],
      [null, 1588],
    ],
  );
});

test("a real trace's spans are those of the reference", REAL, () => {
  const path = realTrace("pytorch/a100-alexnet-syncs.json.gz");
  const dumped = json("dump", path).rows.filter((row) => row.type === "span");
  assert.deepEqual(
    dumped.map((row) => `${row.name} ${row.duration_ns}`).sort(),
    spansOf(readEvents(path))
      .map(({ name, start, end }) => `${name} ${end - start}`)
      .sort(),
  );
});

test("it ends quietly when the pipe closes, but not when the disk is full", () => {
  const trace = writeTrace(series("a", Array(20000).fill(1)));
  for (const format of ["text", "json", "csv"]) {
    const command = `(weft dump ${trace} --format ${format}; echo $? >&2) | head -2 | wc -l`;
    const { stdout, stderr } = shell(command);
    assert.deepEqual({ stdout, stderr }, { stdout: "2\n", stderr: "0\n" });
  }
  for (const path of [trace, writeTrace(SMALL)]) {
    assertRefused(["dump", path, "-o", "/dev/full"], /cannot write \/dev\/full: No space left/);
  }
});
