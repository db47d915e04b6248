// What the GPU computed, and in which phase of the step.
import { useTimelineLinks } from "../../app/navigation";
import type { OwnerPictures, OwnerTimes } from "../../data/described";
import { sumOf } from "../../data/sum";
import { Card } from "../../ui/card";
import { countColumn, DataTable, durationColumn, textColumn } from "../../ui/data-table";
import { capitalized } from "../../ui/format";
import { Legend } from "../../ui/stack";
import { phaseColumns, phaseParts } from "./phases";

export function Kinds({ kinds, phases }: OwnerPictures) {
  const { showEvent } = useTimelineLinks();
  const totals = kinds.map((kind) => sumOf(kind.phase_ns));
  const [bars, share] = phaseColumns<OwnerTimes>(phases, (row) => row.phase_ns, {
    longestNs: Math.max(...totals),
    wholeNs: sumOf(totals),
  });
  const columns = [
    textColumn<OwnerTimes>("Kind", "What the work computes", (row) => capitalized(row.label)),
    bars,
    countColumn<OwnerTimes>("Kernels", "With copies and memsets", (row) => row.count),
    durationColumn<OwnerTimes>("GPU", "The sum of their durations", (row) => sumOf(row.phase_ns)),
    share,
  ];
  return (
    <Card title="Kinds and phases" note="a row leads to its longest work in the timeline">
      <Legend stacks={kinds.map((kind) => phaseParts(phases, kind.phase_ns))} />
      <DataTable
        label="Kinds and phases"
        columns={columns}
        rows={kinds}
        mostRows={kinds.length}
        onChoose={(row) => showEvent(row.event)}
      />
    </Card>
  );
}
