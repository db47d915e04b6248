// The graph's nodes as a tree, or while there is a search, those that match it.
import { useEffect, useMemo, useState } from "preact/hooks";
import { useReport } from "../../app/context";
import type { NodeKind, NodeMatch, Outline, OutlineRow } from "../../data/evidence";
import { formatCount, shortName } from "../../ui/format";
import { runKeyAction, useScroller } from "../../ui/hooks";
import { Icon, type IconName } from "../../ui/icon";
import { layoutOf, selectNode, suffixOf, timeOf, titleOf } from "./labels";

const ROW_HEIGHT = 26;
const SPARE_ROWS = 10;
const INDENT_PIXELS = 12;
const MOST_INDENT_PIXELS = 110;

const ICONS: Record<NodeKind | "tensor", IconName> = {
  thread: "timeline",
  span: "span",
  operation: "operation",
  "runtime call": "gpu",
  group: "repeated",
  more: "plus",
  tensor: "tensor",
};

interface Item {
  /** A tensor is listed under each span that uses it, so its id is no key. */
  key: string;
  id: string;
  kind: NodeKind | "tensor";
  name: string;
  suffix: string;
  figure: string;
  depth: number;
  row?: OutlineRow;
}

const itemsOfOutline = ({ rows }: Outline) =>
  rows.flatMap((row): Item[] => [
    {
      ...row,
      key: row.id,
      name: titleOf(row),
      suffix: suffixOf(row),
      figure: timeOf(row, row.totalNs),
      row,
    },
    ...(row.isOpen ? row.uses : []).map(({ tensor, role }, index) => ({
      key: `${row.id}-${index}`,
      id: tensor.id,
      kind: "tensor" as const,
      name: shortName(tensor.name),
      suffix: { reads: "in", writes: "out", holds: "" }[role],
      figure: tensor.shape && layoutOf({ shape: tensor.shape, type: "" }),
      depth: row.depth + 1,
    })),
  ]);

const itemOfMatch = (match: NodeMatch): Item => ({
  ...match,
  key: match.id,
  name: shortName(match.name),
  suffix: match.count > 1 ? `×${formatCount(match.count)}` : "",
  figure: match.kind,
  depth: 0,
});

const canOpen = ({ row }: Item) => row !== undefined && row.childCount + row.useCount > 0;

interface Props {
  outline: Outline;
  matches: NodeMatch[] | null;
  selected: string | null;
  /** The node to begin at, if none is selected. */
  opening: string | null;
  onToggle(row: OutlineRow): void;
}

export function Hierarchy({ outline, matches, selected, opening, onToggle }: Props) {
  const { update } = useReport();
  const items = useMemo(
    () => matches?.map(itemOfMatch) ?? itemsOfOutline(outline),
    [outline, matches],
  );
  const [focus, setFocus] = useState<{ key: string; selected: string | null }>();
  // The focus counts only while the selection is the one that it was set with.
  const focused = items.findIndex(({ key }) => focus?.selected === selected && key === focus.key);
  const current = focused >= 0 ? focused : items.findIndex(({ id }) => id === selected);
  const item: Item | undefined = items[current];
  const scroller = useScroller("hierarchy");
  const first = Math.max(Math.floor(scroller.top / ROW_HEIGHT) - SPARE_ROWS, 0);
  const shown = items.slice(
    first,
    first + Math.ceil(scroller.height / ROW_HEIGHT) + 2 * SPARE_ROWS,
  );
  // In a deep stack the indents would leave no room, so only the depths in sight get one.
  const depths = [...new Set(shown.map(({ depth }) => depth))].sort((left, right) => left - right);
  const indentOf = ({ depth }: Item) =>
    depths.indexOf(depth) * Math.min(INDENT_PIXELS, MOST_INDENT_PIXELS / depths.length);

  useEffect(() => {
    if (item) {
      scroller.reveal(current * ROW_HEIGHT, ROW_HEIGHT);
    }
  }, [item?.key, scroller.height]);

  useEffect(() => {
    const at = items.findIndex(({ id }) => id === opening);
    if (!item && at >= 0) {
      const family = items.filter(({ row }) => row?.parent === opening).length + 1;
      scroller.reveal(at * ROW_HEIGHT, Math.min(family * ROW_HEIGHT, scroller.height));
    }
  }, [opening, scroller.height > 0]);

  function moveTo(index: number) {
    const next = items[Math.min(Math.max(index, 0), items.length - 1)];
    if (next?.kind === "more") {
      setFocus({ key: next.key, selected });
    } else if (next) {
      setFocus({ key: next.key, selected: next.id });
      update({ selection: selectNode(next.id) });
    }
  }

  const toggle = (one?: Item) =>
    one?.row && (canOpen(one) || one.kind === "more") && onToggle(one.row);
  const moveToParent = () => {
    const parent = items.findLastIndex(
      ({ depth }, at) => at < current && depth < items[current].depth,
    );
    moveTo(parent < 0 ? current : parent);
  };
  const keys = {
    ArrowUp: () => moveTo(current - 1),
    ArrowDown: () => moveTo(current + 1),
    ArrowLeft: () => (item?.row?.isOpen ? toggle(item) : moveToParent()),
    ArrowRight: () => (!item || item.row?.isOpen ? moveTo(current + 1) : toggle(item)),
    Home: () => moveTo(0),
    End: () => moveTo(items.length),
    Enter: () => toggle(item),
  };

  function onClick(event: MouseEvent) {
    const target = event.target as Element;
    const index = Number(target.closest<HTMLElement>("[data-index]")?.dataset.index);
    const isOnToggle = target.closest(".hierarchy-toggle") !== null;
    if (isOnToggle || event.detail === 2 || items[index]?.kind === "more") {
      toggle(items[index]);
    } else if (index in items) {
      moveTo(index);
    }
  }

  return (
    <div class="scroller" {...scroller.props}>
      {items.length === 0 ? (
        <p class="empty">No name matches.</p>
      ) : (
        <div
          class="hierarchy-tree"
          role="tree"
          aria-label={matches ? "Matches" : "Spans, operations and tensors"}
          aria-activedescendant={shown.includes(item) ? `item-${item.key}` : undefined}
          tabIndex={0}
          style={{ height: items.length * ROW_HEIGHT, paddingTop: first * ROW_HEIGHT }}
          onKeyDown={(event) => runKeyAction(event, keys)}
          onClick={onClick}
        >
          {shown.map((one, offset) => (
            // biome-ignore lint/a11y/useFocusableInteractive: the tree has the focus, and names its active item
            <div
              key={one.key}
              id={`item-${one.key}`}
              data-index={first + offset}
              class={`is-${one.kind.replace(" ", "-")} ${one === item ? "is-current" : ""}`}
              role="treeitem"
              aria-level={one.depth + 1}
              aria-expanded={canOpen(one) ? one.row?.isOpen : undefined}
              aria-selected={one.id === selected}
              title={`${one.name} (${one.kind})`}
              style={{
                height: ROW_HEIGHT,
                paddingLeft: 4 + indentOf(one),
              }}
            >
              <span class="hierarchy-toggle">
                {canOpen(one) && <Icon name={one.row?.isOpen ? "down" : "right"} />}
              </span>
              <Icon name={ICONS[one.kind]} />
              <span class="clipped">{one.name}</span> <span class="muted">{one.suffix}</span>{" "}
              <span class="hierarchy-figure muted">{one.figure}</span>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}
