// The frames as a lane of the timeline, which stays in sight above the tracks.
import { useState } from "preact/hooks";
import { useSection } from "../../app/context";
import { Scale } from "../../app/window";
import type { Catalog, TimeRange } from "../../data/catalog";
import { firstWhere } from "../../data/search-sorted";
import { drawBox } from "../../ui/boxes";
import { Canvas, type Surface } from "../../ui/canvas";
import { Tooltip } from "../../ui/figures";
import { type Point, pointOf } from "../../ui/hooks";
import type { Theme } from "../../ui/palette";
import { useTheme } from "../../ui/use-theme";
import { describeFrame } from "./chart";
import { type FramesSection, nounOf, styleAt } from "./section";

const [TOP, HEIGHT] = [4, 18];
const FILL_OPACITY = "88";

/** The frames of the first source, since those of the others start again from an earlier time. */
function countInOrder(starts: number[]) {
  const restart = starts.findIndex((start, position) => start < starts[position - 1]);
  return restart < 0 ? starts.length : restart;
}

function positionAt({ columns }: FramesSection, timeNs: number) {
  const starts = columns.start_ns;
  return Math.max(
    firstWhere(0, countInOrder(starts), (position) => starts[position] > timeNs) - 1,
    0,
  );
}

function draw(surface: Surface, section: FramesSection, window: TimeRange, theme: Theme) {
  const scale = new Scale(window, surface.width);
  const { start_ns: starts, work_ns: works } = section.columns;
  const last = positionAt(section, window.endNs);
  let drawn = { x: -1, rank: 0 };
  for (let position = positionAt(section, window.startNs); position <= last; position++) {
    const style = styleAt(section, position);
    const x = Math.max(scale.x(starts[position]), 0);
    const right = Math.min(scale.x(starts[position] + (works[position] ?? 0)), surface.width);
    const isNarrow = right - x < 3;
    if (right < 0 || (isNarrow && Math.floor(x) === drawn.x && style.rank <= drawn.rank)) {
      continue;
    }
    drawn = { x: Math.floor(x), rank: style.rank };
    const fill = style[theme] + (isNarrow ? "" : FILL_OPACITY);
    const text = isNarrow ? "" : describeFrame(section, position).title;
    const box = {
      x: isNarrow ? drawn.x : x,
      y: TOP,
      width: Math.max(right - x - 1, 1),
      height: HEIGHT,
    };
    drawBox(surface, box, { fill, text });
  }
}

export function FrameLane({ catalog, window }: { catalog: Catalog; window: TimeRange }) {
  const theme = useTheme();
  const section = useSection<FramesSection>("frames");
  const [hovered, setHovered] = useState<{ position: number; at: Point }>();
  const zeroNs = catalog.zeroSeconds * 1e9;
  const shifted = { startNs: window.startNs + zeroNs, endNs: window.endNs + zeroNs };

  function hover(event: PointerEvent) {
    const scale = new Scale(shifted, (event.currentTarget as HTMLElement).clientWidth);
    setHovered(
      section && { position: positionAt(section, scale.timeAt(pointOf(event).x)), at: event },
    );
  }

  return (
    <div class="minimap-row" aria-busy={!section}>
      <p class="window-length">{section && `${nounOf(section)}s`}</p>
      <div
        class="plot frame-lane"
        onPointerMove={hover}
        onPointerLeave={() => setHovered(undefined)}
      >
        <Canvas
          label="Frames over time"
          draw={(surface) => section && draw(surface, section, shifted, theme)}
        />
        {section && hovered && (
          <Tooltip at={hovered.at} {...describeFrame(section, hovered.position)} />
        )}
      </div>
    </div>
  );
}
