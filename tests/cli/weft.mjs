// Runs the real program, build/weft or the one that $WEFT names, on files in a scratch folder.
// Wherever a trace is taken, it may be a path, an array of events, or a file's bytes in a Buffer.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const WEFT = resolve(ROOT, process.env.WEFT ?? "build/weft");

export const fixture = (name) => join(ROOT, "tests/fixtures", name);
export const realTrace = (name) => join(ROOT, "../shared/traces", name);

/** The options of a test that reads real traces. */
export const REAL = { skip: !existsSync(realTrace("")) && "../shared/traces is absent" };

const scratch = mkdtempSync(join(tmpdir(), "weft-test-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** Writes a new folder. Each value of `files` is an array of events, a string or a Buffer. */
export function writeFolder(files = {}) {
  const folder = mkdtempSync(join(scratch, "case-"));
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      Array.isArray(content) ? JSON.stringify({ traceEvents: content }) : content,
    );
  }
  return folder;
}

export function writeTrace(content, name = "trace.json") {
  return join(writeFolder({ [name]: content }), name);
}

/** Runs any program. Nothing in the environment may change weft's layout or colours. */
export function runProgram(program, words, { env, ...options } = {}) {
  const result = spawnSync(program, words, {
    cwd: scratch,
    encoding: "utf8",
    maxBuffer: 1 << 28,
    env: { PATH: `${dirname(WEFT)}:${process.env.PATH}`, LC_ALL: "C.UTF-8", ...env },
    ...options,
  });
  // A program may rightly stop reading its input.
  assert.ifError(result.error?.code === "EPIPE" ? null : result.error);
  assert.equal(result.signal, null, `${result.stderr}`);
  // Sanitizers exit with 1, which is also one of weft's own statuses.
  assert.doesNotMatch(`${result.stderr}`, /Sanitizer|runtime error:/);
  return result;
}

export function succeeded({ status, stdout, stderr }) {
  assert.equal(status, 0, `${stderr}`);
  return stdout;
}

/** The bytes that another program prints. */
export function bytesFrom(program, words, options) {
  return succeeded(runProgram(program, words, { encoding: null, ...options }));
}

export const zstd = (input) => bytesFrom("zstd", ["--stdout", "--check"], { input });

export const shell = (command, options) => runProgram("sh", ["-c", command], options);

export function run(words, options) {
  const spelt = words.map((word) => (typeof word === "object" ? writeTrace(word) : `${word}`));
  return runProgram(WEFT, spelt, options);
}

export const text = (...words) => succeeded(run(words));
export const json = (...words) => JSON.parse(text(...words, "--format", "json"));
export const summary = (...words) => json("summary", ...words);
export const top = (...words) => json("top", "--all", ...words);
export const query = (trace, sql) => json("sql", trace, sql).rows.map(Object.values);

const termsOf = (help, pattern) => [...help.matchAll(pattern)].map((term) => term[1]);

/** The commands, and a command's long options, as --help lists them. */
export const commandNames = () => termsOf(text("--help"), /^ {2}(\w+) /gm);
export const optionsOf = (name) => termsOf(text(name, "--help"), /^ {2}(?:-\w, )?(--[\w-]+)/gm);

/** The given keys of each row, as arrays. */
export const columns = (rows, ...keys) => rows.map((row) => keys.map((key) => row[key]));
export const namesOf = ({ rows }) => rows.map((row) => row.name);

/** From each row's name to [count, total, self], in microseconds unless a unit is given. */
export function timesOf({ rows }, unitNs = 1000) {
  const times = rows.map((row) => [
    row.name,
    [row.count, row.total_ns / unitNs, row.self_ns / unitNs],
  ]);
  assert.equal(new Map(times).size, rows.length, "a name has several rows");
  return Object.fromEntries(times);
}

/** From each issue's code to its count. */
export const issuesOf = ({ health }) => Object.fromEntries(columns(health.issues, "code", "count"));

/** Checks every row of `top`, in the form of `timesOf`, and every issue. */
export function assertTop(words, times, issues = {}) {
  const answer = top(...words);
  assert.deepEqual({ times: timesOf(answer), issues: issuesOf(answer) }, { times, issues });
}

/** Checks only the keys that `expected` has. */
export function assertHas(actual, expected) {
  const entries = Object.keys(expected).map((key) => [key, actual[key]]);
  assert.deepEqual(Object.fromEntries(entries), expected);
}

/** Allows a difference of this share of `expected`. */
export function assertNear(actual, expected, share = 0.02) {
  assert.ok(Math.abs(actual - expected) <= share * expected, `${actual} is not ${expected}`);
}

/** Checks for status 2, no result, and one line that matches. Returns the line. */
export function assertRefused(words, pattern, options) {
  const { status, stdout, stderr } = run(words, options);
  assert.deepEqual({ status, stdout }, { status: 2, stdout: "" }, stderr);
  assert.match(stderr, /^weft: [^\n]+\n$/);
  assert.match(stderr, pattern);
  return stderr;
}
