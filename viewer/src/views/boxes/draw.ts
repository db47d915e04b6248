// The boxes' picture and their words.
import type { BoxNode } from "../../data/boxes";
import { DIMMED_ALPHA, outlineBox } from "../../ui/boxes";
import type { Surface } from "../../ui/canvas";
import { cutName, formatCounted, formatDuration, formatShare, shortName } from "../../ui/format";
import { spanColor, type Theme } from "../../ui/palette";
import { HEADING_HEIGHT, type PlacedBox } from "./layout";

const TEXT_PADDING = 5;
const LEAST_NAME_WIDTH = 70;

/** Each kind has a mark as well as a colour. A plain span takes the colour of its name. */
export const KINDS = {
  pass: { title: "Pass", mark: "■", light: "#b5e3c4", dark: "#245c40" },
  task: { title: "Task", mark: "▲", light: "#f3dc9c", dark: "#6b5410" },
  miss: { title: "Cache miss", mark: "●", light: "#ffc1bb", dark: "#83403b" },
  hit: { title: "Cache hit", mark: "○", light: "#b4d2fb", dark: "#345a8c" },
};

const kindOf = ({ kind }: BoxNode) => (kind === "span" || kind === "rest" ? null : KINDS[kind]);

export function describeBox(node: BoxNode, wholeNs: number) {
  const kind = kindOf(node)?.title;
  const noun = node.kind === "rest" ? "call path" : "span";
  return [
    `${formatDuration(node.totalNs)}, ${formatShare(node.totalNs / wholeNs)} of the whole`,
    `${kind ? `${kind}: ` : ""}${formatCounted(node.count, noun)}, ${formatDuration(node.selfNs)} self`,
    node.hits > 0 && `${formatCounted(node.hits, "cache hit")} in it`,
    node.totalHits > 0 && `${formatCounted(node.totalHits, "cache hit")} on this name in all`,
  ].filter((line) => line !== false);
}

function fitText(context: CanvasRenderingContext2D, text: string, room: number) {
  const width = context.measureText(text).width;
  return width <= room ? text : cutName(text, Math.floor((text.length * room) / width) - 1);
}

function drawHeading({ context, colors }: Surface, box: PlacedBox, wholeNs: number) {
  const { node } = box;
  const hits = node.hits + node.totalHits;
  const figures = [
    formatDuration(node.totalNs),
    formatShare(node.totalNs / wholeNs),
    ...(hits > 0 ? [`${KINDS.hit.mark} ${formatCounted(hits, "hit")}`] : []),
  ].join("  ");
  const room = box.width - 2 * TEXT_PADDING;
  const figuresWidth = context.measureText(figures).width;
  const isOneLine = room - figuresWidth >= LEAST_NAME_WIDTH;
  const [left, middle] = [box.x + TEXT_PADDING, box.y + HEADING_HEIGHT / 2 + 0.5];
  const name = `${kindOf(node)?.mark ?? ""} ${shortName(node.name)}`.trim();
  context.fillStyle = colors.text;
  context.fillText(
    fitText(context, name, isOneLine ? room - figuresWidth - 10 : room),
    left,
    middle,
    room,
  );
  if (isOneLine) {
    context.fillText(figures, left + room - figuresWidth, middle);
  } else if (box.height >= 2 * HEADING_HEIGHT && node.children.length === 0) {
    context.fillText(fitText(context, figures, room), left, middle + 14, room);
  }
}

function fillOf(node: BoxNode, theme: Theme, { colors }: Surface) {
  if (node.kind === "rest") {
    return node.isImportant ? colors.raised : colors.line;
  }
  return kindOf(node)?.[theme] ?? spanColor(node, theme).fill;
}

export interface BoxScene {
  placed: PlacedBox[];
  wholeNs: number;
  theme: Theme;
  isDimmed(node: BoxNode): boolean;
  isOutlined(box: PlacedBox): boolean;
}

export function drawBoxes(surface: Surface, scene: BoxScene) {
  const { context, colors } = surface;
  for (const box of scene.placed) {
    context.globalAlpha = 1;
    context.fillStyle = colors.surface;
    context.fillRect(box.x, box.y, box.width, box.height);
    context.globalAlpha = scene.isDimmed(box.node) ? DIMMED_ALPHA : 1;
    context.fillStyle = fillOf(box.node, scene.theme, surface);
    const gap = Math.min(box.width / 4, box.height / 4, 0.6);
    context.fillRect(box.x + gap, box.y + gap, box.width - 2 * gap, box.height - 2 * gap);
    if (box.isLabelled) {
      drawHeading(surface, box, scene.wholeNs);
    }
  }
  context.globalAlpha = 1;
  for (const box of scene.placed.filter(scene.isOutlined)) {
    outlineBox(surface, box);
  }
}
