// The timeline's bitmap of narrow spans, against a plain painter of one pixel at a time.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importViewer } from "./modules.mjs";
import { below } from "./seeded.mjs";

const [WIDTH, HEIGHT, ROW_HEIGHT, WASH] = [24, 30, 8, 76];
let shown;

globalThis.ImageData = class {
  constructor(width, height) {
    Object.assign(this, { width, height, data: new Uint8ClampedArray(4 * width * height) });
  }
};
const putImageData = ({ data }, ...place) => shown.set(data.subarray(0, 4 * WIDTH * place.at(-1)));
globalThis.document = { createElement: () => ({ getContext: () => ({ putImageData }) }) };
const { PixelLayer } = await importViewer("views/timeline/pixel-layer.ts");

/** Boxes and runs of short spans side by side, from beyond one edge to beyond the other. */
function randomRow() {
  const marks = [];
  for (let left = -3 + below(30); left < WIDTH + 3; left = marks.at(-1).right + below(3)) {
    const solidLines = below(2) === 0 ? null : below(ROW_HEIGHT + 1);
    marks.push({ left, right: left + 1 + below(5), solidLines, rgb: below(2 ** 24) });
  }
  return marks;
}

function plainPixel(marks, column, depth) {
  const mark = marks.find(({ left, right }) => column >= left && column < right);
  if (!mark) {
    return [0, 0, 0, 0];
  }
  const boxAlpha = column === mark.right - 1 ? 128 : 255;
  const runAlpha = ROW_HEIGHT - depth <= Math.max(mark.solidLines, 1) ? 255 : WASH;
  const channels = [16, 8, 0].map((shift) => (mark.rgb >> shift) & 255);
  return [...channels, mark.solidLines === null ? boxAlpha : runAlpha];
}

function paintPlainly(rows) {
  const picture = new Uint8ClampedArray(4 * WIDTH * HEIGHT);
  for (let pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
    const line = Math.floor(pixel / WIDTH);
    const row = rows.find(({ top }) => line >= top && line < top + ROW_HEIGHT);
    picture.set(row ? plainPixel(row.marks, pixel % WIDTH, line - row.top) : [], 4 * pixel);
  }
  return picture;
}

function paint(layer, rows) {
  shown = new Uint8ClampedArray(4 * WIDTH * HEIGHT);
  layer.clear(WIDTH, HEIGHT, WASH);
  for (const { top, marks } of rows) {
    for (const { left, right, solidLines, rgb } of marks) {
      if (solidLines === null) {
        layer.addBox(left, right, rgb);
      } else {
        layer.add(left, right, solidLines / ROW_HEIGHT, rgb);
      }
    }
    layer.finishRow(top, ROW_HEIGHT);
  }
  layer.drawOn({ context: { drawImage() {} } });
  return shown;
}

test("each picture is the plain one, with nothing left of the picture before", () => {
  const layer = new PixelLayer();
  for (let picture = 0; picture < 300; picture++) {
    const rows = [];
    for (let top = below(24) - 12; top < HEIGHT + 4; top += ROW_HEIGHT + below(6)) {
      rows.push({ top, marks: randomRow() });
    }
    assert.deepEqual(paint(layer, rows), paintPlainly(rows));
  }
});
