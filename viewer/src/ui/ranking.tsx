import type { SpanName } from "../data/source";
import { Meter, Name } from "./figures";
import { formatCount, formatDuration, formatShare } from "./format";

export interface RankedName extends SpanName {
  count: number;
  selfNs: number;
  share: number | null;
}

interface Props {
  rows: RankedName[];
  onChoose(name: SpanName): void;
}

/** Names of one side by self time, largest first. */
export function Ranking({ rows, onChoose }: Props) {
  return (
    <ol class="ranking">
      {rows.map((row) => (
        <li key={`${row.side} ${row.name}`}>
          <button type="button" onClick={() => onChoose(row)}>
            <Name of={row} />
            <span class="muted">{formatCount(row.count)}×</span>
            <Meter share={row.selfNs / rows[0].selfNs} side={row.side} />
            <span>{formatDuration(row.selfNs)}</span>
            <span class="muted">{formatShare(row.share)}</span>
          </button>
        </li>
      ))}
    </ol>
  );
}
