// The summary of a whole build.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { SMALL, span } from "./events.mjs";
import {
  assertHas,
  assertRefused,
  columns,
  issuesOf,
  runProgram,
  succeeded,
  summary,
  text,
  top,
  writeFolder,
} from "./weft.mjs";

const about = (name, detail, ts, dur) => span(name, ts, dur, { args: { detail } });
const costsOf = (rows) =>
  columns(rows, "name", "count", "total_ns").map(([name, count, ns]) => [name, count, ns / 1000]);

const NINJA_LOG = `# ninja log v5
0\t900\t0\told.o\t11
0\t40\t1700000000040000000\ta.o\taa
5\t100\t1700000000100000000\tb.o\tbb
5\t100\t1700000000100000000\tb.d\tbb
100\t130\t1700000000130000000\tapp\tcc
`;

test("units, headers, templates and functions are ranked across files", () => {
  const folder = writeFolder({
    "a.cpp.json": [
      ...[about("Source", "inner.h", 5, 10), about("Source", "outer.h", 0, 30)],
      ...[
        about("InstantiateClass", "List<List<int>>", 30, 20),
        about("InstantiateClass", "List<int>", 32, 5),
      ],
      about("InstantiateFunction", "operator<<<char>", 50, 4),
      ...[
        about("OptFunction", "_ZN4Mesh4drawEi", 70, 9),
        span("Backend", 60, 40),
        span("ExecuteCompiler", 0, 100),
      ],
    ],
    "sub/b.cpp.json": [
      about("Source", "inner.h", 0, 25),
      about("CodeGen Function", "Mesh::draw", 30, 2),
      span("ExecuteCompiler", 0, 40),
    ],
    "a.cpp.o": "\x7fELF",
    "compile_commands.json": '[{"directory": "/", "command": "cc a.cpp", "file": "a.cpp"}]',
  });
  const answer = summary(folder);
  const { build } = answer;
  assert.deepEqual(issuesOf(answer), {});
  assertHas(build, {
    unit_count: 2,
    total_ns: 140_000,
    front_end_ns: 100_000,
    back_end_ns: 40_000,
    elapsed_ns: null,
  });
  assertHas(build.units[0], { name: join(folder, "a.cpp"), front_end_ns: 60_000 });
  assert.deepEqual(costsOf(build.headers), [
    ["inner.h", 2, 35],
    ["outer.h", 1, 30],
  ]);
  assert.deepEqual(costsOf(build.templates), [
    ["List<>", 2, 20],
    ["operator<<<>", 1, 4],
  ]);
  assert.deepEqual(costsOf(build.functions), [["Mesh::draw", 2, 11]]);
  assert.equal(summary(SMALL).build, null);
});

test("a Ninja log gives the latest build, a job to a track", () => {
  const folder = writeFolder({
    ".ninja_log": NINJA_LOG.replaceAll("\n", "\r\n"),
    "build.ninja": "",
  });
  const { build, track_count, title } = summary(folder);
  assert.equal(title, ".ninja_log");
  assert.deepEqual(costsOf(build.commands), [
    ["b.o", 1, 95_000],
    ["a.o", 1, 40_000],
    ["app", 1, 30_000],
  ]);
  assert.deepEqual([build.elapsed_ns, track_count], [130e6, 2]);
});

test("a Ninja log without a usable line says why", () => {
  assertRefused([Buffer.from("# ninja log v5\n")], /without a command/);
  assertRefused([Buffer.from(NINJA_LOG.replaceAll("\t", " "))], /with tabs between them/);
});

const needs = (program) => ({
  skip: spawnSync(program, ["--version"]).status !== 0 && `${program} is not installed`,
});
const compile = (program, words, cwd, env) =>
  succeeded(runProgram(program, words, { cwd, env: { ...process.env, ...env } }));

test("a build by the real clang", needs("clang++"), () => {
  const unit = (name, type) =>
    `#include "box.h"\nint ${name}() { return Box<${type}>().size(); }\n`;
  const folder = writeFolder({
    "box.h": "template <class T> struct Box { int size() { return sizeof(T); } };\n",
    "one.cpp": unit("one", "int"),
    "two.cpp": unit("two", "long"),
  });
  compile(
    "clang++",
    ["-c", "-ftime-trace", "-ftime-trace-granularity=0", "one.cpp", "two.cpp"],
    folder,
  );
  const answer = summary(folder, "--all");
  const countOf = (part, pattern) =>
    answer.build[part].find(({ name }) => pattern.test(name))?.count;
  assert.deepEqual([answer.build.unit_count, issuesOf(answer).skipped_file], [2, undefined]);
  assert.deepEqual(
    [
      countOf("headers", /box\.h$/),
      countOf("templates", /^Box<>$/),
      countOf("templates", /^Box<>::size$/),
    ],
    [2, 2, 2],
  );
  assert.ok(countOf("functions", /^one$/) > 0);
  assert.match(text("summary", folder), /Compiling 2 units took .* in the back end/);
});

test("a build by the real rustc", needs("rustc"), () => {
  const folder = writeFolder({ "a.rs": "pub fn area(side: u32) -> u32 { side * side }\n" });
  for (const crate of ["first", "second"]) {
    const words = [
      "--crate-type=lib",
      "--crate-name",
      crate,
      "a.rs",
      "-Zself-profile=.",
      "-Zself-profile-events=default,args",
    ];
    compile("rustc", words, folder, { RUSTC_BOOTSTRAP: "1" });
  }
  const answer = summary(folder);
  assert.deepEqual(
    [columns(answer.build.units, "name").flat().sort(), issuesOf(answer)],
    [["first", "second"], {}],
  );
  assert.ok(answer.build.back_end_ns > 0 && answer.build.front_end_ns > 0);
  assert.ok(
    top(folder, "--match", "typeck", "--group", "arg:key").rows.some(({ name }) =>
      /area/.test(name),
    ),
  );
});

test("two logs of the same commands are two builds, and neither is a unit", () => {
  const folders = [1, 2].map(() => writeFolder({ ".ninja_log": NINJA_LOG }));
  const { build } = summary(...folders);
  assert.deepEqual(costsOf(build.commands)[0], ["b.o", 2, 190_000]);
  assertHas(build, { units: [], elapsed_ns: 260e6 });
});

test("a unit's name loses only its own .json", () => {
  const unit = [about("Source", "a.h", 0, 5), span("ExecuteCompiler", 0, 9)];
  const folder = writeFolder({ "lib.json/read.json.cpp.json": unit });
  assert.equal(summary(folder).build.units[0].name, join(folder, "lib.json/read.json.cpp"));
});
