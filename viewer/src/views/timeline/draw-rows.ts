// Draws spans and instants.
import type { TimeRange } from "../../data/catalog";
import { firstWhere } from "../../data/search-sorted";
import type { Slices } from "../../data/source";
import { type Box, DIMMED_ALPHA, drawBox, outlineBox } from "../../ui/boxes";
import type { Surface } from "../../ui/canvas";
import { type RowPlace, rowsBetween } from "./lanes";
import { PixelLayer } from "./pixel-layer";
import type { Scene } from "./scene";

const NARROWEST_BOX = 2.5;
const NARROWEST_DRAWN_BOX = 12;
// Out of 255. A match must be easy to find, however brief it is.
const WASH = 76;
const MATCH_WASH = 190;
const INSTANT_RADIUS = 3.75;

const layer = new PixelLayer();

/** Thin rows have no room for a gap between them. */
const boxHeight = (place: RowPlace) => place.height - (place.height > 3 ? 1 : 0);

/** Cut to the canvas, so that a long span's name stays in sight. */
export function boxOf({ scale, scrollTop }: Scene, place: RowPlace, range: TimeRange): Box {
  const y = place.top - scrollTop;
  if (place.holdsInstants) {
    const x = scale.x(range.startNs) - INSTANT_RADIUS - 1;
    return { x, y, width: 2 * INSTANT_RADIUS + 2, height: boxHeight(place) };
  }
  const left = Math.max(scale.x(range.startNs), -3);
  const right = Math.min(scale.x(range.endNs), scale.width + 3);
  return { x: left, y, width: right - left - 0.5, height: boxHeight(place) };
}

function visibleIndices({ scale }: Scene, { startNs, endNs }: Slices) {
  const first = firstWhere(0, endNs.length, (index) => endNs[index] >= scale.window.startNs);
  return [first, firstWhere(first, endNs.length, (index) => startNs[index] > scale.window.endNs)];
}

/** A saw edge: the span went on for at least this long. */
function tearEdge({ context, colors }: Surface, { x, y, width, height }: Box) {
  const right = x + width + 0.5;
  context.beginPath();
  for (let tooth = 0; tooth <= 6; tooth++) {
    context.lineTo(right - (tooth % 2) * Math.min(5, width / 2), y + (tooth * height) / 6);
  }
  context.fillStyle = colors.surface;
  context.fill();
}

/** Puts the narrow slices into the layer, and gives the indices of the rest. */
function gatherNarrow(scene: Scene, slices: Slices) {
  const { startNs, endNs, busyNs, count, label, unfinished } = slices;
  const [first, end] = visibleIndices(scene, slices);
  // Scale.x is spelt out, since this loop runs for every pixel of every row.
  const [zeroNs, pixelsPerNs] = [scene.scale.window.startNs, 1 / scene.scale.nsPerPixel];
  const wide: number[] = [];
  for (let index = first; index < end; index++) {
    const left = (startNs[index] - zeroNs) * pixelsPerNs;
    const right = (endNs[index] - zeroNs) * pixelsPerNs;
    const style = scene.styleOf(label[index]);
    if (count[index] > 1 || right - left < NARROWEST_BOX) {
      layer.add(left, right, busyNs[index] / (endNs[index] - startNs[index] || 1), style.inkRgb);
    } else if (right - left < NARROWEST_DRAWN_BOX && !unfinished[index]) {
      layer.addBox(left, right, style.fillRgb);
    } else {
      wide.push(index);
    }
  }
  return wide;
}

function drawSpans(surface: Surface, scene: Scene, place: RowPlace, slices: Slices) {
  for (const index of gatherNarrow(scene, slices)) {
    const box = boxOf(scene, place, { startNs: slices.startNs[index], endNs: slices.endNs[index] });
    drawBox(surface, box, scene.styleOf(slices.label[index]));
    if (slices.unfinished[index]) {
      tearEdge(surface, box);
    }
  }
  layer.finishRow(Math.round(place.top - scene.scrollTop), boxHeight(place));
}

function drawInstants({ context }: Surface, scene: Scene, place: RowPlace, slices: Slices) {
  const [first, end] = visibleIndices(scene, slices);
  const radius = Math.min(INSTANT_RADIUS, place.height / 2);
  const y = place.top - scene.scrollTop + boxHeight(place) / 2;
  let lastX = Number.NEGATIVE_INFINITY;
  for (let index = first; index < end; index++) {
    const x = scene.scale.x(slices.startNs[index]);
    // Closer than this, one diamond would only hide another.
    if (x - lastX >= 3) {
      lastX = x;
      context.beginPath();
      context.moveTo(x - radius, y);
      context.lineTo(x, y - radius);
      context.lineTo(x + radius, y);
      context.lineTo(x, y + radius);
      context.fillStyle = scene.styleOf(slices.label[index]).ink;
      context.fill();
    }
  }
}

function drawLayer(surface: Surface, scene: Scene, slicesOfRow: Map<number, Slices>) {
  layer.clear(surface.width, surface.height, slicesOfRow === scene.matches ? MATCH_WASH : WASH);
  for (const place of rowsBetween(scene.lanes, scene.scrollTop, scene.scrollTop + surface.height)) {
    const slices = slicesOfRow.get(place.row);
    if (slices) {
      (place.holdsInstants ? drawInstants : drawSpans)(surface, scene, place, slices);
    }
  }
  layer.drawOn(surface);
}

export function drawRows(surface: Surface, scene: Scene) {
  surface.context.globalAlpha = scene.matches ? DIMMED_ALPHA : 1;
  drawLayer(surface, scene, scene.slices);
  surface.context.globalAlpha = 1;
  if (scene.matches) {
    drawLayer(surface, scene, scene.matches);
  }
  const place = scene.selected && scene.placeOf(scene.selected.row);
  if (scene.selected && place) {
    outlineBox(surface, boxOf(scene, place, scene.selected));
  }
}
