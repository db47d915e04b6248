// Whatever an output's name leads to, nothing is lost that the user did not ask to replace.
import assert from "node:assert/strict";
import { chmodSync, chownSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SMALL } from "./events.mjs";
import { assertRefused, run, shell, succeeded, writeFolder } from "./weft.mjs";

function newFolder(files = {}) {
  const cwd = writeFolder({ "t.json": SMALL, ...files });
  return {
    cwd,
    sh: (script) => succeeded(shell(script, { cwd })),
    read: (name) => readFileSync(join(cwd, name), "latin1"),
  };
}

const WRITERS = [
  ["top t.json", "result"],
  ["view t.json", "result.html"],
  ["convert t.json", "result.weft"],
  ["diff t.json t.json", "result"],
  ["sql t.json", "result.sqlite"],
];

test("the name of a descriptor writes to it, between what comes before and after", () => {
  const { sh, read } = newFolder();
  sh("weft top t.json >expected; ln -s /dev/stdout link");
  const names = {
    "/dev/stdout": 1,
    "/dev/stderr": 2,
    "/dev/fd/7": 7,
    "/proc/self/fd/3": 3,
    link: 1,
  };
  for (const [name, number] of Object.entries(names)) {
    sh(`echo a >log; weft top t.json -o ${name} ${number}>>log`);
    assert.equal(read("log"), `a\n${read("expected")}`, name);
    sh(`{ echo a >&${number}; weft top t.json -o ${name}; echo z >&${number}; } ${number}>log`);
    assert.equal(read("log"), `a\n${read("expected")}z\n`, name);
  }
});

test("a descriptor that is closed, or open for reading, is refused", () => {
  const { cwd, read } = newFolder({ kept: "earlier" });
  for (const script of ["-o /dev/stdin <kept", "-o /dev/fd/9 9>&-"]) {
    assert.equal(shell(`weft top t.json ${script}`, { cwd }).status, 2);
  }
  assert.equal(read("kept"), "earlier");
});

test("a read-only file is refused", () => {
  for (const [command, name] of WRITERS) {
    const { cwd, read } = newFolder({ [name]: "earlier" });
    chmodSync(join(cwd, name), 0o444);
    assertRefused([...command.split(" "), "-o", name], /it is read-only/, { cwd });
    assert.equal(read(name), "earlier");
  }
});

test("links stay links, and every name of the file has the result", () => {
  for (const [command, name] of WRITERS) {
    const { cwd, sh, read } = newFolder({ "sub/long": "earlier".repeat(200_000) });
    sh(`weft ${command} -o plain.${name}`);
    sh(`ln -s sub/next ${name}; ln -s target sub/next; weft ${command} -o ${name}`);
    sh(`test -L ${name} && test -L sub/next`);
    sh(`ln sub/long hard.${name}; weft ${command} -o hard.${name}`);
    for (const written of ["sub/target", "sub/long"]) {
      assert.ok(read(written) === read(`plain.${name}`), `${command}: ${written}`);
    }
    assert.ok(readdirSync(cwd).every((entry) => !entry.startsWith(".")));
  }
});

test("a failed run leaves a file with two names alone, and a loop of links is refused", () => {
  const { cwd, sh, read } = newFolder({ result: "earlier" });
  sh("ln result other; ln -s loop loop");
  assert.equal(shell("ulimit -f 4; weft view t.json -o result", { cwd }).status, 2);
  assert.equal(read("other"), "earlier");
  assertRefused(["top", "t.json", "-o", "loop"], /symbolic links/, { cwd });
});

test("a replaced file keeps its mode and its owner", () => {
  for (const [command, name] of WRITERS) {
    const { cwd, sh } = newFolder({ [name]: "earlier" });
    const path = join(cwd, name);
    chmodSync(path, 0o640);
    if (process.getuid() === 0) {
      chownSync(path, 1234, 5678);
    }
    const rights = () => ["mode", "uid", "gid"].map((key) => statSync(path)[key]);
    const before = rights();
    sh(`weft ${command} -o ${name}`);
    assert.deepEqual(rights(), before);
  }
});

test("a pipe gets the result, and stays a pipe", () => {
  const { sh, read } = newFolder();
  sh("mkfifo pipe; cat pipe >got & weft top t.json -o pipe; wait; test -p pipe");
  sh("weft top t.json >expected");
  assert.equal(read("got"), read("expected"));
});

test("a name may be as long as the system allows", () => {
  const { cwd, sh, read } = newFolder({ ["é".repeat(127)]: SMALL });
  for (const [command, name] of WRITERS) {
    for (const length of [252, 255]) {
      sh(`weft ${command} -o ${name.padStart(length, "x")}`);
      assert.ok(read(name.padStart(length, "x")).length > 0);
    }
  }
  assertRefused(["top", "t.json", "-o", "x".repeat(256)], /too long/, { cwd });
  sh(`weft view ${"é".repeat(127)}; test -s ${"é".repeat(125)}.html`);
});

test("a name that weft chose replaces a report, and no other page", () => {
  const pages = ["", "notes", '<!doctype html>\n<html lang="en">\n<title>weft report</title>\n'];
  for (const [command, name] of [
    ["view t.json", "t.html"],
    ["diff t.json t.json --format html", "diff.html"],
  ]) {
    const { cwd, sh, read } = newFolder();
    sh(`weft ${command} && weft ${command}`);
    for (const page of pages) {
      writeFileSync(join(cwd, name), page);
      assertRefused(command.split(" "), /exists and is not a weft report/, { cwd });
      assert.equal(read(name), page);
    }
    sh(`weft ${command} -o ${name} && weft ${command}`);
    for (const make of ["mkfifo", "ln -s absent"]) {
      sh(`rm ${name}; ${make} ${name}`);
      assertRefused(command.split(" "), /exists and is not a weft report/, { cwd });
    }
  }
});

test("someone's page in a folder of traces is not taken for a report", () => {
  const page = "<!doctype html>\n<title>My site</title>";
  const { cwd, read } = newFolder({ "index.html": page });
  assert.equal(run(["view", ".", "-o", "index.html"], { cwd }).status, 2);
  assert.equal(read("index.html"), page);
});

test("a database with changes in its journal is not replaced", () => {
  const { cwd, read } = newFolder({ "saved.db": "earlier", "saved.db-wal": "changes" });
  assertRefused(["sql", "t.json", "-o", "saved.db"], /saved.db-wal holds changes/, { cwd });
  assert.equal(read("saved.db"), "earlier");
});
