// What all views share, and its spelling in the URL's fragment, so that a link shows the same thing.
import type { TimeRange } from "../data/catalog";
import type { SpanName, TraceEvent } from "../data/source";

export type Selection =
  | { kind: "event"; event: number }
  | ({ kind: "name" } & SpanName)
  | ({ kind: "range" } & TimeRange)
  /** Something that only one view knows, and describes with its `details`. */
  | { kind: "item"; view: string; id: string };

export interface State {
  view: string;
  selection: Selection | null;
  query: string;
  /** What the timeline shows. Null is all of the activity. */
  window: TimeRange | null;
  /** A place that the timeline has yet to bring into sight. It is not part of the fragment. */
  destination: (TimeRange & { row: number }) | null;
}

export const FIRST_VIEW = "overview";

export const selectName = ({ name, side }: SpanName): Selection => ({ kind: "name", name, side });

export const goToEvent = (destination: TraceEvent): Partial<State> => ({
  view: "timeline",
  selection: { kind: "event", event: destination.event },
  destination,
});

const spellRange = ({ startNs, endNs }: TimeRange) => `${Math.round(startNs)}_${Math.round(endNs)}`;

function parseRange(text: string | null): TimeRange | null {
  const [startNs, endNs] = (text ?? "").split("_").map(Number);
  return Number.isFinite(endNs - startNs) && startNs < endNs ? { startNs, endNs } : null;
}

function spellSelection(selection: Selection): [string, string] {
  switch (selection.kind) {
    case "event":
      return ["event", String(selection.event)];
    case "name":
      return [selection.side, selection.name];
    case "item":
      return ["item", `${selection.view}:${selection.id}`];
    case "range":
      return ["range", spellRange(selection)];
  }
}

function parseSelection(fields: URLSearchParams): Selection | null {
  const event = fields.get("event") ?? "";
  if (/^\d+$/.test(event)) {
    return { kind: "event", event: Number(event) };
  }
  for (const side of ["host", "device"] as const) {
    const name = fields.get(side);
    if (name !== null) {
      return { kind: "name", name, side };
    }
  }
  const item = /^(\w+):(.*)$/s.exec(fields.get("item") ?? "");
  if (item) {
    return { kind: "item", view: item[1], id: item[2] };
  }
  const range = parseRange(fields.get("range"));
  return range && { kind: "range", ...range };
}

export function spellFragment({ view, selection, query, window }: State) {
  const fields = new URLSearchParams({ view });
  if (selection) {
    fields.set(...spellSelection(selection));
  }
  if (query) {
    fields.set("search", query);
  }
  if (window) {
    fields.set("window", spellRange(window));
  }
  return `#${fields}`;
}

/** Whatever makes no sense is left at its default. */
export function parseFragment(fragment: string): State {
  const fields = new URLSearchParams(fragment.replace(/^#/, ""));
  return {
    view: fields.get("view") ?? FIRST_VIEW,
    selection: parseSelection(fields),
    query: fields.get("search") ?? "",
    window: parseRange(fields.get("window")),
    destination: null,
  };
}
