// GPU time by kernel, operator or annotation, and the values that annotations recorded.
import { useMemo } from "preact/hooks";
import { useReport } from "../../app/context";
import { useTimelineLinks } from "../../app/navigation";
import { SearchBox } from "../../app/search-box";
import type { Side } from "../../data/catalog";
import { Card } from "../../ui/card";
import { Choice } from "../../ui/controls";
import {
  type Column,
  countColumn,
  DataTable,
  durationColumn,
  numberColumn,
  textColumn,
} from "../../ui/data-table";
import { Bars, HistogramBars, Meter, Name } from "../../ui/figures";
import { formatCounted, formatShare } from "../../ui/format";
import { useKeptState } from "../../ui/hooks";
import type { GpuRow, GpuSection, Grouping } from "./section";

const TITLES: Record<Grouping, string> = {
  kernels: "Kernels",
  operators: "Operators",
  shapes: "By shape",
  annotations: "Annotations",
};

const nameColumn = (side: Side): Column<GpuRow> => ({
  ...textColumn("Name", "The work, or the host's span around its launch", (row) => row.label),
  show: (row) => <Name of={{ name: row.label, side }} />,
});

const SHAPES = textColumn<GpuRow>("Shapes", "The operator's inputs", (row) => row.shapes);
const COMPLETED = countColumn<GpuRow>(
  "Completed",
  "Those with all their times",
  (row) => row.completed,
);

const FIGURES: Column<GpuRow>[] = [
  durationColumn("GPU", "The sum of the durations on the device", (row) => row.gpu_ns),
  {
    id: "share",
    title: "Share",
    explanation: "Of the GPU time of all rows",
    show: (row) => (
      <>
        <Meter share={row.gpu_share ?? 0} side="device" />
        <span>{formatShare(row.gpu_share)}</span>
      </>
    ),
    sortKey: (row) => row.gpu_share ?? 0,
  },
  durationColumn("p50", "Half took no longer on the device", (row) => row.gpu_p50_ns),
  durationColumn("p99", "99% took no longer on the device", (row) => row.gpu_p99_ns),
  durationColumn("Max", "The longest on the device", (row) => row.gpu_max_ns),
  durationColumn(
    "CPU",
    "The host's time in the launches, or in the operators",
    (row) => row.cpu_ns,
  ),
  {
    id: "spread",
    title: "Spread",
    explanation: "GPU durations from shortest to longest, on a log scale. Sorts by max over p50",
    show: (row) => row.histogram.length > 0 && <HistogramBars bins={row.histogram} side="device" />,
    sortKey: (row) => (row.gpu_max_ns ?? 0) / (row.gpu_p50_ns || 1),
  },
];

const isSeries = (row: GpuRow) => row.points !== undefined;

/** A grouping in which nothing has an owner, or a shape, says nothing new. */
function isWorthShowing(grouping: Grouping, rows: GpuRow[]) {
  const isOwned = (row: GpuRow) => !isSeries(row) && !/^\(no \w+\)$/.test(row.label);
  return grouping === "shapes" ? rows.some((row) => row.shapes !== null) : rows.some(isOwned);
}

export function Rows(section: GpuSection) {
  const { query } = useReport().state;
  const { showEvent } = useTimelineLinks();
  const [grouping, setGrouping] = useKeptState<Grouping>("GPU grouping", "kernels");
  const options = (Object.entries(TITLES) as [Grouping, string][]).filter(([option]) =>
    isWorthShowing(option, section[option].rows),
  );
  const { rows: all, omitted } = section[grouping];
  const rows = useMemo(
    () =>
      all.filter((row) => !isSeries(row) && row.label.toLowerCase().includes(query.toLowerCase())),
    [all, query],
  );
  const columns = [
    nameColumn(grouping === "kernels" ? "device" : "host"),
    ...(grouping === "shapes" ? [SHAPES] : []),
    countColumn<GpuRow>("Count", "Kernels, or instances of the operator", (row) => row.count),
    ...(rows.some((row) => row.completed < row.count) ? [COMPLETED] : []),
    ...FIGURES,
  ];
  return (
    <Card title="GPU time" note="a row leads to its longest work in the timeline">
      <div class="toolbar">
        <SearchBox status={formatCounted(rows.length, "name")} />
        {options.length > 1 && (
          <Choice label="Rows" options={options} value={grouping} onChange={setGrouping} />
        )}
        <span class="spacer" />
        {omitted > 0 && <p class="notice">{formatCounted(omitted, "smaller row")} left out</p>}
      </div>
      <DataTable
        label="GPU time"
        columns={columns}
        rows={rows}
        sortedBy="gpu"
        mostRows={14}
        onChoose={(row) => showEvent(row.event)}
      />
    </Card>
  );
}

function Values({ points = [] }: GpuRow) {
  const [lowest, highest] = [Math.min(0, ...points), Math.max(...points)];
  const heights = points.map((value) => (value - lowest) / (highest - lowest || 1));
  const padding = Array<number>(Math.max(48 - heights.length, 0)).fill(0);
  return <Bars heights={[...heights, ...padding]} side="device" gap={0.18} />;
}

const SERIES_COLUMNS: Column<GpuRow>[] = [
  textColumn("Annotation", "Its name", (row) => row.label),
  {
    id: "values",
    title: "Values",
    explanation: "In order of time",
    kind: "picture",
    show: (row) => <Values {...row} />,
    sortKey: (row) => row.count,
  },
  numberColumn("Context", "The GPU context", (row) => row.context ?? null),
  countColumn("Count", "How many values were recorded", (row) => row.count),
  numberColumn("Min", "The smallest value", (row) => row.annotation_min),
  numberColumn("Max", "The largest value", (row) => row.annotation_max),
  numberColumn("Last", "The latest value", (row) => row.annotation_last),
];

export function Series({ annotations }: GpuSection) {
  const { update } = useReport();
  const rows = useMemo(() => annotations.rows.filter(isSeries), [annotations]);
  return rows.length === 0 ? null : (
    <Card title="Annotation series" note="each is a counter in the timeline">
      <DataTable
        label="Annotation series"
        columns={SERIES_COLUMNS}
        rows={rows}
        mostRows={8}
        onChoose={() => update({ view: "timeline", selection: null, window: null })}
      />
    </Card>
  );
}
