// `weft diff --group`, and Python frames whose lines moved. Times are in microseconds.
import assert from "node:assert/strict";
import { test } from "node:test";
import { kernel, launch, python, span, step } from "./events.mjs";
import { assertHas, assertRefused, columns, json, REAL, realTrace, run, text } from "./weft.mjs";

const changes = ({ rows }) => columns(rows, "name", "side", "before_ns", "after_ns");

/** One step: two products of `gemm` and 100 µs, and an addition of 50. */
function model({ maker = "a", gemm = 400, line = 10, by = 1, gpu = "One GPU" } = {}) {
  const calls = [
    ["Linear_0", "aten::mm", [[8, 8]], gemm],
    ["Linear_1", "aten::mm", [[2, 2]], 100],
    ["Block_0", "aten::add", [[8]], 50],
  ];
  const traceEvents = calls.flatMap(([module, operator, shapes, dur], index) => [
    python(`nn.Module: ${module}`, 10 + index * 1000, 30),
    python(`model.py(${line + index * 20}): forward`, 11 + index * 1000, 28),
    span(operator, 12 + index * 1000, 20, { cat: "cpu_op", args: { "Input Dims": shapes } }),
    launch(index + 1, 15 + index * 1000, 5),
    kernel(`${maker}_${index}`, index + 1, 30 + index * 1000, dur * by),
  ]);
  traceEvents.push(step(1, 0, 3000 * by));
  return Buffer.from(JSON.stringify({ deviceProperties: [{ id: 0, name: gpu }], traceEvents }));
}

const OTHER = { maker: "b", gemm: 600, line: 13 };

test("rows are GPU time by owner, though no kernel's name is shared", () => {
  const by = (...words) => json("diff", model(), model(OTHER), "--group", ...words);
  const expected = (one, other) => [
    [one, "device", 500_000, 700_000],
    [other, "device", 50_000, 50_000],
  ];
  assert.deepEqual(changes(by("op")), expected("aten::mm", "aten::add"));
  assert.deepEqual(changes(by("module")), expected("Linear", "Block"));
  assert.deepEqual(changes(by("kind")), expected("matmul", "elementwise"));
  assert.deepEqual(changes(by("function"))[0], ["model.py(10): forward", "device", 4e5, 6e5]);
  assert.deepEqual(columns(by("op", "--shapes").rows, "name", "shapes", "change_ns"), [
    ["aten::mm", "[[8, 8]]", 200_000],
    ["aten::mm", "[[2, 2]]", 0],
    ["aten::add", "[[8]]", 0],
  ]);
  assert.equal(by("kind").explanation, "By kind, GPU time changed most in matmul (+200 µs).");
});

test("the gate holds owners to its threshold, and does not decide between GPUs", () => {
  const side = (more) => [1, 1.01, 0.99, 1.005, 0.995].map((by) => model({ ...more, by }));
  const compare = (after, ...words) => {
    const sides = ["--before", ...side(), "--after", ...side(after)];
    const { status, stdout } = run(["diff", ...sides, "--group=op", "--format=json", ...words]);
    return { status, ...JSON.parse(stdout) };
  };
  const failed = compare(OTHER, "--fail-over=5%");
  assert.equal(failed.status, 1);
  assert.deepEqual(columns(failed.rows, "name", "fails_gate"), [
    ["aten::mm", true],
    ["aten::add", false],
  ]);
  assert.equal(compare({ maker: "b" }, "--fail-over=5%").status, 0);
  const moved = { ...OTHER, gpu: "Another GPU" };
  assert.equal(compare(moved, "--fail-over=5%").status, 3);
  assert.equal(compare(moved).verdict, "slower");
  assert.match(compare(moved).method, /One GPU before, and Another GPU after/);
});

test("a run without such owners is refused", () => {
  const bare = [launch(1, 0, 5), kernel("gemm", 1, 10, 5)];
  assertRefused(["diff", model(), bare, "--group", "module"], /with_stack=True/);
  assertRefused(["diff", model(), [span("a", 0, 1)], "--group", "kind"], /compares GPU work/);
  assertRefused(["diff", model(), model(), "--shapes"], /needs --group op/);
  assert.match(text("diff", bare, bare, "--group", "kind"), /matmul/);
});

test("Python frames match although their lines moved, and those of one name stay apart", () => {
  const program = (functions) =>
    functions.map(([line, dur], index) => python(`net.py(${line}): forward`, index * 100, dur));
  const before = program([
    [10, 1],
    [50, 2],
    [90, 3],
  ]);
  const timesOf = (after) =>
    columns(json("diff", before, program(after)).rows, "name", "before_ns", "after_ns").sort();
  assert.deepEqual(
    timesOf([
      [50, 4],
      [90, 5],
      [130, 6],
    ]),
    [
      ["net.py(10): forward", 1000, 4000],
      ["net.py(50): forward", 2000, 5000],
      ["net.py(90): forward", 3000, 6000],
    ],
  );
  assert.deepEqual(
    timesOf([
      [12, 4],
      [30, 9],
      [58, 5],
      [98, 6],
    ]),
    [
      ["net.py(10): forward", 1000, 4000],
      ["net.py(30): forward", 0, 9000],
      ["net.py(50): forward", 2000, 5000],
      ["net.py(90): forward", 3000, 6000],
    ],
  );
});

test("BERT on an H100 and on an MI300 has the same products", REAL, () => {
  const traces = ["h100-bert", "mi300-bert"].map((name) => realTrace(`pytorch/${name}.json.gz`));
  const { rows, reasons } = json("diff", ...traces, "--group", "op", "--all");
  const product = rows.find((row) => row.name === "aten::addmm");
  // From operators/time.csv, whose sums of floating-point times are a few nanoseconds off.
  assertHas(product, { before_count: 26, after_count: 26 });
  assert.ok(Math.abs(product.before_ns - 197_598) + Math.abs(product.after_ns - 174_131) < 10);
  assert.deepEqual(columns(reasons, "code"), [["too_few_runs"]]);
});
