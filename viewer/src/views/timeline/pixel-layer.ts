// Narrow spans. There can be one for every pixel of every row, so they are written into a bitmap and
// not drawn one by one. Where they are too narrow even for a box, each column of pixels is filled from
// the bottom as far as its time was busy, over a faint wash that shows that something is there at all.
import type { Surface } from "../../ui/canvas";

const SOLID_ALPHA = 0xff;
const EDGE_ALPHA = 0x80;

/** 0xRRGGBB as the four bytes of an ImageData pixel, read as one little-endian number. */
const pixelOf = (rgb: number, alpha: number) =>
  (alpha << 24) | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16);

export class PixelLayer {
  private readonly canvas = document.createElement("canvas");
  private image = new ImageData(1, 1);
  private pixels = new Uint32Array(0);
  private washAlpha = 0;
  /** Lines from this one down are left from an earlier picture, and are not drawn. */
  private usedLines = 0;
  // Of the row being gathered, by column.
  private colors = new Uint32Array(0);
  private fullness = new Float32Array(0);
  private heaviest = new Float32Array(0);
  private inks = new Uint32Array(0);
  private isBlank = true;
  /** Links the columns that turn solid on the same line. */
  private nextOfLine = new Int32Array(0);

  /** `washAlpha` is from 0 to 255. */
  clear(width: number, height: number, washAlpha: number) {
    this.washAlpha = washAlpha;
    this.usedLines = 0;
    if (width === this.image.width && height === this.image.height) {
      return;
    }
    Object.assign(this.canvas, { width, height });
    this.image = new ImageData(width, height);
    this.pixels = new Uint32Array(this.image.data.buffer);
    this.colors = new Uint32Array(width);
    this.fullness = new Float32Array(width);
    this.heaviest = new Float32Array(width);
    this.inks = new Uint32Array(width);
    this.nextOfLine = new Int32Array(width);
  }

  /** Spreads a busy share evenly from left to right. A column takes the ink that fills it most. */
  add(left: number, right: number, busyShare: number, inkRgb: number) {
    const last = Math.min(Math.max(Math.ceil(right) - 1, Math.floor(left)), this.inks.length - 1);
    for (let column = Math.max(Math.floor(left), 0); column <= last; column++) {
      const covered = Math.min(right, column + 1) - Math.max(left, column);
      const weight = Math.max(covered * busyShare, 1e-9);
      this.fullness[column] += weight;
      if (weight > this.heaviest[column]) {
        this.heaviest[column] = weight;
        this.inks[column] = inkRgb;
      }
    }
    this.isBlank = false;
  }

  /** A box of whole columns. The last is faint, to part it from the next. */
  addBox(left: number, right: number, fillRgb: number) {
    const last = Math.round(right) - 1;
    const end = Math.min(last + 1, this.colors.length);
    for (let column = Math.max(Math.round(left), 0); column < end; column++) {
      this.colors[column] = pixelOf(fillRgb, column < last ? SOLID_ALPHA : EDGE_ALPHA);
    }
    this.isBlank = false;
  }

  /** Washes the columns, and gives the first of the columns that turn solid on each line. */
  private washColumns(height: number) {
    const { colors, fullness, inks, nextOfLine, washAlpha } = this;
    const firstOfLine = new Int32Array(height).fill(-1);
    for (let column = 0; column < colors.length; column++) {
      if (fullness[column] > 0) {
        const solidLines = Math.min(Math.max(Math.round(fullness[column] * height), 1), height);
        nextOfLine[column] = firstOfLine[height - solidLines];
        firstOfLine[height - solidLines] = column;
        colors[column] = pixelOf(inks[column], washAlpha);
      }
    }
    return firstOfLine;
  }

  /** Rows come from the top down. A line differs from the last only where a column turns solid. */
  finishRow(top: number, height: number) {
    if (this.isBlank) {
      return;
    }
    const { pixels, colors, inks, nextOfLine } = this;
    const firstOfLine = this.washColumns(height);
    const endLine = Math.min(top + height, this.image.height);
    pixels.fill(0, this.usedLines * colors.length, Math.max(top, 0) * colors.length);
    for (let line = top; line < endLine; line++) {
      for (let column = firstOfLine[line - top]; column >= 0; column = nextOfLine[column]) {
        colors[column] = pixelOf(inks[column], SOLID_ALPHA);
      }
      if (line >= 0) {
        pixels.set(colors, line * colors.length);
        this.usedLines = line + 1;
      }
    }
    colors.fill(0);
    this.fullness.fill(0);
    this.heaviest.fill(0);
    this.isBlank = true;
  }

  drawOn({ context }: Surface) {
    if (this.usedLines > 0) {
      const used = [0, 0, this.image.width, this.usedLines] as const;
      this.canvas.getContext("2d")?.putImageData(this.image, 0, 0, ...used);
      context.imageSmoothingEnabled = false;
      context.drawImage(this.canvas, ...used, ...used);
    }
  }
}
