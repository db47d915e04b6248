// The Timings view: the rows of `weft top`, to sort and search.
import { useMemo, useState } from "preact/hooks";
import { useReport, useSelectedName, useTimings } from "../../app/context";
import { SearchBox } from "../../app/search-box";
import { selectName } from "../../app/state";
import type { Side } from "../../data/catalog";
import { filterTest, isSameName, type Timing } from "../../data/source";
import { Choice } from "../../ui/controls";
import { DataTable } from "../../ui/data-table";
import { SIDE_TITLES } from "../../ui/figures";
import { formatCounted } from "../../ui/format";
import { COLUMNS } from "./columns";

const SIDES: [Side | null, string][] = [
  [null, "All"],
  ["host", SIDE_TITLES.host],
  ["device", SIDE_TITLES.device],
];

function LoadedTimings({ timings }: { timings: Timing[] }) {
  const { state, update } = useReport();
  const selectedName = useSelectedName();
  const [side, setSide] = useState<Side | null>(null);
  const hasBothSides = useMemo(() => new Set(timings.map((row) => row.side)).size > 1, [timings]);
  const rows = useMemo(
    () =>
      timings.filter(filterTest({ text: state.query })).filter((row) => !side || row.side === side),
    [timings, state.query, side],
  );
  return (
    <>
      <div class="toolbar">
        <SearchBox status={formatCounted(rows.length, "name")} />
        {hasBothSides && <Choice label="Side" options={SIDES} value={side} onChange={setSide} />}
        <span class="spacer" />
        <p class="notice">{formatCounted(timings.length, "name")} in the whole trace</p>
      </div>
      <DataTable
        label="Timings by name"
        columns={COLUMNS}
        rows={rows}
        sortedBy="self"
        isSelected={(row) => isSameName(row, selectedName)}
        onChoose={(row) => update({ selection: selectName(row) })}
      />
    </>
  );
}

export function Timings() {
  const timings = useTimings();
  return timings ? <LoadedTimings timings={timings} /> : <div class="loading" aria-busy />;
}
