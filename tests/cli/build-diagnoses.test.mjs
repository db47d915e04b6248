// Why a build is slow. Times here are in milliseconds.
import assert from "node:assert/strict";
import { test } from "node:test";
import { span } from "./events.mjs";
import { assertHas, REAL, realTrace, summary, writeFolder } from "./weft.mjs";

const MS = 1e6;
const DATE_US = 1_700_000_000e6;

const about = (name, detail, start, length) =>
  span(name, start * 1000, length * 1000, { args: { detail } });

/** A folder of clang's traces, from [start, length, events]. A start of null gives no date. */
function unitsOf(units) {
  const files = units.map(([start, length, events = []], index) => [
    `u${index}.json`,
    JSON.stringify({
      traceEvents: [...events, about("ExecuteCompiler", "", 0, length)],
      beginningOfTime: start === null ? undefined : DATE_US + start * 1000,
    }),
  ]);
  return writeFolder(Object.fromEntries(files));
}

/** Ninja's log, from [start, end, output] in the order of their ends. */
function logOf(commands) {
  const lines = commands.map(([start, end, name]) => `${start}\t${end}\t0\t${name}\t${name}\n`);
  return Buffer.from(`# ninja log v5\n${lines.join("")}`);
}

const codesOf = (answer) => answer.findings.map(({ code }) => code);
const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const inPairs = (count, eventsOf) =>
  repeat(count, (index) => [Math.floor(index / 2) * 1000, 1000, eventsOf(index)]);

const HEAVY = about("Source", "heavy.h", 10, 400);

test("a header's gain is of the elapsed time, and its chains are listed", () => {
  const chain = [about("Source", "app.h", 0, 430), about("Source", "util.h", 5, 420), HEAVY];
  const answer = summary(unitsOf(inPairs(8, (index) => (index < 6 ? chain : [HEAVY]))), "--all");
  assert.deepEqual(codesOf(answer), ["costly_header"]);
  const [finding] = answer.findings;
  // Each of four rounds loses 400 ms, and precompiling takes 400 ms once.
  assertHas(finding, { where: "heavy.h", saving_ns: 1200 * MS, whole_ns: 4000 * MS, per: "run" });
  assertHas(finding.figures, {
    compile_ns: 3200 * MS,
    compile_share: 0.4,
    compile_saving_ns: 2800 * MS,
    unit_count: 8,
    chain: "app.h → util.h",
    chain_ns: 2400 * MS,
  });
  assert.match(finding.message, /through app\.h → util\.h \(6 times\) and directly \(2 times\)/);
  assert.match(answer.headline, /^The amount of work sets the build's pace: .* 2\.0 at a time/);
});

test("a header that only passes another on gives way to it, down to the system's", () => {
  const events = [
    about("Source", "wrapper.h", 0, 420),
    about("Source", "/usr/include/regex", 5, 410),
    about("Source", "/usr/include/bits/regex.h", 10, 400),
  ];
  const [finding] = summary(unitsOf(inPairs(4, () => events))).findings;
  assert.deepEqual([finding.where, finding.figures.chain], ["/usr/include/regex", "wrapper.h"]);
});

test("a header beside a longer unit gains nothing", () => {
  const short = repeat(4, (index) => [index * 1000, 1000, [HEAVY]]);
  const { findings } = summary(unitsOf([[0, 4000], ...short]), "--all");
  assertHas(findings[0], { code: "costly_header", saving_ns: 0, is_minor: true });
});

test("where all units run at once, precompiling is no gain, and the header still shows", () => {
  const { findings } = summary(unitsOf(repeat(4, () => [0, 1000, [HEAVY]])));
  assertHas(findings[0], { code: "costly_header", saving_ns: null });
});

test("without dates, only the compilers' time has an estimate", () => {
  const answer = summary(unitsOf(repeat(4, () => [null, 1000, [HEAVY]])));
  assertHas(answer.findings[0], { code: "costly_header", saving_ns: null });
  assert.equal(answer.findings[0].figures.compile_saving_ns, 1200 * MS);
  assert.match(answer.headline, /front end sets the pace.* headers alone take 40\.0%/);
});

test("a template gains what its repeats take, and has no estimate without them", () => {
  const diagnose = (typeOf) =>
    summary(unitsOf(inPairs(6, (index) => [about("InstantiateFunction", typeOf(index), 0, 300)])))
      .findings[0];
  // The job that has the first unit still instantiates it once, and so loses two of three.
  const same = diagnose(() => "parse<int>");
  assertHas(same, { code: "costly_template", where: "parse<>", saving_ns: 600 * MS });
  assertHas(same.figures, { repeated_ns: 1500 * MS, distinct_count: 1 });
  const distinct = diagnose((index) => `parse<Type${index}>`);
  assertHas(distinct, { code: "costly_template", saving_ns: null });
  assertHas(distinct.figures, { compile_saving_ns: null, distinct_count: 6 });
});

test("the code of a template's repeats is saved too", () => {
  const events = [
    about("InstantiateFunction", "parse<int>", 0, 300),
    about("InstantiateFunction", "scan<int>", 10, 100),
    span("Backend", 600_000, 400_000),
    about("OptFunction", "_Z4scanIiEvv", 600, 100),
    about("OptFunction", "main", 700, 100),
  ];
  // The second unit loses 300 ms of instantiating, and half of its back end's 400 ms.
  const [finding] = summary(unitsOf(repeat(2, (index) => [index * 1000, 1000, events]))).findings;
  assertHas(finding, { code: "costly_template", saving_ns: 500 * MS });
});

test("a header that is precompiled already gets no advice", () => {
  const units = [[0, 500, [HEAVY]], ...repeat(4, (index) => [500 + (index >> 1) * 500, 500])];
  assert.deepEqual(codesOf(summary(unitsOf(units), "--all")), []);
});

test("a build that fills its jobs, with no dominant header or template, gets no advice", () => {
  const events = [about("Source", "a.h", 0, 100), about("InstantiateClass", "A<int>", 100, 50)];
  assert.deepEqual(codesOf(summary(unitsOf(inPairs(8, () => events)), "--all")), []);
  const full = repeat(16, (index) => [
    (index >> 2) * 1000,
    (index >> 2) * 1000 + 1000,
    `${index}.o`,
  ]);
  assert.deepEqual(codesOf(summary(logOf([...full, [4000, 4300, "app"]]), "--all")), []);
});

const FOUR = repeat(4, (index) => [0, 1000, `${index}.o`]);

test("a unit that compiles alone could be spread over all jobs", () => {
  const answer = summary(logOf([...FOUR, [1000, 9000, "big.o"], [9000, 10_000, "app"]]), "--all");
  assert.deepEqual(codesOf(answer), ["serial_build"]);
  // On four jobs, 8 s of compiling take 2 s. The link stays.
  assertHas(answer.findings[0], { where: "big.o", saving_ns: 6000 * MS });
  assertHas(answer.findings[0].figures, { narrow_ns: 9000 * MS, most_jobs: 4, mean_jobs: 1.3 });
  assert.match(answer.headline, /^A few commands set the pace: 90\.0% of the 10\.0 s build/);
});

test("a long link, or a build with one job, has no estimate", () => {
  const [link] = summary(logOf([...FOUR, [1000, 9000, "app"]])).findings;
  assertHas(link, { code: "serial_build", where: "app", saving_ns: null });
  const inRow = (count) =>
    summary(logOf(repeat(count, (index) => [index * 1000, index * 1000 + 1000, `${index}.o`])));
  assertHas(inRow(5).findings[0], { code: "serial_build", saving_ns: null });
  assert.match(inRow(5).findings[0].advice, /-j/);
  assert.deepEqual(codesOf(inRow(2)), []);
});

test("a real Bazel build waits for the longest action of its own critical path", REAL, () => {
  const { findings } = summary(realTrace("chrome/bazel-remote.json.gz"));
  assertHas(findings[0], { code: "serial_build", saving_ns: null });
  assert.match(findings[0].where, /^Linking library\/swift\/ios_framework/);
});
