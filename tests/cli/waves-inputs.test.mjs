// Thread traces as they really arrive: packed, reformatted, incomplete or damaged.
import assert from "node:assert/strict";
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  legacy,
  nameOf,
  rocprofv3,
  SOURCE,
  spelt,
  statsOf,
  WAVES,
  writeCapture,
} from "./captures.mjs";
import { span } from "./events.mjs";
import {
  assertHas,
  assertRefused,
  bytesFrom,
  columns,
  issuesOf,
  json,
  run,
  summary,
  text,
  writeFolder,
  writeTrace,
} from "./weft.mjs";

const FIRST = nameOf(WAVES[0]);
const waves = (...words) => json("waves", "--all", ...words);
const changed = (changes) => writeCapture({ ...rocprofv3(), ...changes });
const figures = ({ rows, waits, state_cycles, occupancy, counters, health }) => ({
  rows,
  waits,
  state_cycles,
  occupancy,
  counters,
  health,
});
const CLEAN = figures(waves(changed({})));
const sourceTexts = (...words) => waves(...words, "--group", "source").rows.map((row) => row.text);
const packed = (folder, names = ["."]) => bytesFrom("tar", ["-czf", "-", "-C", folder, ...names]);

function withFirstWave(change) {
  const files = rocprofv3();
  change(files[FIRST].wave);
  return writeCapture(files);
}

function withFirstName(name) {
  const files = rocprofv3();
  files["filenames.json"].wave_filenames[0][0][0][0][0] = name;
  return files;
}

test("an archive reads as its folder does, in any order of members", () => {
  const folder = writeFolder({ ...spelt(rocprofv3()), "stats_ui.csv": statsOf() });
  const names = readdirSync(folder).sort();
  assert.deepEqual(figures(waves(packed(folder, names))), CLEAN);
  assert.deepEqual(figures(waves(packed(folder, [...names].reverse()))), CLEAN);
  assert.deepEqual(figures(waves(...names.map((name) => join(folder, name)))), CLEAN);
  assertHas(waves(packed(writeCapture(legacy()))), { waves: 3, instructions: 45 });
});

test("a legacy wave whose times are unusable is counted", () => {
  const files = legacy();
  const first = Object.values(files).find((file) => file.cu_waves);
  first.cu_waves[0][2].unshift([9, 500, 400]);
  assert.equal(issuesOf(waves(writeCapture(files))).malformed_event, 1);
});

test("the current folder goes by its real name", () => {
  const cwd = join(writeFolder(spelt(rocprofv3(), "ui_dispatch_8")), "ui_dispatch_8");
  assert.match(run(["."], { cwd }).stdout, /^ui_dispatch_8\n/);
  assert.match(run(["waves", "."], { cwd }).stdout, /^Dispatch 8: /);
});

test("a wave's file may have any name, in an archive too", () => {
  const files = withFirstName("sub/first.json");
  const folder = writeCapture({ ...files, "sub/first.json": files[FIRST], [FIRST]: undefined });
  assert.deepEqual(figures(waves(folder)), CLEAN);
  assert.deepEqual(figures(waves(packed(folder))), CLEAN);
});

test("indented, marked and compressed files give the same result", () => {
  const respelt = (respell) =>
    writeCapture(
      Object.fromEntries(
        Object.entries(rocprofv3()).map(([name, value]) =>
          name.endsWith(".json") ? respell(name, value) : [name, value],
        ),
      ),
    );
  const windows = (name, value) => [
    name,
    `\ufeff${JSON.stringify(value, null, 2).replaceAll("\n", "\r\n")}\r\n`,
  ];
  assert.deepEqual(figures(waves(respelt(windows))), CLEAN);
  const zipped = respelt((name, value) => [`${name}.gz`, gzipSync(JSON.stringify(value))]);
  assert.deepEqual(figures(waves(zipped)), CLEAN);
});

test("the result is the same for any number of threads", () => {
  const many = Array.from({ length: 70 }, (_, number) => ({
    ...WAVES[0],
    number,
    begin: 9000 * number,
    passes: 1 + (number % 7),
  }));
  const folder = writeCapture(rocprofv3(many));
  const byWave = (jobs) => text("waves", folder, "--all", "--group", "wave", "--jobs", jobs);
  assert.equal(byWave(1), byWave(5));
  assertHas(waves(folder), { waves: 70, instructions: 70 * 3 + 280 * 6 });
});

test("other traces beside a capture are read, whatever their names", () => {
  const folder = writeFolder({
    ...spelt(rocprofv3(), "ui"),
    "ui/host.json": [span("a", 500, 1)],
    "other/code.json": [span("b", 501, 1)],
    "other/filenames.json": [span("c", 502, 1)],
  });
  assertHas(summary(folder), { duration_ns: 3000, span_count: 3, wave_count: 3 });
  assertHas(summary(packed(folder)), { span_count: 3, wave_count: 3 });
});

test("a missing wave is a loss, and the listing then disagrees", () => {
  for (const content of [undefined, "", "not JSON"]) {
    const answer = waves(changed({ [FIRST]: content }));
    assertHas(answer, { waves: 2, instructions: 30 });
    assert.deepEqual(issuesOf(answer), { missing_wave: 1, wave_totals_differ: 9 });
  }
});

test("without any wave file, the listing's totals are shown as such", () => {
  const answer = waves(changed(Object.fromEntries(WAVES.map((wave) => [nameOf(wave), undefined]))));
  assertHas(answer.dispatches[0], { totals_from: "listing", waves: 0, instructions: 45 });
  assert.deepEqual(issuesOf(answer), { missing_wave: 3 });
});

test("a listing that disagrees is noted, and the waves are believed", () => {
  const files = rocprofv3();
  files["code.json"].code[5][7] = 1;
  const answer = waves(writeCapture(files));
  assert.deepEqual([answer.rows, issuesOf(answer)], [CLEAN.rows, { wave_totals_differ: 1 }]);
});

test("lines are found by their ids and not their places", () => {
  const files = rocprofv3();
  files["code.json"].code.reverse();
  const byLine = (rows) => columns(rows, "line", "text", "hits").sort();
  assert.deepEqual(byLine(waves(writeCapture(files)).rows), byLine(CLEAN.rows));
});

test("optional parts may be absent", () => {
  for (const name of ["occupancy.json", "se0_perfcounter.json", "source_1_m.h", "code.json"]) {
    const answer = waves(changed({ [name]: undefined }));
    assert.deepEqual(issuesOf(answer), { missing_wave_part: 1 }, name);
    assertHas(answer.rows[0], { line: 5, latency_cycles: 1200 });
  }
  const files = rocprofv3();
  for (const wave of WAVES) {
    Object.assign(files[nameOf(wave)].wave, { timeline: undefined, waitcnt: undefined });
  }
  const answer = waves(writeCapture(files));
  assert.deepEqual([answer.waits, answer.state_cycles.wait], [CLEAN.waits, null]);
});

test("a part that is not what it should be is a loss", () => {
  for (const name of ["code.json", "occupancy.json"]) {
    assert.equal(issuesOf(waves(changed({ [name]: "Not found\n" }))).unreadable_file, 1);
  }
});

test("a capture with no waves explains itself", () => {
  const files = { ...rocprofv3([]), "code.json": { code: null } };
  assert.match(summary(writeCapture(files)).findings[0].message, /--att-target-cu/);
  assertHas(waves(writeCapture(files)), { waves: 0, rows: [] });
});

test("a wave that is cut keeps what came before the cut", () => {
  const whole = JSON.stringify(rocprofv3()[FIRST]);
  const answer = waves(changed({ [FIRST]: whole.slice(0, whole.indexOf("[1128,") + 3) }));
  assertHas(answer, { waves: 3, instructions: 34 });
  assert.equal(issuesOf(answer).truncated_file, 1);
});

test("any file may be cut anywhere", () => {
  for (const files of [rocprofv3(), legacy()]) {
    for (const [name, content] of Object.entries(spelt(files)).filter(([name]) =>
      name.endsWith(".json"),
    )) {
      for (const share of [0.1, 0.5, 0.9]) {
        const folder = writeFolder({
          ...spelt(files),
          [name]: content.slice(0, content.length * share),
        });
        const { status, stderr } = run(["view", folder, "-o", "-", "--strict"]);
        const expected = name.includes("wstates") ? [0] : name.includes("filenames") ? [1, 2] : [1];
        assert.ok(expected.includes(status), `${name} at ${share}: ${status}, ${stderr}`);
      }
    }
  }
});

test("bad rows and unmatched instructions are counted", () => {
  const answer = waves(
    withFirstWave(({ instructions }) => {
      instructions[0] = [1008, 1, "x", 4, 1];
      instructions[1][0] = 2 ** 52;
      instructions[2][4] = 0;
      instructions[3][4] = 777;
    }),
  );
  assertHas(answer, { instructions: 43, unmatched_instructions: 2 });
  assertHas(issuesOf(answer), { malformed_event: 1, time_out_of_range: 1, dangling_reference: 2 });
});

test("lost packets and unpaired occupancy are counted", () => {
  const occupancy = {
    0: [
      [5, 0, 0, 0, 0, 1],
      [9, 0, 0, 1, 1, 1],
    ],
    events: {
      0: [
        { kind: "event", type: 6 },
        { kind: "event", type: 4 },
      ],
    },
  };
  assert.deepEqual(issuesOf(waves(changed({ "occupancy.json": occupancy }))), {
    unclosed_span: 1,
    unmatched_end: 1,
    dropped_event: 1,
  });
});

test("no name leads outside the capture's folder", () => {
  const outside = writeCapture({ "wave.json": rocprofv3()[FIRST], "private.txt": SOURCE });
  for (const name of [
    "../wave.json",
    "a/../../wave.json",
    join(outside, "wave.json"),
    "link.json",
  ]) {
    const parent = writeFolder({
      ...spelt({ ...withFirstName(name), [FIRST]: undefined }, "ui"),
      ...spelt({ "wave.json": rocprofv3()[FIRST] }),
    });
    symlinkSync(join(outside, "wave.json"), join(parent, "ui/link.json"));
    const answer = waves(parent);
    assert.deepEqual([answer.waves, issuesOf(answer).unsafe_path], [2, 1], name);
  }
  const linked = changed({ "source_0_k.hip": undefined });
  symlinkSync(join(outside, "private.txt"), join(linked, "source_0_k.hip"));
  assert.equal(sourceTexts(linked)[0], null);
});

test("sources come from --source-root, and never from the path that a trace names", () => {
  const root = writeFolder({ "src/k.hip": SOURCE, "k.hip": "wrong\n".repeat(9) });
  const bare = (path) => {
    const files = { ...rocprofv3(), "snapshots.json": undefined };
    files["code.json"].code[5][3] = `${path}:6`;
    return writeCapture(files);
  };
  assert.equal(sourceTexts(bare("/build/src/k.hip"), "--source-root", root)[0], "statement 6;");
  assert.equal(sourceTexts(bare(join(root, "src/k.hip")))[0], null);
  const inner = writeFolder({ "unrelated.txt": "" });
  symlinkSync(join(root, "src"), join(inner, "src"));
  for (const path of ["/src/k.hip", `../${root.split("/").at(-1)}/src/k.hip`]) {
    assert.equal(sourceTexts(bare(path), "--source-root", inner)[0], null);
  }
  assertRefused(["waves", bare("k.hip"), "--source-root", "absent"], /takes a folder/);
});

test("a part alone, and a sampled profile, are refused with the remedy", () => {
  const folder = changed({});
  for (const name of [FIRST, "code.json", "filenames.json"]) {
    assertRefused([join(folder, name)], /give weft the whole folder/);
  }
  const index = { pc_sampling: true, thread_trace: false, version: "3.0.0", wave_filenames: null };
  assertRefused(
    [writeCapture({ "filenames.json": index, "code.json": rocprofv3()["code.json"] })],
    /PC-sampling/,
  );
});

test("a table of totals survives a spreadsheet, and its bad rows are counted", () => {
  const rowsOf = (csv) =>
    columns(waves(writeTrace(csv, "stats.csv")).rows, "line", "latency_cycles");
  const saved = `\ufeffMy kernel\r\n${statsOf()
    .replace(/"[^"]*"|,/g, (part) => (part === "," ? ";" : part))
    .replaceAll("\n", "\r\n")}`;
  assert.deepEqual(rowsOf(saved), rowsOf(statsOf()));
  assertRefused([writeTrace(statsOf().replace("Latency", "Other"))], /lacks one of the columns/);
  assertRefused([Buffer.from("Instruction,Hitcount,Latency\ns_nop,many,4\n")], /but no row with/);
  const damaged = waves(writeTrace(statsOf().replace("1200,1200", "many,1200"), "stats.csv"));
  assert.deepEqual([damaged.instructions, issuesOf(damaged)], [39, { malformed_event: 1 }]);
});
