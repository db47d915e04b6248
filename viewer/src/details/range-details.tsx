// The statistics of a range of time, over all tracks.
import { useReport } from "../app/context";
import { selectName } from "../app/state";
import { padded } from "../app/window";
import { type Catalog, lengthOf, type Side, type TimeRange } from "../data/catalog";
import type { RangeRow, RangeStatistics } from "../data/source";
import { Button } from "../ui/controls";
import { SIDE_TITLES } from "../ui/figures";
import { formatCount, formatDuration, formatExact, formatShare, shortName } from "../ui/format";
import { Ranking } from "../ui/ranking";
import { useAnswer } from "../ui/use-answer";
import { DetailsHeading, type Fact, Facts, Section } from "./parts";

const MOST_NAMES = 100;

interface Props {
  range: TimeRange;
  catalog: Catalog;
}

function Ranked({ title, rows }: { title: string; rows: RangeRow[] }) {
  const { update } = useReport();
  const extent = rows.length > MOST_NAMES ? `, top ${MOST_NAMES}` : "";
  return rows.length === 0 ? null : (
    <Section title={title + extent}>
      <Ranking
        rows={rows.slice(0, MOST_NAMES)}
        onChoose={(name) => update({ selection: selectName(name) })}
      />
    </Section>
  );
}

function SideRanking({ side, statistics }: { side: Side; statistics: RangeStatistics }) {
  const rows = statistics.rows.filter((row) => row.side === side && row.isWork);
  return <Ranked title={`${SIDE_TITLES[side]} self time in the range`} rows={rows} />;
}

function Statistics({ range, catalog, statistics }: Props & { statistics: RangeStatistics }) {
  const devices = statistics.devices.map(
    ({ process, busyNs }): Fact => [
      `${shortName(catalog.processes[process].name)} busy`,
      `${formatDuration(busyNs)} (${formatShare(busyNs / lengthOf(range))})`,
    ],
  );
  return (
    <div class="details-body of-range">
      <Section title="Range">
        <Facts
          facts={[
            ["Length", formatExact(lengthOf(range))],
            ["Start", formatExact(range.startNs, catalog.zeroSeconds)],
            ["End", formatExact(range.endNs, catalog.zeroSeconds)],
            ["Spans", formatCount(statistics.rows.reduce((sum, row) => sum + row.count, 0))],
            statistics.omittedCount > 0 && [
              "Left out",
              `about ${formatCount(statistics.omittedCount)} short spans, so these figures are incomplete`,
            ],
            ...devices,
          ]}
        />
      </Section>
      <SideRanking side="host" statistics={statistics} />
      <SideRanking side="device" statistics={statistics} />
      <Ranked
        title="Not work, so in no share"
        rows={statistics.rows.filter((row) => !row.isWork)}
      />
    </div>
  );
}

export function RangeDetails(props: Props) {
  const { range } = props;
  const { source, update } = useReport();
  const { value, isPending } = useAnswer(range, () => source.statistics(range));
  const zoom = () => update({ view: "timeline", window: padded(range, 0.1) });
  return (
    <>
      <DetailsHeading title={`A range of ${formatDuration(lengthOf(range))}`}>
        <Button icon="fit" label="Zoom to the range" onClick={zoom} />
      </DetailsHeading>
      {value && !isPending ? (
        <Statistics {...props} statistics={value} />
      ) : (
        <div class="loading" aria-busy />
      )}
    </>
  );
}
