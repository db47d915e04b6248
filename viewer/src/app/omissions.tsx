// What a report left out of its timeline in order to keep to its size.

import type { Omissions } from "../data/described";
import { formatCounted, formatDuration, formatExact } from "../ui/format";
import { useReport } from "./context";

function describe(omitted: Omissions) {
  const parts = [
    omitted.events > 0 && formatCounted(omitted.events, "short event"),
    omitted.samples > 0 && formatCounted(omitted.samples, "counter sample"),
    omitted.arrows > 0 && formatCounted(omitted.arrows, "arrow"),
  ].filter((part) => part !== false);
  const { spared_start_ns: startNs, spared_end_ns: endNs } = omitted;
  return [
    `To keep this file small, the timeline leaves out ${new Intl.ListFormat("en").format(parts)}.`,
    `Where several start within ${formatDuration(omitted.cell_ns)}, the longest stands for them all.`,
    startNs !== null &&
      endNs !== null &&
      `Nothing is left out from ${formatExact(startNs)} to ${formatExact(endNs)}.`,
    "Totals, tables and the flame graph count everything.",
    "For more, use weft view with --since and --until or --max-size, or weft serve.",
  ]
    .filter(Boolean)
    .join(" ");
}

export function OmissionsNote() {
  const { omitted } = useReport().summary;
  return omitted && <p class="omissions">{describe(omitted)}</p>;
}

/** For the timeline's toolbar. */
export function OmissionsNotice({ onShow }: { onShow(startNs: number, endNs: number): void }) {
  const { omitted } = useReport().summary;
  if (!omitted) {
    return null;
  }
  const { spared_start_ns: startNs, spared_end_ns: endNs } = omitted;
  return (
    <p class="notice" title={describe(omitted)}>
      Coarse below {formatDuration(omitted.cell_ns)}.
      {startNs !== null && endNs !== null && (
        <button type="button" class="link" onClick={() => onShow(startNs, endNs)}>
          Show the range in full detail
        </button>
      )}
    </p>
  );
}
