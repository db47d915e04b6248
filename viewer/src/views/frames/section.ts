// The section that src/report/frames.c writes. Its keys are those of `weft frames`.
import { firstWhere } from "../../data/search-sorted";
import { formatShare } from "../../ui/format";
import type { Theme } from "../../ui/palette";

export interface Spread {
  count: number;
  mean_ns: number | null;
  p50_ns: number | null;
  p95_ns: number | null;
  max_ns: number | null;
}

export type NamedSpread = Spread & { name: string };
export type Verdict = "late" | "blocked" | "slow" | "waited" | "wasted" | "burn" | "fine";

export interface FramesSection {
  origin: "frames" | "steps" | "spans";
  frame_count: number;
  budget_ns: number | null;
  over_budget: number | null;
  per_second: number | null;
  verdicts: Record<Verdict, number>;
  work: Spread;
  pacing: Spread;
  phases: NamedSpread[];
  input_path: NamedSpread[];
  causes: { name: string; count: number }[];
  holders: { name: string; count: number }[];
  counters: { name: string; kind: string; mean: number; min: number; max: number }[];
  /** A frame is known by its position in these. */
  columns: {
    frame: number[];
    start_ns: number[];
    core_ns: (number | null)[];
    work_ns: (number | null)[];
    gap_ns: number[];
    verdict: (Verdict | null)[];
  };
  reasons: [position: number, reason: string][];
}

// Without a budget, a frame is slow if it takes this many times the median.
const SLOW_RATIO = 1.5;

/** The higher rank shows where several frames share a pixel. Those above 2 held a frame up. */
export const VERDICTS: Record<Verdict | "none", { rank: number } & Record<Theme, string>> = {
  late: { rank: 6, light: "#a23fc4", dark: "#cf8bea" },
  blocked: { rank: 5, light: "#8a5a2b", dark: "#c79a6b" },
  slow: { rank: 4, light: "#d93f45", dark: "#f2777c" },
  waited: { rank: 3, light: "#e09a12", dark: "#e6b450" },
  wasted: { rank: 2, light: "#a6abb8", dark: "#687083" },
  burn: { rank: 1, light: "#4db5c6", dark: "#2f9fb1" },
  fine: { rank: 0, light: "#6ab88f", dark: "#3f8f68" },
  none: { rank: 0, light: "#8da2e3", dark: "#6f84c9" },
};

export const styleAt = ({ columns }: FramesSection, position: number) =>
  VERDICTS[columns.verdict[position] ?? "none"];

export function isSlow(section: FramesSection, position: number) {
  const isUnusual =
    (section.columns.work_ns[position] ?? 0) >= SLOW_RATIO * (section.work.p50_ns || Infinity);
  return styleAt(section, position).rank > 2 || (section.budget_ns === null && isUnusual);
}

export const nounOf = ({ origin }: FramesSection) => (origin === "steps" ? "Step" : "Frame");

export function reasonAt(section: FramesSection, position: number) {
  const workNs = section.columns.work_ns[position];
  const plain: Partial<Record<Verdict | "none", string>> = {
    fine: `${formatShare((workNs ?? 0) / (section.budget_ns ?? 0))} of the budget`,
    wasted: "it drew nothing new",
    burn: "one of a long run without input",
    none: workNs === null ? "it never finished" : "",
  };
  const index = firstWhere(0, section.reasons.length, (at) => section.reasons[at][0] >= position);
  const [at, reason] = section.reasons[index] ?? [];
  return (at === position ? reason : plain[section.columns.verdict[position] ?? "none"]) ?? "";
}

/** With its gap if that is where it was held up. In nanoseconds from the trace's start. */
export function timeAt({ columns }: FramesSection, position: number): [number, number] {
  const startNs = columns.start_ns[position];
  const isInGap = columns.verdict[position] === "late" || columns.verdict[position] === "blocked";
  return [
    startNs - (isInGap ? columns.gap_ns[position] : 0),
    startNs + Math.max(columns.work_ns[position] ?? 0, 1),
  ];
}
