// The columns of the Timings table: what each shows, and what it sorts by.
import type { Timing } from "../../data/source";
import type { Column } from "../../ui/data-table";
import { HistogramBars, Meter, Name, SIDE_TITLES } from "../../ui/figures";
import { formatCount, formatDuration, formatShare } from "../../ui/format";

function duration(
  title: string,
  explanation: string,
  pick: (row: Timing) => number,
): Column<Timing> {
  const show = (row: Timing) => (row.unfinishedCount > 0 ? "≥" : "") + formatDuration(pick(row));
  return { id: title.toLowerCase(), title, explanation, show, sortKey: pick };
}

/** A name whose spans only loaded or hashed a result has a count of 0, and so no spread. */
function spread(title: string, explanation: string, pick: (row: Timing) => number): Column<Timing> {
  const column = duration(title, explanation, pick);
  return { ...column, show: (row) => (row.count > 0 ? column.show(row) : "–") };
}

export const COLUMNS: Column<Timing>[] = [
  {
    id: "name",
    title: "Name",
    explanation: "Spans of one name and side share a row",
    kind: "text",
    show: (row) => <Name of={row} />,
    sortKey: (row) => row.name.toLowerCase(),
  },
  {
    id: "side",
    title: "Side",
    explanation: "Host and device time are never added together",
    show: (row) => SIDE_TITLES[row.side],
    sortKey: (row) => row.side,
  },
  duration("Self", "Time not spent in a child span", (row) => row.selfNs),
  {
    id: "share",
    title: "Share",
    explanation: "Self time, as a share of all the work on that side",
    show: (row) =>
      row.isWork ? (
        <>
          <Meter share={row.share} side={row.side} />
          <span>{formatShare(row.share)}</span>
        </>
      ) : (
        <i class="muted">not work</i>
      ),
    sortKey: (row) => row.share || 0,
  },
  duration("Total", "The sum of the durations", (row) => row.totalNs),
  {
    id: "count",
    title: "Count",
    explanation: "How many spans have the name",
    show: (row) => formatCount(row.count),
    sortKey: (row) => row.count,
  },
  spread("Mean", "The mean duration", (row) => row.meanNs),
  spread("p50", "Half of the spans took no longer", (row) => row.p50Ns),
  spread("p90", "90% of the spans took no longer", (row) => row.p90Ns),
  spread("p99", "99% of the spans took no longer", (row) => row.p99Ns),
  spread("Max", "The longest duration", (row) => row.maxNs),
  {
    id: "spread",
    title: "Spread",
    explanation: "Durations from shortest to longest, on a log scale. Sorts by max over p50",
    show: (row) =>
      row.histogram.length > 0 && <HistogramBars bins={row.histogram} side={row.side} />,
    sortKey: (row) => row.maxNs / (row.p50Ns || 1),
  },
];
