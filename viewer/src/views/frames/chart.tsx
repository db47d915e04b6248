// A bar for each frame, against the budget. Frames that share a bar show their worst, pale,
// behind the usual one, so that a few slow frames neither vanish nor colour the whole run.
import { useState } from "preact/hooks";
import { Canvas, type Surface } from "../../ui/canvas";
import { Tooltip } from "../../ui/figures";
import { formatDuration, visibleText } from "../../ui/format";
import { type Point, pointOf, runKeyAction } from "../../ui/hooks";
import type { Theme } from "../../ui/palette";
import { useTheme } from "../../ui/use-theme";
import { type FramesSection, isSlow, nounOf, reasonAt, styleAt } from "./section";

const AXIS_WIDTH = 62;
const [TOP, BOTTOM] = [16, 20];
const WIDEST_BAR = 48;
const FEWEST_SHOWN = 12;
const PALE = 0.3;

/** Positions of frames, from the first up to the end. */
export interface Shown {
  first: number;
  end: number;
}

const barWidth = ({ first, end }: Shown, width: number) =>
  Math.min((width - AXIS_WIDTH) / (end - first), WIDEST_BAR);

function worstOf(section: FramesSection, first: number, end: number) {
  const works = section.columns.work_ns;
  let [worst, highestNs] = [first, 0];
  for (let position = first; position < end; position++) {
    const lead = styleAt(section, position).rank - styleAt(section, worst).rank;
    worst =
      lead > 0 || (lead === 0 && (works[position] ?? 0) > (works[worst] ?? 0)) ? position : worst;
    highestNs = Math.max(highestNs, works[position] ?? 0);
  }
  return { worst, highestNs };
}

/** The mean work of those that finished, and the style of the commonest verdict. */
function usualOf(section: FramesSection, first: number, end: number) {
  const counts = new Map<unknown, number>();
  let [style, totalNs, finished] = [styleAt(section, first), 0, 0];
  for (let position = first; position < end; position++) {
    const [own, workNs] = [styleAt(section, position), section.columns.work_ns[position]];
    const count = (counts.get(own) ?? 0) + 1;
    style = count > (counts.get(style) ?? 0) ? own : style;
    counts.set(own, count);
    totalNs += workNs ?? 0;
    finished += Number(workNs !== null);
  }
  return { style, meanNs: totalNs / Math.max(finished, 1) };
}

/** The bars, as the frames under each. */
function barsOf(shown: Shown, width: number) {
  const each = Math.ceil(2 / barWidth(shown, width));
  const pitch = barWidth(shown, width) * each;
  const count = Math.ceil((shown.end - shown.first) / each);
  const rangeOf = (bar: number) =>
    [shown.first + bar * each, Math.min(shown.first + (bar + 1) * each, shown.end)] as const;
  return { count, each, pitch, rangeOf };
}

/** One stall must not flatten all the other frames, so it runs off the top. */
function ceilingOf({ work, budget_ns }: FramesSection) {
  const usualNs = Math.max(budget_ns ?? 0, work.p95_ns ?? 0);
  return Math.max(Math.min(work.max_ns ?? 0, 3 * usualNs), 1.15 * usualNs, 1);
}

function drawLine({ context, colors, width }: Surface, y: number, text: string, isBudget: boolean) {
  context.fillStyle = isBudget ? colors.text : colors.muted;
  context.textAlign = "right";
  context.fillText(text, AXIS_WIDTH - 8, y);
  context.strokeStyle = isBudget ? colors.text : colors.line;
  context.setLineDash(isBudget ? [5, 4] : []);
  context.beginPath();
  context.moveTo(AXIS_WIDTH, Math.round(y) + 0.5);
  context.lineTo(width, Math.round(y) + 0.5);
  context.stroke();
}

function drawFoot(
  { context, colors, width, height }: Surface,
  section: FramesSection,
  shown: Shown,
) {
  const { count, each, pitch } = barsOf(shown, width);
  const [right, y] = [Math.min(AXIS_WIDTH + count * pitch, width), height - 8];
  context.fillStyle = colors.muted;
  context.textAlign = "left";
  context.fillText(String(section.columns.frame[shown.first]), AXIS_WIDTH, y);
  context.textAlign = "right";
  context.fillText(String(section.columns.frame[shown.end - 1]), right, y);
  if (each > 1) {
    context.textAlign = "center";
    const key = `${each} to a bar: solid up to their mean, pale up to their worst`;
    context.fillText(key, (AXIS_WIDTH + right) / 2, y);
  }
}

function draw(
  surface: Surface,
  section: FramesSection,
  shown: Shown,
  cursor: number,
  theme: Theme,
) {
  const { context, colors, width, height } = surface;
  const [floor, ceilingNs] = [height - BOTTOM, ceilingOf(section)];
  const yOf = (ns: number) => floor - Math.min(ns / ceilingNs, 1) * (floor - TOP);
  drawLine(surface, floor, "0", false);
  drawLine(surface, TOP, formatDuration(ceilingNs), false);
  const { count, pitch, rangeOf } = barsOf(shown, width);
  const topOf = (ns: number) => Math.min(yOf(ns), floor - 2);
  // Whole pixels, since the seams between narrow bars would show as stripes.
  const edgeOf = (bar: number) => Math.round(AXIS_WIDTH + bar * pitch);
  const gap = pitch > 4 ? Math.round(pitch * 0.15) : 0;
  context.textAlign = "center";
  for (let bar = 0; bar < count; bar++) {
    const [first, end] = rangeOf(bar);
    const { worst, highestNs } = worstOf(section, first, end);
    const { style, meanNs } = usualOf(section, first, end);
    const [left, right] = [edgeOf(bar), edgeOf(bar + 1) - gap];
    const fillUpTo = (ns: number, color: string, alpha: number) => {
      context.globalAlpha = alpha;
      context.fillStyle = color;
      context.fillRect(left, topOf(ns), right - left, floor - topOf(ns));
    };
    if (cursor >= first && cursor < end) {
      context.fillStyle = colors.line;
      context.fillRect(left - 2, 0, right - left + 4, floor);
    }
    const worstColor = styleAt(section, worst)[theme];
    fillUpTo(highestNs, worstColor, PALE);
    fillUpTo(meanNs, style[theme], 1);
    if (isSlow(section, worst)) {
      context.fillStyle = worstColor;
      context.fillText("▼", (left + right) / 2, topOf(highestNs) - 7);
    }
  }
  if (section.budget_ns !== null) {
    drawLine(surface, yOf(section.budget_ns), "budget", true);
  }
  drawFoot(surface, section, shown);
}

export function describeFrame(section: FramesSection, position: number) {
  const { frame, work_ns, verdict } = section.columns;
  const workNs = work_ns[position];
  const title = `${nounOf(section)} ${frame[position]}${workNs === null ? "" : `, ${formatDuration(workNs)}`}`;
  const words = [verdict[position], visibleText(reasonAt(section, position))]
    .filter(Boolean)
    .join(": ");
  return { title, lines: words ? [words] : [] };
}

interface Props {
  section: FramesSection;
  shown: Shown;
  cursor: number;
  onShow(shown: Shown): void;
  onMove(position: number): void;
  onOpen(position: number): void;
}

export function Chart({ section, shown, cursor, onShow, onMove, onOpen }: Props) {
  const theme = useTheme();
  const [hovered, setHovered] = useState<{ position: number; at: Point }>();

  function pick(event: MouseEvent) {
    const { count, pitch, rangeOf } = barsOf(
      shown,
      (event.currentTarget as HTMLElement).clientWidth,
    );
    const bar = Math.min(
      Math.max(Math.floor((pointOf(event).x - AXIS_WIDTH) / pitch), 0),
      count - 1,
    );
    return worstOf(section, ...rangeOf(bar)).worst;
  }

  function zoom(factor: number, anchor: number) {
    const before = shown.end - shown.first;
    const length = Math.min(
      Math.max(Math.round(before * factor), FEWEST_SHOWN),
      section.frame_count,
    );
    const wanted = Math.round(anchor - ((anchor - shown.first) * length) / before);
    const first = Math.min(Math.max(wanted, 0), section.frame_count - length);
    onShow({ first, end: first + length });
  }

  const keys = {
    ArrowLeft: () => onMove(cursor - 1),
    ArrowRight: () => onMove(cursor + 1),
    Enter: () => onOpen(Math.max(cursor, 0)),
    "+": () => zoom(0.5, Math.max(cursor, shown.first)),
    "-": () => zoom(2, Math.max(cursor, shown.first)),
  };
  return (
    <div class="plot frame-chart">
      <Canvas
        label="The work of each frame"
        draw={(surface) => draw(surface, section, shown, cursor, theme)}
      />
      <div
        class="overlay"
        role="application"
        aria-label="Frames. The arrows move, the square brackets jump between slow frames, and Enter opens the timeline."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it is driven by the keys that it names
        tabIndex={0}
        onKeyDown={(event) => runKeyAction(event, keys)}
        onClick={(event) => onOpen(pick(event))}
        onWheel={(event) => {
          if (section.frame_count > FEWEST_SHOWN) {
            event.preventDefault();
            zoom(event.deltaY > 0 ? 1.3 : 1 / 1.3, pick(event));
          }
        }}
        onPointerMove={(event) => setHovered({ position: pick(event), at: event })}
        onPointerLeave={() => setHovered(undefined)}
      >
        {hovered && <Tooltip at={hovered.at} {...describeFrame(section, hovered.position)} />}
      </div>
    </div>
  );
}
