// Replayed graphs, with the traces of their captures. Times are in microseconds.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { annotation, kernel, launch, span } from "./events.mjs";
import { bytesFrom, issuesOf, json, REAL, realTrace, text, writeFolder } from "./weft.mjs";

const call = (name, ts, args = {}) => span(name, ts, 1, { cat: "cuda_runtime", args });

// Each is a module, an operator, and the kernels that it launches.
const MODEL = [
  ["Linear_0", "aten::mm", ["sm90_xmma_gemm_bf16", "splitKreduce_kernel"]],
  ["SiLU_0", "aten::silu", ["vectorized_elementwise_kernel"]],
  ["Linear_1", "aten::mm", ["sm90_xmma_gemm_bf16"]],
];
const KERNELS = MODEL.flatMap(([, , kernels]) => kernels);

function capture({ model = MODEL, at = 0, rows = 8, namesKernels = false } = {}) {
  const body = model.flatMap(([module, operator, kernels], index) => {
    const ts = at + 10 + index * 20;
    return [
      span(`nn.Module: ${module}`, ts, 18, { cat: "python_function" }),
      span(operator, ts + 1, 16, { cat: "cpu_op", args: { "Input Dims": [[rows, 64]] } }),
      ...kernels.map((name, place) =>
        call("cudaLaunchKernel", ts + 2 + place * 2, namesKernels ? { kernel: name } : {}),
      ),
    ];
  });
  return [call("cudaStreamBeginCapture", at + 2), ...body, call("cudaStreamEndCapture", at + 90)];
}

/** The kernels take 1, 2, 4 and 8 µs, so a sum says which are in it. */
function replay({ kernels = KERNELS, id = 1, streamOf = () => 7 } = {}) {
  const at = id * 1000;
  return [
    call("cudaGraphLaunch", at, { correlation: id }),
    ...kernels.map((name, index) =>
      kernel(name, id, at + 10 + index * 20, 2 ** index, streamOf(index)),
    ),
  ];
}

/** From each owner to its GPU time and its calls, by way of a run's comparison with itself. */
function owners(run, group = "op", ...words) {
  const { rows } = json("diff", run, run, "--group", group, "--all", ...words);
  const entries = rows.map((row) => [
    [row.name, row.shapes ?? []].flat().join(" "),
    [row.before_ns / 1000, row.before_count],
  ]);
  return Object.fromEntries(entries);
}

const pair = (captured, replayed) => writeFolder({ "a.json": captured, "b.json": replayed });
const OPERATORS = { "aten::mm": [11, 2], "aten::silu": [4, 1] };
const isUnmatched = (run) => issuesOf(json("check", run)).unmatched_graph === 1;

test("a capture describes its replay, in any order and container, and is no run", () => {
  const warmUp = [launch(9, 0, 1), kernel("warm_up", 9, 5, 50)];
  const folder = pair([...warmUp, ...capture({ at: 100 })], replay());
  const [a, b] = ["a.json", "b.json"].map((name) => join(folder, name));
  const archive = bytesFrom("tar", ["-C", folder, "-cf", "-", "."]);
  for (const operands of [[a, b], [b, a], [folder], [archive]]) {
    const answer = json("gpu", ...operands, "--group", "op");
    assert.deepEqual(issuesOf(answer), { graph_capture: 1 });
    assert.deepEqual(
      answer.devices.map((device) => device.busy_ns),
      [15_000],
    );
    assert.deepEqual(
      answer.rows.map((row) => row.label),
      ["aten::mm", "aten::silu"],
    );
  }
  assert.deepEqual(owners(folder), OPERATORS);
  assert.deepEqual(owners(folder, "module"), { Linear: [11, 2], SiLU: [4, 1] });
  assert.deepEqual(issuesOf(json("summary", a)), {});

  const stored = join(writeFolder(), "run.weft");
  text("convert", folder, "-o", stored);
  assert.deepEqual(owners(stored, "op", "--shapes"), {
    "aten::mm [[8, 64]]": [11, 2],
    "aten::silu [[8, 64]]": [4, 1],
  });
});

test("a capture and its replays may be in one trace", () => {
  const trace = [...capture(), ...replay(), ...replay({ id: 2 })];
  assert.deepEqual(owners(trace), { "aten::mm": [22, 4], "aten::silu": [8, 2] });
  assert.deepEqual(issuesOf(json("check", trace)), {});
});

test("a replay that does not line up gets no owners, and is counted", () => {
  const misfits = [
    [capture(), replay({ kernels: KERNELS.slice(1) })],
    [capture(), replay({ kernels: KERNELS.toReversed().with(0, KERNELS[2]) })],
    [capture({ namesKernels: true }), replay({ kernels: KERNELS.with(3, "other_gemm") })],
    [capture(), replay({ streamOf: (index) => 7 + (index % 2) })],
    [capture().slice(0, -1), replay()],
  ];
  for (const [captured, replayed] of misfits) {
    const folder = pair(captured, replayed);
    assert.ok(isUnmatched(folder));
    const { rows, owners_note } = json("gpu", folder, "--group", "op");
    assert.equal(rows.length, 1);
    assert.doesNotMatch(rows[0].label, /aten::/);
    assert.match(owners_note, /do not line up/);
  }
  assert.match(json("gpu", replay(), "--group", "op").owners_note, /trace of the graph's capture/);
});

test("branches may run in another order, if the capture names its kernels", () => {
  const kernels = [KERNELS[2], KERNELS[0], KERNELS[1], KERNELS[3]];
  const replayed = replay({ kernels, streamOf: (index) => (index === 0 ? 8 : 7) });
  assert.deepEqual(owners(pair(capture({ namesKernels: true }), replayed)), {
    "aten::mm": [14, 2],
    "aten::silu": [1, 1],
  });
});

test("a copy that is replayed as a kernel, or a memset that is left out, shifts nothing", () => {
  const copy = [span("aten::copy_", 75, 5, { cat: "cpu_op" }), call("cudaMemcpyAsync", 76)];
  const copied = replay({ kernels: [...KERNELS, "memcpy32_post"] });
  assert.deepEqual(owners(pair([...capture(), ...copy], copied)), {
    ...OPERATORS,
    "aten::copy_": [16, 1],
  });
  assert.deepEqual(owners(pair([...capture(), call("cudaMemsetAsync", 5)], replay())), OPERATORS);
});

test("of several graphs, the step's tokens choose one, or else only what they share is known", () => {
  const sized = [8, 16, 32].flatMap((rows) => [
    annotation(`capture_${rows}_FULL`, rows * 20, 100),
    ...capture({ at: rows * 20, rows }),
  ]);
  const captured = [...capture({ model: MODEL.slice(1) }), ...sized];
  const inStep = (tokens) => [
    annotation(`execute_context_0(0)_generation_${tokens}(${tokens})`, 990, 100),
    ...replay(),
  ];
  const shapesOf = (replayed) => Object.keys(owners(pair(captured, replayed), "op", "--shapes"));
  assert.deepEqual(shapesOf(inStep(11)).sort(), ["aten::mm [[16, 64]]", "aten::silu [[16, 64]]"]);
  for (const replayed of [replay(), inStep(33)]) {
    assert.deepEqual(owners(pair(captured, replayed)), OPERATORS);
    assert.doesNotMatch(text("gpu", pair(captured, replayed), "--group", "op", "--shapes"), /64\]/);
  }
});

// TraceLens adds floating-point times, so its sums are a few nanoseconds off.
function assertNear([us, calls], expectedUs, expectedCalls) {
  assert.ok(Math.abs(us - Number(expectedUs)) < 0.02, `${us} is not ${expectedUs}`);
  assert.equal(calls, Number(expectedCalls));
}

test("vLLM's replayed graph has the operators and modules that TraceLens gives it", REAL, () => {
  const read = (name) => readFileSync(realTrace(`pytorch/${name}.json.gz`));
  const folder = writeFolder({
    "replay.json.gz": read("mi300-vllm-graph"),
    "capture.json.gz": read("mi300-vllm-graph-capture"),
  });
  const stored = join(writeFolder(), "run.weft");
  text("convert", folder, "-o", stored);
  const rowsOf = (name) =>
    readFileSync(realTrace(`operators/${name}.csv`), "utf8")
      .split(/\r?\n/)
      .filter((line) => line.startsWith("mi300-vllm-graph,"));

  const operators = owners(folder);
  let graphUs = 0;
  for (const [, name, module, , calls, us] of rowsOf("time").map((line) => line.split(","))) {
    assertNear(operators[name], us, calls);
    graphUs += module.endsWith("GraphModule") ? Number(us) : 0;
  }
  assert.ok(Math.abs(owners(stored, "module").GraphModule[0] - graphUs) < 0.05);

  const shaped = owners(stored, "op", "--shapes");
  for (const line of rowsOf("work").filter((one) => one.includes(",aten::"))) {
    const [, name, shapes, calls, us] = line.match(/,(aten::\w+),"(.*?)",".*",,(\d+),([\d.]+)/);
    assertNear(shaped[`${name} ${shapes}`], us, calls);
  }
});
