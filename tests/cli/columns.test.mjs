// A trace that was converted to .weft answers every question as the original does.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SAMPLES } from "./samples.mjs";
import { scatteredEvents } from "./scattered.mjs";
import { fixture, REAL, realTrace, run, text, writeFolder, writeTrace } from "./weft.mjs";

const QUESTIONS = [
  "summary",
  "check",
  "top --all",
  "tree --all",
  "gpu --all",
  "frames --all",
  "memory --all",
  "values --all",
  "waves --all",
  "dump",
];

// These keep other arguments, or tables that the rest pass over.
const RARER_QUESTIONS = [
  "top --all --group arg:size",
  "top --all --group track",
  "gpu --all --group op --shapes",
  "gpu --occurrences 1000",
  "ranks",
  "path",
];

const folder = writeFolder();

function answer(words, paths, name) {
  const output = join(folder, name);
  const { status, stderr } = run([...words, ...paths, "-o", output]);
  const bytes = existsSync(output) ? readFileSync(output) : Buffer.alloc(0);
  rmSync(output, { force: true });
  return { status, stderr, bytes };
}

/** A finding suggests a command, which names the files that weft was given. */
function withoutPaths({ status, stderr, bytes }, paths) {
  const unname = (line) => line.replace(paths.join(" "), "TRACE");
  const lines = bytes.toString().split("\n");
  return {
    status,
    stderr,
    lines: lines.map((line) => line.replace(/"command": "[^"]*"/g, unname)),
  };
}

function assertSameAnswers(paths, questions, converted = [convert(paths)]) {
  for (const question of questions) {
    const words = [...question.split(" "), "--format", "json"];
    const [before, after] = [paths, converted].map((given) => answer(words, given, "answer.json"));
    if (before.status !== after.status || !before.bytes.equals(after.bytes)) {
      assert.deepEqual(withoutPaths(after, converted), withoutPaths(before, paths), question);
    }
    assert.ok(before.status === 0 || !["check", "dump"].includes(question), before.stderr);
  }
  const [before, after] = [paths, converted].map((given) => answer(["sql"], given, "all.sqlite"));
  assert.deepEqual([before.status, after.status], [0, 0]);
  assert.ok(after.bytes.equals(before.bytes), "the SQL tables differ");
}

function convert(paths) {
  const path = join(writeFolder(), "converted.weft");
  text("convert", ...paths, "-o", path);
  return path;
}

const EVERY_QUESTION = [...QUESTIONS, ...RARER_QUESTIONS];

for (const [name, make] of Object.entries(SAMPLES)) {
  test(`a sample of ${name}`, () => assertSameAnswers([make()], EVERY_QUESTION));
}

test("seeded ties, overlaps and flows", () => {
  for (let seed = 1; seed <= 20; seed++) {
    assertSameAnswers([writeTrace(scatteredEvents(seed))], ["check", "top --all", "dump"]);
  }
});

test("damaged traces and failed GPU zones", () => {
  for (const kind of ["damaged", "tracy"]) {
    for (const name of readdirSync(fixture(kind)).filter((name) => name.includes(".json"))) {
      assertSameAnswers([fixture(`${kind}/${name}`)], ["check", "gpu --occurrences 1000", "dump"]);
    }
  }
});

// A thread trace is read before any other, wherever it is named.
const severalSamples = () =>
  ["waves", "events", "frames", "graph", "zones"].map((name) => SAMPLES[name]());

test("several traces in one file, and a file converted twice", () => {
  const paths = severalSamples();
  assertSameAnswers(paths, QUESTIONS);
  assertSameAnswers(paths, QUESTIONS, [convert([convert(paths)])]);
});

test("several traces, each converted alone", () => {
  const paths = severalSamples();
  const converted = paths.map((path) => convert([path]));
  assertSameAnswers(paths, QUESTIONS, converted);
});

const KINDS = "att candle chrome nsys perfetto pytorch rocpd rustc tracy-jsonl".split(" ");
const isTrace = (name) => !/\.(md|txt)$|^legacy-rpd/.test(name);

for (const kind of KINDS) {
  test(`the real traces of ${kind}`, REAL, async (context) => {
    for (const name of readdirSync(realTrace(kind)).filter(isTrace)) {
      await context.test(name, () => assertSameAnswers([realTrace(`${kind}/${name}`)], QUESTIONS));
    }
  });
}
