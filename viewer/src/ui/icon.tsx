// Line icons on a 16-pixel grid. They are decoration: what they mean is always said in text too.

const CIRCLE = "M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5z";

const PATHS = {
  arrows: "M2.5 3c6 0 2 9 10.5 9M10.5 9.5 13 12l-2.5 2.5",
  close: "m4 4 8 8M12 4l-8 8",
  complete: `${CIRCLE}M5.25 8.25l2 2 3.5-4`,
  down: "m4 6 4 4 4-4",
  download: "M8 2v8M4.75 7 8 10.25 11.25 7M2.5 13.5h11",
  graph: "M1.5 6.25h4v3.5h-4zM10.5 2h4v3.5h-4zM10.5 10.5h4V14h-4zM5.5 8H8M10.5 3.75H8v8.5h2.5",
  help: `${CIRCLE}M6.2 6.4a1.85 1.85 0 1 1 2.7 1.6c-.6.3-.9.7-.9 1.2M8 11.3v.1`,
  operation: "M3 3h10v10H3zM6.5 6l3 2-3 2z",
  repeated: "M2 6h9v7H2zM5 6V3h9v7h-3",
  sidebar: "M2 3h12v10H2zM6.25 3v10",
  span: "M2 5v6M14 5v6M2 8h12",
  tensor: "M5.5 4.5h5a3.5 3.5 0 0 1 0 7h-5a3.5 3.5 0 0 1 0-7z",
  fit: "M2 3.5v9M14 3.5v9M4.5 8h7M6.5 6l-2 2 2 2M9.5 6l2 2-2 2",
  fold: "m5 2.5 3 3 3-3M5 13.5l3-3 3 3",
  gpu: "M4 4h8v8H4zM6.5 1.5V4M9.5 1.5V4M6.5 12v2.5M9.5 12v2.5M1.5 6.5H4M1.5 9.5H4M12 6.5h2.5M12 9.5h2.5",
  invalid: `${CIRCLE}M6 6l4 4M10 6l-4 4`,
  left: "m10 4-4 4 4 4",
  minus: "M3.5 8h9",
  moon: "M13.5 9.5a5.75 5.75 0 0 1-7-7 5.75 5.75 0 1 0 7 7z",
  overview: "M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM9.5 9.5h4v4h-4z",
  partial: "M8 2.25 14.25 13.25H1.75zM8 6.5v3M8 11.4v.1",
  plus: "M3.5 8h9M8 3.5v9",
  right: "m6 4 4 4-4 4",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5l3 3",
  sun: "M8 5.25a2.75 2.75 0 1 0 0 5.5 2.75 2.75 0 0 0 0-5.5zM8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7",
  timeline: "M2 3.5h7M6 8h8M4 12.5h5",
  timings: "M3 13.5v-4M6.33 13.5v-11M9.67 13.5v-7M13 13.5v-2",
  unavailable: `${CIRCLE}M5.5 8h5`,
  unfold: "m5 5.5 3-3 3 3M5 10.5l3 3 3-3",
  up: "m4 10 4-4 4 4",
};

/** One of these, or an SVG path of its own. */
export type IconName = keyof typeof PATHS | `M${string}`;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={(PATHS as Record<string, string>)[name] ?? name} />
    </svg>
  );
}
