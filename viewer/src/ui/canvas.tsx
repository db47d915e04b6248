import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { type Size, useSize } from "./hooks";
import { type PageColors, readPageColors } from "./palette";
import { useTheme } from "./use-theme";

/** Units are CSS pixels, whatever the screen's density. */
export interface Surface extends Size {
  context: CanvasRenderingContext2D;
  colors: PageColors;
}

interface Props {
  /** What the picture shows, for those who cannot see it. */
  label: string;
  draw(surface: Surface): void;
}

function paint(canvas: HTMLCanvasElement, size: Size, colors: PageColors, draw: Props["draw"]) {
  const context = canvas.getContext("2d");
  const width = Math.round(size.width * devicePixelRatio);
  const height = Math.round(size.height * devicePixelRatio);
  if (!context || width === 0 || height === 0) {
    return;
  }
  if (canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, { width, height });
  }
  context.clearRect(0, 0, width, height);
  context.save();
  context.scale(width / size.width, height / size.height);
  context.font = `11px ${colors.font}`;
  // This turns off ligatures, which would respell names.
  context.textRendering = "optimizeSpeed";
  context.textBaseline = "middle";
  draw({ context, colors, ...size });
  context.restore();
}

/** Fills its parent. However often it renders, it is drawn at most once a frame. */
export function Canvas({ label, draw }: Props) {
  const ref = useRef<HTMLCanvasElement>(null);
  const colors = useMemo(readPageColors, [useTheme()]);
  const size = useSize(ref);
  const waiting = useRef<(() => void) | null>(null);

  useLayoutEffect(() => {
    if (!waiting.current) {
      requestAnimationFrame(() => {
        const paintLatest = waiting.current;
        waiting.current = null;
        paintLatest?.();
      });
    }
    waiting.current = () => ref.current && paint(ref.current, size, colors, draw);
  });

  return <canvas ref={ref} class="canvas" role="img" aria-label={label} />;
}
