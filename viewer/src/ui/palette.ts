// The colours of spans. Host work is cool and device work warm, and a name always has one hue.
// Each list has one lightness and chroma in OKLCH, so that no name stands out by accident.
import type { Side } from "../data/catalog";
import type { SpanName } from "../data/source";

export type Theme = "light" | "dark";

/** `fill` goes behind text. `ink` is stronger, for marks a pixel or two wide. */
const SHADES: Record<Theme, Record<Side, { fill: number[]; ink: number[] }>> = {
  light: {
    host: {
      fill: [0xa6dcbe, 0x99ddd4, 0x97dbe7, 0xa0d7f4, 0xadd1fb, 0xbcccfd, 0xccc7f9, 0xddc1f0],
      ink: [0x6ab88f, 0x50b9ad, 0x4db5c6, 0x5fafd7, 0x77a9e1, 0x8da2e3, 0xa39ade, 0xb993d1],
    },
    device: {
      fill: [0xffafbe, 0xffb2a6, 0xffb693, 0xfabc86, 0xefc37e],
      ink: [0xee8197, 0xf18477, 0xec8b5b, 0xe39244, 0xd69c32],
    },
  },
  dark: {
    host: {
      fill: [0x27724f, 0x007269, 0x006f7f, 0x196a8d, 0x386495, 0x4d5e96, 0x615892, 0x735288],
      ink: [0x52a27a, 0x33a397, 0x2f9fb1, 0x469ac2, 0x6193cb, 0x778ccd, 0x8e84c8, 0xa47dbb],
    },
    device: {
      fill: [0xa44a5e, 0xa64d43, 0xa35228, 0x9c5906, 0x916100],
      ink: [0xde778c, 0xe0796d, 0xdc7f52, 0xd4873b, 0xc7902a],
    },
  },
};

// An annotation on a stream is not work, so it must not make an idle GPU look busy.
const MARKER_SHADES: Record<Theme, { fill: number[]; ink: number[] }> = {
  light: { fill: [0xe4e2e0], ink: [0xbdb9b4] },
  dark: { fill: [0x34353a], ink: [0x595a60] },
};

/** For the bands of a chart. Neighbours differ in lightness as well as in hue. */
export const CATEGORY_COLORS: Record<Theme, { neutral: string; hues: string[] }> = {
  light: {
    neutral: "#cfd3de",
    hues: ["#5f73e2", "#f2b04e", "#1f9488", "#a9c7f5", "#c2527f", "#9bd3a5", "#7a5cb8"],
  },
  dark: {
    neutral: "#3a4050",
    hues: ["#6f82ec", "#e9b35f", "#23968b", "#a3c0ee", "#c75d88", "#8fca9b", "#8566c4"],
  },
};

export interface SpanColor {
  fill: string;
  ink: string;
  // The same, as 0xRRGGBB.
  fillRgb: number;
  inkRgb: number;
}

// FNV-1a.
function hashOf(text: string) {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return hash >>> 8;
}

const asHex = (rgb: number) => `#${rgb.toString(16).padStart(6, "0")}`;

export function spanColor(span: SpanName & { isWork?: boolean }, theme: Theme): SpanColor {
  const isMarker = span.isWork === false;
  const { fill, ink } = isMarker ? MARKER_SHADES[theme] : SHADES[theme][span.side];
  const hue = hashOf(span.name) % fill.length;
  return { fill: asHex(fill[hue]), ink: asHex(ink[hue]), fillRgb: fill[hue], inkRgb: ink[hue] };
}

/** The style sheet's colours, for drawing on a canvas. */
export function readPageColors() {
  const style = getComputedStyle(document.documentElement);
  const color = (name: string) => style.getPropertyValue(`--${name}`);
  return {
    surface: color("surface"),
    raised: color("raised"),
    line: color("line"),
    faintLine: color("faint-line"),
    text: color("text"),
    muted: color("muted"),
    accent: color("accent"),
    host: color("host"),
    device: color("device"),
    edge: color("edge"),
    data: color("data"),
    heat: color("heat"),
    memory: color("memory"),
    font: style.fontFamily,
  };
}

export type PageColors = ReturnType<typeof readPageColors>;
