// What lines cost in one wave, and when each of them ran.
import { firstWhere } from "../../data/search-sorted";
import type { Cost, Dispatch, WaveRun } from "../../data/waves";

export type Measure = "latency" | "stall" | "idle";

export interface WaveProfile {
  /** By line. */
  costs: Cost[];
  executions: number[][];
}

/** The gap before a token, from the wave's beginning or from all that came before it. */
export function idleBefore(dispatch: Dispatch, { wave, tokens }: WaveRun, token: number) {
  const { begin } = dispatch.waves[wave];
  return Math.max(tokens.start[token] - Math.max(tokens.reach[token - 1] ?? begin, begin), 0);
}

const profiles = new WeakMap<WaveRun, WaveProfile>();

export function profileOf(dispatch: Dispatch, run: WaveRun): WaveProfile {
  const known = profiles.get(run);
  if (known) {
    return known;
  }
  const executions = dispatch.lines.map((): number[] => []);
  run.line.forEach((line, token) => {
    executions[line]?.push(token);
  });
  const costs = executions.map((tokens, line) => {
    const sum = (pick: (token: number) => number) =>
      tokens.reduce((total, token) => total + pick(token), 0);
    return {
      hits: tokens.length,
      latency: sum((token) => run.tokens.duration[token]),
      stall: dispatch.lines[line].cost.stall === null ? null : sum((token) => run.stall[token]),
      idle: sum((token) => idleBefore(dispatch, run, token)),
    };
  });
  profiles.set(run, { costs, executions });
  return { costs, executions };
}

/** The execution of the same line that is `step` iterations away, wrapping around at the ends. */
export function iterationFrom(executions: number[], token: number, step: number) {
  return executions.at((executions.indexOf(token) + step) % executions.length) ?? token;
}

/** How many of the wave's instructions start before the cycle. */
export const tokensBefore = ({ tokens: { start } }: WaveRun, cycle: number) =>
  firstWhere(0, start.length, (token) => start[token] >= cycle);

export const largestOf = (values: (number | null)[]) =>
  values.reduce((most: number, value) => Math.max(most, value ?? 0), 0);
