// The section "diff": what `weft diff --format json` prints, and the call tree of both sides.
import { useMemo } from "preact/hooks";
import { useReport, useSection } from "../../app/context";
import type { Side } from "../../data/catalog";
import { formatBytes, formatDuration } from "../../ui/format";

export type Verdict = "slower" | "faster" | "same" | "inconclusive" | "larger" | "smaller";

type Figures<Unit extends string> = Record<`${"before" | "after"}_${Unit}`, number> &
  Record<`change_${"low" | "high"}_${Unit}`, number | null> &
  Record<`${"before" | "after"}_samples_${Unit}`, number[]>;

interface Facts {
  name: string;
  kind: "total" | "span";
  side: Side;
  per: "run" | "step" | "frame" | "run_outside_steps";
  verdict: Verdict;
  change_share: number | null;
  share_of_whole?: number;
  fails_gate?: boolean;
  before_count?: number | null;
  after_count?: number | null;
  calls?: "same" | "new" | "gone" | "more" | "fewer" | null;
  explained_by?: string | null;
}

export interface CallPath {
  name: string;
  side: Side;
  parent: number;
  before_ns: number;
  after_ns: number;
}

export interface DiffSection {
  verdict: "slower" | "faster" | "same" | "inconclusive";
  gate: "passed" | "failed" | "undecided" | null;
  fail_over_share: number | null;
  headline: string;
  explanation: string;
  method: string;
  reasons: { code: string; message: string; remedy: string }[];
  samples: "runs" | "steps" | "none";
  before: { path: string }[];
  after: { path: string }[];
  totals: (Facts & Figures<"ns">)[];
  memory: (Pick<Facts, "name" | "verdict" | "change_share"> & Figures<"bytes">) | null;
  rows: (Facts & Figures<"ns">)[];
  omitted_rows: number;
  paths: CallPath[];
  omitted_paths: number;
}

/** A row in whichever unit it has. */
export interface Row extends Facts {
  id: string;
  before: number;
  after: number;
  /** Of the change. Null if it was not tested; an end without a bound is infinite. */
  interval: [low: number, high: number] | null;
  samples: [before: number[], after: number[]];
  format(amount: number): string;
}

export interface Comparison {
  section: DiffSection;
  totals: Row[];
  rows: Row[];
}

export const idOf = ({ kind, per, side, name }: Pick<Facts, "kind" | "per" | "side" | "name">) =>
  `${kind} ${per} ${side} ${name}`;

function rowOf<Unit extends "ns" | "bytes">(facts: Facts, figures: Figures<Unit>, unit: Unit): Row {
  const read = <Value>(key: string) => Reflect.get(figures, `${key}_${unit}`) as Value;
  const bound = (end: string, otherwise: number) => read<number | null>(end) ?? otherwise;
  return {
    ...facts,
    id: idOf(facts),
    before: read("before"),
    after: read("after"),
    interval:
      read("change_low") === null
        ? null
        : [bound("change_low", -Infinity), bound("change_high", Infinity)],
    samples: [read("before_samples"), read("after_samples")],
    format: unit === "ns" ? formatDuration : (bytes) => formatBytes(Math.round(bytes)),
  };
}

function compare(section: DiffSection): Comparison {
  const timed = (rows: DiffSection["rows"]) => rows.map((row) => rowOf(row, row, "ns"));
  const totals = timed(section.totals);
  const { memory } = section;
  if (memory) {
    totals.push(rowOf({ ...memory, kind: "total", side: "host", per: "run" }, memory, "bytes"));
  }
  return { section, totals, rows: timed(section.rows) };
}

/** Whether it was tested, and no change was found. */
export const isWithinNoise = (row?: Row) =>
  row?.interval != null && (row.verdict === "same" || row.verdict === "inconclusive");

export function useComparison() {
  const section = useSection<DiffSection>("diff");
  return useMemo(() => section && compare(section), [section]);
}

/** The id of the selected row, and the way to select another. */
export function useSelectedRow() {
  const { state, update } = useReport();
  const { selection } = state;
  return [
    selection?.kind === "item" && selection.view === "diff" ? selection.id : null,
    (id: string | null) =>
      update({ selection: id === null ? null : { kind: "item", view: "diff", id } }),
  ] as const;
}
