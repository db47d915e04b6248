// The Boxes view: the call tree as nested boxes, each with an area that follows its time.
import { useMemo, useRef, useState } from "preact/hooks";
import { useReport, useSelectedName } from "../../app/context";
import { SearchBox } from "../../app/search-box";
import { selectName } from "../../app/state";
import type { BoxFocus, BoxTree } from "../../data/boxes";
import type { Side } from "../../data/catalog";
import { filterTest, isSameName } from "../../data/source";
import { Canvas } from "../../ui/canvas";
import { Choice, Hints } from "../../ui/controls";
import { SIDE_TITLES, Tooltip } from "../../ui/figures";
import { formatCounted, shortName } from "../../ui/format";
import { type Point, pointOf, runKeyAction, useKeptState, useSize } from "../../ui/hooks";
import { useAnswer } from "../../ui/use-answer";
import { useTheme } from "../../ui/use-theme";
import { describeBox, drawBoxes, KINDS } from "./draw";
import { type PlacedBox, pickBox, placeBoxes } from "./layout";

const WHOLE = { node: -1, skipped: 0 };
const MARGIN = 10;
// A speck of about four pixels a side on an ordinary screen.
const LEAST_SHARE = 2e-5;
const MOST_CRUMBS = 4;

const HINTS: [string, string][] = [
  ["Click", "select a box, or open a speck"],
  ["Double-click", "open a box"],
  ["← →", "move"],
  ["Enter", "open"],
  ["Backspace", "go back up"],
];

interface Props {
  tree: BoxTree;
  onOpen(focus: BoxFocus): void;
}

function Plot({ tree, onOpen }: Props) {
  const { state, update } = useReport();
  const theme = useTheme();
  const selected = useSelectedName();
  const element = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(element);
  const space = { x: MARGIN, y: MARGIN, width: width - 2 * MARGIN, height: height - 2 * MARGIN };
  const placed = useMemo(() => placeBoxes(tree.root, space), [tree, width, height]);
  const [hovered, setHovered] = useState<{ box?: PlacedBox; at: Point }>();
  const [cursor, setCursor] = useState(tree.root);
  const pick = (event: MouseEvent) => pickBox(placed, pointOf(event).x, pointOf(event).y);
  const matches = filterTest({ text: state.query });

  function select({ node }: PlacedBox) {
    setCursor(node);
    update({ selection: node.kind === "rest" ? null : selectName(node) });
  }

  function step(direction: number) {
    const next = placed[placed.findIndex(({ node }) => node === cursor) + direction];
    return next && select(next);
  }

  const keys = {
    ArrowLeft: () => step(-1),
    ArrowRight: () => step(1),
    Enter: () => onOpen(cursor.focus),
    Backspace: () => onOpen(tree.ancestors.at(-1)?.focus ?? WHOLE),
  };
  const scene = {
    ...{ placed, theme, wholeNs: tree.wholeNs },
    isDimmed: (node: PlacedBox["node"]) => !matches(node),
    isOutlined: ({ node }: PlacedBox) => isSameName(node, selected),
  };
  return (
    <div class="plot boxes" ref={element}>
      <Canvas label="The call tree as boxes" draw={(surface) => drawBoxes(surface, scene)} />
      <div
        class="overlay"
        role="application"
        aria-label="Boxes. The left and right arrows move, Enter opens, and Backspace goes back up."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it is driven by the keys that it names
        tabIndex={0}
        onKeyDown={(event) => runKeyAction(event, keys)}
        onClick={(event) => {
          const box = pick(event);
          return box && (box.isLabelled ? select(box) : onOpen(box.node.focus));
        }}
        onDblClick={(event) => pick(event)?.isLabelled && onOpen(cursor.focus)}
        onPointerMove={(event) => setHovered({ box: pick(event), at: event })}
        onPointerLeave={() => setHovered(undefined)}
      >
        {hovered?.box && (
          <Tooltip
            at={hovered.at}
            title={shortName(hovered.box.node.name)}
            lines={describeBox(hovered.box.node, tree.wholeNs)}
          />
        )}
      </div>
    </div>
  );
}

function Crumbs({ tree, onOpen }: Props) {
  const { ancestors } = tree;
  const shown = ancestors.filter(
    (_, index) => index === 0 || index > ancestors.length - MOST_CRUMBS,
  );
  return (
    <nav class="crumbs" aria-label="Boxes above this one">
      {shown.map(({ name, focus }) => (
        <button key={focus.node} type="button" class="button" onClick={() => onOpen(focus)}>
          <span class="clipped">{shortName(name)}</span>
        </button>
      ))}
    </nav>
  );
}

function flatten(node: BoxTree["root"]): BoxTree["root"][] {
  return [node, ...node.children.flatMap(flatten)];
}

export function Boxes() {
  const { source, state } = useReport();
  const theme = useTheme();
  const [{ side, focus }, show] = useKeptState("boxes", {
    side: null as Side | null,
    focus: WHOLE,
  });
  const { value: tree, isPending } = useAnswer([side, focus], () =>
    source.boxes(side, focus, LEAST_SHARE),
  );
  const nodes = useMemo(() => (tree ? flatten(tree.root) : []), [tree]);
  if (!tree) {
    return <div class="loading" aria-busy />;
  }
  const onOpen = (opened: BoxFocus) => show({ side, focus: opened });
  const isShown = (kind: string) =>
    nodes.some((node) => node.kind === kind || (kind === "hit" && node.hits + node.totalHits > 0));
  return (
    <>
      <div class="toolbar" aria-busy={isPending}>
        <SearchBox
          status={formatCounted(
            nodes.filter(filterTest({ text: state.query })).length,
            "box",
            "boxes",
          )}
        />
        {tree.sides.length > 1 && (
          <Choice
            label="Side"
            options={tree.sides.map((one): [Side, string] => [one, SIDE_TITLES[one]])}
            value={tree.root.side}
            onChange={(chosen) => show({ side: chosen, focus: WHOLE })}
          />
        )}
        <Crumbs tree={tree} onOpen={onOpen} />
        {tree.omittedCount > 0 && (
          <p class="notice">{formatCounted(tree.omittedCount, "small path")} left out</p>
        )}
        <ul class="legend">
          {Object.entries(KINDS)
            .filter(([kind]) => isShown(kind))
            .map(([, kind]) => (
              <li key={kind.title}>
                <span class="kind-mark" style={{ background: kind[theme] }}>
                  {kind.mark}
                </span>
                {kind.title}
              </li>
            ))}
        </ul>
      </div>
      <Plot tree={tree} onOpen={onOpen} />
      <Hints hints={HINTS} />
    </>
  );
}
