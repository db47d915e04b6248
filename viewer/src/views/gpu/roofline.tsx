// How near each operator, at each of its shapes, came to what the device can do.
import { useMemo } from "preact/hooks";
import { useTimelineLinks } from "../../app/navigation";
import type { DevicePeaks, GpuPageRow, GpuSection } from "../../data/described";
import { sumOf } from "../../data/sum";
import { Card } from "../../ui/card";
import { Button } from "../../ui/controls";
import { formatCount, formatDuration, formatNumber, formatShare, shortName } from "../../ui/format";
import { formatByteRate, formatFlopRate } from "./rates";
import { pointsOf, type RooflinePoint, roofsOf } from "./roofline-layout";
import { RooflinePlot } from "./roofline-plot";

const LEAST_MENTIONED_SHARE = 0.01;

const BOUNDS = [
  ["compute", "Limited by compute"],
  ["memory", "Limited by memory"],
  [null, "Limit unknown"],
] as const;

function Bounds({ points }: { points: RooflinePoint[] }) {
  return (
    <ul class="legend">
      {BOUNDS.map(([bound, title]) => {
        const ns = sumOf(points.map(({ row }) => (row.bound === bound ? (row.gpu_ns ?? 0) : 0)));
        return ns === 0 ? null : (
          <li key={title}>
            <span class={`swatch bound-${bound}`} />
            {title} <strong>{formatDuration(ns)}</strong>
          </li>
        );
      })}
    </ul>
  );
}

function Readout({ point, onShowRow }: { point: RooflinePoint; onShowRow(): void }) {
  const { showEvent } = useTimelineLinks();
  const { row } = point;
  const facts = [
    ["GPU time", `${formatDuration(row.gpu_ns ?? 0)}, ${formatShare(row.gpu_share)}`],
    ["Calls", formatCount(row.count)],
    ["Compute", formatFlopRate(point.flopsPerSecond)],
    ["Memory", formatByteRate(row.bytes_per_second ?? 0)],
    ["FLOP a byte", formatNumber(Number(point.intensity.toPrecision(3)))],
    [`Of its ${row.bound ?? ""} limit`, formatShare(row.peak_share)],
  ];
  return (
    <div class="roofline-readout" aria-live="polite">
      <h3>{shortName(row.label)}</h3>
      {row.shapes !== null && <code class="muted">{shortName(row.shapes)}</code>}
      <dl>
        {facts.map(([term, value]) => (
          <div key={term}>
            <dt class="muted">{term}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <p>
        <Button icon="timings" label="Its row" onClick={onShowRow} />
        <Button icon="timeline" label="Timeline" onClick={() => showEvent(row.event)} />
      </p>
    </div>
  );
}

function describeRoofs(all: DevicePeaks[], drawn: DevicePeaks | undefined) {
  if (!drawn) {
    return "weft does not know this GPU's peaks; weft gpu takes them as options.";
  }
  const isAlone = all.every(({ gpu }) => gpu === drawn.gpu);
  const others = isAlone ? "" : " The other devices differ, and each share is of its own device's.";
  return `The roofs are the maker's dense peaks for the ${drawn.gpu}.${others}`;
}

/** The plot would otherwise pass for the whole model where its largest operators are missing. */
function describeUnmodelled({ kinds }: GpuSection) {
  const share = sumOf(
    kinds.rows.map((row) => (row.gpu_share ?? 0) * (1 - (row.modelled_share ?? 0))),
  );
  return share < LEAST_MENTIONED_SHARE
    ? ""
    : ` The amount of work is unknown for ${formatShare(share)}.`;
}

interface Props {
  section: GpuSection;
  chosen: GpuPageRow | undefined;
  onChoose(row: GpuPageRow): void;
  onShowRow(row: GpuPageRow): void;
}

export function Roofline({ section, chosen, onChoose, onShowRow }: Props) {
  const { showEvent } = useTimelineLinks();
  const points = useMemo(() => pointsOf(section.shapes.rows), [section]);
  if (points.length === 0) {
    return null;
  }
  const peaks = section.peaks.find(({ gpu }) => gpu !== null);
  const point = points.find(({ row }) => row === chosen) ?? points[0];
  const share = sumOf(points.map(({ row }) => row.gpu_share ?? 0));
  return (
    <Card title="Roofline" note="a point is an operator at one shape, and its area is its time">
      <Bounds points={points} />
      <div class="roofline">
        <RooflinePlot
          points={points}
          chosen={point}
          roofs={roofsOf(peaks, points)}
          bytesPerSecond={peaks?.bytes_per_second ?? null}
          onChoose={onChoose}
          onOpen={(row) => showEvent(row.event)}
        />
        <Readout point={point} onShowRow={() => onShowRow(point.row)} />
      </div>
      <p class="remarks muted">
        {describeRoofs(section.peaks, peaks)} The points have {formatShare(share)} of the GPU's
        time.{describeUnmodelled(section)}
        {section.shapes.rows.some((row) => row.bytes && !row.flops) &&
          " Work that only moves bytes is not drawn; the table has its bandwidth."}
        {points.some(({ row }) => (row.peak_share ?? 0) > 1) &&
          " A point above its roof did less than its shapes imply, as when its data was in a cache."}
      </p>
    </Card>
  );
}
