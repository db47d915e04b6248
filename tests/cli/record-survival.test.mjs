// Nothing is lost silently, and the host is never harmed.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { constants } from "node:os";
import { dirname, join } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  built,
  countsOf,
  IS_SANITIZED,
  needing,
  newPath,
  rowOf,
  SCENARIOS,
  scenario,
} from "./recorder.mjs";
import { bytesFrom, issuesOf, top, writeFolder } from "./weft.mjs";

const { EFBIG, EISDIR, ENODEV, ENOENT, ENOSPC } = constants.errno;

function assertRecorded(path, counts, issues = {}) {
  const answer = top(path);
  assert.deepEqual({ counts: countsOf(answer), issues: issuesOf(answer) }, { counts, issues });
}

// The scheduler decides where a kill lands, so a seed would not make it repeatable.
const KILL_DELAYS_US = Array.from({ length: 16 }, (_, power) =>
  Math.floor(2 ** power * (1 + Math.random())),
);

test("after SIGKILL every zone that had ended is there, and the open ones are marked", () => {
  for (const delay of KILL_DELAYS_US) {
    const path = newPath();
    const finished = scenario(["until-killed", path, delay, 0]);
    const answer = top(path);
    const counts = countsOf(answer);
    const extra = [counts["first leaf"] - finished[0], counts["second leaf"] - finished[1]];
    assert.ok(
      extra.every((count) => count === 0 || count === 1),
      `${extra} after ${delay} µs`,
    );
    // The kill may also have cut short the packer's copy of a slot that is still there.
    const { unclosed_span, truncated_file, ...others } = issuesOf(answer);
    assert.deepEqual(others, { unfinished_recording: 1 });
    assert.ok(unclosed_span >= 2 && unclosed_span <= 2 + extra[0] + extra[1]);
    assert.equal(counts.forever, 2);
    assert.equal(answer.health.level, "partial");
  }
});

test("after SIGKILL a flight recorder's events are there or counted", () => {
  for (const delay of KILL_DELAYS_US.slice(-4)) {
    const path = newPath();
    const [first, second] = scenario(["until-killed", path, delay, 256 << 10]);
    const answer = top(path);
    const counts = countsOf(answer);
    const kept = (counts["first leaf"] ?? 0) + (counts["second leaf"] ?? 0);
    assert.ok(2 * kept + (issuesOf(answer).overwritten_event ?? 0) >= 2 * (first + second));
    assert.ok(kept > 0 && statSync(path).size < 400_000);
  }
});

test("a file can be read as it grows, and a hang lasts until the kill", async (context) => {
  const path = newPath();
  const host = spawn(SCENARIOS, ["hang"], { env: { WEFT_OUTPUT: path } });
  context.after(() => host.kill("SIGKILL"));
  const unfinished = { unclosed_span: 1, unfinished_recording: 1 };
  for (let thousands = 1; thousands <= 60; thousands++) {
    host.stdin.write(".");
    await once(host.stdout, "data");
    if (thousands % 20 === 1) {
      assert.equal(countsOf(top(path)).leaf, thousands * 1000);
    }
  }
  const beforeNs = rowOf(path, "hang").total_ns;
  for (let turn = 0; rowOf(path, "hang").total_ns < beforeNs + 50e6; turn++) {
    assert.ok(turn < 200);
    await sleep(50);
  }
  scenario(["sleep", path]);
  assert.equal(readdirSync(dirname(path)).length, 2, "a live recording is never replaced");
  host.kill("SIGKILL");
  await once(host, "close");
  assertRecorded(path, { hang: 1, leaf: 60_000 }, unfinished);
  const compressed = bytesFrom("gzip", ["-c", path]);
  assertRecorded(compressed, { hang: 1, leaf: 60_000 }, unfinished);
});

test("a file read while two threads write it shows no damage", async () => {
  for (const ringBytes of [0, 256 << 10]) {
    const path = newPath();
    const writing = once(spawn(SCENARIOS, ["until-killed", path, 150_000, ringBytes]), "close");
    while (!existsSync(path)) {
      await sleep(1);
    }
    for (let turn = 0; turn < 3; turn++) {
      const issues = issuesOf(top(path));
      assert.ok(
        issues.unfinished_recording && !issues.damaged_chunk && !issues.unmatched_end,
        JSON.stringify(issues),
      );
    }
    await writing;
  }
});

function assertFilled(path, zones) {
  const answer = top(path);
  const { dropped_event, unclosed_span = 0, ...others } = issuesOf(answer);
  assert.equal(2 * countsOf(answer).leaf - unclosed_span + dropped_event, 2 * zones);
  assert.deepEqual(others, { truncated_file: 1 });
}

test("a limit on file size raises no signal, and what does not fit is counted", () => {
  const path = newPath();
  const limited = (bytes) =>
    scenario([`--fsize=${bytes}`, SCENARIOS, "fill-disk", path, 1_500_000], { program: "prlimit" });
  assert.deepEqual(limited(100_000), [EFBIG, 0]);
  assert.deepEqual(readdirSync(dirname(path)), []);
  assert.deepEqual(limited(2_200_000), [0, EFBIG]);
  assertFilled(path, 1_500_000);
});

const onSmallDisk = (size, folder, script, ...words) => [
  ...["--map-root-user", "--mount", "sh", "-c"],
  ...[`mount -t tmpfs -o size=${size} none "$0" && ${script}`, folder, ...words],
];
const canMount = spawnSync("unshare", onSmallDisk("1m", writeFolder(), "true")).status === 0;

test("a full disk", { skip: !canMount && "a private tmpfs cannot be mounted" }, () => {
  const path = newPath();
  const script = '"$1" fill-disk "$0/run.weft" 1500000 && cp -r "$0/." "$2"';
  const fill = (size) =>
    scenario(onSmallDisk(size, writeFolder(), script, SCENARIOS, dirname(path)), {
      program: "unshare",
    });
  assert.deepEqual(fill("1m"), [ENOSPC, 0]);
  assert.deepEqual(readdirSync(dirname(path)), []);
  assert.deepEqual(fill("2200k"), [0, ENOSPC]);
  assertFilled(path, 1_500_000);
});

test("a path that cannot be written is an error value and nothing more", () => {
  const folder = writeFolder();
  const pipe = join(folder, "pipe");
  bytesFrom("mkfifo", [pipe]);
  const errors = [join(folder, "absent/run.weft"), "", folder, pipe].map((path) =>
    scenario(["fail-to-start", path]),
  );
  assert.deepEqual(errors, [ENOENT, ENOENT, EISDIR, ENODEV]);
  assert.ok(statSync(pipe).isFIFO());
});

test("a descriptor that the host has taken over is left alone", () => {
  const path = newPath();
  scenario(["close-descriptors", path, newPath("own")]);
  assertRecorded(path, { leaf: 100_000 }, { truncated_file: 1 });
});

test("a program whose main thread ends first still exits", () => {
  const path = newPath();
  const env = { ASAN_OPTIONS: "detect_leaks=0" }; // which needs the main thread
  scenario(["end-main-thread", path], { env });
  assertRecorded(path, { leaf: 5 });
});

const FORKS = { skip: IS_SANITIZED && "AddressSanitizer can deadlock after a fork among threads" };

test("a forked child has a file of its own, unless it only runs another program", FORKS, () => {
  const path = newPath();
  scenario(["fork", path]);
  assertRecorded(path, { fork: 16 });
  assert.equal(
    readdirSync(dirname(path)).filter((name) => /^run\.\d+\.weft$/.test(name)).length,
    8,
  );
  assertRecorded(dirname(path), { fork: 16, leaf: 800 });
});

test("thousands of short threads hand their slots back", () => {
  const path = newPath();
  assert.ok(scenario(["short-threads", path, 3000]) < 3_000_000);
  assertRecorded(path, { leaf: 9001, destructor: 3000 });
});

test("more threads at once than there were slots lose nothing", () => {
  const path = newPath();
  scenario(["many-threads", path, 500]);
  assertRecorded(path, { wait: 500 });
});

// A zone that straddles the start loses its begin, and one that straddles the stop its end.
function raceWithStop(options) {
  const paths = Array.from({ length: 12 }, () => newPath());
  scenario(["race-stop", ...paths], options);
  for (const path of paths) {
    const answer = top(path);
    const { unclosed_span = 0, dangling_reference = 0, ...others } = issuesOf(answer);
    assert.deepEqual(others, {});
    assert.ok(unclosed_span <= 6 && dangling_reference <= 3 && countsOf(answer).leaf >= 37 * 200);
  }
}

test("weft_stop may race with zones", () => raceWithStop());

const TSAN = built("tests/record/scenarios_with_tsan");

test("ThreadSanitizer finds no race", needing("its build, beside other sanitizers,", TSAN), () => {
  const options = { program: TSAN, env: { TSAN_OPTIONS: "atexit_sleep_ms=0" } };
  raceWithStop(options);
  scenario(["race-snapshots", newPath(), newPath(), newPath(), newPath()], options);
  scenario(["short-threads", newPath(), 200], options);
  scenario(["many-threads", newPath(), 100], options);
  scenario(["slow-frames", newPath()], options);
});

test("a zone's length is the monotonic clock's, with the tick counter or without", () => {
  for (const env of [{}, { WEFT_CLOCK: "monotonic" }]) {
    const path = newPath();
    const [innerNs, outerNs] = scenario(["sleep", path], { env });
    const { total_ns } = rowOf(path, "sleep");
    const slackNs = env.WEFT_CLOCK ? 0 : 5000;
    assert.ok(total_ns >= innerNs - slackNs && total_ns <= outerNs + slackNs, `${total_ns}`);
  }
});

test("a zone belongs only to the recording in which it began", () => {
  const [first, second] = [newPath(), newPath()];
  scenario(["twice", first, second]);
  assertRecorded(first, { "across the stop": 1, leaf: 2 }, { unclosed_span: 1 });
  assertRecorded(second, { leaf: 4 });
});

test("zones nest to any depth", () => {
  const path = newPath();
  scenario(["deep", path, 100_000]);
  assertRecorded(path, { level: 100_000 });
  const { self_ns, outer_ns, max_ns } = rowOf(path, "level");
  assert.deepEqual([self_ns, outer_ns], [max_ns, max_ns]);
});

test("bad input is repaired or counted", () => {
  const path = newPath();
  scenario(["odd-input", path]);
  assertRecorded(
    path,
    { [`${"€".repeat(2666)}…`]: 1, "bad \uFFFD byte": 1, unnamed: 1 },
    {
      unmatched_end: 1,
      negative_duration: 1,
      time_out_of_range: 1,
      dropped_event: 1,
      dangling_reference: 2,
      invalid_utf8: 2,
      non_finite_number: 1,
    },
  );
});

test("a short recording is a short file, and holds nothing of the environment", () => {
  const path = newPath();
  scenario(["everything", path], { env: { SECRET: "hunter2" } });
  const bytes = readFileSync(path);
  assert.ok(bytes.length < 8000 && !bytes.includes("hunter2"));
});
