import assert from "node:assert/strict";
import { test } from "node:test";
import { event, kernel, SMALL, span, step } from "./events.mjs";
import { assertHas, json, REAL, realTrace, run, text } from "./weft.mjs";

const WITH_NOTE = [...SMALL, span("overlapping", 90, 20)];
const WITH_LOSS = [...SMALL, event("E", "stray", 1), event("E", "stray", 2)];

const NOTHING = {
  host_time: "unavailable",
  device_time: "unavailable",
  operations: "unavailable",
  tensors: "unavailable",
  logical_memory: "unavailable",
  physical_memory: "unavailable",
  gradients: "unavailable",
  frames: "unavailable",
};

function levelsOf(trace) {
  const entries = Object.entries(json("check", trace).coverage).map(([kind, { level, reason }]) => {
    assert.match(reason, /^[A-Z].*\.$/);
    return [kind, level];
  });
  return Object.fromEntries(entries);
}

function allocation(bytes, total) {
  const args = { Bytes: bytes, "Total Allocated": total, "Device Type": 1, "Device Id": 0 };
  return event("i", "[memory]", 5, { cat: "cpu_instant_event", args });
}

test("coverage names every kind of evidence, and only what was recorded is available", () => {
  assert.deepEqual(levelsOf(SMALL), { ...NOTHING, host_time: "complete" });
  assert.deepEqual(levelsOf([kernel("gemm", 1, 0, 5)]), { ...NOTHING, device_time: "complete" });
  assertHas(levelsOf([step(1, 0, 9), span("aten::mm", 1, 2, { cat: "cpu_op" })]), {
    operations: "complete",
    frames: "complete",
  });
});

test("memory is partial if something was allocated before the recording", () => {
  assertHas(levelsOf([...SMALL, allocation(512, 512)]), { logical_memory: "complete" });
  assertHas(levelsOf([...SMALL, allocation(512, 4096)]), { logical_memory: "partial" });
});

test("a loss makes coverage partial, and a note does not", () => {
  assert.deepEqual(levelsOf(WITH_LOSS), { ...NOTHING, host_time: "partial" });
  assertHas(levelsOf(WITH_NOTE), { host_time: "complete" });
});

test("PyTorch's memory events and shapes are recognised, old and new", REAL, () => {
  for (const name of ["v100-resnet50-2021", "h100-qwen-full"]) {
    const levels = levelsOf(realTrace(`pytorch/${name}.json.gz`));
    assertHas(levels, { operations: "complete", device_time: "complete", frames: "complete" });
    assert.ok(![levels.logical_memory, levels.tensors].includes("unavailable"), name);
  }
});

test("the text gives each issue with its remedy, and the coverage", () => {
  const [{ remedy }] = json("check", WITH_LOSS).health.issues;
  const screen = text("check", WITH_LOSS).replace(/\s+/g, " ");
  assert.match(screen, /^Health: partial\..*unmatched_end.*host_time partial/);
  assert.ok(screen.includes(remedy));
});

for (const command of ["summary", "top", "tree", "check"]) {
  test(`${command} carries the health in every format`, () => {
    const { schema, health } = json(command, WITH_LOSS);
    assert.deepEqual([schema, health.level], [`weft.${command}/1`, "partial"]);
    const [issue] = health.issues;
    assertHas(issue, { code: "unmatched_end", severity: "loss", count: 2 });
    assert.match(`${issue.message}\n${issue.remedy}`, /^[A-Z].+\.\n[A-Z].+\.$/);
    assert.ok("first_offset" in issue);
    assert.match(text(command, WITH_LOSS), /2 ends without a begin/);
    assert.match(run([command, WITH_LOSS, "--format", "csv"]).stderr, /2 ends without a begin/);
  });
}

for (const command of ["summary", "top", "tree", "check", "view"]) {
  test(`${command} fails under --strict, and still gives its result`, () => {
    const statusesWith = (...options) =>
      [SMALL, WITH_NOTE, WITH_LOSS].map((trace) => {
        const { status, stdout } = run([command, trace, "-o", "-", ...options]);
        assert.notEqual(stdout, "");
        return status;
      });
    assert.deepEqual(statusesWith(), [0, 0, 0]);
    assert.deepEqual(statusesWith("--strict"), [0, 0, 1]);
    assert.deepEqual(statusesWith("--strict=notes"), [0, 1, 1]);
  });
}

test("a cut trace is not told that it recorded no device", () => {
  const cut = Buffer.from(`{"traceEvents":[{"ph":"X","name":"a","ts":0,"dur":1},{"ph":"X","na`);
  assert.match(text("check", cut), /device_time +unavailable +There is no GPU work before the cut/);
});
