// The Flame graph view: equal call paths merged, each as wide as its time. Host and device time
// are never added, so it shows one side at a time.
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { useReport, useSelectedName } from "../../app/context";
import { SearchBox } from "../../app/search-box";
import type { Side } from "../../data/catalog";
import { type CallTree, filterTest } from "../../data/source";
import { Button, Choice, Hints } from "../../ui/controls";
import { SIDE_TITLES } from "../../ui/figures";
import { formatCounted } from "../../ui/format";
import { useKeptState } from "../../ui/hooks";
import { useAnswer } from "../../ui/use-answer";
import { type Frame, layOutFrames } from "./layout";
import { FlamePlot } from "./plot";

const HINTS: [string, string][] = [
  ["Click", "select"],
  ["Double-click", "zoom"],
  ["Arrow keys", "move"],
  ["0", "reset the zoom"],
];

const DIRECTIONS: [boolean, string][] = [
  [false, "Top down"],
  [true, "Inverted"],
];

const EXTENTS: [boolean, string][] = [
  [true, "Work"],
  [false, "All spans"],
];

function useSide({ nodes }: CallTree) {
  const [chosen, choose] = useKeptState<Side | null>("flame side", null);
  const selected = useSelectedName();
  const sides = useMemo(() => [...new Set(nodes.map(({ side }) => side))], [nodes]);
  // The graph turns to the selection's side, and stays there when the selection is cleared.
  useLayoutEffect(() => {
    if (selected && sides.includes(selected.side)) {
      choose(selected.side);
    }
  }, [selected?.side]);
  return { side: chosen ?? sides[0] ?? "host", sides, choose };
}

interface Props {
  tree: CallTree;
  isInverted: boolean;
  onInvert(isInverted: boolean): void;
}

function LoadedFlameGraph({ tree, isInverted, onInvert }: Props) {
  const { query } = useReport().state;
  const { side, sides, choose } = useSide(tree);
  const [wantsWork, setWantsWork] = useKeptState("flame of work", true);
  const hasMoreThanWork = useMemo(
    () => tree.nodes.some((node) => node.side === side && !node.isWork),
    [tree, side],
  );
  const showsWork = wantsWork || !hasMoreThanWork;
  const frames = useMemo(
    () => layOutFrames(tree.nodes, side, isInverted, showsWork),
    [tree, side, showsWork],
  );
  const [zoomed, setZoomed] = useState<Frame | null>(null);
  const zoom = zoomed && frames[zoomed.index] === zoomed ? zoomed : frames[0];
  const matchCount = useMemo(
    () => (query ? frames.slice(1).filter(filterTest({ text: query })).length : 0),
    [frames, query],
  );
  const sideOptions = sides.map((one): [Side, string] => [one, SIDE_TITLES[one]]);

  return (
    <>
      <div class="toolbar">
        <SearchBox status={formatCounted(matchCount, "frame")} />
        {sides.length > 1 && (
          <Choice label="Side" options={sideOptions} value={side} onChange={choose} />
        )}
        <Choice label="Direction" options={DIRECTIONS} value={isInverted} onChange={onInvert} />
        {hasMoreThanWork && (
          <Choice label="Spans" options={EXTENTS} value={showsWork} onChange={setWantsWork} />
        )}
        <span class="spacer" />
        {tree.omittedCount > 0 && (
          <p class="notice">{formatCounted(tree.omittedCount, "small frame")} left out</p>
        )}
        {zoom.node && <Button icon="fit" label="Reset the zoom" onClick={() => setZoomed(null)} />}
      </div>
      <FlamePlot key={`${side} ${isInverted}`} frames={frames} zoom={zoom} onZoom={setZoomed} />
      <Hints hints={HINTS} />
    </>
  );
}

export function FlameGraph() {
  const { source } = useReport();
  const [wantsInverted, invert] = useKeptState("inverted", false);
  const { value } = useAnswer(wantsInverted, async () => ({
    tree: await source.tree(wantsInverted),
    isInverted: wantsInverted,
  }));
  return value ? (
    <LoadedFlameGraph {...value} onInvert={invert} />
  ) : (
    <div class="loading" aria-busy />
  );
}
