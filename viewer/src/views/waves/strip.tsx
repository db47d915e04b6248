// The strip of tokens: of one wave, of its SIMD, or of its whole compute unit.
import { useEffect, useMemo, useRef } from "preact/hooks";
import { Scale } from "../../app/window";
import type { Wave } from "../../data/waves";
import { Canvas } from "../../ui/canvas";
import { formatCount, visibleText } from "../../ui/format";
import { type Point, useScroller, useSize } from "../../ui/hooks";
import { useTheme } from "../../ui/use-theme";
import { PixelLayer } from "../timeline/pixel-layer";
import { type Scope, useBench, waveName } from "./bench";
import { drawStrip, type StripScene, visibleRows } from "./draw-strip";
import { useTokenLooks } from "./marks";
import { type Axis, Measurement, Overlay } from "./overlay";
import { describeWave, pickAt } from "./pick";
import { ROW_SHAPES, type Row, RULER_HEIGHT, rowsOf } from "./rows";
import { useRuns } from "./use-data";

const MARGIN_BELOW = 3;
const MOST_WAVES_LISTED = 20;

function describeRow(row: Row) {
  const stay = ({ number, begin, end }: Wave) =>
    `Wave ${number}: cycles ${formatCount(begin)} to ${formatCount(end)}`;
  const { title, lines } = describeWave(row[0]);
  const more = row.length > MOST_WAVES_LISTED ? [`and ${row.length - MOST_WAVES_LISTED} more`] : [];
  const texts =
    row.length > 1
      ? [...row.slice(0, MOST_WAVES_LISTED).map(stay), ...more]
      : [title, ...lines, ...row[0].notes.split("\n")];
  return texts.map(visibleText).join("\n").trim();
}

function RowLabel({ row, height, axis }: { row: Row; height: number; axis: Axis }) {
  const { wave, chooseWave } = useBench();
  const title = useMemo(() => describeRow(row), [row]);
  const isChosen = row.includes(wave as Wave);
  const { startNs, endNs } = axis.navigation.window;
  const choose = () =>
    chooseWave(row.find(({ end }) => end >= (startNs + endNs) / 2) ?? row[row.length - 1]);
  return (
    <button
      type="button"
      class="slot-label"
      style={{ height }}
      title={title}
      aria-pressed={isChosen}
      onClick={choose}
    >
      SIMD {row[0].simd} <span class="muted">slot {row[0].slot}</span>
    </button>
  );
}

function TokenHighlight({ scene, point }: { scene: StripScene; point: Point }) {
  const box = pickAt(scene, point)?.hit?.box;
  return box ? (
    <div
      class="token-highlight"
      style={{ left: box.x, top: box.y, width: box.width, height: box.height }}
    />
  ) : null;
}

export function Strip({ wave, scope, axis }: { wave: Wave; scope: Scope; axis: Axis }) {
  const bench = useBench();
  const { dispatch } = bench;
  const plot = useRef<HTMLDivElement>(null);
  const scroller = useScroller("wave strip");
  const rows = useMemo(() => rowsOf(dispatch.waves, wave, scope), [dispatch, wave, scope]);
  const shape = ROW_SHAPES[scope];
  const height = RULER_HEIGHT + rows.length * shape.height + MARGIN_BELOW;
  const scene: StripScene = {
    scale: new Scale(axis.navigation.window, useSize(plot).width),
    rows,
    shape,
    scrollTop: scroller.top,
    lines: dispatch.lines,
    chosen: wave,
    token: bench.token,
    marked:
      bench.profile?.executions[bench.hoveredLine >= 0 ? bench.hoveredLine : bench.line] ?? [],
    hasStalls: bench.facts.stall_cycles !== null,
    theme: useTheme(),
    codeFont: useMemo(
      () => `10px ${getComputedStyle(document.body).getPropertyValue("--monospace")}`,
      [],
    ),
    looks: useTokenLooks(),
    pixels: useMemo(() => new PixelLayer(), []),
  };
  const isLoading = useRuns(
    dispatch,
    visibleRows(scene, scroller.height).flatMap(({ waves }) => waves),
  );

  useEffect(() => {
    const row = rows.findIndex((waves) => waves.includes(wave));
    scroller.reveal(RULER_HEIGHT + row * shape.height, shape.height, RULER_HEIGHT);
  }, [wave, scope, scroller.height]);

  function choose(point: Point) {
    const pick = pickAt(scene, point);
    if (pick?.hit) {
      bench.chooseToken(pick.hit.run, pick.hit.token, true);
    } else if (pick) {
      bench.chooseWave(pick.wave);
    }
  }

  function hover(point: Point | null) {
    const hit = point && pickAt(scene, point)?.hit;
    bench.hover(hit ? hit.run.line[hit.token] : -1, true);
  }

  return (
    <div
      class={`wave-strip wave-axis of-${scope}`}
      style={{ flexBasis: height }}
      aria-busy={isLoading || !scroller.height}
      {...scroller.props}
    >
      <div class="gutter" style={{ height }}>
        <p class="strip-corner">{isLoading ? "Reading…" : "Cycle"}</p>
        {rows.map((row) => (
          <RowLabel key={row[0].index} row={row} height={shape.height} axis={axis} />
        ))}
      </div>
      <div class="plot" ref={plot} style={{ height: Math.min(height, scroller.height) }}>
        <Canvas
          label={`The instructions and states of ${waveName(wave)}`}
          draw={(surface) => drawStrip(surface, scene)}
        />
        <Overlay
          label="Instructions over time. W and S zoom, A and D pan, and the arrow keys step."
          axis={axis}
          scale={scene.scale}
          describe={(point) => pickAt(scene, point)}
          highlight={(point) => <TokenHighlight scene={scene} point={point} />}
          onHover={hover}
          onClick={choose}
          onScroll={scroller.scrollBy}
        >
          {axis.measured && <Measurement range={axis.measured} scale={scene.scale} hasLabel />}
        </Overlay>
      </div>
    </div>
  );
}
