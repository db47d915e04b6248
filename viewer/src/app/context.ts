// What every view can reach: the data, the shared state, and the questions that several ask.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Catalog } from "../data/catalog";
import type { DataSource, SpanName, Timing } from "../data/source";
import type { Summary } from "../data/summary";
import { useAnswer } from "../ui/use-answer";
import type { State } from "./state";
import type { Change } from "./use-shared-state";
import type { View } from "./view";

export interface ReportData {
  summary: Summary;
  source: DataSource;
  /** The source's answers of the same names, asked for only once. */
  catalog(): Promise<Catalog>;
  timings(): Promise<Timing[]>;
}

export interface Report extends ReportData {
  state: State;
  update(change: Change): void;
  /** The views that have a tab. */
  views: View[];
  /** The views that this trace has no evidence for. */
  missingViews: View[];
}

export const ReportContext = createContext<Report | null>(null);

export const useReport = () => useContext(ReportContext) as Report;

export const useCatalog = () => useAnswer("catalog", useReport().catalog).value;

export const useTimings = () => useAnswer("timings", useReport().timings).value;

export function useSection<Section>(name: string) {
  const { source } = useReport();
  return useAnswer(name, () => source.section(name)).value as Section | undefined;
}

/** Null if no event is selected. While a new one loads, this is still the one before. */
export function useSelectedEvent() {
  const { source, state } = useReport();
  const event = state.selection?.kind === "event" ? state.selection.event : null;
  const { value, isPending } = useAnswer(event, async () =>
    event === null ? null : source.details(event),
  );
  return { details: event === null ? null : (value ?? null), isPending };
}

/** The selected name, or that of the selected event. */
export function useSelectedName(): SpanName | null {
  const { selection } = useReport().state;
  const catalog = useCatalog();
  const { details } = useSelectedEvent();
  if (selection?.kind === "name") {
    return selection;
  }
  return details && catalog ? catalog.labels[details.label] : null;
}
