// Small inputs for each reader, from the project's own fixtures and generators.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { EXAMPLE } from "../cli/candle.mjs";
import { legacy, rocprofv2, rocprofv3, statsOf, writeCapture } from "../cli/captures.mjs";
import { database, NSIGHT, rocpd } from "../cli/databases.mjs";
import { kernel, launch, span, step } from "../cli/events.mjs";
import { Kui } from "../cli/kui.mjs";
import { INSTANT, INTEGER, Profile } from "../cli/measureme.mjs";
import * as perfetto from "../cli/perfetto.mjs";
import { at, capture } from "../cli/tracy.mjs";
import { bytesFrom, fixture, WEFT, writeFolder, writeTrace, zstd } from "../cli/weft.mjs";
import * as xplane from "../cli/xplane.mjs";

const asBytes = (input) => (typeof input === "string" ? readFileSync(input) : input);
const asJson = (...traceEvents) => Buffer.from(JSON.stringify({ traceEvents }));
const asTar = (files) => bytesFrom("tar", ["-cb1", "-f-", "."], { cwd: writeCapture(files) });

const fixturesIn = (folder, pattern) =>
  readdirSync(fixture(folder))
    .filter((name) => pattern.test(name))
    .map((name) => join(fixture(folder), name));

function kuiTrace() {
  const kui = new Kui().track(2, "t").input(5, "key").span(6, "handler", 2).sleep(9).woke(10);
  kui.begin(20, 1, "key").holder(1, "cycle", "a").counter(21, 1, "c", 4).gauge(23, "g", 1.5);
  kui.span(22, "build", 20_000, { cpu: 5 }).mark(24, 2, "m").note(25, "n").placement(26, "params");
  return kui.end(30_000, 1).present(31_000, 1, 6, 4).frame(90_000, 2, 5).file;
}

function rustcProfile(version) {
  const profile = new Profile({ version });
  profile.mapVirtual(3, profile.string(profile.string("typeck"), "\x1ekey"));
  profile.event("QueryCacheHit", 3, 4, INSTANT).event("IncrementalLoadResult", 3, 2, 5);
  return profile.event("Query", 3, 0, 9).event("QueryCacheHitCount", 3, 2, INTEGER).file;
}

const tracyHost = () =>
  capture(
    ...[at("zone.begin", 2, { id: 1, name: "a" }), at("zone.text", 3, { id: 1, text: "t" })],
    ...[at("alloc", 4, { address: 8, size: 9 }), at("frame", 5), at("lock.wait", 6, { id: 2 })],
    ...[at("plot", 7, { value_f64: 1.5 }), at("frame", 8), at("free", 9, { address: 8 })],
  );

const converted = (format, bytes) =>
  bytesFrom(WEFT, ["convert", writeTrace(bytes), "--to", format]);
const gpuStep = () =>
  asJson(step(1, 0, 50), launch(1, 1, 2), kernel("k", 1, 5, 9), kernel("k", 2, 7, 9));

function perfettoSequence() {
  const { compressed, opening, packets, sample, stepped, thread, track } = perfetto;
  const counter = [track(3, 1, "c", { 8: { 5: 1 } }), sample(4, 3, { 30: 1 })];
  return packets(
    thread(1, 7, 8, "t"),
    opening(2, 1, 0, "a"),
    stepped(2, 1, 5),
    counter,
    compressed(stepped(2, 1, 2)),
  );
}

// CMake packs with libarchive, so it makes every kind of archive without a further program.
function packed(letters, format, files) {
  const cwd = writeFolder(files);
  const words = ["-E", "tar", letters, "packed", `--format=${format}`, "--mtime=2020-01-01"];
  bytesFrom("cmake", [...words, ...Object.keys(files)], { cwd });
  return readFileSync(join(cwd, "packed"));
}

function containers() {
  const trace = asJson(span("a", 0, 5), span("b", 1, 2));
  const files = { "a.json": trace, "b.json.gz": gzipSync(trace) };
  return [
    Buffer.concat([gzipSync(trace.subarray(0, 40)), gzipSync(trace.subarray(40))]),
    zstd(gzipSync(trace)),
    ...["cfz", "cfJ", "cfj"].map((letters) => packed(letters, "gnutar", files)),
    packed("cf", "7zip", files),
    packed("cf", "zip", { ...files, "inner.zip": packed("cf", "zip", files) }),
  ];
}

const READERS = {
  containers,
  "trace-event": () => [
    ...fixturesIn("damaged", /json$/),
    asJson(
      step(1, 0, 50),
      launch(1, 1, 2),
      kernel("ncclKernel", 1, 5, 9),
      kernel("k", 2, 20, 9, 8),
    ),
  ],
  clang: () => [
    asJson(
      span("InstantiateClass", 0, 5, { args: { detail: "a<b>" } }),
      span("OptFunction", 5, 5, { args: { detail: "_Z1fi" } }),
    ),
  ],
  ninja: () => [
    Buffer.from("# ninja log v5\n0\t40\t17000000400\ta.o\taa\n5\t99\t17000001000\tb.o\tbb\n"),
  ],
  tracy: () => [...fixturesIn("tracy", /jsonl$/), tracyHost()],
  kui: () => [kuiTrace()],
  rustc: () => [8, 9].map(rustcProfile),
  weft: () => fixturesIn("weft", /\.weft$/),
  columns: () => [gpuStep(), kuiTrace(), asBytes(EXAMPLE)].map((bytes) => converted("weft", bytes)),
  perfetto: () => [
    perfetto.ANNOTATED,
    perfetto.LEGACY,
    perfettoSequence(),
    converted("perfetto", gpuStep()),
  ],
  xplane: () => [xplane.ON_GPU, xplane.ON_TPU],
  candle: () => [EXAMPLE],
  database: () => [NSIGHT, rocpd()].map((script) => database("PRAGMA page_size = 512;", script)),
  csv: () => [...fixturesIn("gpu", /\.csv$/), Buffer.from(statsOf())],
  waves: () => [rocprofv3(), rocprofv2(), legacy()].map(asTar),
};

/** From each reader's name to a function that gives its files, by their names. */
export const CORPUS = Object.fromEntries(
  Object.entries(READERS).map(([reader, make]) => [
    reader,
    () => Object.fromEntries(make().map((input, index) => [`seed-${index}`, asBytes(input)])),
  ]),
);
