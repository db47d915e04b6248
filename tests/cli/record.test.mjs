// `weft record`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { built, countsOf, newPath, SCENARIOS } from "./recorder.mjs";
import { assertRefused, issuesOf, run, top, WEFT, writeFolder } from "./weft.mjs";

test("the program keeps its output and status, and the summary goes to standard error", () => {
  const cwd = writeFolder({ "run.weft": "an earlier run" });
  const { status, stdout, stderr } = run(["record", "--", SCENARIOS, "exit", 25, 7], { cwd });
  assert.deepEqual({ status, stdout }, { status: 7, stdout: "the program's own output\n" });
  assert.match(stderr, /^weft: wrote run.weft\n.*Health: complete.* 25 +leaf/s);
  assert.deepEqual(readdirSync(cwd), ["run.weft", "run.weft.old"]);
});

test("each process gets a file, whether they run together or in turn, wherever they run", () => {
  const cwd = writeFolder({ "out.1.weft": "of an earlier run" });
  const script = 'cd /; "$0" exit 1 0; "$0" exit 20 0 & "$0" exit 300 0; wait; "$0" exit 0 0';
  const words = ["record", "-o", "out.weft", "--", "sh", "-c", script, SCENARIOS];
  const { status, stderr } = run(words, { cwd });
  assert.equal(status, 0);
  assert.equal(stderr.match(/^weft: wrote out(\.\d+)?\.weft$/gm).length, 4);
  assert.match(stderr, /Health: complete.* 321 +leaf/s);
  assert.deepEqual(countsOf(top(join(cwd, "out.weft"))), { leaf: 1 });
  assert.equal(readFileSync(join(cwd, "out.1.weft"), "utf8"), "of an earlier run");
});

test("a program that names a file of its own is recorded to the one that was asked for", () => {
  const cwd = writeFolder();
  assert.equal(
    run(["record", "-o", "demo.weft", "--", built("examples/particles")], { cwd }).status,
    0,
  );
  assert.deepEqual(readdirSync(cwd), ["demo.weft"]);
  const answer = top(join(cwd, "demo.weft"));
  assert.deepEqual(issuesOf(answer), {});
  assert.equal(countsOf(answer).draw, 120);
  assert.equal(countsOf(answer)["generate texture"], 4);
});

test("a signal reaches the program, and what it had recorded is summarised", async () => {
  const weft = spawn(WEFT, ["record", "-o", newPath(), "--", SCENARIOS, "hang"]);
  const stderr = weft.stderr.toArray();
  weft.stdin.write(".");
  await once(weft.stdout, "data");
  weft.kill("SIGTERM");
  assert.deepEqual(await once(weft, "close"), [128 + 15, null]);
  assert.match((await stderr).join(""), /ended by signal 15.*Health: partial.* 1,000 +leaf/s);
});

test("a program that records nothing, or cannot be run, leaves the earlier file alone", () => {
  const cwd = writeFolder({ "run.weft": "an earlier run", script: "not executable" });
  for (const [words, status, message] of [
    [["sh", "-c", "exit 5"], 5, /sh recorded nothing; check that it is linked with libweft/],
    [["./absent"], 127, /cannot run .\/absent: No such file/],
    [["./script"], 126, /cannot run .\/script: Permission denied/],
  ]) {
    const result = run(["record", "--", ...words], { cwd });
    assert.equal(result.status, status);
    assert.match(result.stderr, message);
    assert.equal(readFileSync(join(cwd, "run.weft"), "utf8"), "an earlier run");
  }
});

test("bad usage is refused before the program runs", () => {
  const program = ["--", "echo", "it ran"];
  assertRefused(["record"], /record needs a program/);
  assertRefused(
    ["record", "-o", "absent/run.weft", ...program],
    /cannot write absent\/run.weft: No such/,
  );
  assertRefused(["record", "-o", writeFolder(), ...program], /needs a regular file/);
  assertRefused(["record", "-o", "-", ...program], /needs a regular file/);
  const cwd = writeFolder({ game: "" });
  assertRefused(["record", "-o", "game", "--", "./game"], /game is the program/, { cwd });
});
