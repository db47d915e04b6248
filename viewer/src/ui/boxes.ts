// Named boxes on a canvas, as the timeline and the flame graph draw them.
import type { SpanName } from "../data/source";
import type { Surface } from "./canvas";
import { cutName, shortName } from "./format";
import { type SpanColor, spanColor, type Theme } from "./palette";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface BoxStyle {
  fill: string;
  text: string;
  /** Measured when first drawn, because measuring costs more than drawing. */
  textWidth?: number;
}

export type SpanStyle = BoxStyle & SpanColor;

export const DIMMED_ALPHA = 0.25;
const TEXT_PADDING = 5;
// Smaller boxes are not rounded either: that costs several times more, and there can be thousands.
const NARROWEST_NAMED = 32;
const LOWEST_NAMED = 12;

/** Styles for a list of names, each worked out when first wanted. */
export function boxStyles(names: SpanName[], theme: Theme) {
  const styles = new Array<SpanStyle | undefined>(names.length);
  return (index: number): SpanStyle => {
    styles[index] ??= { ...spanColor(names[index], theme), text: shortName(names[index].name) };
    return styles[index];
  };
}

function drawText({ context, colors }: Surface, box: Box, style: BoxStyle) {
  const room = box.width - 2 * TEXT_PADDING;
  style.textWidth ??= context.measureText(style.text).width;
  const fitting = Math.floor((style.text.length * room) / style.textWidth);
  const text = style.textWidth <= room ? style.text : cutName(style.text, fitting - 1);
  context.fillStyle = colors.text;
  context.fillText(text, box.x + TEXT_PADDING, box.y + box.height / 2 + 0.5, room);
}

export function drawBox(surface: Surface, box: Box, style: BoxStyle) {
  const { context } = surface;
  context.fillStyle = style.fill;
  if (box.width < NARROWEST_NAMED || box.height < LOWEST_NAMED) {
    context.fillRect(box.x, box.y, box.width, box.height);
    return;
  }
  context.beginPath();
  context.roundRect(box.x, box.y, box.width, box.height, 2.5);
  context.fill();
  drawText(surface, box, style);
}

export function outlineBox({ context, colors }: Surface, { x, y, width, height }: Box) {
  context.strokeStyle = colors.text;
  context.lineWidth = 1.5;
  context.beginPath();
  context.roundRect(x - 0.25, y - 0.25, Math.max(width, 1) + 0.5, height + 0.5, 2.5);
  context.stroke();
}
