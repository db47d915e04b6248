// The selected row: its figures, and every sample of both sides.
import { DetailsHeading, Facts, Section } from "../../details/parts";
import { capitalized, formatShare, shortName } from "../../ui/format";
import { rangeOf, SampleDots, VerdictMark } from "./marks";
import { type Row, useComparison } from "./section";
import { describeCalls, describeChange, describeInterval, describePer, signed } from "./words";

function Distribution({ row }: { row: Row }) {
  const [least, most] = rangeOf(row);
  return (
    <div class="diff-distribution">
      <p>
        <span>Before</span>
        <span>After</span>
      </p>
      <SampleDots row={row} isLarge />
      <p class="diff-ticks">
        {(most > least ? [least, (least + most) / 2, most] : [most]).map((amount) => (
          <span key={amount}>{row.format(amount)}</span>
        ))}
      </p>
    </div>
  );
}

export function RowDetails({ id }: { id: string }) {
  const comparison = useComparison();
  const row = comparison && [...comparison.totals, ...comparison.rows].find((one) => one.id === id);
  if (!comparison || !row) {
    return comparison ? <DetailsHeading title="No such row" /> : <div class="loading" aria-busy />;
  }
  const { before, after, format } = row;
  return (
    <>
      <DetailsHeading title={row.kind === "span" ? row : capitalized(row.name)}>
        <VerdictMark row={row} />
      </DetailsHeading>
      <div class="details-body diff-details">
        <Section title={`Medians, ${describePer(row)}`}>
          <Facts
            facts={[
              ["Before → after", `${format(before)} → ${format(after)}`],
              ["Change", `${signed(after - before, format)} (${describeChange(before, after)})`],
              ["Interval", describeInterval(row)],
              row.kind === "span" && ["Calls", describeCalls(row)],
              row.kind === "span" && ["Of the whole", formatShare(row.share_of_whole ?? null)],
              ["Explained by", row.explained_by && shortName(row.explained_by)],
            ]}
          />
        </Section>
        <Section title="A dot for each run; a bar at the median">
          <Distribution row={row} />
        </Section>
      </div>
    </>
  );
}
