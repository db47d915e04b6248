// A series of values as a small line, and as a tile with its figures.

import type { SketchedSeries } from "../../data/described";
import { formatBytes, formatCounted, formatNumber, shortName } from "../../ui/format";
import { Level } from "../../ui/level";

export const formatValue = ({ unit }: SketchedSeries, value: number) =>
  unit === "bytes" ? formatBytes(Math.round(value)) : formatNumber(value);

/** The line breaks where a value is not finite, and that stretch is shaded. */
export function Sparkline({ points, min, max }: SketchedSeries) {
  // In halves, since the difference of two doubles can overflow.
  const range = (max ?? 0) / 2 - (min ?? 0) / 2;
  const yOf = (value: number) =>
    range > 0 ? 0.95 - (0.9 * (value / 2 - (min ?? 0) / 2)) / range : 0.5;
  const line = points.map((value, x) =>
    value === null
      ? ""
      : `${(points[x - 1] ?? null) === null ? `M${x} ${yOf(value)}` : ""}L${x + 0.5} ${yOf(value)}`,
  );
  const gaps = points.map((value, x) => (value === null ? `M${x} 0h1v1h-1z` : ""));
  return (
    <svg
      class="sparkline"
      viewBox={`0 0 ${points.length} 1`}
      preserveAspectRatio="none"
      aria-hidden="true"
    >
      <path d={line.join("")} />
      <path class="gaps" d={gaps.join("")} />
    </svg>
  );
}

export function SeriesTile(series: SketchedSeries) {
  const { name, count, first, last, min, max, non_finite: nonFinite } = series;
  const show = (value: number | null) =>
    value === null ? "Non-finite" : formatValue(series, value);
  return (
    <li class="card series-tile">
      <p>
        <span class="clipped">{shortName(name)}</span>
        {nonFinite > 0 && <Level level="invalid" text={`${nonFinite} non-finite`} />}
      </p>
      <p class="headline-value">{show(last)}</p>
      {count > 1 && <Sparkline {...series} />}
      <p class="muted">
        {count > 1
          ? `The last of ${formatCounted(count, "value")}; the first was ${show(first)}`
          : "One value"}
        {min !== max && <span>{`${show(min)} to ${show(max)}`}</span>}
      </p>
    </li>
  );
}
