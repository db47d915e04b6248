// Where the graph is seen from, and how that follows its layout and the selection.
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Point, type Size, useKeptState, useSize } from "../../ui/hooks";
import {
  atRightEdge,
  atScale,
  type Camera,
  fitted,
  following,
  showingNode,
  zoomedAt,
} from "./camera";
import type { Drawing } from "./layout";

const ZOOM_STEP = 1.25;
// Below this, names cannot be read, so a graph that opens larger is cut off instead.
const LEAST_FIRST_SCALE = 0.7;

export interface Scene {
  drawing: Drawing;
  /** Changes when the graph should be seen afresh. */
  epoch: string;
  anchor: string | null;
  selected: string | null;
  /** The deepest unfolded node, until the user changes the folds. */
  opening: string | null;
}

function firstCamera({ drawing, opening }: Scene, screen: Size) {
  const whole = fitted(drawing, screen, LEAST_FIRST_SCALE);
  const deepest = drawing.nodes.get(opening ?? "");
  const [root] = drawing.nodes.values();
  return deepest
    ? showingNode(atRightEdge(whole, drawing, screen), drawing, deepest, screen)
    : showingNode(whole, drawing, root, screen);
}

export function useCamera(element: RefObject<HTMLElement>, scene: Scene) {
  const { drawing, epoch, anchor, selected } = scene;
  const screen = useSize(element);
  const [kept, setCamera] = useKeptState<Camera | null>("graph camera", null);
  const previous = useRef(scene);
  const start = (of = scene) => firstCamera(of, screen);
  const move = (change: (camera: Camera) => Camera) =>
    setCamera((camera) => change(camera ?? start()));

  useLayoutEffect(() => {
    const before = previous.current;
    previous.current = scene;
    const [from, to] = [before.drawing, drawing].map(({ nodes }) => nodes.get(anchor ?? ""));
    if (before.epoch !== epoch) {
      setCamera(null);
    } else if (from && to && before.drawing !== drawing) {
      const seen = kept ?? start(before);
      setCamera(showingNode(following(seen, from, to), drawing, to, screen));
    }
  }, [drawing, epoch]);

  const target = drawing.nodes.get(selected ?? "");
  useLayoutEffect(() => {
    if (target && screen.width > 0) {
      move((camera) => showingNode(camera, drawing, target, screen));
    }
  }, [target?.id, screen.height, epoch, anchor === null && drawing]);

  const middle = { x: screen.width / 2, y: screen.height / 2 };
  const zoom = (factor: number, at: Point = middle) =>
    move((camera) => zoomedAt(camera, factor, at));
  return {
    camera: kept ?? start(),
    zoom,
    zoomIn: () => zoom(ZOOM_STEP),
    zoomOut: () => zoom(1 / ZOOM_STEP),
    pan: (x: number, y: number) =>
      move((camera) => ({ ...camera, x: camera.x + x, y: camera.y + y })),
    fit: () => setCamera(fitted(drawing, screen)),
    reset: () => setCamera(atScale(drawing, screen, 1)),
  };
}
