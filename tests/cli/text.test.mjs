// Text from a trace stays text, in CSV and on a terminal.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inflateSync } from "node:zlib";
import { SMALL, span, threadName } from "./events.mjs";
import {
  assertRefused,
  json,
  namesOf,
  runProgram,
  succeeded,
  text,
  top,
  writeFolder,
  writeTrace,
} from "./weft.mjs";

// Controls other than the newline, and the override that turns a line's direction round.
const UNSAFE = /[^\P{Cc}\n]|\u202e/u;
const HOSTILE = "a\u001b[31m\u0007\r\n\u007f\u009b\u202ez";
const ESCAPE = "\u001b";

const csvOf = (...words) => text(...words, "--format", "csv");
const firstCellOf = (name) => /\n(.*),host,/s.exec(csvOf("top", [span(name, 0, 1)]))[1];

/** What a terminal of that width shows. */
function onTerminal(command, events, { width = 100, ...env } = {}) {
  const cwd = writeFolder({ "trace.json": events });
  const line = `stty cols ${width} rows 50; weft ${command} trace.json`;
  const options = { cwd, env: { TERM: "xterm", ...env } };
  return succeeded(runProgram("script", ["-qec", line, "/dev/null"], options)).replaceAll(
    "\r\n",
    "\n",
  );
}

test("CSV has the keys and values of the JSON", () => {
  for (const words of [["summary"], ["top"], ["top", "--worst"], ["tree"]]) {
    const { rows } = json(...words, SMALL);
    const [header, ...lines] = csvOf(...words, SMALL)
      .trimEnd()
      .split("\n");
    const cells = lines.map((line) => line.split(",").map((cell) => `${Number(cell) || cell}`));
    assert.deepEqual(header.split(","), Object.keys(rows[0]));
    assert.deepEqual(
      cells,
      rows.map((row) => Object.values(row).map(String)),
    );
  }
});

test("CSV quotes commas, quotes and line ends", () => {
  assert.equal(firstCellOf("plain name"), "plain name");
  assert.equal(firstCellOf('pair<A, B> "x"'), '"pair<A, B> ""x"""');
  assert.equal(firstCellOf("two\nlines"), '"two\nlines"');
});

test("no CSV cell is a formula", () => {
  for (const name of ["=1+1", "+1", "-1", "@SUM(A1)", " =1"]) {
    assert.equal(firstCellOf(name), `'${name}`);
  }
  assert.equal(firstCellOf("\t=1"), '"\'\t=1"');
  assert.equal(firstCellOf("a;=1"), '"a;=1"');
});

test("control characters are escaped in text, and exact in JSON", () => {
  const events = [threadName(1, HOSTILE), span(HOSTILE, 0, 5, { cat: HOSTILE })];
  const path = writeTrace(events, `${HOSTILE}.json`);
  for (const line of ["summary", "tree", "top", "top --worst", "top --group category"]) {
    const screen = text(...line.split(" "), path);
    assert.doesNotMatch(screen, UNSAFE, line);
    assert.match(screen, /a\\.*\[31m.*z/, line);
  }
  assert.deepEqual(namesOf(top(events)), [HOSTILE]);
});

test("control characters are escaped in errors and in issues' file names", () => {
  assert.doesNotMatch(assertRefused([`${HOSTILE}.json`], /No such file/), UNSAFE);
  const folder = writeFolder({ "trace.json": SMALL, [HOSTILE]: "no trace" });
  assert.doesNotMatch(text("check", folder), UNSAFE);
});

test("a terminal gets no control character from a trace, in any format", () => {
  for (const format of ["text", "json", "csv"]) {
    const screen = onTerminal(`top --format ${format}`, [span(HOSTILE, 0, 5)], { NO_COLOR: "1" });
    assert.doesNotMatch(screen, UNSAFE, format);
    assert.match(screen, /\[31m/, format);
  }
});

test("colour appears only on a terminal, and NO_COLOR turns it off", () => {
  assert.ok(onTerminal("summary", SMALL).includes(ESCAPE));
  assert.ok(!onTerminal("summary", SMALL, { NO_COLOR: "1" }).includes(ESCAPE));
  assert.ok(!text("summary", SMALL).includes(ESCAPE));
});

test("tables fit the terminal, counting wide characters twice", () => {
  const events = [span("x".repeat(300), 0, 10), span("核".repeat(300), 2, 5)];
  for (const command of ["top", "top --worst", "tree", "check"]) {
    for (const width of [60, 80, 160]) {
      const screen = onTerminal(command, events, { width, NO_COLOR: "1" }).replaceAll("核", "xx");
      const widest = Math.max(...screen.split("\n").map((line) => line.length));
      assert.ok(widest <= width, `${command} at ${width}:\n${screen}`);
    }
  }
});

test("no line of a table ends in spaces, even before an empty cell", () => {
  const events = [span("frame", 0, 10), span("frame", 10, 10), span("frame", 20, 900)];
  assert.doesNotMatch(text("frames", events, "--frame-span", "frame", "--budget", "100us"), / $/m);
  assert.doesNotMatch(
    text("sql", events, "select 'a' as one, '' as two union select 'b', 'c'"),
    / $/m,
  );
});

test("a report cuts a long argument between characters", () => {
  const page = text("view", [span("a", 0, 1, { args: { long: "核".repeat(40_000) } })], "-o", "-");
  const tile = Buffer.from(page.match(/id="block-arguments\.0">([^<]+)</)[1], "base64");
  assert.ok(inflateSync(tile).includes(`${"核".repeat(33_333)}…`));
});
