// The Timeline view: every track, by process, against time.
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useCatalog, useReport, useSelectedEvent } from "../../app/context";
import type { State } from "../../app/state";
import { padded, revealing, Scale } from "../../app/window";
import { bandOfRow, type Catalog } from "../../data/catalog";
import type { Filter } from "../../data/source";
import { boxStyles } from "../../ui/boxes";
import { Canvas } from "../../ui/canvas";
import { Hints } from "../../ui/controls";
import { type Scroller, useKeptState, useScroller, useSize } from "../../ui/hooks";
import { useAnswer } from "../../ui/use-answer";
import { useTheme } from "../../ui/use-theme";
import { FrameLane } from "../frames/lane";
import { drawTimeline } from "./draw";
import { Gutter } from "./gutter";
import { bandKey, type Folds, layOutLanes, processKey, RULER_HEIGHT, rowLocator } from "./lanes";
import { Minimap } from "./minimap";
import { PlotOverlay } from "./overlay";
import type { Run } from "./path";
import { PathLane } from "./path-lane";
import type { Scene } from "./scene";
import { ticksOf } from "./ticks";
import { Toolbar } from "./toolbar";
import { useContents } from "./use-contents";
import { type Navigation, useNavigation } from "./use-navigation";
import { usePath, useSeekingOfPath } from "./use-path";

const HINTS: [string, string][] = [
  ["Wheel", "zoom"],
  ["W A S D", "zoom and pan"],
  ["Drag", "measure a range"],
  ["Shift+drag", "pan"],
  ["Shift+wheel", "scroll"],
  ["F", "fit the selection"],
];

function highlightOf({ query, selection }: State): Filter | null {
  if (selection?.kind === "name") {
    return { name: selection.name, side: selection.side };
  }
  return query ? { text: query } : null;
}

function useLanes(catalog: Catalog) {
  const [folds, setFolds] = useKeptState<Folds>("folds", {});
  const lanes = useMemo(() => layOutLanes(catalog, folds), [catalog, folds]);
  const placeOf = useMemo(() => rowLocator(lanes), [lanes]);
  const fold = (changes: Folds) => setFolds((before) => ({ ...before, ...changes }));
  return { lanes, placeOf, fold };
}

/** Unfolds, pans and scrolls to what was chosen somewhere else. */
function useArrival(
  { catalog, selected, placeOf }: Scene,
  navigation: Navigation,
  scroller: Scroller,
  fold: (changes: Folds) => void,
) {
  const { source, state, update } = useReport();
  const { destination } = state;
  const arrivedRow = useRef<number | null>(null);
  useLayoutEffect(() => {
    if (destination) {
      const band = bandOfRow(catalog, destination.row);
      fold({ [processKey(band.process)]: false, [bandKey(band)]: false });
      navigation.move((window) => revealing(window, destination));
      arrivedRow.current = destination.row;
      update({ destination: null });
    }
  }, [destination]);

  const name = state.selection?.kind === "name" ? state.selection : null;
  const first = useAnswer(name, async () => name && source.search(name, null, 1)).value?.match;
  const wanted = name ? first : selected;
  useEffect(() => {
    const row = arrivedRow.current ?? wanted?.row;
    const place = row === undefined || destination ? null : placeOf(row);
    if (place) {
      // The rows just below show what the span did, so they should be in sight too.
      const rowCount = arrivedRow.current === null ? 1 : 3;
      scroller.reveal(place.top, rowCount * place.height, RULER_HEIGHT);
      arrivedRow.current = null;
    }
  }, [wanted, destination]);
}

function LoadedTimeline({ catalog }: { catalog: Catalog }) {
  const { state, summary } = useReport();
  const theme = useTheme();
  const { details: selected, isPending: isSelecting } = useSelectedEvent();
  const [showsArrows, setShowsArrows] = useKeptState("arrows", true);
  const { lanes, placeOf, fold } = useLanes(catalog);
  const styleOf = useMemo(() => boxStyles(catalog.labels, theme), [catalog, theme]);
  const scroller = useScroller("timeline");
  const plot = useRef<HTMLDivElement>(null);
  const range = state.selection?.kind === "range" ? state.selection : null;
  const navigation = useNavigation(catalog, range ?? selected);
  const scale = new Scale(navigation.window, useSize(plot).width);
  const filter = highlightOf(state);
  const { contents, isPending } = useContents({ lanes, scroller, scale, filter, showsArrows });
  const path = usePath(catalog);
  const scene: Scene = {
    ...{ ...contents, catalog, lanes, scale, selected, styleOf, placeOf },
    ticks: ticksOf(scale.window, scale.width, catalog.zeroSeconds),
    path: path.shown,
    scrollTop: Math.round(scroller.top),
  };
  useArrival(scene, navigation, scroller, fold);
  useSeekingOfPath(scene, path, fold, showRun);

  function showStep(index: number) {
    const startNs = path.steps[index].start_ns - catalog.zeroSeconds * 1e9;
    path.setIndex(index);
    path.setIsSought(true);
    navigation.move(() => padded({ startNs, endNs: startNs + path.steps[index].length_ns }, 0.02));
  }

  function showRun({ row }: Run) {
    const { process } = bandOfRow(catalog, row);
    const place = placeOf(row) ?? lanes.find((lane) => lane.process === process);
    if (place) {
      scroller.reveal(place.top, 3 * place.height, 2 * RULER_HEIGHT);
    }
  }

  return (
    <>
      <Toolbar
        {...{ catalog, lanes, navigation, path, showsArrows }}
        hasTooManyArrows={contents.links === null}
        onShowArrows={setShowsArrows}
        onFold={fold}
      />
      <Minimap catalog={catalog} navigation={navigation} />
      {summary.frame_count > 0 && <FrameLane catalog={catalog} window={navigation.window} />}
      {path.isShown && (
        <PathLane scene={scene} path={path} onChooseStep={showStep} onChooseRun={showRun} />
      )}
      <div class="scroller tracks" aria-busy={isPending || isSelecting} {...scroller.props}>
        <Gutter
          scene={scene}
          height={scroller.height}
          onFold={(key, isFolded) => fold({ [key]: isFolded })}
        />
        <div class="plot" ref={plot} style={{ height: scroller.height }}>
          <Canvas label="Spans over time" draw={(surface) => drawTimeline(surface, scene)} />
          <PlotOverlay scene={scene} navigation={navigation} scroller={scroller} />
        </div>
      </div>
      <Hints hints={HINTS} />
    </>
  );
}

export function Timeline() {
  const catalog = useCatalog();
  return catalog ? <LoadedTimeline catalog={catalog} /> : <div class="loading" aria-busy />;
}
