// The Build view: which units, headers, templates and functions a build spent its time on.
import { useMemo } from "preact/hooks";
import { useReport, useSection } from "../../app/context";
import { SearchBox } from "../../app/search-box";
import type { BuildCost, BuildSection, BuildUnit } from "../../data/described";
import { Card, Page } from "../../ui/card";
import {
  type Column,
  countColumn,
  DataTable,
  durationColumn,
  textColumn,
} from "../../ui/data-table";
import { Meter } from "../../ui/figures";
import { formatCounted, formatDuration, formatShare } from "../../ui/format";

const UNITS: Column<BuildUnit>[] = [
  durationColumn("Front end", "Parsing, checking and instantiating", (row) => row.front_end_ns),
  durationColumn("Back end", "Optimising, generating code and linking", (row) => row.back_end_ns),
];

const COSTS: Column<BuildCost>[] = [
  countColumn("Count", "How often it was included, instantiated or compiled", (row) => row.count),
  durationColumn("Mean", "The total over the count", (row) => row.mean_ns),
];

function Ranking<Kind extends BuildUnit | BuildCost>(props: {
  title: string;
  note: string;
  rows: Kind[];
  more: Column<Kind>[];
}) {
  const query = useReport().state.query.toLowerCase();
  const rows = useMemo(
    () => props.rows.filter(({ name }) => name.toLowerCase().includes(query)),
    [props.rows, query],
  );
  const columns: Column<Kind>[] = [
    textColumn("Name", "As the compiler gave it", (row) => row.name),
    {
      id: "share",
      title: "Size",
      explanation: "Beside the largest",
      show: (row) => <Meter share={row.total_ns / props.rows[0].total_ns} side="host" />,
      sortKey: (row) => row.total_ns,
    },
    durationColumn("Total", "With all that it includes or instantiates", (row) => row.total_ns),
    ...props.more,
  ];
  return props.rows.length === 0 ? null : (
    <Card title={props.title} note={props.note}>
      <DataTable label={props.title} columns={columns} rows={rows} sortedBy="total" mostRows={8} />
    </Card>
  );
}

export function BuildView() {
  const build = useSection<BuildSection>("build")?.build;
  if (!build) {
    return <div class="loading" aria-busy />;
  }
  const frontShare = formatShare((build.front_end_ns ?? 0) / (build.total_ns ?? 0));
  const units = `${formatCounted(build.unit_count, "unit")} took ${formatDuration(build.total_ns ?? 0)}, ${frontShare} of it in the front end`;
  return (
    <>
      <div class="toolbar">
        <SearchBox status="" />
      </div>
      <Page>
        <Ranking title="Units" note={units} rows={build.units} more={UNITS} />
        <Ranking
          title="Headers"
          note="by the time to parse them, in all units"
          rows={build.headers}
          more={COSTS}
        />
        <Ranking
          title="Templates"
          note="all instantiations together"
          rows={build.templates}
          more={COSTS}
        />
        <Ranking
          title="Functions"
          note="by the time to generate their code"
          rows={build.functions}
          more={COSTS}
        />
        <Ranking
          title="Commands"
          note={`the build took ${formatDuration(build.elapsed_ns ?? 0)}`}
          rows={build.commands}
          more={[]}
        />
      </Page>
    </>
  );
}
