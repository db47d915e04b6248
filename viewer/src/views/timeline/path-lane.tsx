// The critical path as a strip that stays in sight above the tracks, and leads to each of them.
import { useState } from "preact/hooks";
import { Scale } from "../../app/window";
import { bandOfRow, lengthOf } from "../../data/catalog";
import { Canvas, type Surface } from "../../ui/canvas";
import { Tooltip } from "../../ui/figures";
import { formatDuration, visibleText } from "../../ui/format";
import { type Point, pointOf } from "../../ui/hooks";
import { PARTS, stepTitle, WAITING } from "../path/parts";
import { type Run, runsWithin, type ShownPath } from "./path";
import type { Scene } from "./scene";
import type { PathState } from "./use-path";

const COMMUNICATION_COLOR = "#c2527f";
const [TOP, HEIGHT] = [5, 20];

function placeOfRun({ catalog }: Scene, { row }: Run) {
  const band = bandOfRow(catalog, row);
  return visibleText(`${catalog.processes[band.process].name} / ${band.name}`);
}

function draw({ context, colors, width }: Surface, scene: Scene, path: ShownPath) {
  const fills = [colors.host, colors.device, COMMUNICATION_COLOR, colors.muted];
  const scale = new Scale(scene.scale.window, width);
  for (const run of runsWithin(path, scale.window)) {
    const left = Math.max(scale.x(run.startNs), 0);
    const length = Math.min(scale.x(run.endNs), width) - left;
    context.fillStyle = fills[run.part];
    context.globalAlpha = run.part === WAITING ? 0.22 : 0.55;
    context.fillRect(left, TOP, length, HEIGHT);
    context.globalAlpha = 1;
    if (length > 30) {
      const { title, short } = PARTS[run.part];
      const place = placeOfRun(scene, run);
      const texts = [place, place.split(" / ")[0], place.split(":")[0]]
        .map((text) => `${title} · ${text}`)
        .concat(title, short);
      context.fillStyle = colors.text;
      context.fillText(
        texts.find((text) => context.measureText(text).width + 10 < length) ?? "",
        left + 5,
        TOP + HEIGHT / 2 + 0.5,
      );
    }
  }
}

interface Props {
  scene: Scene;
  path: PathState;
  onChooseStep(index: number): void;
  onChooseRun(run: Run): void;
}

export function PathLane({ scene, path, onChooseStep, onChooseRun }: Props) {
  const [hovered, setHovered] = useState<{ run: Run; at: Point }>();
  const { shown, steps } = path;

  function runAt(event: PointerEvent) {
    const timeNs = scene.scale.timeAt(pointOf(event).x);
    return shown && runsWithin(shown, { startNs: timeNs, endNs: timeNs }).at(0);
  }

  function hover(event: PointerEvent) {
    const run = runAt(event);
    setHovered(run ? { run, at: event } : undefined);
  }

  const inOrder = [...steps.entries()].sort(
    ([, left], [, right]) => left.start_ns - right.start_ns,
  );
  return (
    <div class="minimap-row" aria-busy={path.isPending}>
      <label class="window-length">
        Critical path
        <select
          value={path.index}
          onChange={(event) => onChooseStep(Number(event.currentTarget.value))}
        >
          {inOrder.map(([index, { step }]) => (
            <option key={index} value={index}>
              {stepTitle(step)}
            </option>
          ))}
        </select>
      </label>
      <div
        class="plot path-lane"
        onPointerMove={hover}
        onPointerLeave={() => setHovered(undefined)}
        onPointerUp={(event) => {
          const run = runAt(event);
          return run && onChooseRun(run);
        }}
      >
        <Canvas
          label="The critical path over time"
          draw={(surface) => shown && draw(surface, scene, shown)}
        />
        {hovered && (
          <Tooltip
            at={hovered.at}
            title={`${PARTS[hovered.run.part].title}, ${formatDuration(lengthOf(hovered.run))}`}
            lines={[placeOfRun(scene, hovered.run)]}
          />
        )}
      </div>
    </div>
  );
}
