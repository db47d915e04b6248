// The phases of a training step, as the parts of a bar.
import { sumOf } from "../../data/sum";
import type { Column } from "../../ui/data-table";
import { capitalized, formatShare } from "../../ui/format";
import { type Part, Stack } from "../../ui/stack";

/** In the order of a step, with the work that is in no phase last. */
export function phaseParts(phases: string[], phaseNs: number[]): Part[] {
  const [other, ...known] = phases.map((phase, index) => ({
    id: `phase-${phase}`,
    title: capitalized(phase),
    ns: phaseNs[index],
  }));
  return [...known, { ...other, title: "Other or unknown" }];
}

/** Bars on one scale, that of the longest, and their shares of the whole. */
export function phaseColumns<Row>(
  phases: string[],
  timesOf: (row: Row) => number[],
  { longestNs, wholeNs }: { longestNs: number; wholeNs: number },
): [Column<Row>, Column<Row>] {
  const sortKey = (row: Row) => sumOf(timesOf(row));
  return [
    {
      id: "phases",
      title: "By phase",
      explanation: "Its GPU time, split by the phase of the step",
      kind: "picture",
      show: (row) => <Stack parts={phaseParts(phases, timesOf(row))} wholeNs={longestNs} />,
      sortKey,
    },
    {
      id: "of-all",
      title: "Share",
      explanation: "Of all GPU time",
      show: (row) => formatShare(sortKey(row) / wholeNs),
      sortKey,
    },
  ];
}
