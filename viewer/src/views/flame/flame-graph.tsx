// The Flame graph view: equal call paths merged, each as wide as its time. Host and device time
// are never added, so it shows one side at a time, or the device's time by who launched it.
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { useReport, useSelectedName } from "../../app/context";
import { SearchBox } from "../../app/search-box";
import { type CallTree, filterTest } from "../../data/source";
import { Button, Choice, Hints } from "../../ui/controls";
import { SIDE_TITLES } from "../../ui/figures";
import { formatCounted } from "../../ui/format";
import { useKeptState } from "../../ui/hooks";
import { useAnswer } from "../../ui/use-answer";
import { type Frame, layOutFrames, type Subject } from "./layout";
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

const SUBJECT_TITLES: Record<Subject, string> = { ...SIDE_TITLES, launches: "GPU by caller" };

function useSubject(hasLaunches: boolean, tree: CallTree | undefined) {
  const [chosen, choose] = useKeptState<Subject | null>("flame subject", null);
  const selected = useSelectedName();
  const sides = useMemo(() => [...new Set(tree?.nodes.map(({ side }) => side))], [tree]);
  // The graph turns to the selection's side, and stays there when the selection is cleared. The
  // tree of launches has names of both sides.
  useLayoutEffect(() => {
    if (selected && sides.includes(selected.side) && chosen !== "launches") {
      choose(selected.side);
    }
  }, [selected?.side, sides.length]);
  const subjects: Subject[] = hasLaunches ? [...sides, "launches"] : sides;
  return { subject: chosen ?? sides[0] ?? "host", subjects, choose };
}

interface Props {
  tree: CallTree;
  subject: Subject;
  subjects: Subject[];
  isInverted: boolean;
  onChoose(subject: Subject): void;
  onInvert(isInverted: boolean): void;
}

function LoadedFlameGraph({ tree, subject, subjects, isInverted, onChoose, onInvert }: Props) {
  const { query } = useReport().state;
  const [wantsWork, setWantsWork] = useKeptState("flame of work", true);
  const hasMoreThanWork = useMemo(
    () => tree.nodes.some((node) => node.side === subject && !node.isWork),
    [tree, subject],
  );
  const showsWork = wantsWork || !hasMoreThanWork;
  const frames = useMemo(
    () => layOutFrames(tree.nodes, subject, isInverted, showsWork),
    [tree, subject, showsWork],
  );
  const [zoomed, setZoomed] = useState<Frame | null>(null);
  const zoom = zoomed && frames[zoomed.index] === zoomed ? zoomed : frames[0];
  const matchCount = useMemo(
    () => (query ? frames.slice(1).filter(filterTest({ text: query })).length : 0),
    [frames, query],
  );
  const options = subjects.map((one): [Subject, string] => [one, SUBJECT_TITLES[one]]);

  return (
    <>
      <div class="toolbar">
        <SearchBox status={formatCounted(matchCount, "frame")} />
        {subjects.length > 1 && (
          <Choice label="Side" options={options} value={subject} onChange={onChoose} />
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
      <FlamePlot key={`${subject} ${isInverted}`} frames={frames} zoom={zoom} onZoom={setZoomed} />
      <Hints hints={HINTS} />
    </>
  );
}

export function FlameGraph() {
  const { source, summary } = useReport();
  const [wantsInverted, invert] = useKeptState("inverted", false);
  const read = async (isOfLaunches: boolean) => ({
    tree: await source.tree(wantsInverted, isOfLaunches),
    isInverted: wantsInverted,
  });
  const calls = useAnswer(wantsInverted, () => read(false)).value;
  const { subject, subjects, choose } = useSubject(summary.has_launch_tree, calls?.tree);
  const isOfLaunches = subject === "launches";
  const launches = useAnswer(`${wantsInverted} ${isOfLaunches}`, async () =>
    isOfLaunches ? read(true) : null,
  ).value;
  const shown = isOfLaunches ? launches : calls;
  return shown ? (
    <LoadedFlameGraph {...{ ...shown, subject, subjects }} onChoose={choose} onInvert={invert} />
  ) : (
    <div class="loading" aria-busy />
  );
}
