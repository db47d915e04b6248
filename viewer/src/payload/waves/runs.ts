// Unpacks the waves that src/report/wave_packs.c writes.
import { ROLES, TYPES, type WaveRun } from "../../data/waves";
import type { Columns } from "../columns";
import type { Payload } from "../payload";
import { makeTrack } from "./track";

const MATRIX_ROLE = ROLES.indexOf("matrix");
const MATRIX_TYPE = TYPES.indexOf("MATRIX");

/** Gives the wave's own part of a column, whose lengths are in the column `wave.TABLE`. */
function slicer(pack: Columns, wave: number, table: string) {
  const place = pack.numbers("wave.index").indexOf(wave);
  const counts = pack.numbers(`wave.${table}`);
  const first = counts.subarray(0, place).reduce((sum, count) => sum + count, 0);
  return (column: string) => pack.numbers(column).subarray(first, first + counts[place]);
}

function readInstructions(pack: Columns, wave: number, begin: number, roles: Float64Array) {
  const own = slicer(pack, wave, "instructions");
  const [gap, rest, step] = ["gap", "rest", "step"].map(own);
  const stall = new Uint32Array(own("stall"));
  const kind = new Uint8Array(own("type"));
  const start = new Float64Array(gap.length);
  const duration = new Uint32Array(gap.length);
  const line = new Int32Array(gap.length);
  for (let token = 0, end = begin, at = 0; token < gap.length; token++) {
    start[token] = end + gap[token];
    duration[token] = stall[token] + rest[token];
    end = start[token] + duration[token];
    at += step[token];
    line[token] = at;
    kind[token] = at >= 0 && roles[at] === MATRIX_ROLE ? MATRIX_TYPE : kind[token];
  }
  return { tokens: makeTrack({ start, duration, kind }), stall, line };
}

function readStates(pack: Columns, wave: number, begin: number) {
  const own = slicer(pack, wave, "segments");
  const duration = new Uint32Array(own("cycles"));
  const start = new Float64Array(duration.length);
  for (let segment = 0, cycle = begin; segment < start.length; cycle += duration[segment++]) {
    start[segment] = cycle;
  }
  return makeTrack({ start, duration, kind: new Uint8Array(own("state")) });
}

export async function readRuns({ blocks }: Payload, dispatch: number, waves: number[]) {
  const listing = await blocks.get(`waves.${dispatch}`);
  const readRun = async (wave: number): Promise<WaveRun> => {
    const pack = await blocks.get(`waves.${dispatch}.pack.${listing.numbers("wave.pack")[wave]}`);
    const begin = listing.numbers("wave.begin")[wave];
    const [waits, memory] = ["dependency.wait", "dependency.memory"].map(
      slicer(pack, wave, "dependencies"),
    );
    return {
      dispatch,
      wave,
      ...readInstructions(pack, wave, begin, listing.numbers("line.role")),
      states: readStates(pack, wave, begin),
      dependencies: Array.from(waits, (wait, pair) => ({ wait, memory: memory[pair] })),
    };
  };
  return Promise.all(waves.map(readRun));
}
