// A step's critical path, drawn over the tracks that it runs through.
import { bandOfRow, type TimeRange } from "../../data/catalog";
import { firstWhere } from "../../data/search-sorted";
import type { Surface } from "../../ui/canvas";
import { WAITING } from "../path/parts";
import type { Scene } from "./scene";

export interface Run extends TimeRange {
  part: number;
  row: number;
}

export interface ShownPath {
  step: number | null;
  runs: Run[];
}

export function runsWithin({ runs }: ShownPath, { startNs, endNs }: TimeRange) {
  const first = firstWhere(0, runs.length, (index) => runs[index].endNs >= startNs);
  return runs.slice(
    first,
    firstWhere(first, runs.length, (index) => runs[index].startNs > endNs),
  );
}

/** Along the top of its track, or through the heading of a folded process. */
function heightOf(scene: Scene, { row }: Run) {
  const place = scene.placeOf(row);
  if (place) {
    return place.top - 1.5 - scene.scrollTop;
  }
  const { process } = bandOfRow(scene.catalog, row);
  const heading = scene.lanes.find((lane) => lane.process === process);
  return (heading ? heading.top + heading.height / 2 : 0) - scene.scrollTop;
}

/** The line is solid along work, dashed along waiting, and thin from one track to the next. */
export function drawPath({ context, colors, width }: Surface, scene: Scene, path: ShownPath) {
  const [work, waits, hops] = [new Path2D(), new Path2D(), new Path2D()];
  const xOf = (timeNs: number) =>
    Math.round(Math.min(Math.max(scene.scale.x(timeNs), -4), width + 4));
  let lastY: number | null = null;
  for (const run of runsWithin(path, scene.scale.window)) {
    const [left, right, y] = [xOf(run.startNs), xOf(run.endNs), heightOf(scene, run)];
    if (left === right) {
      continue;
    }
    if (lastY !== null && lastY !== y) {
      hops.moveTo(left + 0.5, lastY);
      hops.lineTo(left + 0.5, y);
    }
    const line = run.part === WAITING ? waits : work;
    line.moveTo(left, y);
    line.lineTo(right, y);
    lastY = y;
  }
  context.save();
  context.strokeStyle = colors.surface;
  context.lineWidth = 5;
  context.stroke(work);
  context.strokeStyle = colors.text;
  context.lineWidth = 1;
  context.stroke(hops);
  context.lineWidth = 3;
  context.stroke(work);
  context.setLineDash([3, 3]);
  context.stroke(waits);
  context.restore();
}
