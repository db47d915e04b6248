// Compressed input that is endless, or whose parts straddle the buffer that it is read through.
import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { crc32, gzipSync } from "node:zlib";
import { LAYOUTS, SMALL, SMALL_TIMES, textsOf } from "./events.mjs";
import { IS_SANITIZED } from "./recorder.mjs";
import {
  assertRefused,
  assertTop,
  bytesFrom,
  top,
  writeFolder,
  writeTrace,
  zstd,
} from "./weft.mjs";

const MEBIBYTE = 1 << 20;
const BUFFER = 64 << 10;
const LINES = Buffer.from(LAYOUTS["JSON lines"](textsOf(SMALL)));
const [FIRST, SECOND] = [LINES.subarray(0, 20), LINES.subarray(20)];
const repeated = (bytes, count) => Buffer.concat(Array(count).fill(bytes));

const EVENT = `{"traceEvents":[{"ph":"X","pid":1,"tid":1,"ts":0,"dur":1,`;

/** The header of a tar member of 8 GB. */
function tarHeader() {
  const cwd = writeFolder({ "a.json": "" });
  const header = bytesFrom("tar", ["-cf-", "a.json"], { cwd }).subarray(0, 512);
  header.write("77777777777", 124);
  header.fill(" ", 148, 156);
  const sum = header.reduce((total, byte) => total + byte, 0);
  header.write(`${sum.toString(8).padStart(6, "0")}\0`, 148);
  return header;
}

const ENDLESS = {
  string: [`${EVENT}"name":"`, "x"],
  "string of escapes": [`${EVENT}"name":"`, '{\\"x'],
  key: [`${EVENT}"`, "x"],
  number: [`${EVENT}"id":`, "1"],
  array: [`${EVENT}"args":{"a":[`, "1,"],
  space: [EVENT, " "],
  "member beside the events": [`{"otherData":"`, "x"],
  "line of JSON": [`{"ph":"M","pid":1}\n{"ph":"X","name":"`, "x"],
  "line of a Ninja log": ["# ninja log v5\n0\t1\t2\t", "x"],
  "field of a protobuf": [Buffer.from("0a0250010a80808080255a", "hex"), "x"],
  "member of an archive": [Buffer.concat([tarHeader(), Buffer.from(`${EVENT}"name":"`)]), "x"],
};

for (const [kind, [start, filling]] of Object.entries(ENDLESS)) {
  test(`10 GB of one ${kind} is refused at its start`, () => {
    for (const pack of [gzipSync, zstd]) {
      const piece = pack(Buffer.alloc(10 * MEBIBYTE, filling));
      const path = writeTrace(Buffer.concat([pack(Buffer.from(start)), repeated(piece, 1000)]));
      const began = Date.now();
      assertRefused([path], /_limit/);
      // The promise is 2 s. This leaves room for a busy machine, and none for reading it all.
      assert.ok(IS_SANITIZED || Date.now() - began < 10_000);
    }
  });
}

test("repetition that holds events is read to its end", () => {
  const event = `{"ph":"X","name":"a","pid":1,"tid":1,"ts":0,"dur":0}\n`.padEnd(MEBIBYTE);
  assert.equal(top(repeated(gzipSync(event), 400)).rows[0].count, 400);
});

const little = (value, size) => Buffer.from(new Uint32Array([value]).buffer, 0, size);

/** A gzip member with every optional field. */
function gzipWithFields(content, extraLength) {
  const plain = gzipSync(content);
  const fields = [
    little(extraLength, 2),
    Buffer.alloc(extraLength, 1),
    Buffer.from("name\0note\0"),
  ];
  const header = Buffer.concat([plain.subarray(0, 10), ...fields]);
  header[3] = 0x1e;
  return Buffer.concat([header, little(crc32(header), 2), plain.subarray(10)]);
}

test("a gzip header or trailer may straddle the buffer at any byte", () => {
  const second = gzipWithFields(SECOND, 3);
  const shortest = gzipWithFields(FIRST, 0).length;
  for (let before = -shortest + 1; before <= 32; before++) {
    const first = gzipWithFields(FIRST, BUFFER - before - shortest);
    assertTop([Buffer.concat([first, second])], SMALL_TIMES);
  }
});

test("a zstd header, or trailing data, may straddle the buffer at any byte", () => {
  const skipped = (length) =>
    Buffer.concat([little(0x184d2a50, 4), little(length - 8, 4), Buffer.alloc(length - 8)]);
  const [first, second, whole] = [FIRST, SECOND, LINES].map((part) => zstd(part));
  for (let before = 0; before <= 20; before++) {
    const padded = (frame) => [frame, skipped(BUFFER - before - frame.length)];
    assertTop([Buffer.concat([...padded(first), skipped(8), second])], SMALL_TIMES);
    const trailed = Buffer.concat([...padded(whole), Buffer.from("(not a frame, but some words)")]);
    assertTop([trailed], SMALL_TIMES, { trailing_data: 1 });
  }
});

test("a large file of zeros beside a trace does not stop its archive", () => {
  const cwd = writeFolder({ core: "", "trace.json": LINES });
  truncateSync(join(cwd, "core"), 400 * MEBIBYTE);
  for (const packer of ["gzip -1", "zstd"]) {
    const archive = bytesFrom("sh", ["-c", `tar -cf - core trace.json | ${packer}`], { cwd });
    assertTop([archive], SMALL_TIMES, { skipped_file: 1 });
  }
});
