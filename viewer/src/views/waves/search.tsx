// Searches the listing's text and source locations, and steps through the lines that match.
import { useMemo } from "preact/hooks";
import { useReport } from "../../app/context";
import { SearchBox } from "../../app/search-box";
import { formatCount, formatCounted } from "../../ui/format";
import { useBench } from "./bench";
import { shortSource } from "./listing";

export function useMatches() {
  const { dispatch } = useBench();
  const query = useReport().state.query.toLowerCase();
  return useMemo(() => {
    const found = dispatch.lines.filter(
      (line) =>
        query && `${line.text}\n${shortSource(dispatch, line)}`.toLowerCase().includes(query),
    );
    return new Set(found.map(({ index }) => index));
  }, [dispatch, query]);
}

export function ListingSearch({ matches }: { matches: Set<number> }) {
  const { line, chooseLine } = useBench();
  const lines = [...matches];

  function step(direction: 1 | -1) {
    const ahead = lines.filter((match) => direction * (match - line) > 0);
    const next = (ahead.length > 0 ? ahead : lines).at(direction > 0 ? 0 : -1);
    if (next !== undefined) {
      chooseLine(next);
    }
  }

  const status = matches.has(line)
    ? `${formatCount(lines.indexOf(line) + 1)} of ${formatCount(lines.length)}`
    : formatCounted(lines.length, "line");
  return <SearchBox status={status} onStep={step} />;
}
