// A new run keeps the one before, and the processes of one run never displace each other.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { countsOf, SCENARIOS } from "./recorder.mjs";
import { assertRefused, issuesOf, shell, succeeded, top, writeFolder } from "./weft.mjs";

function newFolder(files) {
  const cwd = writeFolder(files);
  const sh = (script) => shell(script, { cwd, env: { GAME: SCENARIOS } });
  const paths = () => readdirSync(cwd).map((name) => join(cwd, name));
  const describeFile = (name) =>
    `${name.replace(/\.\d\d+\./, ".PID.")} ${countsOf(top(join(cwd, name))).leaf ?? 0}`;
  const assertLeaves = (...expected) =>
    assert.deepEqual(readdirSync(cwd).map(describeFile).sort(), expected.sort());
  return { cwd, paths, assertLeaves, sh: (script) => succeeded(sh(script)), tryShell: sh };
}

for (const record of ["weft record --", "WEFT_OUTPUT=run.weft"]) {
  describe(record, () => {
    test("keeps the run before with its children, and drops the one before that", () => {
      const { sh, assertLeaves } = newFolder();
      sh(`${record} $GAME launch -`);
      sh(`${record} $GAME exit 2 0`);
      assertLeaves("run.weft 2", "run.weft.old 1", "run.PID.weft.old 100");
      sh(`${record} $GAME launch -`);
      assertLeaves("run.weft 1", "run.PID.weft 100", "run.weft.old 2");
    });

    test("displaces nothing if it records nothing", () => {
      const { sh, assertLeaves } = newFolder();
      for (const leaves of [1, 2, 0, 0]) {
        sh(`${record} $GAME exit ${leaves} 0`);
      }
      assertLeaves("run.weft 2", "run.weft.old 1");
      sh(`${record} $GAME exec - 0`);
      sh(`${record} $GAME exit 3 0`);
      assertLeaves("run.weft 3", "run.weft.old 2");
    });

    test("does not keep an empty run in place of a good one", () => {
      const { sh, assertLeaves } = newFolder();
      sh(`${record} $GAME exit 1 0; mv run.weft run.weft.old`);
      sh(`${record} $GAME exit 0 0; ${record} $GAME exit 2 0`);
      assertLeaves("run.weft 2", "run.weft.old 1");
    });

    test("keeps a private recording private, children included", () => {
      const { sh, paths } = newFolder();
      sh(`umask 022; ${record} $GAME exit 1 0; chmod 600 run.weft; ${record} $GAME launch -`);
      assert.deepEqual(
        paths().map((path) => statSync(path).mode & 0o777),
        [0o600, 0o600, 0o600],
      );
    });

    test("goes on through an exec, and loses nothing", () => {
      const { sh, paths } = newFolder();
      sh(`${record} $GAME exit 7 0`);
      sh(`${record} $GAME exec - 0 $GAME exec - 1 $GAME exec - 20 sh -c 'exec $GAME exit 300 0'`);
      const answer = top(...paths().filter((path) => path.endsWith(".weft")));
      assert.deepEqual([countsOf(answer), issuesOf(answer)], [{ leaf: 321 }, {}]);
      assert.deepEqual(countsOf(top(...paths().filter((path) => path.endsWith(".old")))), {
        leaf: 7,
      });
    });

    test("makes one run of programs that follow each other", () => {
      const { sh, assertLeaves } = newFolder();
      sh(`${record} $GAME exit 7 0`);
      sh(`${record} $GAME exec - 0 sh -c '$GAME exit 1 0; $GAME exit 2 0; :'`);
      assertLeaves("run.weft 1", "run.PID.weft 2", "run.PID.weft 0", "run.weft.old 7");
    });
  });
}

test("weft record says that it left the earlier run, and leaves nothing beside it", () => {
  const { sh, tryShell, assertLeaves } = newFolder();
  sh("weft record -- $GAME exit 1 0");
  const { stderr } = tryShell("weft record -- $GAME exec - 0");
  assert.match(stderr, /run.weft is from before this run.*recorded nothing/s);
  assertLeaves("run.weft 1");
});

test("weft_start goes on through an exec too, and keeps the run before", () => {
  const { sh, assertLeaves } = newFolder();
  sh("$GAME exec run.weft 7; $GAME exec run.weft 1 $GAME exec run.weft 20");
  assertLeaves("run.weft 21", "run.PID.weft 20", "run.weft.old 7");
});

test("a copy that an exec cut short is no loss", () => {
  const { cwd, sh } = newFolder();
  // The start of a chunk's header, as the packer may leave it.
  const cut = `printf "\\371\\307WFT" >>run.weft`;
  sh(`weft record -- $GAME exec - 1 sh -c '${cut}; exec $GAME exit 20 0'`);
  const answer = top(cwd);
  assert.deepEqual([countsOf(answer), issuesOf(answer)], [{ leaf: 21 }, {}]);
});

test("processes that start together over an earlier run all keep their events", () => {
  const { sh, assertLeaves } = newFolder();
  sh("weft record -- $GAME exit 7 0");
  sh("weft record -- sh -c 'for rank in 1 2 3 4 5 6 7 8; do $GAME exit 1 0 & done; wait'");
  assertLeaves("run.weft 1", ...Array(7).fill("run.PID.weft 1"), "run.weft.old 7");
});

test("files that only look like a run's are left alone", () => {
  const { cwd, sh } = newFolder({ "run.weft.old": "notes", "run.3.weft.old": "notes" });
  sh("weft record -o run.2.weft -- $GAME exit 9 0");
  sh("for leaves in 1 2 3; do weft record -- $GAME exit $leaves 0; done");
  const leavesOf = (name) => countsOf(top(join(cwd, name))).leaf;
  assert.deepEqual(["run.weft", "run.weft.2.old", "run.2.weft"].map(leavesOf), [3, 2, 9]);
  for (const name of ["run.weft.old", "run.3.weft.old"]) {
    assert.equal(readFileSync(join(cwd, name), "utf8"), "notes");
  }
});

test("a read-only recording or a descriptor is refused", () => {
  const { cwd, sh, tryShell } = newFolder({ log: "a" });
  sh("weft record -- $GAME exit 1 0; chmod 444 run.weft; WEFT_OUTPUT=run.weft $GAME exit 2 0");
  assertRefused(["record", "--", SCENARIOS, "exit", 2, 0], /run.weft: it is read-only/, { cwd });
  assert.deepEqual(countsOf(top(join(cwd, "run.weft"))), { leaf: 1 });
  assert.equal(tryShell("weft record -o /dev/fd/3 -- $GAME exit 1 0 3>>log").status, 2);
  sh("WEFT_OUTPUT=/dev/fd/3 $GAME exit 1 0 3>>log");
  assert.deepEqual(readdirSync(cwd), ["log", "run.weft"]);
  assert.equal(readFileSync(join(cwd, "log"), "utf8"), "a");
});

test("a dangling link is recorded through", () => {
  for (const record of ["weft record --", "WEFT_OUTPUT=run.weft"]) {
    const { sh, assertLeaves } = newFolder();
    sh(`ln -s real.weft run.weft; ${record} $GAME exit 1 0; ${record} $GAME exit 2 0`);
    assertLeaves("run.weft 2", "real.weft 2", "real.weft.old 1");
  }
});

test("the longest name has room for children and for the run before", () => {
  const { sh, paths } = newFolder();
  const command = `weft record -o ${"x".repeat(250)}.weft -- $GAME launch -`;
  sh(`${command} && ${command} && ${command}`);
  const leaves = paths().map((path) => countsOf(top(path)).leaf);
  assert.deepEqual(leaves.sort(), [1, 1, 100, 100]);
});

test("a recording that is named brings the parts that followed its exec, once", () => {
  const { cwd, paths, sh } = newFolder();
  sh("weft record -- $GAME exec - 1 $GAME exec - 20 $GAME exit 300 0");
  for (const words of [[join(cwd, "run.weft")], paths(), [cwd]]) {
    const answer = top(...words);
    assert.deepEqual([countsOf(answer), issuesOf(answer)], [{ leaf: 321 }, {}]);
  }
  sh("weft record -- $GAME exit 7 0");
  assert.deepEqual(countsOf(top(join(cwd, "run.weft"))), { leaf: 7 });
  assert.deepEqual(countsOf(top(join(cwd, "run.weft.old"))), { leaf: 321 });
});

test("recordings that follow each other are different runs, unless they are named as ranks", () => {
  const countsAfter = (first, second) => {
    const { cwd, sh } = newFolder();
    sh(`WEFT_OUTPUT=${first} $GAME exit 1 0; sleep 0.4; WEFT_OUTPUT=${second} $GAME exit 20 0`);
    const answer = top(cwd);
    return [countsOf(answer), issuesOf(answer)];
  };
  assert.deepEqual(countsAfter("a.weft", "b.weft"), [{ leaf: 20 }, { earlier_run: 1 }]);
  assert.deepEqual(countsAfter("rank0.weft", "rank1.weft"), [{ leaf: 21 }, {}]);
});
