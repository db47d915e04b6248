// The rows of the section "diff", in one shape for times and for memory.
import { useMemo } from "preact/hooks";
import { useReport, useSection } from "../../app/context";
import type { DiffMemory, DiffRow, DiffSection } from "../../data/described";
import { formatBytes, formatDuration } from "../../ui/format";

export type Verdict = DiffRow["verdict"] | DiffMemory["verdict"];

/** Memory has none of the keys that are optional here. */
type Facts = Pick<DiffRow, "name" | "kind" | "side" | "per" | "change_share"> &
  Partial<Omit<DiffRow, "verdict">> & { verdict: Verdict };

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

function rowOf(facts: Facts, unit: "ns" | "bytes"): Row {
  const read = <Value>(key: string) => Reflect.get(facts, `${key}_${unit}`) as Value;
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
  const timed = (rows: DiffRow[]) => rows.map((row) => rowOf(row, "ns"));
  const totals = timed(section.totals);
  const { memory } = section;
  if (memory) {
    totals.push(rowOf({ ...memory, kind: "total", side: "host", per: "run" }, "bytes"));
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
