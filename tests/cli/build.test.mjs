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

const functionsOf = (events) =>
  costsOf(
    summary(writeFolder({ "a.json": [...events, span("ExecuteCompiler", 0, 1000)] }), "--all").build
      .functions,
  );

test("a function has the time of every stage, without the debug types in it", () => {
  const symbol = "_Z4sortIiEvPT_"; // void sort<int>(int*)
  const events = [
    about("CodeGen Function", "sort<int>", 0, 50),
    ...[about("DebugType", "Outer", 10, 30), about("DebugType", "Inner", 15, 10)],
    about("DebugType", "Global", 60, 20),
    about("PassManager<Function>", symbol, 100, 7),
    about("PassManager<llvm::Function>", symbol, 110, 5),
    about("OptFunction", symbol, 200, 9),
  ];
  assert.deepEqual(functionsOf(events), [["sort<>", 1, 50 - 30 + 7 + 5 + 9]]);
});

test("MSVC's symbols are demangled", () => {
  // The names are those that llvm-undname gives, without types and arguments.
  const names = {
    "?OnFile@Finder@@QEAAXPEAUfile@@@Z": "Finder::OnFile",
    "??1TaskSet@enki@@UEAA@XZ": "enki::TaskSet::~TaskSet",
    "??0?$vector@HV?$allocator@H@std@@@std@@QEAA@XZ": "std::vector<>::vector",
    "??A?$array@H$0BA@@std@@QEAAAEAH_K@Z": "std::array<>::operator[]",
    "??$call@P6AHH@Z@detail@@YAXP6AHH@Z@Z": "detail::call<>",
    "?run@?A0x1234abcd@@YAXXZ": "(anonymous namespace)::run",
    "?get@inner@0@YAXXZ": "get::inner::get",
    "??R<lambda_1>@?0??draw@Mesh@@QEAAXXZ@QEBA@XZ": "Mesh::draw::<lambda_1>::operator()",
    "??$each@V<lambda_1>@?0??main@@9@@@YAXV<lambda_1>@?0??main@@9@@Z": "each<>",
    "??$cut@V?$short": "??$cut@V?$short",
  };
  const events = Object.keys(names).map((name, index) => about("OptFunction", name, index * 10, 5));
  assert.deepEqual(
    functionsOf(events).map(([name]) => name),
    Object.values(names),
  );
});

test("--match keeps a build's rows by name, and not its totals", () => {
  const unit = [
    ...[about("Source", "big.h", 0, 30), about("Source", "mesh.h", 30, 5)],
    ...[about("InstantiateClass", "Mesh<int>", 40, 5), about("OptFunction", "main", 50, 5)],
    span("ExecuteCompiler", 0, 100),
  ];
  const folder = writeFolder({ "mesh.json": unit, "other.json": unit });
  const { build } = summary(folder, "--match", "mesh", "-i", "--top", "1");
  assert.deepEqual(
    ["units", "headers", "templates", "functions"].map((key) => columns(build[key], "name").flat()),
    [[join(folder, "mesh")], ["mesh.h"], ["Mesh<>"], []],
  );
  assertHas(build, { unit_count: 2, total_ns: 200_000 });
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

test("Cargo's build scripts are told apart by their packages", needs("cargo"), () => {
  const files = { "Cargo.toml": '[workspace]\nmembers = ["left-sys", "right"]\n' };
  for (const name of ["left-sys", "right"]) {
    files[`${name}/Cargo.toml`] = `[package]\nname = "${name}"\nversion = "0.1.0"\n`;
    files[`${name}/build.rs`] = "fn main() {}\n";
    files[`${name}/src/lib.rs`] = "";
  }
  const folder = writeFolder(files);
  const profiles = join(folder, "profiles");
  compile("cargo", ["build", "--offline"], folder, {
    RUSTC_BOOTSTRAP: "1",
    RUSTFLAGS: `-Zself-profile=${profiles}`,
  });
  const names = columns(summary(profiles, "--all").build.units, "name").flat();
  assert.deepEqual(names.filter((name) => /build/.test(name)).sort(), [
    "left-sys (build script)",
    "right (build script)",
  ]);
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
