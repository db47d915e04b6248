// The small pictures of a row: its verdict, its interval and its samples.
import { asPercent } from "../../ui/format";
import type { Row, Verdict } from "./section";
import { describeInterval } from "./words";

const VERDICTS: Record<Verdict, [sign: string, words: string, tone: string]> = {
  slower: ["▲", "Slower", "worse"],
  larger: ["▲", "Larger", "worse"],
  faster: ["▼", "Faster", "better"],
  smaller: ["▼", "Smaller", "better"],
  same: ["", "Same", "neutral"],
  inconclusive: ["", "Cannot tell", "neutral"],
};

export const toneOf = ({ verdict }: Row) => `diff-${VERDICTS[verdict][2]}`;

export function VerdictMark({ row }: { row: Row }) {
  const [sign, words] = VERDICTS[row.verdict];
  return (
    <span class={`diff-verdict ${toneOf(row)} ${row.fails_gate ? "fails" : ""}`}>
      {sign && <span aria-hidden="true">{sign}</span>}
      {row.fails_gate ? "Fails the gate" : row.interval ? words : "Not tested"}
    </span>
  );
}

// Every row has one scale, which is finest near no change and holds a change of any size.
const HALFWAY_SHARE = 0.25;
const placeOf = (change: number, before: number) =>
  Number.isFinite(change)
    ? 0.5 + change / 2 / (Math.abs(change) + HALFWAY_SHARE * before || 1)
    : Number(change > 0);

export function IntervalMark({ row, threshold }: { row: Row; threshold: number | null }) {
  const at = (change: number) => asPercent(placeOf(change, row.before));
  const gate = threshold === null ? null : asPercent(placeOf(threshold, 1));
  return (
    <svg class={`diff-interval ${toneOf(row)}`} role="img">
      <title>{describeInterval(row)}</title>
      <line class="axis" x1="0" x2="100%" y1="50%" y2="50%" />
      <line class="zero" x1="50%" x2="50%" y1="0" y2="100%" />
      {gate && <line class="zero gate" x1={gate} x2={gate} y1="0" y2="100%" />}
      {row.interval && (
        <line class="range" x1={at(row.interval[0])} x2={at(row.interval[1])} y1="50%" y2="50%" />
      )}
      <circle cx={at(row.after - row.before)} cy="50%" r="3.5" />
    </svg>
  );
}

/** Before is a line of rings, and after a line of discs. `isLarge` adds the medians. */
export function SampleDots({ row, isLarge }: { row: Row; isLarge?: boolean }) {
  const [least, most] = rangeOf(row);
  const at = (amount: number) => asPercent(most > least ? (amount - least) / (most - least) : 0.5);
  const medians = [row.before, row.after];
  return (
    <svg class={`diff-dots ${toneOf(row)}`} role="img">
      <title>
        {row.samples
          .map((samples, side) => {
            const ends = [Math.min(...samples), Math.max(...samples)].map(row.format);
            return `${side ? "After" : "Before"}: ${ends.join(" to ")}`;
          })
          .join(". ")}
      </title>
      {row.samples.map((samples, side) => {
        const y = 25 + 50 * side;
        const median = at(medians[side]);
        return (
          <g key={side} class={side ? "after" : "before"}>
            {isLarge && <line class="axis" x1="0" x2="100%" y1={`${y}%`} y2={`${y}%`} />}
            {isLarge && <line x1={median} x2={median} y1={`${y - 20}%`} y2={`${y + 20}%`} />}
            {samples.map((amount, index) => (
              <circle
                key={index}
                cx={at(amount)}
                cy={`${y + (isLarge && samples.length > 1 ? ((index % 3) - 1) * 8 : 0)}%`}
                r={isLarge ? 4.5 : 2.25}
              />
            ))}
          </g>
        );
      })}
    </svg>
  );
}

/** A lone pair of figures is drawn from zero, or every change would look alike. */
export function rangeOf({ samples }: Row) {
  const all = samples.flat();
  return [all.length > 2 ? Math.min(...all) : 0, Math.max(...all)];
}
