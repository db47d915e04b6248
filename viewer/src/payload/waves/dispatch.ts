// Reads the block that src/report/waves.c writes for each dispatch.
import { type Dispatch, type Line, ROLES, TYPES, type Wave } from "../../data/waves";
import type { Columns } from "../columns";
import type { Payload } from "../payload";

export const known = (figure: number) => (figure < 0 ? null : figure);

function readLines(block: Columns, strings: string[]): Line[] {
  return block
    .records(
      "line.",
      "id",
      "text",
      "location",
      "file",
      "file_line",
      "address",
      "type",
      "role",
      "hits",
      "latency",
      "stall",
      "idle",
    )
    .map((line, index) => ({
      index,
      id: line.id,
      text: strings[line.text],
      type: ROLES[line.role] === "matrix" ? "MATRIX" : TYPES[line.type],
      role: ROLES[line.role],
      location: strings[line.location],
      file: known(line.file),
      fileLine: line.file_line,
      address: known(line.address),
      cost: {
        hits: known(line.hits),
        latency: known(line.latency),
        stall: known(line.stall),
        idle: known(line.idle),
      },
    }));
}

function readWaves(block: Columns, strings: string[]): Wave[] {
  const states = block.records("wave.", "idle", "exec", "wait", "stall");
  return block
    .records(
      "wave.",
      "engine",
      "unit",
      "simd",
      "slot",
      "number",
      "begin",
      "end",
      "notes",
      "pack",
      "hits",
      "latency",
      "unmatched",
    )
    .map(({ pack, hits, ...wave }, index) => ({
      ...wave,
      index,
      unit: known(wave.unit),
      notes: strings[wave.notes],
      isEmbedded: pack >= 0,
      instructions: hits,
      states: states[index].exec < 0 ? null : states[index],
    }));
}

export async function readDispatch({ blocks }: Payload, index: number): Promise<Dispatch> {
  const block = await blocks.get(`waves.${index}`);
  const strings = block.strings("strings");
  return {
    index,
    lines: readLines(block, strings),
    waves: readWaves(block, strings),
    files: block
      .records("file.", "path", "text")
      .map(({ path, text }) => ({ path: strings[path], text: strings[text] ?? null })),
    engines: block.records("engine.", "id", "begin", "end"),
    dependencies: block.records("dependency.", "wait", "memory"),
    loops: block.records("loop.", "head", "branch"),
  };
}
