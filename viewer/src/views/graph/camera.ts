// The arithmetic of panning and zooming a drawing. A point of it is on screen at point × scale + (x, y).
import type { Point, Size } from "../../ui/hooks";
import type { Box, Drawing } from "./layout";

export interface Camera extends Point {
  scale: number;
}

const SCALES = { least: 0.02, most: 4 };
const MARGIN = 20;

export function zoomedAt(camera: Camera, factor: number, at: Point): Camera {
  const scale = Math.min(Math.max(camera.scale * factor, SCALES.least), SCALES.most);
  const change = scale / camera.scale;
  return { scale, x: at.x - (at.x - camera.x) * change, y: at.y - (at.y - camera.y) * change };
}

/** Centred, but never with its left edge cut off. */
export function atScale(drawing: Size, screen: Size, scale: number): Camera {
  return {
    scale,
    x: Math.max((screen.width - drawing.width * scale) / 2, MARGIN / 2),
    y: (screen.height - drawing.height * scale) / 2,
  };
}

export function fitted(drawing: Size, screen: Size, leastScale = SCALES.least) {
  const scale = Math.min(
    (screen.width - MARGIN) / drawing.width,
    (screen.height - MARGIN) / drawing.height,
    1,
  );
  return atScale(drawing, screen, Math.max(scale, leastScale));
}

/** Cuts a drawing that is too wide off on the left instead. */
export const atRightEdge = (camera: Camera, drawing: Size, screen: Size): Camera => ({
  ...camera,
  x: Math.min(camera.x, screen.width - MARGIN / 2 - drawing.width * camera.scale),
});

/** Moves as little as will show the box. One that is far away, or too large, is centred. */
function showing(camera: Camera, box: Omit<Box, "id">, screen: Size): Camera {
  function offset(current: number, start: number, length: number, room: number) {
    const least = MARGIN - start * camera.scale;
    const most = room - MARGIN - (start + length) * camera.scale;
    const nearest = Math.min(Math.max(current, least), most);
    return least > most || Math.abs(nearest - current) > room / 2 ? (least + most) / 2 : nearest;
  }
  return {
    scale: camera.scale,
    x: offset(camera.x, box.x, box.width, screen.width),
    y: offset(camera.y, box.y, box.height, screen.height),
  };
}

/** Keeps a box where it was on screen, after a new layout has moved it. */
export const following = (camera: Camera, before: Point, after: Point): Camera => ({
  scale: camera.scale,
  x: camera.x + (before.x - after.x) * camera.scale,
  y: camera.y + (before.y - after.y) * camera.scale,
});

function boundsOf(boxes: Box[]) {
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  const width = Math.max(...boxes.map((box) => box.x + box.width)) - x;
  return { x, y, width, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
}

/** Shows a node, and as far as they fit, its children and its tensors. */
export function showingNode(camera: Camera, { edges, nodes }: Drawing, node: Box, screen: Size) {
  const family = edges
    .filter(({ from, to, kind }) => from === node.id || (to === node.id && kind !== "call"))
    .map(({ from, to }) => nodes.get(from === node.id ? to : from) as Box);
  return showing(showing(camera, boundsOf([node, ...family]), screen), node, screen);
}
