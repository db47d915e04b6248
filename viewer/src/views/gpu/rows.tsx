// GPU time by kernel, operator or annotation, and the values that annotations recorded.
import { useMemo } from "preact/hooks";
import { useReport } from "../../app/context";
import { useTimelineLinks } from "../../app/navigation";
import { SearchBox } from "../../app/search-box";
import type { Side } from "../../data/catalog";
import type { GpuPageRow, GpuSection } from "../../data/described";
import { Card } from "../../ui/card";
import { Choice } from "../../ui/controls";
import {
  type Column,
  countColumn,
  DataTable,
  durationColumn,
  figureColumn,
  numberColumn,
  shareColumn,
  textColumn,
} from "../../ui/data-table";
import { Bars, HistogramBars, Meter, Name } from "../../ui/figures";
import { formatCounted, formatShare } from "../../ui/format";
import { useKeptState } from "../../ui/hooks";
import { formatByteRate, formatFlopRate } from "./rates";

const TITLES = {
  kernels: "Kernels",
  operators: "Operators",
  shapes: "By shape",
  modules: "Modules",
  instances: "Instances",
  functions: "Functions",
  kinds: "Kinds",
  phases: "Phases",
  annotations: "Annotations",
};

export type Grouping = keyof typeof TITLES;

const FIGURE_SETS: [boolean, string][] = [
  [true, "Efficiency"],
  [false, "Durations"],
];

const nameColumn = (side: Side): Column<GpuPageRow> => ({
  ...textColumn("Name", "The work, or its owner", (row) => row.label),
  show: (row) => <Name of={{ name: row.label, side }} />,
});

const SHAPES = textColumn<GpuPageRow>("Shapes", "The operator's inputs", (row) => row.shapes);
const COMPLETED = countColumn<GpuPageRow>(
  "Completed",
  "Those with all their times",
  (row) => row.completed,
);

const SUMS: Column<GpuPageRow>[] = [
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
];

const DURATIONS: Column<GpuPageRow>[] = [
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

const EFFICIENCY: Column<GpuPageRow>[] = [
  {
    ...figureColumn(formatFlopRate)<GpuPageRow>(
      "FLOP/s",
      "Of its modelled work",
      (row) => row.flops_per_second,
    ),
    id: "compute-rate",
  },
  {
    ...figureColumn(formatByteRate)<GpuPageRow>(
      "Bytes/s",
      "That this work had to read and write",
      (row) => row.bytes_per_second,
    ),
    id: "memory-rate",
  },
  shareColumn("Of peak", "Of the roofline: the lower of the two limits", (row) => row.peak_share),
  { ...textColumn("Bound", "Which limit is the lower", (row) => row.bound), kind: undefined },
];

const MODELLED = shareColumn<GpuPageRow>(
  "Modelled",
  "The share of its time whose operations or bytes are known",
  (row) => row.modelled_share,
);

const isSeries = (row: GpuPageRow) => row.points !== undefined;

/** A grouping in which nothing has an owner, or a shape, says nothing new. */
function isWorthShowing(grouping: Grouping, rows: GpuPageRow[]) {
  const isOwned = (row: GpuPageRow) => !isSeries(row) && !/^\(no \w+\)$/.test(row.label);
  return grouping === "shapes"
    ? rows.some((row) => row.shapes !== null || row.flops)
    : rows.some(isOwned);
}

interface Props {
  section: GpuSection;
  grouping: Grouping;
  /** The roofline's row. */
  chosen: GpuPageRow | undefined;
  onGroup(grouping: Grouping): void;
}

export function Rows({ section, grouping, chosen, onGroup }: Props) {
  const { query } = useReport().state;
  const { showEvent } = useTimelineLinks();
  const [wantsEfficiency, setWantsEfficiency] = useKeptState("GPU efficiency", true);
  const options = (Object.entries(TITLES) as [Grouping, string][]).filter(([option]) =>
    isWorthShowing(option, section[option].rows),
  );
  const { rows: all, omitted } = section[grouping];
  const rows = useMemo(
    () =>
      all.filter((row) => !isSeries(row) && row.label.toLowerCase().includes(query.toLowerCase())),
    [all, query],
  );
  const hasEfficiency = section.shapes.rows.some(
    (row) => row.shapes !== null && row.modelled_share,
  );
  const isPartlyModelled = all.some((row) => (row.modelled_share ?? 1) < 0.9995);
  const efficiency = isPartlyModelled ? [...EFFICIENCY, MODELLED] : EFFICIENCY;
  const columns = [
    nameColumn(grouping === "kernels" ? "device" : "host"),
    ...(grouping === "shapes" ? [SHAPES] : []),
    countColumn<GpuPageRow>("Count", "Kernels, or instances of the operator", (row) => row.count),
    ...(rows.some((row) => row.completed < row.count) ? [COMPLETED] : []),
    ...SUMS,
    ...(hasEfficiency && wantsEfficiency ? efficiency : DURATIONS),
  ];
  return (
    <Card title="GPU time" note="a row leads to its longest work in the timeline">
      <div class="toolbar">
        <SearchBox status={formatCounted(rows.length, "name")} />
        {options.length > 1 && (
          <Choice label="Rows" options={options} value={grouping} onChange={onGroup} />
        )}
        <span class="spacer" />
        {omitted > 0 && <p class="notice">{formatCounted(omitted, "smaller row")} left out</p>}
        {hasEfficiency && (
          <Choice
            label="Figures"
            options={FIGURE_SETS}
            value={wantsEfficiency}
            onChange={setWantsEfficiency}
          />
        )}
      </div>
      <DataTable
        label="GPU time"
        columns={columns}
        rows={rows}
        sortedBy="gpu"
        mostRows={14}
        picked={chosen}
        onChoose={(row) => showEvent(row.event)}
      />
    </Card>
  );
}

function Values({ points = [] }: GpuPageRow) {
  const [lowest, highest] = [Math.min(0, ...points), Math.max(...points)];
  const heights = points.map((value) => (value - lowest) / (highest - lowest || 1));
  const padding = Array<number>(Math.max(48 - heights.length, 0)).fill(0);
  return <Bars heights={[...heights, ...padding]} side="device" gap={0.18} />;
}

const SERIES_COLUMNS: Column<GpuPageRow>[] = [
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
