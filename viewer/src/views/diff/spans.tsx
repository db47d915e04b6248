// The table of span names.
import { useMemo } from "preact/hooks";
import { useReport } from "../../app/context";
import { SearchBox } from "../../app/search-box";
import type { DiffSection } from "../../data/described";
import { filterTest } from "../../data/source";
import { Card } from "../../ui/card";
import { Choice } from "../../ui/controls";
import { type Column, DataTable, durationColumn } from "../../ui/data-table";
import { Name } from "../../ui/figures";
import { formatCounted, formatDuration } from "../../ui/format";
import { useKeptState } from "../../ui/hooks";
import { IntervalMark, SampleDots, toneOf, VerdictMark } from "./marks";
import { type Comparison, type Row, useSelectedRow } from "./section";
import { describeCalls, describeChange, describePer, signed } from "./words";

const FILTERS = {
  All: () => true,
  "Beyond noise": ({ verdict }: Row) => verdict === "slower" || verdict === "faster",
  "New or gone": ({ calls }: Row) => calls === "new" || calls === "gone",
  "Called more": ({ calls }: Row) => calls === "more",
};

type FilterName = keyof typeof FILTERS;

const relativeChange = ({ change_share, after }: Row) => change_share ?? (after ? Infinity : 0);

const NAME: Column<Row> = {
  id: "name",
  title: "Name",
  explanation: "Step numbers and addresses are replaced by N",
  kind: "text",
  show: (row) => (
    <>
      <Name of={row} />
      {row.side === "device" && <span class="diff-label">device</span>}
      {row.per === "run_outside_steps" && <span class="diff-label">outside steps</span>}
    </>
  ),
  sortKey: ({ name }) => name.toLowerCase(),
};

const CHANGES: Column<Row>[] = [
  {
    id: "change",
    title: "Change",
    explanation: "After, less before",
    show: ({ before, after }) => signed(after - before, formatDuration),
    sortKey: ({ before, after }) => after - before,
  },
  {
    id: "percent",
    title: "%",
    explanation: "The change, as a share of the time before",
    show: (row) => (
      <span class={`diff-change ${toneOf(row)}`}>{describeChange(row.before, row.after)}</span>
    ),
    sortKey: relativeChange,
  },
];

const CALLS: Column<Row> = {
  id: "calls",
  title: "Calls",
  explanation: "Before and after, where they changed",
  show: (row) => (row.calls === "same" ? "" : describeCalls(row)),
  sortKey: (row) => (row.after_count ?? 0) - (row.before_count ?? 0),
};

const TESTS: Column<Row>[] = [
  {
    id: "samples",
    title: "Samples",
    explanation: "Before, as rings, above after, as discs; each row has its own scale",
    kind: "picture",
    show: (row) => <SampleDots row={row} />,
    sortKey: ({ interval }) => (interval ? interval[1] - interval[0] : 0),
  },
  {
    id: "verdict",
    title: "Verdict",
    explanation: "Whether the interval leaves out no change",
    kind: "text",
    show: (row) => <VerdictMark row={row} />,
    sortKey: ({ verdict, fails_gate }) =>
      ["inconclusive", "same", "faster", "slower"].indexOf(verdict) + Number(fails_gate),
  },
];

function columnsOf({ samples, fail_over_share, rows }: DiffSection): Column<Row>[] {
  const interval: Column<Row> = {
    id: "interval",
    title: samples === "none" ? "Faster · slower" : "Interval",
    explanation: "Faster lies to the left of the solid line. A dashed line is the gate",
    kind: "picture",
    show: (row) => <IntervalMark row={row} threshold={fail_over_share} />,
    sortKey: relativeChange,
  };
  return [
    NAME,
    ...(rows.some(({ calls }) => calls !== "same") ? [CALLS] : []),
    durationColumn("Before", "The median total before", (row: Row) => row.before),
    durationColumn("After", "The median total after", (row: Row) => row.after),
    ...CHANGES,
    interval,
    ...(samples === "none" ? [] : TESTS),
  ];
}

export function Spans({ section, totals, rows }: Comparison) {
  const { query } = useReport().state;
  const [selected, select] = useSelectedRow();
  const [filter, setFilter] = useKeptState<FilterName>("diff filter", "All");
  const shown = useMemo(
    () => rows.filter(FILTERS[filter]).filter(filterTest({ text: query })),
    [rows, filter, query],
  );
  const options = (Object.keys(FILTERS) as FilterName[]).flatMap((name): [FilterName, string][] => {
    const count = rows.filter(FILTERS[name]).length;
    return count > 0 ? [[name, `${name} ${count}`]] : [];
  });
  const omitted = section.omitted_rows > 0 && formatCounted(section.omitted_rows, "small row");
  return (
    <Card
      title="Spans"
      note={`total time ${describePer(totals[0])}${omitted ? ` · ${omitted} left out` : ""}`}
    >
      <div class="toolbar">
        <SearchBox status={formatCounted(shown.length, "name")} />
        {options.length > 1 && (
          <Choice label="Rows" options={options} value={filter} onChange={setFilter} />
        )}
      </div>
      <DataTable
        label="Changes by span"
        columns={columnsOf(section)}
        rows={shown}
        mostRows={10}
        isSelected={({ id }) => id === selected}
        onChoose={({ id }) => select(id)}
      />
    </Card>
  );
}
