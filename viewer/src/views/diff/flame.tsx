// The differential flame graph: one side's call tree, with each frame marked by how it changed.
import { useMemo, useState } from "preact/hooks";
import { useReport } from "../../app/context";
import type { Side } from "../../data/catalog";
import { filterTest } from "../../data/source";
import type { BoxStyle } from "../../ui/boxes";
import { Canvas, type Surface } from "../../ui/canvas";
import { Card } from "../../ui/card";
import { Button, Choice } from "../../ui/controls";
import { SIDE_TITLES, Tooltip } from "../../ui/figures";
import { formatCounted, formatDuration, shortName } from "../../ui/format";
import { type Point, pointOf, runKeyAction, useKeptState, useScroller } from "../../ui/hooks";
import { useTheme } from "../../ui/use-theme";
import {
  drawFlameGraph,
  type FlameScene,
  FRAME_HEIGHT,
  MARGIN,
  pickFrame,
  topOf,
} from "../flame/draw";
import { type Frame, siblingOf } from "../flame/layout";
import { type Comparison, isWithinNoise, useSelectedRow } from "./section";
import { type Graph, layOutGraph, type Phase, SHADES, shadeOf } from "./tree";
import { describeChange, describePer, signed } from "./words";

const MOST_HEIGHT = 460;
const PHASES: [Phase, string][] = [
  ["before_ns", "Widths before"],
  ["after_ns", "Widths after"],
];

function describeFrame({ paths, rows }: Graph, { index }: Frame) {
  const { before_ns: before, after_ns: after } = paths[index];
  const change = `${signed(after - before, formatDuration)} (${describeChange(before, after)})`;
  const lines = [`${formatDuration(before)} → ${formatDuration(after)}`, change];
  return isWithinNoise(rows[index]) ? [...lines, "This name's total is within noise"] : lines;
}

function useStyles(graph: Graph) {
  const theme = useTheme();
  return useMemo(() => {
    const styles = graph.paths.map((path, index): BoxStyle => {
      const shade = shadeOf(path, graph.rows[index]);
      const change = describeChange(path.before_ns, path.after_ns);
      const mark = shade === 0 ? "" : `${shade > 0 ? "▲" : "▼"} ${change}  `;
      const fill = SHADES[theme][shade + 3];
      return { fill, text: mark + shortName(path.name) };
    });
    return (index: number) => styles[index];
  }, [graph, theme]);
}

/** A frame too narrow for its label still has a rule: at the top if slower, at the foot if faster. */
function draw(surface: Surface, scene: FlameScene, { frames, paths, rows }: Graph) {
  drawFlameGraph(surface, scene);
  const { context, colors, width } = surface;
  const { zoom, scrollTop } = scene;
  const xOf = (share: number) =>
    MARGIN + Math.min(Math.max((share - zoom.left) / zoom.width, 0), 1) * (width - 2 * MARGIN);
  context.fillStyle = colors.text;
  context.globalAlpha = 0.55;
  for (const frame of frames) {
    const length = xOf(frame.left + frame.width) - xOf(frame.left) - 1;
    const shade = length > 0 ? shadeOf(paths[frame.index], rows[frame.index]) : 0;
    if (shade !== 0) {
      const y = topOf(frame) - scrollTop + (shade > 0 ? 0 : FRAME_HEIGHT - 3);
      context.fillRect(xOf(frame.left), y, length, 2);
    }
  }
}

function Plot({ graph, zoom, onZoom }: { graph: Graph; zoom: Frame; onZoom(to: Frame): void }) {
  const { query } = useReport().state;
  const [selected, select] = useSelectedRow();
  const scroller = useScroller("diff flame");
  const [hover, setHover] = useState<{ frame: Frame | null; at: Point } | null>(null);
  const [cursor, setCursor] = useState(graph.frames[0]);
  const scene: FlameScene = {
    root: graph.frames[0],
    zoom,
    scrollTop: scroller.top,
    selected: graph.rows.find((row) => row?.id === selected) ?? null,
    matches: query ? filterTest({ text: query }) : null,
    styleOf: useStyles(graph),
  };
  const frameUnder = (event: MouseEvent) =>
    pickFrame(scene, pointOf(event), (event.currentTarget as HTMLElement).clientWidth);

  function choose(frame?: Frame | null) {
    if (frame) {
      setCursor(frame);
      select(graph.rows[frame.index]?.id ?? null);
      scroller.reveal(topOf(frame), FRAME_HEIGHT);
    }
  }

  const keys = {
    ArrowLeft: () => choose(siblingOf(cursor, -1)),
    ArrowRight: () => choose(siblingOf(cursor, 1)),
    ArrowUp: () => choose(cursor.parent),
    ArrowDown: () => choose(cursor.children[0]),
    Enter: () => onZoom(cursor),
    "0": () => onZoom(scene.root),
  };
  const height = graph.levels * FRAME_HEIGHT + 2 * MARGIN;
  return (
    <>
      <div class="scroller" style={{ height: Math.min(height, MOST_HEIGHT) }} {...scroller.props}>
        <div style={{ height }}>
          <div class="plot" style={{ height: scroller.height }}>
            <Canvas label="The changes in the call tree" draw={(on) => draw(on, scene, graph)} />
            <div
              class={`overlay ${hover?.frame ? "diff-pointing" : ""}`}
              role="application"
              aria-label="Differential flame graph. The arrow keys move, Enter zooms, and 0 resets."
              // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys in its label drive it
              tabIndex={0}
              onPointerMove={(at) => setHover({ frame: frameUnder(at), at })}
              onPointerLeave={() => setHover(null)}
              onClick={(event) => choose(frameUnder(event))}
              onDblClick={(event) => onZoom(frameUnder(event) ?? scene.root)}
              onKeyDown={(event) => runKeyAction(event, keys)}
            />
          </div>
        </div>
      </div>
      <output class="diff-cursor clipped">
        <strong>{shortName(cursor.name)}</strong> {describeFrame(graph, cursor).join(" · ")}
      </output>
      {hover?.frame && (
        <Tooltip
          at={hover.at}
          title={shortName(hover.frame.name)}
          lines={describeFrame(graph, hover.frame)}
        />
      )}
    </>
  );
}

const RULES = ["is-faster", "", "is-slower"];

function Legend() {
  const theme = useTheme();
  return (
    <p class="diff-legend">
      ▼ faster
      <span>
        {SHADES[theme].map((background, index) => (
          <span key={background} class={RULES[Math.sign(index - 3) + 1]} style={{ background }} />
        ))}
      </span>
      ▲ slower
    </p>
  );
}

export function DiffFlame(comparison: Comparison) {
  const { paths, omitted_paths } = comparison.section;
  const sides = useMemo(
    () => [...new Set(paths.map(({ side }) => side))].sort().reverse(),
    [paths],
  );
  const [side, setSide] = useKeptState<Side>("diff side", sides[0]);
  const [phase, setPhase] = useKeptState<Phase>("diff widths", "after_ns");
  const graph = useMemo(() => layOutGraph(comparison, side, phase), [paths, side, phase]);
  const [zoomed, setZoomed] = useState<Frame | null>(null);
  const zoom = zoomed && graph.frames.includes(zoomed) ? zoomed : graph.frames[0];
  const omitted = omitted_paths > 0 ? ` · ${formatCounted(omitted_paths, "frame")} left out` : "";
  const sideOptions = sides.map((one): [Side, string] => [one, SIDE_TITLES[one]]);
  return (
    <Card title="Differential flame graph" note={describePer(comparison.totals[0]) + omitted}>
      <div class="toolbar">
        {sides.length > 1 && (
          <Choice label="Side" options={sideOptions} value={side} onChange={setSide} />
        )}
        <Choice label="Widths" options={PHASES} value={phase} onChange={setPhase} />
        {zoom.node && <Button icon="fit" label="Reset the zoom" onClick={() => setZoomed(null)} />}
        <span class="spacer" />
        <Legend />
      </div>
      <Plot key={side + phase} graph={graph} zoom={zoom} onZoom={setZoomed} />
    </Card>
  );
}
