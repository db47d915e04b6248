// A stretch of time as one bar, cut into parts that add up to it.
import { asPercent, formatDuration } from "./format";

export interface Part {
  id: string;
  title: string;
  ns: number;
}

export function Stack({ parts, wholeNs }: { parts: Part[]; wholeNs: number }) {
  const shown = parts.filter(({ ns }) => ns > 0);
  const describe = ({ title, ns }: Part) => `${title}: ${formatDuration(ns)}`;
  return (
    <span class="stack" role="img" aria-label={shown.map(describe).join(", ")}>
      {shown.map((part) => (
        <span
          key={part.title}
          class={`part-${part.id}`}
          title={describe(part)}
          style={{ width: asPercent(part.ns / wholeNs) }}
        />
      ))}
    </span>
  );
}

/** Names each part that has any time, with the sum of all the stacks. */
export function Legend({ stacks }: { stacks: Part[][] }) {
  const sums = stacks[0].map((part, index) => ({
    ...part,
    ns: stacks.reduce((sum, parts) => sum + parts[index].ns, 0),
  }));
  return (
    <ul class="legend">
      {sums
        .filter(({ ns }) => ns > 0)
        .map(({ id, title, ns }) => (
          <li key={title}>
            <span class={`swatch part-${id}`} />
            {title} <strong>{formatDuration(ns)}</strong>
          </li>
        ))}
    </ul>
  );
}
