// libweft-analysis: its tables, its failures, and its installed files. The programs that drive it
// are in tests/library, beside the tests that need no made-up input.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { CORPUS } from "../fuzz/corpus.mjs";
import { EXAMPLE } from "./candle.mjs";
import { database, NSIGHT } from "./databases.mjs";
import { SMALL } from "./events.mjs";
import { runJob } from "./job.mjs";
import { built, IS_SANITIZED, newPath } from "./recorder.mjs";
import { fixture, ROOT, runProgram, succeeded, WEFT, writeFolder, writeTrace } from "./weft.mjs";

const ASK = built("tests/library/ask");
const PLAIN = { skip: IS_SANITIZED && "these build programs without sanitizers" };

const call = (program, words, options) => succeeded(runProgram(program, words, options));
const seed = (reader) => writeTrace(Object.values(CORPUS[reader]())[0], "seed");
const job = () =>
  writeFolder(Object.fromEntries(runJob().map((events, rank) => [`rank${rank}.json`, events])));

/** The tables that the header promises for an answer's JSON, without their nulls. */
function tablesOf(json) {
  const tables = { answer: [] };
  function addRow(name, value, row) {
    const place = tables[name].push(row) - 1;
    (function addMember(key, member) {
      if (Array.isArray(member)) {
        const inner = name === "answer" ? key : `${name}.${key}`;
        for (const item of member) {
          tables[inner] ??= [];
          addRow(inner, item, name === "answer" ? {} : { parent_row: place });
        }
      } else if (member !== null && typeof member === "object") {
        for (const [part, one] of Object.entries(member)) {
          addMember(key ? `${key}.${part}` : part, one);
        }
      } else if (member !== null) {
        row[key || "value"] = member;
      }
    })("", value);
  }
  addRow("answer", json, {});
  return tables;
}

function askForTables(path, words) {
  const text = call(ASK, ["tables", path, ...words]);
  const isEmpty = (value) => value === null || value.length === 0;
  return JSON.parse(text, (_, value) =>
    typeof value !== "string" && isEmpty(value) ? undefined : value,
  );
}

const QUESTIONS = [
  [job, "summary", "check", "top", "tree", "gpu", "ranks", "path", "top --group category --top 1"],
  [() => writeTrace(EXAMPLE, "example.jsonl"), "summary", "check", "memory", "values"],
  [() => seed("kui"), "summary", "frames"],
  [() => seed("waves"), "summary", "waves"],
  [() => seed("rustc"), "summary", "top"],
  [() => seed("clang"), "summary"],
  [() => fixture("damaged/nan-inf.json"), "summary", "check"],
];

test("the tables of every question hold what its JSON does", () => {
  const asked = new Set(["sql", "dump"]);
  function assertAgrees(path, [question, ...words]) {
    const { stdout, stderr } = runProgram(WEFT, [question, path, ...words, "--format=json"]);
    assert.notEqual(stdout, "", stderr);
    const expected = tablesOf(JSON.parse(stdout));
    assert.deepEqual(askForTables(path, [question, ...words]), expected, `${question} ${path}`);
    asked.add(question);
  }
  for (const [make, ...questions] of QUESTIONS) {
    const path = make();
    for (const question of questions) {
      assertAgrees(path, question.split(" "));
    }
  }
  assertAgrees(job(), ["diff", job()]);
  const listed = readFileSync(join(ROOT, "src/session/questions.c"), "utf8");
  assert.deepEqual(asked, new Set(listed.match(/(?<=^ +DO\()\w+/gm)));
});

test("the streamed rows of sql and dump become a table", () => {
  const path = writeTrace(SMALL);
  const rowsOf = (...words) =>
    JSON.parse(call(WEFT, [words[0], path, ...words.slice(1), "--format=json"]));
  const query = "select name, self_ns, 0.5 as half, null as absent, name from spans";
  assert.deepEqual(askForTables(path, ["sql", query]).rows, tablesOf(rowsOf("sql", query)).rows);
  const events = rowsOf("dump").rows.map((row) => ({ ...row, arguments: "{}" }));
  assert.deepEqual(askForTables(path, ["dump"]).rows, tablesOf({ events }).events);
});

function sweep(path, ...words) {
  const printed = call(built("tests/library/sweep"), [path, ...words]);
  const [limited, cancelled] = printed.split(" ").map(Number);
  assert.ok(limited > 10 && cancelled > 0, `${words} ${path}: ${printed}`);
}

// Containers differ in the library that reads them; a reader's other seeds add nothing here.
for (const [reader, make] of Object.entries(CORPUS)) {
  test(`a limit or a cancel leaks nothing while it reads: ${reader}`, () => {
    for (const bytes of Object.values(make()).slice(0, reader === "containers" ? Infinity : 1)) {
      sweep(writeTrace(bytes, "seed"), "summary");
    }
  });
}

test("a limit or a cancel leaks nothing in a folder, a database or a query", () => {
  const folder = job();
  for (const question of ["summary", "ranks", "path", "dump"]) {
    sweep(folder, question);
  }
  sweep(folder, "diff", job());
  sweep(
    folder,
    "sql",
    "select name, arg(id, 'correlation'), percentile(self_ns, 50) from spans group by 1",
  );
  const strings = `WITH RECURSIVE n(i) AS (SELECT 1000 UNION ALL SELECT i + 1 FROM n LIMIT 9000)
    INSERT INTO StringIds SELECT i, 'name ' || i FROM n;`;
  sweep(writeTrace(database(NSIGHT, strings), "many.sqlite"), "top");
});

const HAS_LOCALEDEF = { skip: !existsSync("/usr/bin/localedef") && "localedef is absent" };

test("a host's decimal comma changes no answer, and is still the host's", HAS_LOCALEDEF, () => {
  const cwd = writeFolder({
    characters: "CHARMAP\n<U002C> \\x2c\nEND CHARMAP\n",
    source: 'LC_NUMERIC\ndecimal_point "<U002C>"\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n',
  });
  // It complains of the categories that are left out, and writes the locale all the same.
  runProgram("localedef", ["--force", "-f", "./characters", "-i", "./source", "./comma"], { cwd });
  const env = { LOCPATH: cwd, LC_ALL: "comma" };
  const counter = { ph: "C", name: "load", pid: 1, ts: 1, args: { value: 2.75 } };
  const path = writeFolder({ "a.json": [...SMALL, counter], "b.json": [counter] });
  for (const [question, ...words] of [["top"], ["top", "--format=json"], ["dump"]]) {
    const expected = call(WEFT, [question, path, ...words], { env: { COLUMNS: "120" } });
    assert.match(expected, /\d\.\d/);
    assert.equal(call(ASK, ["write", path, question, ...words], { env }), `${expected}0,5\n`);
  }
});

const EXAMPLE_SOURCE = join(ROOT, "examples/slowest.c");

function assertExampleWorks(program, env) {
  const printed = call(program, [fixture("misread/merged-ranks.json")], { env });
  assert.match(printed, /^ +1\.600 ms {2}conv\n/);
}

test("the manual shows the example as it is", () => {
  const source = readFileSync(EXAMPLE_SOURCE, "utf8");
  const manual = readFileSync(join(ROOT, "docs/library.md"), "utf8");
  assert.ok(manual.includes(source.slice(source.indexOf("#include"))));
  assertExampleWorks(built("examples/slowest"));
});

test("the header has no warning in C or C++, even beside the recorder's", PLAIN, () => {
  const cwd = writeFolder({ "both.c": "#include <weft/weft.h>\n#include <weft/analysis.h>\n" });
  const flags = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Werror -fsyntax-only";
  for (const compiler of ["gcc -std=c11", "g++ -x c++ -std=c++11", "clang++ -x c++ -std=c++20"]) {
    const [program, ...words] = `${compiler} ${flags} both.c`.split(" ");
    call(program, [...words, `-I${join(ROOT, "include")}`], { cwd });
  }
});

test("once installed, pkg-config and find_package find it, beside libweft", PLAIN, () => {
  const prefix = writeFolder();
  call("cmake", ["--install", built(""), "--prefix", prefix]);
  const libraries = dirname(dirname(call("find", [prefix, "-name", "weft-analysis.pc"]).trim()));
  const env = { PKG_CONFIG_PATH: join(libraries, "pkgconfig"), LD_LIBRARY_PATH: libraries };
  const flagsOf = (...words) =>
    call("pkg-config", ["--cflags", "--libs", ...words, "weft-analysis"], { env })
      .trim()
      .split(" ");

  const [shared, fixed] = [newPath("shared"), newPath("fixed")];
  call("cc", [EXAMPLE_SOURCE, ...flagsOf(), "-o", shared]);
  assertExampleWorks(shared, env);
  const archives = ["-Wl,--whole-archive", "-l:libweft.a", "-Wl,--no-whole-archive"];
  const flags = flagsOf("--static").map((flag) =>
    flag.replace(/^-l(weft-analysis)$/, "-l:lib$1.a"),
  );
  call("cc", [EXAMPLE_SOURCE, ...flags, ...archives, "-o", fixed]);
  assertExampleWorks(fixed);

  const cwd = writeFolder({
    "CMakeLists.txt": `cmake_minimum_required(VERSION 3.20)
      project(consumer C)
      find_package(weft 0.1 REQUIRED)
      foreach(kind analysis analysis_shared)
        add_executable(with_\${kind} "${EXAMPLE_SOURCE}")
        target_link_libraries(with_\${kind} PRIVATE weft::\${kind} weft::weft)
      endforeach()`,
  });
  call("cmake", ["-S", ".", "-B", "build", `-DCMAKE_PREFIX_PATH=${prefix}`], { cwd });
  call("cmake", ["--build", "build", "--parallel", "2"], { cwd });
  assertExampleWorks(join(cwd, "build/with_analysis"));
  assertExampleWorks(join(cwd, "build/with_analysis_shared"));
});
