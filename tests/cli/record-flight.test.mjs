// The flight recorder.
import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { built, countsOf, newPath, scenario } from "./recorder.mjs";
import { issuesOf, namesOf, top, writeFolder } from "./weft.mjs";

const [OVERWRITE_OLDEST, STOP_WHEN_FULL] = [0, 1];
const LEAVES = 300_000;

// A leaf whose begin was overwritten is still whole, since the next slot restates it.
function assertAccountedFor(answer, othersOverwritten) {
  const overwritten = issuesOf(answer).overwritten_event - othersOverwritten;
  assert.equal(countsOf(answer).leaf, LEAVES - Math.floor(overwritten / 2));
}

test("a ring keeps the latest events, with their names and the zones around them", () => {
  const [path, snapshot] = [newPath(), newPath()];
  scenario(["ring", path, OVERWRITE_OLDEST, snapshot]);
  const [atEnd, atSnapshot] = [top(path), top(snapshot)];
  assert.deepEqual(namesOf(atEnd).sort(), ["last", "leaf", "whole run"]);
  assert.deepEqual(Object.keys(issuesOf(atEnd)), ["overwritten_event"]);
  assert.deepEqual(namesOf(atSnapshot).sort(), ["leaf", "whole run"]);
  assert.equal(issuesOf(atSnapshot).unclosed_span, 1);
  assertAccountedFor(atEnd, 3);
  assertAccountedFor(atSnapshot, 3);
  assert.match(namesOf(top(snapshot, "--group", "track"))[0], /pilot/);
  assert.ok(statSync(path).size < 265_000 && statSync(snapshot).size > 225_000);
});

test("a ring that stops when full keeps the first events and counts the rest", () => {
  const path = newPath();
  scenario(["ring", path, STOP_WHEN_FULL, newPath()]);
  const answer = top(path);
  const { dropped_event, unclosed_span, ...others } = issuesOf(answer);
  assert.deepEqual(namesOf(answer).sort(), ["first", "leaf", "whole run"]);
  assert.deepEqual(others, {});
  const kept = 2 * (countsOf(answer).leaf + 2) - unclosed_span;
  assert.equal(kept + dropped_event, 2 * (LEAVES + 3));
});

test("frames over the budget are saved, as many as were asked for", () => {
  const path = newPath();
  scenario(["slow-frames", path]);
  const files = readdirSync(dirname(path)).sort();
  assert.deepEqual(files, ["run.frame-2.weft", "run.frame-5.weft", "run.weft"]);
  const answers = files.map((file) => top(join(dirname(path), file)));
  assert.deepEqual(answers.map(countsOf), [{ work: 3 }, { work: 6 }, { work: 10 }]);
  assert.deepEqual(answers.map(issuesOf), [{}, {}, {}]);
});

test("snapshots are sound while other threads write", () => {
  const snapshots = [newPath(), newPath(), newPath(), newPath()];
  scenario(["race-snapshots", newPath(), ...snapshots]);
  for (const snapshot of snapshots) {
    const answer = top(snapshot);
    const { overwritten_event, unclosed_span = 0, ...others } = issuesOf(answer);
    assert.deepEqual(others, {});
    assert.ok(unclosed_span <= 6 && countsOf(answer).leaf > 10_000);
  }
});

test("the example saves its slow frame", () => {
  const cwd = writeFolder();
  scenario([], { program: built("examples/flight"), cwd });
  assert.equal(countsOf(top(join(cwd, "flight.frame-15000.weft")))["collect garbage"], 1);
});

test("snapshots beside their recording do not count again", () => {
  const path = newPath();
  scenario(["slow-frames", path]);
  const answer = top(dirname(path));
  assert.deepEqual([countsOf(answer), issuesOf(answer)], [{ work: 10 }, { repeated_run: 2 }]);
});
