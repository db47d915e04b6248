// The Ranks view: which rank held the others up, when, and why.
import { useReport, useSection } from "../../app/context";
import { useTimelineLinks } from "../../app/navigation";
import { selectName } from "../../app/state";
import type {
  Collective,
  RankDifference,
  RankOperation,
  RankRow,
  Ranks as RanksSection,
} from "../../data/described";
import { Card, Page } from "../../ui/card";
import {
  type Column,
  countColumn,
  DataTable,
  durationColumn,
  numberColumn,
  textColumn,
} from "../../ui/data-table";
import { SIDE_TITLES } from "../../ui/figures";
import { formatCount, formatDuration, visibleText } from "../../ui/format";
import { Legend, type Part, Stack } from "../../ui/stack";
import { HeatMap } from "./heat-map";

function Verdict({ sentence, caveats }: RanksSection) {
  const [headline, ...rest] = visibleText(sentence).split(/(?<=\.) /);
  return (
    <header class="verdict">
      <h1>{headline.replace(/\.$/, "")}</h1>
      <p>{rest.join(" ")}</p>
      {caveats && <p class="muted">{visibleText(caveats)}</p>}
    </header>
  );
}

const DIFFERENCE_COLUMNS: Column<RankDifference>[] = [
  textColumn("Name", "A span or kernel", (row) => row.name),
  { ...textColumn("Side", "Where it ran", (row) => SIDE_TITLES[row.side]), kind: undefined },
  durationColumn("Extra", "How much longer the straggler spent in it", (row) => row.extra_ns),
  durationColumn("Straggler", "Its self time on the straggler", (row) => row.straggler_ns),
  durationColumn("Median", "Its self time on the median rank", (row) => row.median_ns),
];

function Differences({ differences, straggler, median_rank, verdict }: RanksSection) {
  const { update } = useReport();
  const when = verdict === "slow_stage" ? "Throughout" : "Before the collectives that it held up";
  // Names in brackets are not those of spans.
  const show = (row: RankDifference) =>
    update({ view: "timeline", selection: row.name.startsWith("(") ? null : selectName(row) });
  return (
    <Card
      title={`What rank ${straggler} did differently`}
      note={`${when}, beside rank ${median_rank}`}
    >
      <DataTable
        label="Differences"
        columns={DIFFERENCE_COLUMNS}
        rows={differences}
        sortedBy="extra"
        mostRows={6}
        onChoose={show}
      />
    </Card>
  );
}

const partsOf = (row: RankRow): Part[] => [
  { id: "compute", title: "Compute", ns: row.compute_ns ?? 0 },
  { id: "comm", title: "Exposed communication", ns: row.exposed_comm_ns ?? 0 },
  { id: "copy", title: "Exposed copies", ns: row.exposed_copy_ns ?? 0 },
  { id: "idle", title: "Idle", ns: row.idle_ns ?? 0 },
];

function describeClock({ clock_offset_ns: offsetNs, clock_uncertainty_ns: withinNs }: RankRow) {
  if (offsetNs === null) {
    return "–";
  }
  const offset = `${offsetNs < 0 ? "−" : ""}${formatDuration(Math.abs(offsetNs))}`;
  return withinNs === 0
    ? offset
    : `${offset} ± ${withinNs === null ? "?" : formatDuration(withinNs)}`;
}

const RANKS_IN_SIGHT = 12;

function RankTable({ rows, straggler }: RanksSection) {
  const wholeNs = rows.reduce((most, row) => Math.max(most, row.span_ns ?? 0), 0);
  const columns: Column<RankRow>[] = [
    {
      ...textColumn("Rank", "Its number in the job", () => ""),
      show: ({ rank }) => (
        <>
          {rank} {rank === straggler && <span class="tag severity-loss">Straggler</span>}
        </>
      ),
      sortKey: (row) => row.rank,
    },
    {
      id: "gpu",
      title: "GPU time",
      explanation: "From its first work to its last",
      kind: "picture",
      show: (row) => <Stack parts={partsOf(row)} wholeNs={wholeNs} />,
      sortKey: (row) => row.span_ns ?? 0,
    },
    durationColumn("Cost", "The others' waits where it came last", (row) => row.caused_wait_ns),
    countColumn("Last", "Collectives and messages that it came to last", (row) => row.last_count),
    durationColumn("Waited", "In communication, for the last rank", (row) => row.wait_ns),
    durationColumn("Transfer", "In communication, once all had come", (row) => row.transfer_ns),
    {
      ...durationColumn(
        "Clock",
        "Its clock less the lowest rank's, which the timeline corrects",
        (row) => row.clock_offset_ns,
      ),
      show: describeClock,
    },
  ];
  return (
    <Card title="Ranks">
      {wholeNs > 0 && <Legend stacks={rows.map(partsOf)} />}
      <DataTable
        label="Ranks"
        columns={columns.filter(({ id }) => id !== "gpu" || wholeNs > 0)}
        rows={rows}
        sortedBy={rows.length > RANKS_IN_SIGHT ? "cost" : undefined}
        mostRows={RANKS_IN_SIGHT}
      />
    </Card>
  );
}

const COMMUNICATION: Column<RankOperation | Collective>[] = [
  textColumn("Name", "The operation", (row) => row.name),
  textColumn(
    "Group",
    "Its process group, its stream, or a message's two ranks",
    (row) => row.group,
  ),
  durationColumn("Waiting", "For the last rank, on average", (row) => row.wait_ns),
  durationColumn("Transfer", "Once all had come, on average", (row) => row.transfer_ns),
];

const OPERATION_COLUMNS: Column<RankOperation>[] = [
  ...COMMUNICATION,
  countColumn("Count", "Collectives or messages", (row) => row.count),
];

const BANDWIDTH_COLUMNS: Column<RankOperation>[] = [
  numberColumn("GB/s", "Size over transfer time", (row) => row.gigabytes_per_second),
  numberColumn("Bus GB/s", "What each link carried", (row) => row.bus_gigabytes_per_second),
];

const COLLECTIVE_COLUMNS: Column<Collective>[] = [
  ...COMMUNICATION,
  countColumn("Step", "The step that launched it", (row) => row.step),
  countColumn("Last rank", "The rank that the others waited for", (row) => row.last_rank),
];

function Collectives({ operations, collectives, collective_count }: RanksSection) {
  const { showRange } = useTimelineLinks();
  const hasSizes = operations.some((row) => row.gigabytes_per_second !== null);
  return (
    <>
      {collectives.length > 0 && (
        <Card
          title="Longest waits"
          note={`${formatCount(collectives.length)} of ${formatCount(collective_count)} collectives`}
        >
          <DataTable
            label="Longest waits"
            columns={COLLECTIVE_COLUMNS}
            rows={collectives}
            sortedBy="waiting"
            mostRows={8}
            onChoose={(row) => showRange(row.start_ns, row.end_ns)}
          />
        </Card>
      )}
      <Card
        title="Operations"
        note={hasSizes ? undefined : "Bandwidth is unknown, since no sizes were recorded"}
      >
        <DataTable
          label="Operations"
          columns={[...OPERATION_COLUMNS, ...(hasSizes ? BANDWIDTH_COLUMNS : [])]}
          rows={operations}
          sortedBy="waiting"
          mostRows={8}
        />
      </Card>
    </>
  );
}

export function Ranks() {
  const section = useSection<RanksSection>("ranks");
  return section ? (
    <Page>
      <Verdict {...section} />
      <HeatMap section={section} />
      {section.differences.length > 0 && <Differences {...section} />}
      <RankTable {...section} />
      <Collectives {...section} />
    </Page>
  ) : (
    <div class="loading" aria-busy />
  );
}
