// One device's allocations: those at its peak, those never freed, or all.
import { useMemo } from "preact/hooks";
import { useReport } from "../../app/context";
import { SearchBox } from "../../app/search-box";
import type { LogicalPlot } from "../../data/described";
import type { Allocation } from "../../data/evidence";
import { Card } from "../../ui/card";
import { Choice } from "../../ui/controls";
import {
  bytesColumn,
  type Column,
  DataTable,
  durationColumn,
  textColumn,
} from "../../ui/data-table";
import { asPercent, formatCount, formatCounted, formatDuration } from "../../ui/format";
import { useKeptState } from "../../ui/hooks";
import { useAnswer } from "../../ui/use-answer";

type Subset = "peak" | "kept" | "all";

const SUBSETS: [Subset, string][] = [
  ["peak", "Live at the peak"],
  ["kept", "Never freed"],
  ["all", "All"],
];

const SPAN = textColumn<Allocation>(
  "Allocated in",
  "The span that allocated it",
  (row) => row.span || null,
);
const NAME = textColumn<Allocation>("Name", "The tensors or the pool", (row) => row.name || null);
const CATEGORY = textColumn<Allocation>("Category", "What it holds", (row) => row.category || null);

const figureColumns = (wholeNs: number, peakNs: number): Column<Allocation>[] => [
  bytesColumn("Bytes", "Its logical size", (row) => row.bytes),
  durationColumn("From", "When it was allocated", (row) => row.startNs),
  {
    ...durationColumn(
      "Lifetime",
      "Until it was freed, or the trace ended",
      (row) => row.lifetimeNs,
    ),
    show: (row) => `${row.isFreed ? "" : "≥"}${formatDuration(row.lifetimeNs)}`,
  },
  {
    id: "life",
    title: "When",
    explanation: "Its life within the trace. The line is the peak",
    kind: "picture",
    show: (row) => (
      <span class="life" style={{ "--peak": asPercent(peakNs / wholeNs) }}>
        <span
          style={{
            left: asPercent(row.startNs / wholeNs),
            width: asPercent(row.lifetimeNs / wholeNs),
          }}
        />
      </span>
    ),
    sortKey: (row) => -row.startNs,
  },
];

export function Allocations({ device, index }: { device: LogicalPlot; index: number }) {
  const { source, state, summary, update } = useReport();
  const [subset, setSubset] = useKeptState<Subset>("allocations shown", "peak");
  const all = useAnswer("allocations", source.allocations).value;
  const own = useMemo(() => all?.filter((row) => row.device === index) ?? [], [all, index]);
  const rows = useMemo(() => {
    const query = state.query.toLowerCase();
    return own.filter(
      (row) =>
        ({ peak: row.isLiveAtPeak, kept: !row.isFreed, all: true })[subset] &&
        [row.name, row.category, row.span].some((text) => text.toLowerCase().includes(query)),
    );
  }, [own, subset, state.query]);
  const columns = [
    SPAN,
    ...(own.some((row) => row.name) ? [NAME] : []),
    ...(own.some((row) => row.category) ? [CATEGORY] : []),
    ...figureColumns(summary.duration_ns || 1, device.peak_at_ns),
  ];
  const omitted = all ? device.allocation_count - own.length : 0;
  return (
    <Card title="Allocations" note="a row selects the span that allocated it">
      <div class="toolbar" aria-busy={!all}>
        <SearchBox status={formatCounted(rows.length, "row")} />
        <Choice label="Allocations shown" options={SUBSETS} value={subset} onChange={setSubset} />
        <span class="spacer" />
        <output class="notice">
          {formatCounted(rows.length, "allocation")}
          {omitted > 0 && `; the report leaves out ${formatCount(omitted)} small ones`}
        </output>
      </div>
      <DataTable
        label="Allocations"
        columns={columns}
        rows={rows}
        sortedBy="bytes"
        mostRows={12}
        empty={state.query ? undefined : "There are none."}
        onChoose={({ event }) => update({ selection: event < 0 ? null : { kind: "event", event } })}
      />
    </Card>
  );
}
