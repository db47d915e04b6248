// The generated types and lists of keys are up to date, and real answers are what they describe.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { filesOf, runJob } from "../cli/job.mjs";
import { built } from "../cli/recorder.mjs";
import { SAMPLES } from "../cli/samples.mjs";
import { fixture, optionsOf, ROOT, run, runProgram, succeeded, writeFolder } from "../cli/weft.mjs";
import { blocksOf, sourceOfBlocks } from "./sources.mjs";

const generate = (name) => succeeded(runProgram(built("manual/weft-keys"), [name]));

for (const [folder, name] of [
  ["viewer/src/data", "described.ts"],
  ["docs", "keys.md"],
]) {
  test(`${folder}/${name} is up to date`, () => {
    const isFresh = readFileSync(join(ROOT, folder, name), "utf8") === generate(name);
    assert.ok(isFresh, "A description has changed: run `make format`.");
  });
}

const INTERFACES = new Map(
  Array.from(
    generate("described.ts").matchAll(
      /^export interface (\w+)(?: extends (.*))? \{\n([\s\S]*?)^\}/gm,
    ),
    ([, name, parents, body]) => [name, { parents: parents?.split(", ") ?? [], body }],
  ),
);

/** With those of the interfaces that it extends. */
function membersOf(name, isPartial = false) {
  const partial = name.match(/^Partial<(\w+)>$/);
  if (partial) {
    return membersOf(partial[1], true);
  }
  const { parents, body } = INTERFACES.get(name);
  return [
    ...parents.flatMap((parent) => membersOf(parent, isPartial)),
    ...Array.from(body.matchAll(/^ {2}"?([^\s"?]+)"?(\??): (.*);$/gm), ([, key, mark, type]) => ({
      key,
      type,
      mayBeAbsent: isPartial || mark === "?",
    })),
  ];
}

function objectFaults(value, names, place) {
  const members = names.flatMap((name) => membersOf(name));
  const undescribed = Object.keys(value).filter((key) => !members.some((one) => one.key === key));
  return [
    ...undescribed.map((key) => `${place}.${key} is not described`),
    ...members.flatMap(({ key, type, mayBeAbsent }) => {
      if (key in value) {
        return faultsOf(value[key], type, `${place}.${key}`);
      }
      return mayBeAbsent ? [] : `${place}.${key} is absent`;
    }),
  ];
}

/** How a value differs from a type of described.ts. */
function faultsOf(value, type, place) {
  const list = type.match(/^(?:Array<(.*)>|(\w+)\[\])(?: \| null)?$/);
  if (list && Array.isArray(value)) {
    return value.flatMap((item) => faultsOf(item, list[1] ?? list[2], `${place}[]`));
  }
  const mapping = type.match(/^Record<string, (.*)>$/);
  if (mapping && value?.constructor === Object) {
    return Object.values(value).flatMap((item) => faultsOf(item, mapping[1], `${place}.*`));
  }
  const choices = list ? [type.endsWith("null") && "null"] : type.split(" | ");
  if (value?.constructor === Object && INTERFACES.has(choices[0])) {
    return objectFaults(value, [choices[0]], place);
  }
  const spelt = JSON.stringify(value);
  const fits = choices.includes(typeof value) || choices.includes(spelt);
  return fits ? [] : [`${place} is ${value === null ? spelt : typeof value}, and not ${type}`];
}

test("the comparison notices each kind of difference", () => {
  const row = { name: null, side: "moon", depth: 0, count: 1, total_ns: 1, share: null, more: 1 };
  assert.deepEqual(faultsOf({ rows: [{ ...row, is_work: true }], omitted_rows: 0 }, "Tree", ""), [
    ".rows[].more is not described",
    ".rows[].name is null, and not string",
    '.rows[].side is string, and not "host" | "device"',
    ".rows[].self_ns is absent",
  ]);
  assert.deepEqual(faultsOf({ one: "a", two: 2 }, "Record<string, string>", ""), [
    ".* is number, and not string",
  ]);
});

const TRACES = [
  ...Object.values(SAMPLES).map((write) => write()),
  writeFolder(filesOf(runJob())),
  ...["damaged", "misread", "tracy"].flatMap((folder) =>
    readdirSync(fixture(folder))
      .filter((name) => !name.endsWith(".expected"))
      .map((name) => fixture(join(folder, name))),
  ),
];

// Besides --group, these change the keys of an answer.
const SHAPING = [["--worst"], ["--frame", 3], ["--occurrences", 2], ["--shapes"], ["--step", 1]];

function variantsOf(question) {
  const options = optionsOf(question);
  // The refusal lists the choices.
  const refusal = options.includes("--group") ? run([question, "--group", "?"]).stderr : "";
  const groups = refusal.match(/takes ([^;.]*)/)?.[1].match(/\b(?!or\b|not\b)[a-z][\w:-]*/g) ?? [];
  assert.equal(groups.length > 0, options.includes("--group"), refusal);
  return [
    [],
    ...groups.map((group) => ["--group", group]),
    ...SHAPING.filter(([option]) => options.includes(option)),
  ];
}

for (const { key: question, type } of membersOf("Answers")) {
  test(`weft ${question} answers as it is described`, () => {
    const answers = variantsOf(question).flatMap((words) =>
      TRACES.map((trace) => {
        const traces = question === "diff" ? [trace, trace] : [trace];
        return run([question, ...traces, ...words, "--format", "json"]).stdout;
      }).filter(Boolean),
    );
    assert.ok(answers.length > 0);
    const faults = answers.flatMap((answer) => {
      const ofTypes = type
        .split(" | ")
        .map((name) => objectFaults(JSON.parse(answer), ["Heading", name], question));
      return ofTypes.sort((left, right) => left.length - right.length)[0];
    });
    assert.deepEqual([...new Set(faults)], []);
  });
}

test("a report's summary and sections are as they are described", async () => {
  const path = join(writeFolder(), "report.html");
  const faults = [];
  const unseen = new Set(membersOf("Sections").map(({ key }) => key));
  const commands = TRACES.flatMap((trace) => [
    ["view", trace],
    ["diff", trace, trace, "--format", "html"],
  ]);
  for (const words of commands) {
    if (run([...words, "-o", path]).status !== 0) {
      continue;
    }
    const summary = JSON.parse(readFileSync(path, "utf8").match(/ id="summary">([^<]*)/)[1]);
    faults.push(...objectFaults(summary, ["Heading", "Summary", "Offers", "ReportContents"], ""));
    const blocks = blocksOf(path);
    for (const { key, type } of membersOf("Sections").filter((one) => blocks.has(one.key))) {
      unseen.delete(key);
      faults.push(...faultsOf(await sourceOfBlocks(blocks).section(key), type, key));
    }
  }
  assert.deepEqual([...new Set(faults), ...unseen], []);
});
