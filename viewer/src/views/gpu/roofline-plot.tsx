// The roofline's picture, and what the pointer and the keys do in it.
import { useRef, useState } from "preact/hooks";
import type { GpuPageRow } from "../../data/described";
import { Tooltip } from "../../ui/figures";
import { formatDuration, formatNumber, formatShare, shortName } from "../../ui/format";
import { type Point, runKeyAction, useSize } from "../../ui/hooks";
import { formatByteRate, formatFlopRate } from "./rates";
import {
  type Axes,
  axesOf,
  PLOT,
  placeLabels,
  type Roof,
  type RooflinePoint,
} from "./roofline-layout";

const FLOOR = PLOT.height - PLOT.bottom;
const ROOF_NAME_HEIGHT = 28;

function Grid({ across, up, right }: Axes & { right: number }) {
  return (
    <g class="roofline-grid">
      {across.ticks().map((tick) => (
        <g key={tick} transform={`translate(${across.place(tick)})`}>
          <path d={`M0 ${PLOT.top}V${FLOOR}`} />
          <text y={FLOOR + 16}>{formatNumber(tick)}</text>
        </g>
      ))}
      {up.ticks().map((tick) => (
        <g key={tick} class="is-level" transform={`translate(0 ${up.place(tick)})`}>
          <path d={`M${PLOT.left} 0H${right}`} />
          <text x={PLOT.left - 8} y={4}>
            {formatFlopRate(tick).replace(/\.0+ /, " ")}
          </text>
        </g>
      ))}
      <text x={(PLOT.left + right) / 2} y={PLOT.height - 5}>
        Operations for each byte moved
      </text>
    </g>
  );
}

interface Limits {
  roofs: Roof[];
  bytesPerSecond: number | null;
}

function Roofs({ roofs, bytesPerSecond, across, up, right }: Limits & Axes & { right: number }) {
  const ridgeOf = ({ flopsPerSecond }: Roof) =>
    bytesPerSecond ? across.place(flopsPerSecond / bytesPerSecond) : PLOT.left;
  const top = up.place(roofs[0].flopsPerSecond);
  const foot = bytesPerSecond && Math.max(across.least, up.least / bytesPerSecond);
  const [x, y] = foot ? [across.place(foot), up.place(foot * bytesPerSecond)] : [PLOT.left, top];
  const outline = `M${x} ${y}L${ridgeOf(roofs[0])} ${top}H${right}`;
  const nameYs = [top - 8];
  for (const roof of roofs.slice(1)) {
    nameYs.push(
      Math.max(up.place(roof.flopsPerSecond) - 2, nameYs[nameYs.length - 1] + ROOF_NAME_HEIGHT),
    );
  }
  const degrees = (Math.atan2(top - y, ridgeOf(roofs[0]) - x) * 180) / Math.PI;
  return (
    <g class="roofline-roofs">
      <path class="is-room" d={`${outline}V${FLOOR}H${x}z`} />
      <path d={outline} />
      {roofs.slice(1).map((roof) => (
        <path
          key={roof.name}
          class="is-lower"
          d={`M${ridgeOf(roof)} ${up.place(roof.flopsPerSecond)}H${right}`}
        />
      ))}
      {roofs.map((roof, index) => (
        <text key={roof.name} class="roof-name" x={right + 8} y={nameYs[index]}>
          {roof.name}
          <tspan x={right + 8} dy={12}>
            {formatFlopRate(roof.flopsPerSecond)}
          </tspan>
        </text>
      ))}
      {bytesPerSecond && (
        <text
          y={-7}
          text-anchor="middle"
          transform={`translate(${0.55 * x + 0.45 * ridgeOf(roofs[0])} ${0.55 * y + 0.45 * top}) rotate(${degrees})`}
        >
          Memory: {formatByteRate(bytesPerSecond)}
        </text>
      )}
    </g>
  );
}

const describe = ({ row, flopsPerSecond }: RooflinePoint) => [
  ...(row.shapes === null ? [] : [shortName(row.shapes)]),
  `${formatDuration(row.gpu_ns ?? 0)} at ${formatFlopRate(flopsPerSecond)}`,
  ...(row.bound ? [`${formatShare(row.peak_share)} of the ${row.bound} limit`] : []),
];

interface Props extends Limits {
  points: RooflinePoint[];
  chosen: RooflinePoint;
  onChoose(row: GpuPageRow): void;
  onOpen(row: GpuPageRow): void;
}

function Picture(props: Props & { width: number; onHover(hovered: Hovered | null): void }) {
  const { points, chosen, roofs, bytesPerSecond, width } = props;
  const axes = axesOf(points, roofs, bytesPerSecond, width);
  const frame = { ...axes, right: width - PLOT.right };
  const centreOf = (point: RooflinePoint) => ({
    cx: axes.across.place(point.intensity),
    cy: axes.up.place(point.flopsPerSecond),
  });
  return (
    <svg width={width} height={PLOT.height} aria-hidden="true">
      <Grid {...frame} />
      {roofs.length > 0 && <Roofs {...{ ...frame, roofs, bytesPerSecond }} />}
      {points.map((point, index) => (
        // biome-ignore lint/a11y/noStaticElementInteractions: the plot around it takes the keys
        <circle
          key={index}
          class={`roofline-point bound-${point.row.bound}`}
          {...centreOf(point)}
          r={point.radius}
          onClick={() => props.onChoose(point.row)}
          onDblClick={() => props.onOpen(point.row)}
          onPointerMove={(event) => props.onHover({ point, at: event })}
          onPointerLeave={() => props.onHover(null)}
        />
      ))}
      <circle class="roofline-ring" {...centreOf(chosen)} r={chosen.radius + 2} />
      {placeLabels(points, axes, width, (row) => shortName(row.label)).map(({ x, y, text }) => (
        <text key={text} class="roofline-label" x={x} y={y + 4}>
          {text}
        </text>
      ))}
    </svg>
  );
}

interface Hovered {
  point: RooflinePoint;
  at: Point;
}

export function RooflinePlot(props: Props) {
  const { points, chosen } = props;
  const element = useRef<HTMLDivElement>(null);
  const { width } = useSize(element);
  const [hovered, setHovered] = useState<Hovered | null>(null);
  const moveBy = (offset: number) =>
    props.onChoose((points[points.indexOf(chosen) + offset] ?? chosen).row);
  const keys = {
    ArrowLeft: () => moveBy(-1),
    ArrowRight: () => moveBy(1),
    Enter: () => props.onOpen(chosen.row),
  };
  return (
    <div
      class="roofline-plot"
      ref={element}
      role="application"
      aria-label="Roofline plot. Left and right move between points, and Enter opens the timeline."
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it is driven by the keys that it names
      tabIndex={0}
      style={{ height: PLOT.height }}
      onKeyDown={(event) => runKeyAction(event, keys)}
    >
      {width > 0 && <Picture {...props} width={width} onHover={setHovered} />}
      {hovered && (
        <Tooltip
          at={hovered.at}
          title={shortName(hovered.point.row.label)}
          lines={describe(hovered.point)}
        />
      )}
    </div>
  );
}
