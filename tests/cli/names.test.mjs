// Names as text shows them: readable, never two alike, and still good for --match.
import assert from "node:assert/strict";
import { test } from "node:test";
import { span } from "./events.mjs";
import {
  json,
  namesOf,
  REAL,
  realTrace,
  run,
  succeeded,
  summary,
  text,
  top,
  writeTrace,
} from "./weft.mjs";

const BF16 = "c10::BFloat16";
const product = (wrapper, width = 4) =>
  `void at::native::elementwise_kernel<128, ${width}, at::native::gpu_kernel_impl_nocast<at::native::${wrapper}<${BF16}, ${BF16}, ${BF16}, at::native::binary_internal::MulFunctor<float> > >(at::TensorIteratorBase&)::{lambda(int)#1}>(int, T3)`;
const TUNING = "_MI16x16x1_SN_LDSB1_AFC1_AFEM1_ASEM1_CLR1_CADS0_DTVA0_DTVB0_EPS0_GRVWA";

const traceOf = (names) =>
  writeTrace(names.map((name, index) => span(name, index * 10_000, 9000 - index)));

/** The first column of a table, whose rows are in the order of the names. */
function shown(trace, width = 250, command = "top") {
  const printed = succeeded(run([command, trace, "--all"], { env: { COLUMNS: `${width}` } }));
  return [...printed.matchAll(/^(.*?) {2,}host /gm)].map((row) => row[1]);
}

test("a signature keeps its function, what it does, and its elements' type", () => {
  const cases = [
    [product("BinaryFunctor"), "elementwise_kernel<MulFunctor<bf16>>"],
    [
      "void at::native::unrolled<4, at::native::(anonymous namespace)::silu_kernel(at::Iterator&, double)::{lambda()#1}::operator()() const::{lambda(c10::Half)#1}, std::array<char*, 2ul> >(int)",
      "unrolled<silu_kernel<f16>>",
    ],
    [
      "void at::native::<unnamed>::apply<(int)4, at::native::FillFunctor<long>, at::detail::Array<char *, (int)1>>(int, T2, T3)",
      "apply<FillFunctor<long>>",
    ],
    [
      "std::enable_if<((8)>(0))&&a::b, void>::type vllm::norm<c10::BFloat16, 8>(long)",
      "norm<bf16, 8>",
    ],
    ["ncclDevKernel_Generic(ncclDevKernelArgsStorage<4096ul>)", "ncclDevKernel_Generic"],
    ["void cut::short_<4, at::AddFunctor<float, std::arr", "short_<AddFunctor<float>>"],
    ["bool game::World::operator<(game::World const&) const", "World::operator<"],
    ["_Z6vecAddIfEvPT_S1_i.kd", "vecAdd<float>"],
    ["_ZN5aiter5quantIDF16bLi256EEEvPT_", /^quant<bf16(, 256)?>$/],
    [`Cijk_Alik_Bljk_BBS_BH_MT256x192x64${TUNING}8`, "Cijk_Alik_Bljk_BBS_BH_MT256x192x64…"],
  ];
  const trace = traceOf(cases.map(([name]) => name));
  const names = shown(trace);
  for (const [index, [, expected]] of cases.entries()) {
    (typeof expected === "string" ? assert.equal : assert.match)(names[index], expected);
  }
  assert.deepEqual(
    namesOf(top(trace)),
    cases.map(([name]) => name),
  );
  assert.ok(text("sql", trace, "SELECT name FROM spans").includes("ncclDevKernelArgsStorage"));
});

test("what is no signature stays as it is", () => {
  const names = [
    "aten::mm",
    "Memcpy HtoD (Pageable -> Device)",
    "enumerate(DataLoader)#_Iter.__next__",
    "train.py(82): step",
    "<built-in method item of Tensor object at 0x7f>",
    "PassManager<Function>",
    "std::vector<int>",
    "PjitFunction(update)",
    "cast(float)",
    "wait for lock(int)",
    "void",
    "_Zebra",
  ];
  assert.deepEqual(shown(traceOf(names)), names);
});

test("a symbol whose references double it 60 times is shown at once", () => {
  const reference = (index) => `S${index.toString(36).toUpperCase()}_`;
  const levels = Array.from({ length: 60 }, (_, at) => `S_I${reference(at)}${reference(at)}E`);
  assert.match(shown(traceOf([`_Z4bomb4PairIiiE${levels.join("")}`]))[0], /^bomb/);
});

test("a long path keeps its file and function, and a kernel its functor", () => {
  const path =
    "/opt/conda/lib/python3.12/site-packages/transformers/qwen2/modeling.py(503): forward";
  const [frame, kernel] = shown(traceOf([path, product("BinaryFunctor")]), 60);
  assert.match(frame, /^….*modeling\.py\(503\): forward$/);
  assert.match(kernel, /^element.*<MulFunctor<bf16>>$/);
});

test("a line's number is shown whole or not at all", () => {
  const trace = traceOf(["transformers/sdpa_attention.py(1234): sdpa_attention_forward"]);
  const frames = [];
  for (let width = 60; width <= 130; width += 2) {
    frames.push(...shown(trace, width));
  }
  assert.ok(frames.includes("…/sdpa_attention.py…: sdpa_attention_forward"), `${frames}`);
  for (const frame of frames) {
    assert.doesNotMatch(frame, /\(\d*…/);
  }
});

test("names that would look the same are marked with what differs", () => {
  const names = [product("BinaryFunctor", 8), product("BinaryFunctor"), product("AUnaryFunctor")];
  assert.deepEqual(
    shown(traceOf(names)),
    ["8", "4 BinaryFunctor", "4 AUnaryFunctor"].map(
      (mark) => `elementwise_kernel<MulFunctor<bf16>> ‹${mark}›`,
    ),
  );
});

function assertApart(names, widths) {
  const trace = traceOf(names);
  for (const width of widths) {
    assert.equal(new Set(shown(trace, width)).size, names.length, `at ${width} columns`);
  }
  return trace;
}

const ALIKE = [
  ...["BinaryFunctor", "AUnaryFunctor", "BUnaryFunctor"].flatMap((one) => [
    product(one),
    product(one, 8),
  ]),
  ...[2, 4, 8].map((width) => `Cijk_Alik_Bljk_BBS_BH_MT256x192x64${TUNING}${width}`),
  ...[1, 2, 12].map(
    (layer) => `model.encoder.transformer.blocks.${layer}.attention.query.projection`,
  ),
  ...["甲", "乙"].map((letter) => `${"核".repeat(40)}${letter}${"核".repeat(40)}`),
  ...["f", "void f(int)", "void f(long)", "f ‹int›", "f ‹#2›", "g", "g ", "\x01", "\\x01"],
];

test("no two names look the same at any width, and --match takes each as it is shown", () => {
  const trace = assertApart(ALIKE, [20, 40, 47, 55, 64, 80, 100, 120, 250]);
  for (const [index, name] of shown(trace, 80).slice(0, 14).entries()) {
    assert.ok(namesOf(top(trace, "--match", name)).includes(ALIKE[index]), name);
  }
});

test("a finding names a kernel readably, and its command selects that kernel alone", () => {
  const other = product("BinaryFunctor").replace("MulFunctor", "DivFunctor");
  const events = [span(product("BinaryFunctor"), 0, 9000), span(other, 9000, 10)];
  const { message, command } = summary(events).findings.find((finding) => finding.name);
  assert.match(message, /^elementwise_kernel<MulFunctor<bf16>> /);
  const [, part] = command.match(/--match '(.*)'/);
  assert.deepEqual(namesOf(top(events, "--match", part)), [product("BinaryFunctor")]);
});

test("real kernels are short and apart", REAL, () => {
  const files = [
    "h100-qwen-full",
    "mi300-resnet-rccl",
    "mi300-sglang-prefill",
    "a100-alexnet-syncs",
  ];
  const labelsOf = (file) =>
    json("gpu", realTrace(`pytorch/${file}.json.gz`), "--all").rows.map((row) => row.label);
  const trace = assertApart([...new Set(files.flatMap(labelsOf))], [50, 80, 120]);
  for (const name of shown(trace)) {
    assert.doesNotMatch(name, /^void |^_Z|::|lambda|^.{125}/);
  }
});
