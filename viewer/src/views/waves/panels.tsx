// What can stand beside the listing, apart from the source: hot spots, and the facts of the wave and
// of the whole dispatch.
import { useMemo } from "preact/hooks";
import { sumOf } from "../../data/sum";
import type { Line, Wave, WaveSection, WaveState } from "../../data/waves";
import { Facts } from "../../details/parts";
import { type Column, countColumn, DataTable, numberColumn } from "../../ui/data-table";
import {
  asPercent,
  capitalized,
  formatCount,
  formatDuration,
  formatShare,
  shortName,
  visibleText,
} from "../../ui/format";
import { formatCycles, formatFigure, useBench, waveName } from "./bench";
import { asColor, STATE_LOOKS, STATE_ORDER } from "./colors";
import { StateMark, TypeMark } from "./marks";

interface HotSpot {
  line: Line;
  rank: number;
  hits: number | null;
  cycles: number;
}

export function HotSpots() {
  const { dispatch, costs, measure, line: selected, chooseLine } = useBench();
  const { rows, total } = useMemo(() => {
    const spots = dispatch.lines
      .map((line) => ({
        line,
        hits: costs[line.index].hits,
        cycles: costs[line.index][measure] ?? 0,
      }))
      .filter(({ cycles }) => cycles > 0)
      .sort((left, right) => right.cycles - left.cycles)
      .map((spot, at): HotSpot => ({ ...spot, rank: at + 1 }));
    return { rows: spots, total: sumOf(spots.map(({ cycles }) => cycles)) };
  }, [costs, measure]);
  const columns: Column<HotSpot>[] = [
    countColumn("Rank", `By ${measure}`, ({ rank }) => rank),
    {
      id: "line",
      title: "Line",
      explanation: "In the listing",
      show: ({ line }) => line.id,
      sortKey: ({ line }) => line.id,
    },
    {
      id: "instruction",
      title: "Instruction",
      explanation: "Its text",
      kind: "text",
      show: ({ line }) => (
        <>
          <TypeMark type={line.type} />
          <code class="clipped" title={shortName(line.text)}>
            {shortName(line.text)}
          </code>
        </>
      ),
      sortKey: ({ line }) => line.text,
    },
    countColumn("Hits", "How often it ran", ({ hits }) => hits),
    {
      ...countColumn(capitalized(measure), "In cycles", ({ cycles }: HotSpot) => cycles),
      id: "cycles",
    },
    {
      id: "part",
      title: "Share",
      explanation: `Of all ${measure}`,
      show: ({ cycles }) => formatShare(cycles / total),
      sortKey: ({ cycles }) => cycles,
    },
  ];
  return (
    <DataTable
      label="Hot spots"
      columns={columns}
      rows={rows}
      sortedBy="cycles"
      empty={`No line has any ${measure}.`}
      isSelected={({ line }) => line.index === selected}
      onChoose={({ line }) => chooseLine(line.index)}
    />
  );
}

function StateShares({ states }: { states: Record<WaveState, number | null> | null }) {
  const total = sumOf(Object.values(states ?? {}));
  return states && total > 0 ? (
    <ul class="state-shares">
      {STATE_ORDER.map((state) => (
        <li key={state}>
          <StateMark state={state} />
          {STATE_LOOKS[state].title}
          <span class="meter">
            <span
              style={{
                width: asPercent((states[state] ?? 0) / total),
                background: asColor(STATE_LOOKS[state].ink),
              }}
            />
          </span>
          <span class="muted">{formatFigure(states[state])}</span>
          <strong>{formatShare((states[state] ?? 0) / total)}</strong>
        </li>
      ))}
    </ul>
  ) : null;
}

export function WaveFacts({ wave }: { wave: Wave }) {
  const { clock_hz: clockHz } = useBench().facts;
  const cycles = wave.end - wave.begin;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which needs the focus
    <section class="scroller wave-facts" aria-label="The wave" tabIndex={0}>
      <h3>{waveName(wave)}</h3>
      <StateShares states={wave.states} />
      <Facts
        facts={[
          ["Compute unit", wave.unit?.toString()],
          ["Cycles", `${formatCount(wave.begin)} to ${formatCount(wave.end)}`],
          [
            "Lifetime",
            formatCycles(cycles) + (clockHz ? `, ${formatDuration((1e9 * cycles) / clockHz)}` : ""),
          ],
          ["Instructions", formatCount(wave.instructions)],
          wave.unmatched > 0 && ["With no line", formatCount(wave.unmatched)],
          ["Latency", formatCycles(wave.latency)],
        ]}
      />
      {wave.notes && (
        <>
          <h3>From the profiler</h3>
          <pre class={wave.notes.includes("\u00a0") ? "" : "has-columns"}>
            {wave.notes.split("\n").map(visibleText).join("\n")}
          </pre>
        </>
      )}
    </section>
  );
}

type Occupancy = WaveSection["occupancy"][number];

const OCCUPANCY_COLUMNS: Column<Occupancy>[] = [
  countColumn("SE", "The shader engine", (row) => row.se),
  countColumn("CUs", "The compute units that ran a wave", (row) => row.compute_units),
  countColumn("Waves", "Traced or not", (row) => row.waves),
  numberColumn(
    "Mean",
    "Waves resident, from the first start to the last end",
    (row) => row.mean_waves && Number(row.mean_waves.toFixed(1)),
  ),
  countColumn("Peak", "The most waves resident at once", (row) => row.peak_waves),
];

export function DispatchFacts({ section }: { section: WaveSection }) {
  const { facts } = useBench();
  const isOwn = (row: { dispatch: number }) => row.dispatch === facts.dispatch;
  const occupancy = useMemo(() => section.occupancy.filter(isOwn), [facts]);
  const counters = section.counters.filter(isOwn);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which needs the focus
    <section class="scroller wave-facts" aria-label="The dispatch" tabIndex={0}>
      <h3>{shortName(facts.kernel ?? `Dispatch ${facts.dispatch}`)}</h3>
      <StateShares states={facts.state_cycles} />
      <Facts
        facts={[
          ["Traced waves", formatFigure(facts.waves)],
          ["Instructions", formatFigure(facts.instructions)],
          facts.latency_cycles !== null && ["Latency", formatCycles(facts.latency_cycles)],
          facts.clock_hz !== null && ["Clock", `${(facts.clock_hz / 1e6).toFixed(1)} MHz`],
          ["Layout", facts.layout],
        ]}
      />
      {counters.length > 0 && <h3>Counters, summed</h3>}
      <Facts facts={counters.map(({ name, total }) => [visibleText(name), formatFigure(total)])} />
      {occupancy.length > 0 && (
        <>
          <h3>Occupancy</h3>
          <DataTable label="Occupancy" columns={OCCUPANCY_COLUMNS} rows={occupancy} mostRows={8} />
        </>
      )}
    </section>
  );
}
