// The geometry of the roofline plot: operations a byte across, operations a second up, both on log
// scales.
import type { DevicePeaks, GpuPageRow } from "../../data/described";

export const PLOT = { height: 400, left: 84, right: 92, top: 14, bottom: 42 };
const MOST_POINTS = 300;
const RADII = { least: 3, most: 17 };
const MOST_LABELS = 7;
const LABEL = { height: 15, letterWidth: 6.4, letters: 34 };

export interface Roof {
  name: string;
  flopsPerSecond: number;
}

export interface RooflinePoint {
  row: GpuPageRow;
  intensity: number;
  flopsPerSecond: number;
  radius: number;
}

/** The rows with both operations and bytes. An area stands for time. They come largest first. */
export function pointsOf(rows: GpuPageRow[]): RooflinePoint[] {
  const longestNs = rows.find((row) => row.flops && row.bytes)?.gpu_ns || 1;
  return rows
    .flatMap((row) => {
      const { flops, bytes, flops_per_second: flopsPerSecond } = row;
      const radius = Math.max(RADII.least, RADII.most * Math.sqrt((row.gpu_ns ?? 0) / longestNs));
      return flops && bytes && flopsPerSecond
        ? [{ row, intensity: flops / bytes, flopsPerSecond, radius }]
        : [];
    })
    .slice(0, MOST_POINTS);
}

const USUAL_TYPES = ["fp32", "tf32", "fp16", "bf16"] as const;
const RARE_TYPES = ["fp64", "fp8", "int8", "fp4"] as const;

/** Types with one peak share a roof. A rare type has one only if some row is held against it. */
export function roofsOf(peaks: DevicePeaks | undefined, points: RooflinePoint[]): Roof[] {
  const isUsed = (peak: number) =>
    points.some(
      ({ row, flopsPerSecond }) =>
        Math.abs(flopsPerSecond / (row.peak_share ?? 0) / peak - 1) < 0.02,
    );
  const roofs: Roof[] = [];
  for (const [index, type] of [...USUAL_TYPES, ...RARE_TYPES].entries()) {
    const flopsPerSecond = peaks?.[`${type}_flops_per_second`];
    const equal = roofs.find((roof) => roof.flopsPerSecond === flopsPerSecond);
    if (equal && index < USUAL_TYPES.length) {
      equal.name += `, ${type}`;
    } else if (!equal && flopsPerSecond && (index < USUAL_TYPES.length || isUsed(flopsPerSecond))) {
      roofs.push({ name: type, flopsPerSecond });
    }
  }
  return roofs.sort((left, right) => right.flopsPerSecond - left.flopsPerSecond);
}

/** From a little below the lowest value to a little above the highest. */
export class LogAxis {
  private readonly low: number;
  private readonly high: number;

  constructor(
    values: number[],
    private readonly from: number,
    private readonly to: number,
  ) {
    const powers = values.map(Math.log10);
    const margin = Math.max((Math.max(...powers) - Math.min(...powers)) * 0.07, 0.3);
    this.low = Math.min(...powers) - margin;
    this.high = Math.max(...powers) + margin;
  }

  get least() {
    return 10 ** this.low;
  }

  place(value: number) {
    return (
      this.from + ((Math.log10(value) - this.low) / (this.high - this.low)) * (this.to - this.from)
    );
  }

  /** Powers of ten, and no more than a dozen. */
  ticks() {
    const stride = Math.ceil((this.high - this.low) / 12);
    const first = Math.ceil(this.low);
    const count = Math.floor((this.high - first) / stride) + 1;
    return Array.from({ length: count }, (_, index) => Number(`1e${first + index * stride}`));
  }
}

export interface Axes {
  across: LogAxis;
  up: LogAxis;
}

export function axesOf(
  points: RooflinePoint[],
  roofs: Roof[],
  bytesPerSecond: number | null,
  width: number,
): Axes {
  const peaks = roofs.map((roof) => roof.flopsPerSecond);
  // Each roof shows its corner.
  const ridges = bytesPerSecond
    ? peaks.flatMap((peak) => [peak / bytesPerSecond / 2, (2 * peak) / bytesPerSecond])
    : [];
  const intensities = [...points.map((point) => point.intensity), ...ridges];
  const rates = [...points.map((point) => point.flopsPerSecond), ...peaks];
  return {
    across: new LogAxis(intensities, PLOT.left, width - PLOT.right),
    up: new LogAxis(rates, PLOT.height - PLOT.bottom, PLOT.top),
  };
}

interface Area {
  x: number;
  y: number;
  halfWidth: number;
  halfHeight: number;
}

const overlap = (one: Area, other: Area) =>
  Math.abs(one.x - other.x) < one.halfWidth + other.halfWidth &&
  Math.abs(one.y - other.y) < one.halfHeight + other.halfHeight;

/** Names the largest points, each name once, wherever that covers no large point or other name. */
export function placeLabels(
  points: RooflinePoint[],
  { across, up }: Axes,
  width: number,
  nameOf: (row: GpuPageRow) => string,
) {
  const discs = points.map(({ intensity, flopsPerSecond, radius }) => ({
    x: across.place(intensity),
    y: up.place(flopsPerSecond),
    halfWidth: radius,
    halfHeight: radius,
  }));
  const taken: Area[] = discs.slice(0, 40);
  const labels: (Area & { text: string })[] = [];
  for (const [index, { x, y, halfWidth: radius }] of discs.slice(0, 3 * MOST_LABELS).entries()) {
    const name = nameOf(points[index].row);
    const text = name.length > LABEL.letters ? `${name.slice(0, LABEL.letters - 1)}…` : name;
    const size = { halfWidth: (text.length * LABEL.letterWidth) / 2, halfHeight: LABEL.height / 2 };
    const [aside, below] = [radius + size.halfWidth + 3, radius + size.halfHeight + 1];
    const place = [
      { x: x + aside, y, ...size },
      { x, y: y + below, ...size },
      { x: x - aside, y, ...size },
    ].find(
      (area) =>
        area.x - area.halfWidth > PLOT.left &&
        area.x + area.halfWidth < width - PLOT.right &&
        area.y + area.halfHeight < PLOT.height - PLOT.bottom &&
        !taken.some((other) => overlap(area, other)),
    );
    if (place && labels.length < MOST_LABELS && !labels.some((label) => label.text === text)) {
      labels.push({ ...place, text });
      taken.push(place);
    }
  }
  return labels;
}
