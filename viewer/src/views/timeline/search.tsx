// The timeline's search: counts the matches, and steps through them in time order.
import { useState } from "preact/hooks";
import { useReport } from "../../app/context";
import { SearchBox } from "../../app/search-box";
import { goToEvent } from "../../app/state";
import type { SearchResult } from "../../data/source";
import { formatCount, formatCounted } from "../../ui/format";
import { useAnswer } from "../../ui/use-answer";

export function TimelineSearch() {
  const { source, state, summary, update } = useReport();
  const filter = { text: state.query };
  const selected = state.selection?.kind === "event" ? state.selection.event : null;
  const [stepped, setStepped] = useState<SearchResult & { text: string }>();
  const found = useAnswer(filter, async () =>
    filter.text ? source.search(filter, null, 1) : null,
  );

  async function step(direction: 1 | -1) {
    const result = filter.text ? await source.search(filter, selected, direction) : null;
    if (result?.match) {
      setStepped({ ...result, ...filter });
      update(goToEvent(result.match));
    }
  }

  function describe() {
    if (stepped?.text === filter.text && stepped.match?.event === selected) {
      return `${formatCount(stepped.position)} of ${formatCount(stepped.count)}`;
    }
    return found.value && !found.isPending
      ? formatCounted(found.value.count, "match", "matches") + (summary.omitted ? " kept" : "")
      : "…";
  }

  return <SearchBox status={describe()} onStep={step} />;
}
