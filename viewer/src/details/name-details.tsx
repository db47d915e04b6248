// The details of all the spans of one name.
import { useReport, useTimings } from "../app/context";
import { goToEvent } from "../app/state";
import { isSameName, type SpanName, type Timing } from "../data/source";
import { Button } from "../ui/controls";
import { formatCount, formatDuration, formatShare, measure } from "../ui/format";
import { Histogram } from "./histogram";
import { DetailsHeading, Facts, Section } from "./parts";

function Figures({ timing }: { timing: Timing }) {
  // A name whose spans only loaded or hashed a result has a count of 0, and so no spread.
  const spread = (ns: number) => (timing.count > 0 ? formatDuration(ns) : "–");
  return (
    <div class="details-body of-name">
      <Section title="In the whole trace">
        <Facts
          facts={[
            ["Spans", formatCount(timing.count)],
            timing.unfinishedCount > 0 && [
              "Unfinished",
              `${formatCount(timing.unfinishedCount)}, so times are lower bounds`,
            ],
            [`Total ${measure()}`, formatDuration(timing.totalNs)],
            [`Self ${measure()}`, formatDuration(timing.selfNs)],
            [
              "Share",
              timing.isWork
                ? `${formatShare(timing.share)} of ${timing.side} self ${measure()}`
                : "none, because it is not work",
            ],
            ["Mean", spread(timing.meanNs)],
          ]}
        />
      </Section>
      <Section title="Percentiles">
        <Facts
          facts={[
            ["Shortest", spread(timing.minNs)],
            ["p50", spread(timing.p50Ns)],
            ["p90", spread(timing.p90Ns)],
            ["p99", spread(timing.p99Ns)],
            ["Longest", spread(timing.maxNs)],
          ]}
        />
      </Section>
      <Section title="Durations, on a log scale">
        <Histogram timing={timing} />
      </Section>
    </div>
  );
}

export function NameDetails({ name }: { name: SpanName }) {
  const { source, state, update } = useReport();
  const timings = useTimings();
  const timing = timings?.find((row) => isSameName(row, name));
  if (!timing) {
    return timings ? <DetailsHeading title="No such name" /> : <div class="loading" aria-busy />;
  }

  async function goTo(event: number) {
    const details = await source.details(event);
    update(details ? goToEvent(details) : {});
  }

  const highlight = () => update({ view: "timeline", window: null });
  return (
    <>
      <DetailsHeading title={name}>
        {state.view !== "timeline" && (
          <Button icon="timeline" label="Timeline" onClick={highlight} />
        )}
        {timing.longestEvent >= 0 && (
          <Button label="Go to the longest" onClick={() => goTo(timing.longestEvent)} />
        )}
      </DetailsHeading>
      <Figures timing={timing} />
    </>
  );
}
