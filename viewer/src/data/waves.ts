// Thread traces. Every time is in cycles of one shader engine's clock, and null is unknown.
// Lines, waves and files are referred to by their place in their dispatch's lists.
import { INSTRUCTION_TYPES, LINE_ROLES, WAVE_STATES } from "./described";

const inCapitals = <Word extends string>(word: Word) => word.toUpperCase() as Uppercase<Word>;

/** MATRIX is the page's own, for VALU on the matrix units. */
export const TYPES = [...INSTRUCTION_TYPES.map(inCapitals), "MATRIX"] as const;
export const ROLES = LINE_ROLES;
export const STATES = WAVE_STATES;

export type InstructionType = (typeof TYPES)[number];
export type WaveState = Exclude<(typeof STATES)[number], "empty">;

export interface Cost {
  hits: number | null;
  latency: number | null;
  stall: number | null;
  idle: number | null;
}

export interface Line {
  index: number;
  /** What the files and `weft waves` call it. */
  id: number;
  text: string;
  type: InstructionType;
  role: (typeof ROLES)[number];
  /** With any callers that it was inlined into. */
  location: string;
  file: number | null;
  fileLine: number;
  address: number | null;
  /** Over all waves, embedded or not. */
  cost: Cost;
}

export interface Wave {
  index: number;
  engine: number;
  unit: number | null;
  simd: number;
  slot: number;
  number: number;
  begin: number;
  end: number;
  notes: string;
  isEmbedded: boolean;
  instructions: number;
  /** Instructions that are on no line. */
  unmatched: number;
  latency: number;
  states: Record<WaveState, number> | null;
}

export interface Dependency {
  wait: number;
  memory: number;
}

export interface Dispatch {
  index: number;
  lines: Line[];
  files: { path: string; text: string | null }[];
  /** By engine, SIMD, slot and time. */
  waves: Wave[];
  engines: { id: number; begin: number; end: number }[];
  dependencies: Dependency[];
  loops: { head: number; branch: number }[];
}

/** Stretches of time in order of their starts: a wave's instructions, or its states. */
export interface Track {
  start: Float64Array;
  duration: Uint32Array;
  /** The latest end so far, which unlike the ends themselves never falls. */
  reach: Float64Array;
  /** A place in TYPES or STATES. */
  kind: Uint8Array;
  /**
   * The same at lower levels of detail. The first has cells of `cellCycles` from the first start,
   * and each of the others half as many. A cell is two bytes: its main kind, and how full it is.
   */
  cells: Uint8Array;
  cellCycles: number;
  levelStarts: number[];
  /** The few items that are long enough to be seen at those levels, longest first. */
  longest: Uint32Array;
}

/** Everything that one wave did. */
export interface WaveRun {
  dispatch: number;
  wave: number;
  tokens: Track;
  states: Track;
  stall: Uint32Array;
  /** -1 for none. */
  line: Int32Array;
  dependencies: Dependency[];
}

/** A value for each of some stretches of time, which are in order and do not overlap. */
export interface Curve {
  name: string;
  start: Float64Array;
  end: Float64Array;
  value: Float64Array;
}

export interface EnginePlots {
  states: Curve[];
  occupancy: Curve[];
  counters: Curve[];
  /** The compute unit that the counters are of. */
  sampledUnit: number | null;
}

/** The section "waves", which has the keys of `weft waves`. */
export interface WaveSection {
  dispatches: {
    dispatch: number;
    kernel: string | null;
    layout: string;
    clock_hz: number | null;
    waves: number | null;
    instructions: number | null;
    latency_cycles: number | null;
    stall_cycles: number | null;
    state_cycles: Record<WaveState, number | null>;
  }[];
  occupancy: {
    dispatch: number;
    se: number;
    waves: number;
    compute_units: number;
    peak_waves: number;
    mean_waves: number | null;
  }[];
  counters: { dispatch: number; name: string; total: number | null }[];
}

export interface WaveSource {
  waveDispatch(dispatch: number): Promise<Dispatch>;
  /** The waves must be embedded. */
  waveRuns(dispatch: number, waves: number[]): Promise<WaveRun[]>;
  wavePlots(dispatch: number, engine: number): Promise<EnginePlots>;
}
