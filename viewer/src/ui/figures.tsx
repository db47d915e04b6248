// Small pictures of names and numbers that several views show.
import type { Side } from "../data/catalog";
import type { SpanName } from "../data/source";
import { asPercent, foldersLength, shortName, visibleText, wholeName } from "./format";
import type { Point } from "./hooks";
import { spanColor } from "./palette";
import { useTheme } from "./use-theme";

export const SIDE_TITLES: Record<Side, string> = { host: "Host", device: "Device" };

export function Swatch({ of }: { of: SpanName }) {
  return <span class="swatch" style={{ background: spanColor(of, useTheme()).ink }} />;
}

// A shorter function's name has too little to give way.
const SHORTEST_CLIPPED_FUNCTION = 9;

/**
 * A path that does not fit loses its start, and any other name its end. A template's arguments
 * tell its instances apart, so its own name gives way first.
 */
export function ClippedName({ name }: { name: string }) {
  const text = shortName(name);
  const bracket = text.indexOf("<");
  if (foldersLength(text) === 0 && bracket >= SHORTEST_CLIPPED_FUNCTION) {
    return (
      <span class="clipped is-template" title={wholeName(name)}>
        <span class="clipped">{text.slice(0, bracket)}</span>
        <span class="clipped">{text.slice(bracket)}</span>
      </span>
    );
  }
  return foldersLength(text) > 0 ? (
    <span class="clipped is-path" title={wholeName(name)}>
      <bdi dir="ltr">{text}</bdi>
    </span>
  ) : (
    <span class="clipped" title={wholeName(name)}>
      {text}
    </span>
  );
}

export function Name({ of }: { of: SpanName }) {
  return (
    <span class="name">
      <Swatch of={of} />
      <ClippedName name={of.name} />
    </span>
  );
}

export function Meter({ share, side }: { share: number; side: Side }) {
  return (
    <span class={`meter ${side}`}>
      <span style={{ width: asPercent(share || 0) }} />
    </span>
  );
}

/** One bar for each height, from 0 to 1, stretched over the whole element. */
export function Bars({ heights, side, gap = 0 }: { heights: number[]; side: Side; gap?: number }) {
  const bars = heights.map((height, x) =>
    height > 0 ? `M${x} 1V${1 - height}h${1 - gap}V1z` : "",
  );
  return (
    <svg
      class={`bars ${side}`}
      viewBox={`0 0 ${heights.length} 1`}
      preserveAspectRatio="none"
      aria-hidden="true"
    >
      <path d={bars.join("")} />
    </svg>
  );
}

/** Even a bin of one stays visible, since the rare slow call is what people look for. */
export function HistogramBars({ bins, side }: { bins: Float64Array | number[]; side: Side }) {
  const highest = Math.max(...bins);
  const heights = Array.from(bins, (count) => count && Math.max(count / highest, 0.06));
  return <Bars heights={heights} side={side} gap={0.18} />;
}

export interface Figure {
  title: string;
  value: string;
  note: string;
}

/** A row of large figures, for a card of the class "headline". */
export function Figures({ figures }: { figures: Figure[] }) {
  return (
    <dl>
      {figures.map(({ title, value, note }) => (
        <div key={title}>
          <dt>{title}</dt>
          <dd class="headline-value">{value}</dd>
          <dd class="muted">{visibleText(note)}</dd>
        </div>
      ))}
    </dl>
  );
}

export interface TooltipText {
  title: string;
  lines: string[];
}

/** Sits beside a point of the window, on whichever side has more room. */
export function Tooltip({ at, title, lines }: TooltipText & { at: Point }) {
  const horizontal =
    at.x < innerWidth / 2 ? { left: at.x + 14 } : { right: innerWidth - at.x + 10 };
  const vertical =
    at.y < innerHeight - 160 ? { top: at.y + 16 } : { bottom: innerHeight - at.y + 12 };
  return (
    <div class="tooltip" role="tooltip" style={{ ...horizontal, ...vertical }}>
      <strong>{title}</strong>
      {lines.map((line) => (
        <div key={line}>{line}</div>
      ))}
    </div>
  );
}
