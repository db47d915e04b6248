// The pane below every view but the Overview, which describes the selection.
import { useState } from "preact/hooks";
import { useCatalog, useReport } from "../app/context";
import type { Selection } from "../app/state";
import { spanId } from "../data/evidence";
import { SelectedEventDetails } from "../details/event-details";
import { NameDetails } from "../details/name-details";
import { RangeDetails } from "../details/range-details";
import { Boundary } from "../ui/boundary";
import { Grip } from "../ui/grip";
import { NodeDetails } from "../views/graph/details";

const HEIGHTS = { least: 120, first: 236, leftAbove: 220 };

function Details({ selection }: { selection: Selection }) {
  const { state, summary, views } = useReport();
  const catalog = useCatalog();
  if (!catalog) {
    return <div class="loading" aria-busy />;
  }
  switch (selection.kind) {
    case "event":
      return summary.has_graph && views.find(({ id }) => id === state.view)?.describesNodes ? (
        <NodeDetails id={spanId(selection.event)} />
      ) : (
        <SelectedEventDetails catalog={catalog} />
      );
    case "name":
      return <NameDetails name={selection} />;
    case "item": {
      const ItemDetails = views.find(({ id }) => id === selection.view)?.details;
      return ItemDetails ? <ItemDetails id={selection.id} /> : null;
    }
    case "range":
      return <RangeDetails range={selection} catalog={catalog} />;
  }
}

/** Stays mounted without a selection, so as to keep its height. */
export function DetailsPane({ selection }: { selection: Selection | null }) {
  const [height, setHeight] = useState(HEIGHTS.first);
  return (
    selection && (
      <aside class="details" aria-label="Details" style={{ height }}>
        <Grip
          edge="top"
          label="Height of the details"
          size={height}
          least={HEIGHTS.least}
          most={innerHeight - HEIGHTS.leftAbove}
          onResize={setHeight}
        />
        <Boundary>
          <Details selection={selection} />
        </Boundary>
      </aside>
    )
  );
}
