// Every command sees a job's ranks on one clock.
import assert from "node:assert/strict";
import { join } from "node:path";
import { it } from "node:test";
import { event } from "./events.mjs";
import { filesOf, runJob } from "./job.mjs";
import { bytesFrom, json, REAL, realTrace, text, writeFolder, writeTrace } from "./weft.mjs";

// Two pairs that meet at different times, and are told apart only by their arguments.
const describe = (rank, round) => ({
  "Process Group Name": round < 2 ? `pair ${rank >> 1}` : "all",
});

function folderOf(offsets) {
  const job = runJob({ offsets, describe, rounds: 3, load: (rank) => 300 * (rank === 2) });
  for (const [rank, events] of job.entries()) {
    const ts = 1e6 + 500 + (offsets[rank] ?? 0);
    events.push(event("i", "mark", ts), event("C", "queue", ts, { args: { length: 1 } }));
  }
  return writeFolder(filesOf(job));
}

const OFFSETS = [40, -123456, 7_000_040, 43];
const query = (path, statement) => text("sql", path, statement, "--format", "csv");

function answers(path) {
  return {
    top: json("top", path, "--since", "1ms", "--until", "3ms").rows.map((row) => [
      row.name,
      row.total_ns,
    ]),
    spans: query(path, "select start_ns, duration_ns, name from spans order by 1, 2, 3"),
    instants: query(path, "select distinct time_ns from instants"),
    length: json("summary", path).duration_ns,
  };
}

it("answers for shifted clocks as for one clock", () => {
  const shifted = folderOf(OFFSETS);
  const expected = answers(folderOf([]));
  assert.match(expected.instants, /^time_ns\s+500000\s*$/);
  assert.deepEqual(answers(shifted), expected);
  const archive = writeTrace(bytesFrom("tar", ["-cC", shifted, "."]), "job.tar");
  assert.deepEqual(answers(archive), expected);
});

it("does not shift a converted job again", () => {
  const shifted = folderOf(OFFSETS);
  const expected = answers(folderOf([]));
  for (const name of ["job.weft", "job.json"]) {
    const converted = join(writeFolder({}), name);
    text("convert", shifted, "-o", converted);
    assert.deepEqual(answers(converted), expected, name);
  }
});

it("moves memory samples and allocations with the spans", REAL, () => {
  const job = realTrace("misread/shifted-ranks");
  for (const rows of ["memory_samples", "allocations where bytes > 0"]) {
    assert.match(query(job, `select time_ns from ${rows}`), /^time_ns\s+500000\s+500000\s*$/);
  }
});
