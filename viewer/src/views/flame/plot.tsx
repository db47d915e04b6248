// The flame graph's picture, and what the pointer and the arrow keys do in it.
import { useMemo, useState } from "preact/hooks";
import { useReport, useSelectedName } from "../../app/context";
import { selectName } from "../../app/state";
import { filterTest } from "../../data/source";
import { boxStyles } from "../../ui/boxes";
import { Canvas } from "../../ui/canvas";
import { Tooltip } from "../../ui/figures";
import { formatCounted, formatDuration, formatShare, shortName } from "../../ui/format";
import { type Point, pointOf, runKeyAction, useScroller, useShortcuts } from "../../ui/hooks";
import { useTheme } from "../../ui/use-theme";
import { drawFlameGraph, type FlameScene, FRAME_HEIGHT, MARGIN, pickFrame, topOf } from "./draw";
import { type Frame, siblingOf } from "./layout";

function describeFrame({ node, weightNs, workNs, isWork, side }: Frame, root: Frame) {
  const share = isWork
    ? `${formatShare(workNs / root.workNs)} of ${root.side} time`
    : `not work${workNs > 0 ? `, but holds ${formatDuration(workNs)} of work` : ""}`;
  if (!node) {
    return [formatDuration(weightNs)];
  }
  if (side !== root.side) {
    return [`${formatDuration(weightNs)} on the GPU, ${share}`];
  }
  const times = `${formatDuration(node.totalNs)} total, ${formatDuration(node.selfNs)} self`;
  return [times, `${formatCounted(node.count, "span")}, ${share}`];
}

interface OverlayProps {
  scene: FlameScene;
  onZoom(frame: Frame): void;
  onReveal(frame: Frame): void;
}

function Overlay({ scene, onZoom, onReveal }: OverlayProps) {
  const { update } = useReport();
  const [hovered, setHovered] = useState<{ frame: Frame | null; at: Point } | null>(null);
  const [cursor, setCursor] = useState(scene.root);
  const pick = (event: MouseEvent) =>
    pickFrame(scene, pointOf(event), (event.currentTarget as HTMLElement).clientWidth);

  function select(frame: Frame | null) {
    setCursor(frame ?? scene.root);
    update({ selection: frame?.node && !frame.node.isAbstract ? selectName(frame) : null });
  }

  function moveTo(frame: Frame | null | undefined) {
    if (frame) {
      select(frame);
      onReveal(frame);
    }
  }

  const keys = {
    ArrowUp: () => moveTo(cursor.parent),
    ArrowDown: () => moveTo(cursor.children[0]),
    ArrowLeft: () => moveTo(siblingOf(cursor, -1)),
    ArrowRight: () => moveTo(siblingOf(cursor, 1)),
    Enter: () => onZoom(cursor),
  };
  useShortcuts({ f: () => onZoom(cursor), "0": () => onZoom(scene.root) });

  return (
    <div
      class="overlay"
      role="application"
      aria-label="Flame graph. The arrow keys move between frames, and Enter zooms."
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it is driven by the keys that it names
      tabIndex={0}
      style={{ cursor: hovered?.frame ? "pointer" : "default" }}
      onKeyDown={(event) => runKeyAction(event, keys)}
      onClick={(event) => select(pick(event))}
      onDblClick={(event) => onZoom(pick(event) ?? scene.root)}
      onPointerMove={(event) => setHovered({ frame: pick(event), at: event })}
      onPointerLeave={() => setHovered(null)}
    >
      {hovered?.frame && (
        <Tooltip
          at={hovered.at}
          title={shortName(hovered.frame.name)}
          lines={describeFrame(hovered.frame, scene.root)}
        />
      )}
    </div>
  );
}

interface Props {
  frames: Frame[];
  zoom: Frame;
  onZoom(frame: Frame): void;
}

export function FlamePlot({ frames, zoom, onZoom }: Props) {
  const { state } = useReport();
  const theme = useTheme();
  const scroller = useScroller("flame");
  const bottom = useMemo(
    () => frames.reduce((lowest, frame) => Math.max(lowest, topOf(frame)), 0),
    [frames],
  );
  const scene: FlameScene = {
    root: frames[0],
    zoom,
    scrollTop: scroller.top,
    selected: useSelectedName(),
    matches: state.query ? filterTest({ text: state.query }) : null,
    styleOf: useMemo(() => boxStyles(frames, theme), [frames, theme]),
  };
  return (
    <div class="scroller" {...scroller.props}>
      <div style={{ height: Math.max(bottom + FRAME_HEIGHT + MARGIN, scroller.height) }}>
        <div class="plot" style={{ height: scroller.height }}>
          <Canvas label="The call tree" draw={(surface) => drawFlameGraph(surface, scene)} />
          <Overlay
            scene={scene}
            onZoom={(frame) => frame.width > 0 && onZoom(frame)}
            onReveal={(frame) => scroller.reveal(topOf(frame), FRAME_HEIGHT)}
          />
        </div>
      </div>
    </div>
  );
}
