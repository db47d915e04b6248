// Ranks down and steps across. It is a canvas, since a large job has a hundred thousand cells.
import { useMemo, useState } from "preact/hooks";
import { useTimelineLinks } from "../../app/navigation";
import type { RankStep, Ranks } from "../../data/described";
import { Canvas, type Surface } from "../../ui/canvas";
import { Card } from "../../ui/card";
import { Choice } from "../../ui/controls";
import { formatDuration } from "../../ui/format";
import { pointOf, runKeyAction, useKeptState } from "../../ui/hooks";
import { stepTitle } from "../path/parts";

type Measure = "caused_wait_ns" | "wait_ns" | "late_ns" | "duration_ns";

const MEASURES: [Measure, string][] = [
  ["caused_wait_ns", "Cost to others"],
  ["wait_ns", "Waited"],
  ["late_ns", "Entered late"],
  ["duration_ns", "Step time"],
];
const [LEFT, TOP] = [76, 22];
const [TALLEST_ROW, TALLEST_MAP, WIDEST_COLUMN] = [26, 520, 220];

interface Place {
  row: number;
  column: number;
}

interface Grid {
  ranks: number[];
  steps: (number | null)[];
  cells: (RankStep | undefined)[][];
  rowHeight: number;
  straggler: number | null;
}

function gridOf({ rows, steps: recorded, duration_ns, straggler }: Ranks): Grid {
  const whole = { step: null, start_ns: 0, duration_ns, late_ns: null };
  const all: RankStep[] =
    recorded.length > 0 ? recorded : rows.map((row) => ({ ...row, ...whole }));
  const ranks = rows.map(({ rank }) => rank);
  const steps = [...new Set(all.map(({ step }) => step))].sort((a, b) => Number(a) - Number(b));
  const byKey = new Map(all.map((cell) => [`${cell.rank} ${cell.step}`, cell]));
  const cells = ranks.map((rank) => steps.map((step) => byKey.get(`${rank} ${step}`)));
  const rowHeight = Math.max(Math.min(Math.floor(TALLEST_MAP / ranks.length), TALLEST_ROW), 2);
  return { ranks, steps, cells, rowHeight, straggler };
}

const columnWidthOf = (grid: Grid, width: number) =>
  Math.min((width - LEFT) / grid.steps.length, WIDEST_COLUMN);

function drawAxes({ context, colors, width }: Surface, grid: Grid) {
  const columnWidth = columnWidthOf(grid, width);
  const marked = grid.ranks.indexOf(grid.straggler ?? -1);
  const rowsApart = Math.ceil(14 / grid.rowHeight);
  context.textAlign = "right";
  for (const [row, rank] of grid.ranks.entries()) {
    const isClear = marked < 0 || Math.abs(row - marked) >= rowsApart;
    if (row === marked || (row % rowsApart === 0 && isClear)) {
      context.fillStyle = row === marked ? colors.text : colors.muted;
      const y = TOP + (row + 0.5) * grid.rowHeight;
      context.fillText(`${row === marked ? "▸ " : ""}rank ${rank}`, LEFT - 10, y);
    }
  }
  context.textAlign = "left";
  context.fillStyle = colors.muted;
  for (let column = 0; column < grid.steps.length; column += Math.ceil(72 / columnWidth)) {
    const [title, x] = [stepTitle(grid.steps[column]), LEFT + column * columnWidth + 2];
    if (x + context.measureText(title).width <= width) {
      context.fillText(title, x, TOP / 2);
    }
  }
}

function drawCells(surface: Surface, grid: Grid, measure: Measure, mostNs: number, cursor: Place) {
  const { context, colors } = surface;
  const columnWidth = columnWidthOf(grid, surface.width);
  const gap = Math.min(columnWidth, grid.rowHeight) >= 10 ? 2 : 0;
  const [width, height] = [columnWidth - gap, grid.rowHeight - gap];
  context.textAlign = "center";
  for (const [row, cells] of grid.cells.entries()) {
    for (const [column, cell] of cells.entries()) {
      const [x, y] = [LEFT + column * columnWidth, TOP + row * grid.rowHeight];
      const ns = cell?.[measure] ?? null;
      const heat = (ns ?? 0) / (mostNs || 1);
      if (ns !== null) {
        // The middle of the ramp is skipped under a figure, as no ink can be read on it.
        context.globalAlpha = heat > 0.6 ? 0.6 + 0.4 * heat : 0.06 + 0.7 * heat;
        context.fillStyle = colors.accent;
        context.beginPath();
        context.roundRect(x, y, width, height, 1.5 * gap);
        context.fill();
        context.globalAlpha = 1;
      }
      if (width >= 52 && height >= 13) {
        context.fillStyle = heat > 0.6 ? colors.surface : colors.text;
        context.fillText(
          ns === null ? "–" : formatDuration(ns),
          x + width / 2,
          y + height / 2 + 0.5,
        );
      }
    }
  }
  context.strokeStyle = colors.text;
  context.lineWidth = 1.5;
  context.beginPath();
  context.roundRect(
    LEFT + cursor.column * columnWidth - 1,
    TOP + cursor.row * grid.rowHeight - 1,
    width + 2,
    height + 2,
    2 * gap,
  );
  context.stroke();
}

function Readout({ grid, cursor }: { grid: Grid; cursor: Place }) {
  const cell = grid.cells[cursor.row][cursor.column];
  return (
    <output class="heat-readout">
      <strong>
        Rank {grid.ranks[cursor.row]}, {stepTitle(grid.steps[cursor.column]).toLowerCase()}
      </strong>
      {MEASURES.map(([measure, title]) => {
        const ns = cell?.[measure] ?? null;
        return (
          <span key={measure}>
            {title} <strong>{ns === null ? "unknown" : formatDuration(ns)}</strong>
          </span>
        );
      })}
    </output>
  );
}

function findLargest(grid: Grid, measure: Measure) {
  let largest = { row: 0, column: 0, ns: 0 };
  for (const [row, cells] of grid.cells.entries()) {
    for (const [column, cell] of cells.entries()) {
      const ns = cell?.[measure] ?? 0;
      largest = ns > largest.ns ? { row, column, ns } : largest;
    }
  }
  return largest;
}

export function HeatMap({ section }: { section: Ranks }) {
  const { showRange } = useTimelineLinks();
  const grid = useMemo(() => gridOf(section), [section]);
  const [measure, setMeasure] = useKeptState<Measure>("heat measure", "caused_wait_ns");
  const largest = useMemo(() => findLargest(grid, measure), [grid, measure]);
  const [chosen, setChosen] = useState<Place>();
  const cursor = chosen ?? largest;

  const within = (index: number, count: number) =>
    Math.min(Math.max(Math.floor(index), 0), count - 1);
  const placeAt = (row: number, column: number) => ({
    row: within(row, grid.ranks.length),
    column: within(column, grid.steps.length),
  });
  const move = (rows: number, columns: number) => () =>
    setChosen(placeAt(cursor.row + rows, cursor.column + columns));

  function placeOf(event: MouseEvent) {
    const { x, y } = pointOf(event);
    const columnWidth = columnWidthOf(grid, (event.currentTarget as HTMLElement).clientWidth);
    return placeAt((y - TOP) / grid.rowHeight, (x - LEFT) / columnWidth);
  }

  function open({ row, column }: Place) {
    const cell = grid.cells[row][column];
    if (cell) {
      showRange(cell.start_ns, cell.start_ns + cell.duration_ns);
    }
  }

  const keys = {
    ArrowUp: move(-1, 0),
    ArrowDown: move(1, 0),
    ArrowLeft: move(0, -1),
    ArrowRight: move(0, 1),
    Enter: () => open(cursor),
  };
  return (
    <Card title="Ranks by step" note="Choose a cell to see it on the timeline">
      <div class="toolbar">
        <Choice label="Measure" options={MEASURES} value={measure} onChange={setMeasure} />
        <span class="spacer" />
        <span class="heat-scale">
          0 <span /> {formatDuration(largest.ns)}
        </span>
      </div>
      <div class="plot heat-map" style={{ height: TOP + grid.ranks.length * grid.rowHeight + 2 }}>
        <Canvas
          label="Heat map of ranks by step"
          draw={(surface) => {
            drawAxes(surface, grid);
            drawCells(surface, grid, measure, largest.ns, cursor);
          }}
        />
        <div
          class="overlay"
          role="application"
          aria-label="Ranks by step. Arrow keys move, and Enter opens the timeline."
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the arrow keys
          tabIndex={0}
          onKeyDown={(event) => runKeyAction(event, keys)}
          onPointerMove={(event) => setChosen(placeOf(event))}
          onClick={(event) => open(placeOf(event))}
        />
      </div>
      <Readout grid={grid} cursor={cursor} />
    </Card>
  );
}
