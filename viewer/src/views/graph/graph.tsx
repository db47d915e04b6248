// The Execution graph: what called what, and which tensor fed which operation.
import { useMemo, useRef } from "preact/hooks";
import { useReport } from "../../app/context";
import { SearchBox } from "../../app/search-box";
import { FIRST_VIEW } from "../../app/state";
import type { NodeMatch } from "../../data/evidence";
import { Button, Choice, IconButton } from "../../ui/controls";
import { formatCount, formatCounted, visibleText } from "../../ui/format";
import { Grip } from "../../ui/grip";
import { useKeptState } from "../../ui/hooks";
import { Icon } from "../../ui/icon";
import { readPageColors } from "../../ui/palette";
import { useAnswer } from "../../ui/use-answer";
import { useTheme } from "../../ui/use-theme";
import { saveSvg } from "./export";
import { Hierarchy } from "./hierarchy";
import { Key } from "./key";
import { selectNode } from "./labels";
import { type Arrangement, carriesData, type Drawing, isCrowded, layOutGraph } from "./layout";
import type { Colouring } from "./picture";
import { Stage } from "./stage";
import { useFolds } from "./use-folds";

const HIERARCHY_WIDTHS = { least: 180, first: 300, most: 640 };

const COLOURINGS: [Colouring, string][] = [
  ["time", "Self time"],
  ["memory", "Memory"],
];

const ARRANGEMENTS: [Arrangement, string][] = [
  ["calls", "Calls"],
  ["data", "Data flow"],
];

type Folding = ReturnType<typeof useFolds>;

function useMatches() {
  const { source, state } = useReport();
  const { value } = useAnswer(state.query, async () =>
    state.query ? source.findNodes(state.query) : null,
  );
  return state.query ? (value ?? null) : null;
}

function Status({ drawing, hasTensors }: { drawing: Drawing; hasTensors: boolean }) {
  const { coverage } = useReport().summary;
  const dataEdges = drawing.edges.filter(({ kind }) => carriesData(kind)).length;
  const parts = [
    formatCounted(drawing.nodes.size, "node"),
    hasTensors
      ? formatCounted(dataEdges, "data edge")
      : "no data edges, for want of tensor identities",
    drawing.omittedCount > 0 && `${formatCount(drawing.omittedCount)} left out: fold something`,
    coverage.host_time.level === "partial" && "host time is partial",
  ];
  return <output class="graph-status clipped">{parts.filter(Boolean).join(" · ")}</output>;
}

function LoadedGraph({
  shown,
  folding,
}: {
  shown: NonNullable<Folding["shown"]>;
  folding: Folding;
}) {
  const { outline, anchor, opening } = shown;
  const { selected, toggle } = folding;
  const { summary, state, update } = useReport();
  const theme = useTheme();
  const [colouring, setColouring] = useKeptState<Colouring>("graph colouring", "time");
  const [arrangement, arrange] = useKeptState<Arrangement>("graph arrangement", "calls");
  const [width, setWidth] = useKeptState("hierarchy width", HIERARCHY_WIDTHS.first);
  const [hasHierarchy, showHierarchy] = useKeptState("hierarchy is open", true);
  const found = useMatches();
  const body = useRef<HTMLDivElement>(null);

  const centre = isCrowded(outline) ? (anchor ?? selected ?? opening) : null;
  const drawing = useMemo(
    () => layOutGraph(outline, arrangement, centre),
    [outline, arrangement, centre],
  );
  const look = useMemo(
    () => ({ colors: readPageColors(), colouring, selected, query: state.query }),
    [theme, colouring, selected, state.query],
  );

  function step(direction: 1 | -1, matches: NodeMatch[] = found?.matches ?? []) {
    const at = matches.findIndex(({ id }) => id === selected);
    const next = matches.at(at < 0 ? Math.min(direction, 0) : (at + direction) % matches.length);
    update(next ? { selection: selectNode(next.id) } : {});
  }

  function save() {
    const picture = body.current?.querySelector(".picture") as Element;
    saveSvg(picture, drawing, look.colors.surface, summary.title);
  }

  return (
    <>
      <div class="toolbar graph-toolbar" aria-busy={folding.isPending}>
        <IconButton
          icon="sidebar"
          label={hasHierarchy ? "Close the hierarchy" : "Open the hierarchy"}
          onClick={() => showHierarchy(!hasHierarchy)}
        />
        <SearchBox status={found ? formatCounted(found.count, "name") : "…"} onStep={step} />
        {outline.hasMemory && <span class="graph-caption">Colour by</span>}
        {outline.hasMemory && (
          <Choice
            label="Colour by"
            options={COLOURINGS}
            value={colouring}
            onChange={setColouring}
          />
        )}
        {outline.hasTensors && <span class="graph-caption">Arrange by</span>}
        {outline.hasTensors && (
          <Choice
            label="Arrange by"
            options={ARRANGEMENTS}
            value={arrangement}
            onChange={arrange}
          />
        )}
        <span class="spacer" />
        <Button icon="unfold" label="Longest path" onClick={folding.followLongest} />
        <Button icon="fold" label="Reset" onClick={folding.reset} />
        <Button icon="download" label="Save SVG" onClick={save} />
      </div>
      <div ref={body} class="graph-body">
        {hasHierarchy && (
          <section class="hierarchy" aria-label="Hierarchy" style={{ width }}>
            <Hierarchy
              outline={outline}
              matches={found?.matches ?? null}
              selected={selected}
              opening={opening}
              onToggle={toggle}
            />
            <Grip
              edge="right"
              label="Width of the hierarchy"
              {...HIERARCHY_WIDTHS}
              size={width}
              onResize={setWidth}
            />
          </section>
        )}
        <Stage
          scene={{ drawing, epoch: `${shown.epoch} ${arrangement}`, anchor, selected, opening }}
          look={look}
          onToggle={toggle}
        />
      </div>
      <div class="graph-footer">
        <Key drawing={drawing} look={look} />
        <Status drawing={drawing} hasTensors={outline.hasTensors} />
      </div>
    </>
  );
}

function ValidGraph() {
  const folding = useFolds();
  return folding.shown ? (
    <LoadedGraph shown={folding.shown} folding={folding} />
  ) : (
    <div class="loading" aria-busy />
  );
}

function NoGraph() {
  const { summary, update } = useReport();
  return (
    <div class="scroller">
      <div class="no-graph level-invalid">
        <Icon name="invalid" />
        <h2>There is no graph, because the capture is invalid</h2>
        <p class="muted">A graph drawn from it could show calls and data that never were.</p>
        <ul>
          {summary.health.issues
            .filter(({ severity }) => severity === "error")
            .map(({ code, message, remedy }) => (
              <li key={code}>
                {visibleText(message)} <span class="muted">{remedy}</span> <code>{code}</code>
              </li>
            ))}
        </ul>
        <Button
          icon="overview"
          label="See the trace's health"
          onClick={() => update({ view: FIRST_VIEW })}
        />
      </div>
    </div>
  );
}

export function ExecutionGraph() {
  return useReport().summary.health.level === "invalid" ? <NoGraph /> : <ValidGraph />;
}
