// Bytes over time, as steps. Dragging zooms it, and the legend gives the values under the pointer.
/*! uPlot: Copyright (c) Leon Sorokin, MIT License */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import Plot from "uplot";
import { Button } from "../../ui/controls";
import { formatBytes, formatExact, shortName } from "../../ui/format";
import { useSize } from "../../ui/hooks";
import { type PageColors, readPageColors } from "../../ui/palette";
import { useTheme } from "../../ui/use-theme";

export interface Band {
  name: string;
  color: string;
  values: (number | null)[];
  isDashed?: boolean;
}

export interface Steps {
  timesNs: number[];
  bands: Band[];
  /** Bands lie on one another, the first lowest. Otherwise each is a line. */
  isStacked: boolean;
  peak: { atNs: number; bytes: number } | null;
}

/** Each band's upper edge, the highest first, so that the lower ones are painted over it. */
function edgesOf({ bands, isStacked }: Steps) {
  let below: (number | null)[] = [];
  const edges = bands.map(({ values }) => {
    below = isStacked ? values.map((value, at) => (value ?? 0) + (below[at] ?? 0)) : values;
    return below;
  });
  return edges.reverse();
}

function drawPeak(plot: Plot, { peak }: Steps, colors: PageColors) {
  const { ctx: context, bbox } = plot;
  const x = plot.valToPos(peak?.atNs ?? NaN, "x", true);
  if (!peak || x < bbox.left || x > bbox.left + bbox.width) {
    return;
  }
  const y = plot.valToPos(peak.bytes, "y", true);
  const pixel = devicePixelRatio;
  const isOnLeft = x < bbox.left + bbox.width * 0.8;
  context.save();
  context.strokeStyle = context.fillStyle = colors.text;
  context.lineWidth = pixel;
  context.setLineDash([3 * pixel, 3 * pixel]);
  context.stroke(new Path2D(`M${x} ${y}V${bbox.top + bbox.height}`));
  context.beginPath();
  context.arc(x, y, 3.5 * pixel, 0, 2 * Math.PI);
  context.fill();
  context.font = `600 ${12 * pixel}px ${colors.font}`;
  context.textAlign = isOnLeft ? "left" : "right";
  context.textBaseline = "bottom";
  context.fillText(
    `Peak ${formatBytes(peak.bytes)}`,
    x + (isOnLeft ? 6 : -6) * pixel,
    y - 4 * pixel,
  );
  context.restore();
}

function optionsFor(steps: Steps, colors: PageColors): Omit<Plot.Options, "width" | "height"> {
  const axis = { stroke: colors.muted, font: `11px ${colors.font}`, ticks: { show: false } };
  const paths = Plot.paths.stepped?.({ align: 1 });
  const series = steps.bands.map(({ color, isDashed }): Plot.Series => {
    // Without its outline, a spike narrower than a pixel would vanish.
    const paint = steps.isStacked ? { fill: color, width: 1 } : { width: 2 };
    return {
      ...paint,
      stroke: color,
      paths,
      dash: isDashed ? [6, 4] : [],
      spanGaps: true,
      points: { show: false },
    };
  });
  return {
    padding: [16, 20, 0, 0],
    legend: { show: false },
    cursor: { y: false },
    scales: { x: { time: false }, y: { range: (_, __, highest) => [0, (highest || 1) * 1.05] } },
    series: [{}, ...series.reverse()],
    axes: [
      {
        ...axis,
        size: 28,
        space: 110,
        grid: { show: false },
        values: (_, times) => times.map((ns) => formatExact(ns)),
      },
      {
        ...axis,
        size: 64,
        space: 44,
        grid: { stroke: colors.faintLine, width: 1 },
        values: (_, sizes) => sizes.map(formatBytes),
      },
    ],
  };
}

export function StepChart({
  steps,
  label,
  height,
}: {
  steps: Steps;
  label: string;
  height: number;
}) {
  const { timesNs, bands, peak } = steps;
  const theme = useTheme();
  const element = useRef<HTMLDivElement>(null);
  const plot = useRef<Plot>();
  const { width } = useSize(element);
  const [pointedNs, setPointed] = useState<number | null>(null);
  const [isZoomed, setZoomed] = useState(false);
  const whole = { min: timesNs[0], max: timesNs[timesNs.length - 1] };

  useLayoutEffect(() => {
    const colors = readPageColors();
    const hooks: Plot.Hooks.Arrays = {
      draw: [(self) => drawPeak(self, steps, colors)],
      setCursor: [
        ({ cursor: { left = -1 }, posToVal }) => setPointed(left < 0 ? null : posToVal(left, "x")),
      ],
      setScale: [
        ({ scales: { x } }) => setZoomed(Number(x.min) > whole.min || Number(x.max) < whole.max),
      ],
    };
    const options = { ...optionsFor(steps, colors), width, height, hooks };
    plot.current = new Plot(options, [timesNs, ...edgesOf(steps)], element.current as HTMLElement);
    return () => plot.current?.destroy();
  }, [steps, theme, width]);

  const isPeak = (ns: number, at: number) =>
    ns === peak?.atNs &&
    bands.reduce((sum, { values }) => sum + (values[at] ?? 0), 0) >= peak.bytes;
  const at =
    pointedNs === null ? timesNs.findIndex(isPeak) : timesNs.findLastIndex((ns) => ns <= pointedNs);
  return (
    <figure class="step-chart">
      <div ref={element} role="img" aria-label={label} style={{ height }} />
      <figcaption>
        <ul class="legend">
          {at >= 0 && (
            <li class="legend-time">
              {pointedNs === null ? "At the peak" : `At ${formatExact(pointedNs)}`}
            </li>
          )}
          {bands.map(({ name, color, values, isDashed }) => (
            <li key={name}>
              <span class={`swatch ${isDashed ? "is-dashed" : ""}`} style={{ "--swatch": color }} />
              {shortName(name)}{" "}
              {at >= 0 && <strong>{values[at] === null ? "–" : formatBytes(values[at])}</strong>}
            </li>
          ))}
        </ul>
        {isZoomed && (
          <Button
            icon="fit"
            label="Reset the zoom"
            onClick={() => plot.current?.setScale("x", whole)}
          />
        )}
      </figcaption>
    </figure>
  );
}
