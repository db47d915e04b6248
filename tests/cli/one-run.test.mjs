// Which files make a run: repeats, earlier runs, and files that are no traces.
import assert from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { database, NSIGHT, totalsOf } from "./databases.mjs";
import { SMALL, SMALL_TIMES, series, span } from "./events.mjs";
import { filesOf, runJob } from "./job.mjs";
import { newPath, SCENARIOS } from "./recorder.mjs";
import {
  assertRefused,
  assertTop,
  bytesFrom,
  columns,
  issuesOf,
  json,
  REAL,
  realTrace,
  run,
  succeeded,
  summary,
  text,
  timesOf,
  top,
  writeFolder,
} from "./weft.mjs";

const FILE = Buffer.from(JSON.stringify({ traceEvents: SMALL }));
const ONCE = { repeated_run: 1 };
const DATE_S = 1_790_000_000;
const namesOfSources = (...words) =>
  summary(...words).sources.map(({ path }) => path.split("/").pop());

test("a file that is named twice, linked or copied counts once", () => {
  const folder = writeFolder({ "rank0.json": FILE });
  const path = join(folder, "rank0.json");
  assertTop([path, path], SMALL_TIMES, ONCE);
  assertTop([folder, path], SMALL_TIMES, ONCE);
  symlinkSync(path, join(folder, "rank1.json"));
  writeFileSync(join(folder, "copy.gz"), gzipSync(FILE));
  assertTop([folder], SMALL_TIMES, { repeated_run: 2 });
  assert.equal(run(["top", folder, "--strict"]).status, 0);
});

test("a repeat counts once in an archive, and through a pipe", () => {
  const cwd = writeFolder({ "a.json": FILE, "a.json.gz": gzipSync(FILE), "b.json.old": FILE });
  const input = bytesFrom("tar", ["-czf", "-", "."], { cwd });
  assertTop([input], SMALL_TIMES, ONCE);
  const piped = JSON.parse(succeeded(run(["top", "-", "--format", "json"], { input })));
  assert.deepEqual([timesOf(piped), issuesOf(piped)], [SMALL_TIMES, ONCE]);
});

test("a conversion beside its original counts once, whole or cut", () => {
  for (const words of [["t.weft"], ["other.weft"], ["t.pftrace"], ["a.weft", "--until", "30us"]]) {
    const cwd = writeFolder({ "t.json": FILE });
    succeeded(run(["convert", "t.json", "-o", ...words], { cwd }));
    assertTop([cwd], SMALL_TIMES, ONCE);
  }
});

test("a conversion of a file that was since recorded again is an earlier run", () => {
  const cwd = writeFolder({ "t.json": [span("old", 0, 5)] });
  succeeded(run(["convert", "t.json", "-o", "t.weft"], { cwd }));
  writeFileSync(join(cwd, "t.json"), FILE);
  assertTop([cwd], SMALL_TIMES, { earlier_run: 1 });
});

test("workers that did the same work are not repeats", () => {
  const folder = writeFolder({
    "a.json": series("work", [1, 2, 3]),
    "b.json": series("work", [1, 2, 3], 0, { pid: 2 }),
  });
  assertTop([folder], { work: [6, 12, 12] });
});

test("a job beside its conversion is compared once", () => {
  const cwd = writeFolder(filesOf(runJob()));
  const before = json("ranks", cwd);
  text("convert", cwd, "-o", join(cwd, "all.weft"));
  assert.equal(namesOfSources(cwd)[0], "worker0.json");
  const after = json("ranks", cwd);
  assert.deepEqual([after.rows, issuesOf(after)], [before.rows, ONCE]);
  assert.deepEqual(issuesOf(top(cwd)), ONCE);
});

const pytorch = (name, seconds, rank, size) =>
  JSON.stringify({
    schemaVersion: 1,
    distributedInfo: rank === undefined ? undefined : { rank, world_size: size },
    baseTimeNanoseconds: seconds * 1e9,
    traceEvents: [span(name, 0, 10)],
  });

test("of two jobs the later is read, even where the earlier had more ranks", () => {
  const folder = writeFolder({
    "a0.json": pytorch("new", DATE_S + 60, 0, 2),
    "a1.json": pytorch("new", DATE_S + 60, 1, 2),
    "b0.json": pytorch("old", DATE_S, 0, 3),
    "b1.json": pytorch("old", DATE_S, 1, 3),
    "b2.json": pytorch("old", DATE_S, 2, 3),
  });
  assertTop([folder], { new: [2, 20, 20] }, { earlier_run: 3 });
  const answer = json("ranks", folder);
  assert.deepEqual([answer.world_size, issuesOf(answer)], [2, { earlier_run: 3 }]);
  assert.equal(issuesOf(json("diff", folder, folder)).earlier_run, 6);
});

test("different runs are refused where the latest is not clear", () => {
  for (const [one, other, why] of [
    [pytorch("a", 0, 0, 2), pytorch("b", 9, 0, 2), /different traces of one rank/],
    [pytorch("a", DATE_S, 0, 2), pytorch("b", DATE_S, 0, 2), /different traces of one rank/],
    [pytorch("a", DATE_S, 0, 2), pytorch("b", DATE_S, 3, 4), /different numbers of ranks/],
  ]) {
    const folder = writeFolder({ "a.json": one, "b.json": other });
    for (const command of ["top", "ranks", "path"]) {
      assert.match(assertRefused([command, folder], why), /a\.json and .*b\.json/);
    }
  }
});

test("profiles without ranks are one run only if they overlap", () => {
  const folderWith = (seconds) =>
    writeFolder({ "a.json": pytorch("a", DATE_S + seconds), "b.json": pytorch("b", DATE_S) });
  assertTop([folderWith(0)], { a: [1, 10, 10], b: [1, 10, 10] });
  assertTop([folderWith(30)], { a: [1, 10, 10] }, { earlier_run: 1 });
  const mixed = { "a.json": pytorch("a", DATE_S + 30, 0, 1), "b.json": pytorch("b", DATE_S) };
  assertTop([writeFolder(mixed)], { a: [1, 10, 10] }, { earlier_run: 1 });
});

test("a child of an earlier recording is passed over", () => {
  const earlier = newPath();
  const latest = newPath();
  succeeded(run(["record", "-o", earlier, "--", SCENARIOS, "exit", 100, 0]));
  succeeded(run(["record", "-o", latest, "--", SCENARIOS, "exit", 3, 0]));
  copyFileSync(earlier, latest.replace(/weft$/, "77.weft"));
  copyFileSync(earlier, `${latest}.old`);
  const answer = top(join(latest, ".."));
  assert.deepEqual([timesOf(answer).leaf[0], issuesOf(answer)], [3, { earlier_run: 1 }]);
});

const unit = (seconds) =>
  JSON.stringify({
    traceEvents: [span("ExecuteCompiler", 0, 9e5, { args: { detail: "" } })],
    beginningOfTime: seconds * 1e6,
  });

test("a build's stale traces are passed over", () => {
  const units = { "a.json": unit(DATE_S), "b.json": unit(DATE_S + 60) };
  assert.deepEqual(namesOfSources(writeFolder(units)), ["a.json", "b.json"]);
  const log = `# ninja log v5\n0\t1000\t${DATE_S + 61}000000000\tb.o\t1f\n`;
  const logged = writeFolder({ ...units, ".ninja_log": log });
  assert.deepEqual(namesOfSources(logged), ["b.json", ".ninja_log"]);
  const late = writeFolder({ ...units, "c.json": unit(DATE_S + 3600) });
  assert.deepEqual([namesOfSources(late), issuesOf(top(late))], [["c.json"], { earlier_run: 2 }]);
});

test("a database beside its reports counts once", REAL, () => {
  const folder = writeFolder();
  for (const name of readdirSync(realTrace("nsys")).filter((one) => one.startsWith("v100"))) {
    symlinkSync(realTrace(`nsys/${name}`), join(folder, name));
  }
  const answer = summary(folder);
  assert.deepEqual(columns(answer.devices, "busy_ns"), [[2272]]);
  assert.deepEqual(issuesOf(answer), { repeated_run: 3 });
  assert.deepEqual(totalsOf(folder).add_arrays_, [1, 2272]);
});

test("a report with other kernels than its database is refused", () => {
  const folder = writeFolder({
    "run.sqlite": readFileSync(database(NSIGHT)),
    "run_cuda_gpu_trace.csv": "Start (ns),Duration (ns),Device,Strm,Name\n5,7,0,7,other\n",
  });
  assertRefused(["top", folder], /run\.sqlite and .*csv are named for one run/);
});

test("a cut trace in a folder is a loss, however it is packed", () => {
  for (const packer of ["cat", "gzip", "xz", "bzip2"]) {
    for (const length of [8, 30, FILE.length - 30]) {
      const cut = bytesFrom(packer, [], { input: FILE.subarray(0, length) });
      const folder = writeFolder({ ...filesOf(runJob()), "cut.json.packed": cut });
      assert.equal(run(["top", folder, "--strict"]).status, 1, `${packer} ${length}`);
      assert.equal(run(["ranks", folder, "--strict"]).status, 1, `${packer} ${length}`);
    }
  }
});

test("harmless files in a folder pass --strict", () => {
  const folder = writeFolder({
    ...filesOf(runJob()),
    "config.json": '{"lr": 0.1, "ph": 7}',
    "args.json.gz": gzipSync('{"layers": [1, 2]}'),
    "config.json.xz": bytesFrom("xz", [], { input: "{}" }),
    "results.json": "[]",
    "empty/config.json": "",
    "train.log": '[rank 0] step 1 of "run {\n',
  });
  for (const command of ["top", "ranks"]) {
    const answer = json(command, folder, "--strict");
    assert.deepEqual(issuesOf(answer), { skipped_file: 6 });
  }
});

test("members keep names that are not ASCII, and hidden ones are passed over", REAL, () => {
  const { sources } = summary(realTrace("misread/non-ascii-names.zip"));
  assert.deepEqual(
    sources.map(({ path }) => path.split(".zip/")[1]),
    ["测试/rank0.json", "测试/rank1.json"],
  );
});

test("a rank that is a day older than the others is of an earlier job", () => {
  const folderWith = (seconds) =>
    writeFolder({
      "a.json": pytorch("a", DATE_S + seconds, 0, 2),
      "b.json": pytorch("b", DATE_S, 1, 2),
    });
  assert.deepEqual(namesOfSources(folderWith(3600)), ["a.json", "b.json"]);
  assertTop([folderWith(86_400)], { a: [1, 10, 10] }, { earlier_run: 1 });
});

test("files that are alike are no repeats in the folders of different ranks", () => {
  const folder = writeFolder({ "rank0/t.json": FILE, "rank1/t.json": FILE });
  assert.deepEqual([summary(folder).sources.length, issuesOf(top(folder))], [2, {}]);
});

test("plain traces whose dates are far apart are different runs", () => {
  const at = (name, seconds) => JSON.stringify([span(name, seconds * 1e6, 10)]);
  const folderWith = (seconds) =>
    writeFolder({ "a.json": at("a", DATE_S + seconds), "b.json": at("b", DATE_S) });
  assertTop([folderWith(30)], { a: [1, 10, 10], b: [1, 10, 10] });
  assertTop([folderWith(3600)], { a: [1, 10, 10] }, { earlier_run: 1 });
});
