// Which nodes are unfolded. The graph and the hierarchy share it, and it follows the selection.
import { useLayoutEffect, useState } from "preact/hooks";
import { useReport } from "../../app/context";
import {
  FIRST_CHILDREN,
  type Folds,
  isGroupId,
  type Outline,
  type OutlineRow,
  ROOT_ID,
} from "../../data/evidence";
import { useKeptState } from "../../ui/hooks";
import { useAnswer } from "../../ui/use-answer";
import { selectedId, selectNode } from "./labels";

const MORE_CHILDREN = 40;

const firstChildren = (id: string) => FIRST_CHILDREN[isGroupId(id) ? "group" : "other"];

/** Unfolds all of the path but its end, which is only shown. */
function along(folds: Folds, path: string[]): Folds {
  const opened = path.map((id, index) => [
    id,
    folds[id] || (index < path.length - 1 ? firstChildren(id) : 0),
  ]);
  return { ...folds, ...Object.fromEntries(opened) };
}

const shows = (outline: Outline | undefined, id: string) =>
  outline?.rows.some(
    (row) =>
      row.id === id ||
      row.uses.some(({ tensor, role }) => tensor.id === id && (row.isOpen || role !== "holds")),
  );

export function useFolds() {
  const { source, state, update } = useReport();
  const selected = selectedId(state.selection);
  const [folds, setFolds] = useKeptState<Folds | null>("graph folds", null);
  /** The node that was last folded or unfolded, which should stay where it is. */
  const [anchor, setAnchor] = useState<string | null>(null);
  const [epoch, setEpoch] = useState(0);

  const { value, isPending } = useAnswer([folds, epoch], async () => {
    const path = folds ? [] : await source.openingPath();
    const known = folds ?? along({}, path);
    const opening = path.at(-2) ?? null;
    return { folds: known, outline: await source.outline(known), epoch, anchor, opening };
  });
  const change = (edit: (folds: Folds) => Folds) =>
    setFolds((latest) => edit(latest ?? value?.folds ?? {}));

  const isLoaded = value !== undefined;
  useLayoutEffect(() => {
    if (selected !== null && isLoaded && !shows(value.outline, selected)) {
      source.pathTo(selected).then((path) => {
        // A tensor that a span only holds is drawn once that span is unfolded.
        const whole = path.at(-1) === selected ? path : [...path, selected];
        setAnchor(null);
        change((latest) => along(latest, whole));
      });
    }
  }, [selected, isLoaded]);

  function toggle({ id, kind, parent, isOpen }: OutlineRow) {
    const grown = parent ?? ROOT_ID;
    setAnchor(kind === "more" ? parent : id);
    change((latest) =>
      kind === "more"
        ? { ...latest, [grown]: (latest[grown] ?? 0) + MORE_CHILDREN }
        : { ...latest, [id]: isOpen ? 0 : firstChildren(id) },
    );
  }

  function reset() {
    setFolds(null);
    setAnchor(null);
    setEpoch(epoch + 1);
    update({ selection: null });
  }

  async function followLongest() {
    const path = await source.longestPath();
    update({ selection: selectNode(path[path.length - 1]) });
  }

  return { shown: value, isPending, selected, toggle, reset, followLongest };
}
