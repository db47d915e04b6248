// Unusable input and bad usage get one line and exit status 2.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { SMALL, threadName } from "./events.mjs";
import { assertRefused, REAL, realTrace, run, text, writeFolder, writeTrace } from "./weft.mjs";

const COMMANDS = ["summary", "top", "tree", "check", "view"];

const UNUSABLE = {
  "an empty file": ["", /is empty/],
  "white space": [" \n\n", /is empty/],
  "an empty gzip file": [gzipSync(""), /is empty/],
  "a PNG": [Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"), /picture/],
  "a JPEG": [Buffer.from("ffd8ffe000104a46494600", "hex"), /picture/],
  prose: ["Dear reader,\nthis is no trace.\n", /not a trace/],
  "a JSON object": ['{"name": "weft", "version": "1.0"}', /JSON but not a trace/],
  "a JSON array": ["[1, 2, 3]", /JSON but not a trace/],
  "a JSON log": ['{"ts": 1, "message": "a"}\n{"ts": 2, "message": "b"}\n', /JSON but not a trace/],
  "a trace without events": [[], /no timed events/],
  "a trace of only metadata": [[threadName(1, "main")], /no timed events/],
  "folded stacks": ["main;work;sort 47\nmain;idle 3\n", /folded/],
  "a speedscope profile": [
    '{"$schema": "https://www.speedscope.app/file-format-schema.json", "profiles": []}',
    /speedscope/,
  ],
  "a Gecko profile": ['{"meta": {"interval": 1, "version": 27}, "threads": []}', /Gecko/],
};

for (const [title, [content, pattern]] of Object.entries(UNUSABLE)) {
  test(`${title} is refused in one sentence that names the file`, () => {
    const line = assertRefused([writeTrace(content, "input.json")], pattern);
    assert.match(line, /input\.json/);
    assert.doesNotMatch(line, /\. [A-Z]/);
  });
}

test("real sampled profiles are refused, with their format named", REAL, () => {
  assertRefused([realTrace("gecko/firefox59-devtools.json.gz")], /sampled.*Gecko/);
  assertRefused([realTrace("gecko/samply-ls.json.gz")], /sampled.*Firefox Profiler/);
  assertRefused([realTrace("speedscope/py-spy.speedscope.json.gz")], /sampled.*speedscope's/);
  assertRefused([realTrace("speedscope/py-spy.folded")], /sampled.*folded stacks/);
});

test("every command refuses alike, and leaves no file behind", () => {
  const cwd = writeFolder({ "empty.json": "" });
  for (const command of COMMANDS) {
    assertRefused([command, "empty.json"], /empty\.json is empty/, { cwd });
    assertRefused([command], /needs a trace/, { cwd });
  }
  assert.deepEqual(readdirSync(cwd), ["empty.json"]);
});

test("a missing file, an empty pipe and a folder without traces are refused", () => {
  assertRefused(["top", SMALL, "absent.json"], /absent\.json.*No such file/);
  assertRefused(["top", "-"], /standard input is empty/, { input: "" });
  assertRefused([writeFolder({ "notes.txt": "none" })], /no usable trace.*notes\.txt/);
});

test("the refusal of an empty folder names it", () => {
  assert.ok(assertRefused([writeFolder()], /no usable trace/).includes("case-"));
});

const BAD_USAGE = {
  "top --frobnicate": /no option --frobnicate/,
  "top --inverted": /no option --inverted/,
  "tree --format xml": /--format takes text, json, csv or folded/,
  "top --sort colour": /--sort takes self/,
  "top --group arg:": /--group takes name/,
  "top --top": /--top needs a value/,
  "top --top -1": /--top takes a whole number/,
  "top --top 3x": /--top takes a whole number/,
  "top --jobs 0": /--jobs takes a whole number/,
  "top --since 5": /--since takes a time with its unit/,
  "top --until soon": /--until takes a time/,
  "top --since 20us --until 10us": /earlier than --until/,
  "top --since 1s": /100 µs/,
  "top --step 3": /step/,
  "top --thread nobody": /nobody/,
  "tree --depth 0": /--depth takes a whole number/,
  "check --strict=very": /--strict/,
};

for (const [line, pattern] of Object.entries(BAD_USAGE)) {
  const [command, ...options] = line.split(" ");
  test(`weft ${line} is bad usage`, () => assertRefused([command, SMALL, ...options], pattern));
}

test("a mistyped command is named", () => assertRefused(["tpo", SMALL], /tpo/));

test("help lists every command, and each has its own", () => {
  for (const command of COMMANDS) {
    assert.match(text("--help"), new RegExp(`^  ${command} `, "m"));
    assert.match(text(command, "--help"), new RegExp(`^Usage: weft ${command} .*--jobs`, "s"));
  }
  assert.match(text("--version"), /^weft \d+\.\d+\.\d+\n$/);
  assert.equal(run([]).status, 2);
});
