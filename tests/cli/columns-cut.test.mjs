// A converted file that is cut short loses only the part that is gone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { span } from "./events.mjs";
import {
  assertRefused,
  assertTop,
  bytesFrom,
  issuesOf,
  json,
  REAL,
  realTrace,
  text,
  WEFT,
  writeTrace,
} from "./weft.mjs";

const convert = (path) => bytesFrom(WEFT, ["convert", path, "--to", "weft", "-o", "-"]);
const spansOf = (trace) => json("sql", trace, "select name, start_ns, duration_ns from spans");

test("a cut inside a block keeps the columns before it", () => {
  const args = { kept: "early", note: "lost" };
  const bytes = convert(writeTrace([span("a", 0, 10, { args }), span("b", 2, 3)]));
  const cutAt = (column) => bytes.subarray(0, bytes.lastIndexOf(column));
  for (const column of ["note", "launch", "is_unfinished"]) {
    assertTop([cutAt(column)], { a: [1, 10, 7], b: [1, 3, 3] }, { truncated_file: 1 });
  }
  assert.match(text("dump", cutAt("note")), /kept=early\n/);
  const query = "select name, start_ns, is_unfinished from spans";
  assert.deepEqual(json("sql", cutAt("duration_ns"), query).rows.map(Object.values), [
    ["a", 0, 1],
    ["b", 2000, 1],
  ]);
  assertRefused(["top", cutAt("start_ns")], /is cut short, and none of its events/);
});

function assertKeepsItsShare(bytes) {
  const whole = spansOf(bytes).rows;
  const known = new Set(whole.map((row) => JSON.stringify(row)));
  for (const share of [0.25, 0.5, 0.75, 0.99]) {
    const cut = bytes.subarray(0, bytes.length * share);
    const { rows } = spansOf(cut);
    assert.ok(rows.length >= (share - 0.15) * whole.length, `${rows.length} spans at ${share}`);
    assert.ok(rows.every((row) => known.has(JSON.stringify(row))));
    assert.equal(issuesOf(json("check", cut)).truncated_file, 1);
  }
}

test("the spans that are kept are in proportion to the bytes, and unchanged", () => {
  const noise = (at) => Math.floor(Math.abs(Math.sin(at)) * 1e6) % 400;
  const events = Array.from({ length: 20_000 }, (_, at) =>
    span(
      at % 1000 ? "f" : `ProfilerStep#${at / 1000}`,
      1000 * at + noise(at),
      1 + noise(-at - 0.5),
      {
        args: { at },
      },
    ),
  );
  const bytes = convert(writeTrace(events));
  assertKeepsItsShare(bytes);
  const [{ steps }] = json(
    "sql",
    bytes.subarray(0, bytes.length / 2),
    "select count(*) as steps from steps",
  ).rows;
  assert.ok(steps >= 7 && steps <= 13);
});

test("a real trace", REAL, () =>
  assertKeepsItsShare(convert(realTrace("pytorch/a100-ddp-nccl.json.gz"))),
);
