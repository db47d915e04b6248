// Reads the chosen step's critical path, and brings it into sight.
import { useEffect, useMemo } from "preact/hooks";
import { useReport } from "../../app/context";
import { bandOfRow, type Catalog, lengthOf } from "../../data/catalog";
import type { DrawnPath, PathSection } from "../../data/described";
import { useAnswer } from "../../ui/use-answer";
import { usePathChoice } from "../path/use-path-choice";
import type { Folds } from "./lanes";
import type { Run, ShownPath } from "./path";
import type { Scene } from "./scene";

function decode({ step, start_ns, runs }: DrawnPath, catalog: Catalog): ShownPath {
  let endNs = start_ns - catalog.zeroSeconds * 1e9;
  const decodeRun = (_: unknown, index: number) => {
    const startNs = endNs;
    endNs += runs[3 * index];
    return { startNs, endNs, part: runs[3 * index + 1], row: runs[3 * index + 2] };
  };
  return { step, runs: Array.from({ length: runs.length / 3 }, decodeRun) };
}

/** Its section is read only once it is asked for. */
export function usePath(catalog: Catalog) {
  const { source } = useReport();
  const choice = usePathChoice();
  const { value, isPending } = useAnswer(choice.isShown, async () =>
    choice.isShown ? ((await source.section("path")) as PathSection) : null,
  );
  const steps = (choice.isShown && value?.steps) || [];
  const step = steps[choice.index];
  const shown = useMemo(() => (step ? decode(step, catalog) : null), [step]);
  return { ...choice, steps, shown, isPending };
}

export type PathState = ReturnType<typeof usePath>;

/** Folds the processes that a sought path misses, and then scrolls to the track that has most of it. */
export function useSeekingOfPath(
  { catalog, lanes }: Scene,
  { shown, isSought, setIsSought }: PathState,
  fold: (changes: Folds) => void,
  reveal: (run: Run) => void,
) {
  useEffect(() => {
    if (!isSought || !shown) {
      return;
    }
    const passed = new Set(shown.runs.map(({ row }) => bandOfRow(catalog, row).process));
    const misfolded = lanes.filter(
      (lane) => lane.kind === "process" && lane.isFolded === passed.has(lane.process),
    );
    if (misfolded.length > 0) {
      fold(Object.fromEntries(misfolded.map(({ key, process }) => [key, !passed.has(process)])));
      return;
    }
    const busiest = runOfBusiestTrack(shown.runs);
    if (busiest) {
      reveal(busiest);
    }
    setIsSought(false);
  }, [isSought, shown, lanes]);
}

function runOfBusiestTrack(runs: Run[]) {
  const sumsNs = new Map<number, number>();
  for (const run of runs) {
    sumsNs.set(run.row, (sumsNs.get(run.row) ?? 0) + lengthOf(run));
  }
  const mostNs = Math.max(...sumsNs.values());
  return runs.find(({ row }) => sumsNs.get(row) === mostNs);
}
