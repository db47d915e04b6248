// The Memory view: logical bytes over time and what was live at the peak. Physical samples stand apart.
import { useMemo } from "preact/hooks";
import { useReport, useSection } from "../../app/context";
import type { LogicalPlot, MemoryPlots, PhysicalPlot } from "../../data/described";
import { Card, Page } from "../../ui/card";
import { Choice } from "../../ui/controls";
import { type Figure, Figures } from "../../ui/figures";
import { formatBytes, formatCount, formatCounted, formatExact, shortName } from "../../ui/format";
import { useKeptState } from "../../ui/hooks";
import { Level, LevelNote } from "../../ui/level";
import { CATEGORY_COLORS, type Theme } from "../../ui/palette";
import { useTheme } from "../../ui/use-theme";
import { Allocations } from "./allocations";
import { type Band, StepChart, type Steps } from "./chart";

const MOST_DEVICE_BUTTONS = 4;

function stepsOf(device: LogicalPlot, endNs: number, theme: Theme): Steps {
  const { neutral, hues } = CATEGORY_COLORS[theme];
  const last = device.points[device.points.length - 1];
  const points = [...device.points, [Math.max(endNs, last[0]), ...last.slice(1)]];
  const rest = points.map(([, live, ...parts]) =>
    Math.max(
      parts.reduce((a, b) => a - b, live),
      0,
    ),
  );
  const bands = device.categories.map(
    (name, band): Band => ({
      name: device.categories.length === 1 && name === "(no category)" ? "Itemised" : name,
      color: hues[band],
      values: points.map((point) => point[2 + band]),
    }),
  );
  if (rest.some((bytes) => bytes > 0)) {
    bands.unshift({ name: "Not itemised", color: neutral, values: rest });
  }
  const peak = { atNs: device.peak_at_ns, bytes: device.peak_bytes };
  return { timesNs: points.map(([ns]) => ns), bands, isStacked: true, peak };
}

function figuresOf(device: LogicalPlot): Figure[] {
  const before = device.before_recording_bytes;
  const reserved = device.peak_reserved_bytes;
  return [
    {
      title: "Peak",
      value: formatBytes(device.peak_bytes),
      note: `${formatCount(device.peak_bytes)} bytes, at ${formatExact(device.peak_at_ns)}`,
    },
    {
      title: "Before the recording",
      value: before === null ? "Unknown" : formatBytes(before),
      note:
        before === null
          ? "so it is in no figure here"
          : before > 0
            ? "counted, but not itemised"
            : "nothing was missed",
    },
    {
      title: "Never freed",
      value: formatBytes(device.never_freed_bytes),
      note: `in ${formatCounted(device.never_freed_count, "allocation")}`,
    },
    {
      title: "Allocated in all",
      value: formatBytes(device.allocated_bytes),
      note: `in ${formatCounted(device.allocation_count, "allocation")}`,
    },
    reserved !== null && {
      title: "Reserved",
      value: formatBytes(reserved),
      note: "the allocator's most",
    },
  ].filter((figure) => figure !== false);
}

function remarksOn(device: LogicalPlot) {
  return [
    device.before_recording_bytes &&
      `${formatCount(device.before_recording_bytes)} bytes were allocated before the recording began, and are not itemised.`,
    device.paired_by_size &&
      "The file has no addresses, so each free was paired with the latest allocation of its size.",
  ].filter(Boolean);
}

function DevicePicker(props: {
  devices: LogicalPlot[];
  index: number;
  onChange(index: number): void;
}) {
  const options = props.devices.map(({ device }, index): [number, string] => [
    index,
    shortName(device),
  ]);
  return options.length <= MOST_DEVICE_BUTTONS ? (
    <Choice label="Device" options={options} value={props.index} onChange={props.onChange} />
  ) : (
    <select
      class="button"
      aria-label="Device"
      value={props.index}
      onChange={({ currentTarget }) => props.onChange(currentTarget.selectedIndex)}
    >
      {options.map(([index, name]) => (
        <option key={index} value={index}>
          {name}
        </option>
      ))}
    </select>
  );
}

function Logical({ devices }: { devices: LogicalPlot[] }) {
  const { summary } = useReport();
  const theme = useTheme();
  const peaks = devices.map(({ peak_bytes }) => peak_bytes);
  const [index, setIndex] = useKeptState("memory device", peaks.indexOf(Math.max(...peaks)));
  const device = devices[index];
  const coverage = summary.coverage.logical_memory;
  const isRestated = device.before_recording_bytes && coverage.reason?.includes("not itemised");
  const name = shortName(device.device);
  const steps = useMemo(() => stepsOf(device, summary.duration_ns, theme), [device, theme]);
  return (
    <>
      <div class="page-heading">
        <h1>Logical memory on {name}</h1>
        {devices.length > 1 && <DevicePicker devices={devices} index={index} onChange={setIndex} />}
      </div>
      <LevelNote
        coverage={isRestated ? { ...coverage, reason: "" } : coverage}
        remarks={remarksOn(device).join(" ")}
      />
      <section class="card headline" aria-label="Headline figures">
        <Figures figures={figuresOf(device)} />
      </section>
      <Card
        title="Live bytes"
        note={`drag to zoom${device.timeline_is_thinned ? "; thinned, keeping the highest points" : ""}`}
      >
        <StepChart
          steps={steps}
          height={260}
          label={`Live bytes on ${name}, peaking at ${formatBytes(device.peak_bytes)}`}
        />
      </Card>
      <Allocations device={device} index={index} />
    </>
  );
}

function Samples({ device }: { device: PhysicalPlot }) {
  const theme = useTheme();
  const { hues } = CATEGORY_COLORS[theme];
  const name = shortName(device.device);
  const steps = useMemo((): Steps => {
    const { points, peak_bytes: bytes, peak_at_ns: atNs } = device;
    const bands = [
      { name: "Used", color: hues[2], values: points.map((point) => point[1]) },
      { name: "Reserved", color: hues[1], values: points.map((point) => point[2]), isDashed: true },
    ].filter(({ values }) => values.some((value) => value !== null));
    const peak = bytes === null || atNs === null ? null : { atNs, bytes };
    return { timesNs: points.map(([ns]) => ns ?? 0), bands, isStacked: false, peak };
  }, [device, theme]);
  const figures: [string, number | null][] = [
    ["Most used", device.peak_bytes],
    ["Most reserved", device.peak_reserved_bytes],
    ["Least free", device.min_free_bytes],
    ["Capacity", device.capacity_bytes],
  ];
  return (
    <div class="samples">
      <dl class="facts">
        <dt>Device</dt>
        <dd>
          <strong>{name}</strong>{" "}
          <span class="muted">{formatCounted(device.sample_count, "sample")}</span>
        </dd>
        {figures.map(([term, bytes]) => (
          <>
            <dt>{term}</dt>
            <dd class={bytes === null ? "muted" : ""}>
              {bytes === null ? "not sampled" : formatBytes(bytes)}
            </dd>
          </>
        ))}
      </dl>
      {device.points.length > 1 && steps.bands.length > 0 && (
        <StepChart steps={steps} height={140} label={`Physical memory on ${name}`} />
      )}
    </div>
  );
}

export function Memory() {
  const { logical_memory: logical, physical_memory: physical } = useReport().summary.coverage;
  const section = useSection<MemoryPlots>("memory");
  if (!section) {
    return <div class="loading" aria-busy />;
  }
  return (
    <Page>
      {section.logical.length > 0 ? (
        <Logical devices={section.logical} />
      ) : (
        <>
          <h1>Logical memory</h1>
          <LevelNote coverage={logical} />
        </>
      )}
      <Card
        title="Physical memory"
        note="what the system or a driver reported, never added to logical bytes"
      >
        {physical.level !== "complete" && (
          <p class="level-line">
            <Level level={physical.level} />{" "}
            <span>
              {physical.reason} <span class="muted">{physical.remedy}</span>
            </span>
          </p>
        )}
        {section.physical.map((device) => (
          <Samples key={device.device} device={device} />
        ))}
      </Card>
    </Page>
  );
}
