// The Measurements view: scalars, tensor statistics, gradients, counters, and Nsight's reports.
import { useMemo } from "preact/hooks";
import { useReport, useSection } from "../../app/context";
import { SearchBox } from "../../app/search-box";
import type { LinkedGradient, ValuesSection } from "../../data/described";
import { Card, Page } from "../../ui/card";
import { Choice } from "../../ui/controls";
import { type Column, DataTable } from "../../ui/data-table";
import { formatCount, formatCounted } from "../../ui/format";
import { useKeptState } from "../../ui/hooks";
import { LevelNote } from "../../ui/level";
import {
  COUNTER_COLUMNS,
  FAMILY_COLUMNS,
  GRADIENT_COLUMNS,
  inWords,
  type Placed,
  RANGE_COLUMNS,
  SCALAR_COLUMNS,
  STATISTICS_COLUMNS,
  TOTAL_COLUMNS,
} from "./columns";
import { SeriesTile } from "./series";

interface Rows<Row> {
  rows: Row[];
  omitted: number;
}

type GradientState = LinkedGradient["state"];

const GRADIENT_STATES: GradientState[] = [
  "present",
  "zero",
  "missing",
  "non_finite",
  "not_recorded",
];

const MOST_TILES = 9;

/** "attention" is whatever is non-finite, unexpected or unmatched. */
type Shown = "all" | "attention" | GradientState;

function filterSection(section: ValuesSection, query: string, shown: Shown): ValuesSection {
  function keep<Row>(
    table: Rows<Row>,
    nameOf: (row: Row) => string,
    needsAttention: (row: Row) => boolean,
    stateOf?: (row: Row) => Shown | false,
  ) {
    const isShown = (row: Row) =>
      shown === "all" || (shown === "attention" ? needsAttention(row) : stateOf?.(row) === shown);
    const rows = table.rows.filter(
      (row) => isShown(row) && nameOf(row).toLowerCase().includes(query),
    );
    return { ...table, rows };
  }
  const isNonFinite = (row: { non_finite: number }) => row.non_finite > 0;
  const finiteness = (row: { non_finite: number }) => isNonFinite(row) && "non_finite";
  const nameOf = ({ name }: { name: string }) => name;
  const labelOf = ({ label }: { label: string }) => label;
  return {
    counters: keep(section.counters, nameOf, isNonFinite),
    scalar_series: keep(section.scalar_series, nameOf, isNonFinite, finiteness),
    scalars: keep(section.scalars, labelOf, isNonFinite, finiteness),
    tensor_statistics: keep(section.tensor_statistics, labelOf, isNonFinite, finiteness),
    families: keep(
      section.families,
      (row) => row.family,
      (row) => row.verdict !== "as_expected",
    ),
    gradients: keep(
      section.gradients,
      (row) => `${row.root ?? ""} ${row.key} ${row.family ?? ""}`,
      (row) => row.unexpected,
      (row) => row.state,
    ),
    nsight_totals: keep(section.nsight_totals, nameOf, () => false),
    nvtx_ranges: keep(section.nvtx_ranges, nameOf, (row) => row.verdict !== "matched"),
  };
}

interface TableProps<Row> extends Rows<Row> {
  title: string;
  note?: string;
  columns: Column<Row>[];
}

function Table<Row extends object>({ title, note, columns, rows, omitted }: TableProps<Row>) {
  const { update } = useReport();
  const eventOf = (row: Placed) => row.event ?? null;
  function choose(row: Row) {
    const event = eventOf(row);
    update({ selection: event === null ? null : { kind: "event", event } });
  }
  const notes = [
    formatCounted(rows.length, "row"),
    note,
    omitted > 0 && `the report leaves out ${formatCount(omitted)} more`,
  ];
  return rows.length === 0 ? null : (
    <Card title={title} note={notes.filter(Boolean).join(" · ")}>
      <DataTable
        label={title}
        columns={columns}
        rows={rows}
        mostRows={7}
        onChoose={rows.some((row) => eventOf(row) !== null) ? choose : undefined}
      />
    </Card>
  );
}

const countRows = (section: ValuesSection) =>
  Object.values(section).reduce((sum, { rows }) => sum + rows.length, 0) -
  section.scalar_series.rows.length;

function LoadedMeasurements({ section }: { section: ValuesSection }) {
  const { state, summary } = useReport();
  const [shown, setShown] = useKeptState<Shown>("measurements shown", "all");
  const tables = useMemo(
    () => filterSection(section, state.query.toLowerCase(), shown),
    [section, state.query, shown],
  );
  const options = useMemo((): [Shown, string][] => {
    const states = GRADIENT_STATES.filter((one) =>
      section.gradients.rows.some((row) => row.state === one),
    );
    const attention = countRows(filterSection(section, "", "attention"));
    return [
      ["all", "All"],
      ["attention", `Needs attention (${formatCount(attention)})`],
      ...states.map((one): [Shown, string] => [one, inWords(one)]),
    ];
  }, [section]);
  const { gradients } = summary.coverage;
  return (
    <>
      <div class="toolbar">
        <SearchBox status={formatCounted(countRows(tables), "row")} />
        <Choice label="Rows shown" options={options} value={shown} onChange={setShown} />
      </div>
      <Page>
        {tables.scalar_series.rows.length > 0 && (
          <ul class="series-tiles" aria-label="Scalars by label">
            {tables.scalar_series.rows.slice(0, MOST_TILES).map((series) => (
              <SeriesTile key={series.name} {...series} />
            ))}
          </ul>
        )}
        {gradients.level !== "unavailable" && (
          <LevelNote subject="Gradients" coverage={gradients} />
        )}
        <Table title="Gradient families" columns={FAMILY_COLUMNS} {...tables.families} />
        <Table title="Gradients" columns={GRADIENT_COLUMNS} {...tables.gradients} />
        <Table
          title="Tensor statistics"
          columns={STATISTICS_COLUMNS}
          {...tables.tensor_statistics}
        />
        <Table title="Scalars" columns={SCALAR_COLUMNS} {...tables.scalars} />
        <Table title="Counters and gauges" columns={COUNTER_COLUMNS} {...tables.counters} />
        <Table
          title="NVTX ranges"
          note="matched to spans by name, never by time"
          columns={RANGE_COLUMNS}
          {...tables.nvtx_ranges}
        />
        <Table
          title="Totals from Nsight Systems"
          columns={TOTAL_COLUMNS}
          {...tables.nsight_totals}
        />
        {countRows(tables) === 0 && <p class="empty">No measurement matches.</p>}
      </Page>
    </>
  );
}

export function Measurements() {
  const section = useSection<ValuesSection>("values");
  return section ? <LoadedMeasurements section={section} /> : <div class="loading" aria-busy />;
}
