// The details of a span, a group or a tensor, as the evidence views show them.
import { useCatalog, useReport, useSection, useSelectedEvent } from "../../app/context";
import { useTimelineLinks } from "../../app/navigation";
import type { Catalog } from "../../data/catalog";
import type { PeakSection } from "../../data/described";
import { type SpanDetails, spanId, type TensorDetails } from "../../data/evidence";
import { Arguments, SelectedEventDetails } from "../../details/event-details";
import { DetailsHeading, type Fact, Facts, Section } from "../../details/parts";
import { Button } from "../../ui/controls";
import {
  capitalized,
  formatBytes,
  formatCount,
  formatCounted,
  formatExact,
  shortName,
  visibleText,
} from "../../ui/format";
import { useAnswer } from "../../ui/use-answer";
import { exactBytes, fullTitleOf, GRAPH_VIEW, layoutOf, selectNode, suffixOf } from "./labels";
import { type Shaped, shapesOf } from "./shapes";

const ROLE_TERMS = { reads: "Reads", writes: "Writes", holds: "Holds" };
const USER_TERMS = { reads: "Read by", writes: "Written by", holds: "Recorded in" };

function NodeLink({ id, text }: { id: string; text: string }) {
  const { update } = useReport();
  return (
    <button type="button" class="link" onClick={() => update({ selection: selectNode(id) })}>
      <span class="clipped">{text}</span>
    </button>
  );
}

function PeakAllocations() {
  const peak = useSection<PeakSection>("peak");
  if (!peak || peak.count === 0) {
    return null;
  }
  const facts = peak.rows.map(({ bytes, name, span, category, event }): Fact => {
    const text = [name, category, span && `in ${span}`].filter(Boolean).join(" · ");
    return [
      formatBytes(bytes),
      event === null ? (
        shortName(text)
      ) : (
        <NodeLink key={event} id={spanId(event)} text={shortName(text)} />
      ),
    ];
  });
  const unlisted = peak.count - peak.rows.length;
  return (
    <Section title="Live at the run's peak">
      <Facts
        facts={[
          [formatBytes(peak.peak_bytes), "in all"],
          !!peak.peak_unitemised_bytes && [
            formatBytes(peak.peak_unitemised_bytes),
            "from before the recording, not itemised",
          ],
          ...facts,
          unlisted > 0 && ["Smaller", formatCounted(unlisted, "more allocation")],
        ]}
      />
    </Section>
  );
}

function busyFacts({ busy }: SpanDetails, { processes }: Catalog): Fact[] {
  return busy.flatMap(({ process, ownNs, totalNs }) => {
    const onDevice = (ns: number) => `${formatExact(ns)} on ${shortName(processes[process].name)}`;
    const facts: Fact[] = [
      ["Device busy", ownNs > 0 && onDevice(ownNs)],
      ["Device, with callees", totalNs > ownNs && onDevice(totalNs)],
    ];
    return facts;
  });
}

function SpanFacts({ node, catalog }: { node: SpanDetails; catalog: Catalog }) {
  const { coverage } = useReport().summary;
  const time = (ns: number) => `${node.isUnfinished ? "at least " : ""}${formatExact(ns)}`;
  const absent = (kind: keyof typeof coverage) =>
    coverage[kind].level === "unavailable" ? "not recorded" : "none recorded";
  const bytes = (figure: number | null) => figure !== null && exactBytes(figure);
  const isAllocating = node.allocatedBytes !== null;
  const kind =
    node.kind === "group" ? formatCounted(node.count, "repeated span") : capitalized(node.kind);
  return (
    <Facts
      facts={[
        ["Kind", node.ordinal > 0 ? `${kind}, ${suffixOf(node)} of its name here` : kind],
        ["Host total", time(node.totalNs)],
        node.kind !== "thread" && ["Host self", time(node.selfNs)],
        ...busyFacts(node, catalog),
        node.busy.length === 0 && ["Device busy", absent("device_time")],
        [
          "Logical peak",
          isAllocating ? bytes(node.peakBytes) || "unknown" : absent("logical_memory"),
        ],
        node.kind !== "thread" && ["Allocated itself", bytes(node.allocatedBytes)],
        node.kind !== "thread" && ["Outlives it", bytes(node.residualBytes)],
      ]}
    />
  );
}

const footprintOf = (shaped: Shaped) =>
  `${layoutOf(shaped)}${shaped.denseBytes === null ? "" : ` · ${formatBytes(shaped.denseBytes)} dense`}`;

function SpanSections({ node, catalog }: { node: SpanDetails; catalog: Catalog }) {
  const { details } = useSelectedEvent();
  const uses = node.uses.map(
    ({ tensor, role }): Fact => [
      ROLE_TERMS[role],
      <span key={tensor.id}>
        <NodeLink id={tensor.id} text={shortName(tensor.name)} />{" "}
        <span class="muted">{footprintOf(tensor)}</span>
      </span>,
    ],
  );
  const isWriting = node.uses.some(({ role }) => role === "writes");
  const shapes = (details && !isWriting ? shapesOf(details) : []).map(
    (shaped): Fact => [shaped.name, footprintOf(shaped)],
  );
  const unlisted = node.useCount - uses.length;
  return (
    <>
      <Section title="Time and memory">
        <SpanFacts node={node} catalog={catalog} />
      </Section>
      {uses.length + shapes.length > 0 ? (
        <Section title="Tensors">
          <Facts
            facts={[
              ...uses,
              ...shapes,
              unlisted > 0 && ["Not listed", `${formatCount(unlisted)} more`],
            ]}
          />
        </Section>
      ) : (
        details &&
        details.arguments.length > 0 && (
          <Section title="Arguments">
            <Arguments details={details} />
          </Section>
        )
      )}
    </>
  );
}

function TensorSections({ tensor, users, userCount, sources }: TensorDetails) {
  const known = (text: string) => visibleText(text) || "not recorded";
  return (
    <>
      <Section title="Tensor">
        <Facts
          facts={[
            ["Kind", tensor.category ? `Tensor, ${visibleText(tensor.category)}` : "Tensor"],
            ["Shape", known(tensor.shape)],
            ["Type", known(tensor.type)],
            [
              "Dense footprint",
              tensor.denseBytes === null ? "unknown" : exactBytes(tensor.denseBytes),
            ],
            ["Device", visibleText(tensor.device)],
            ["Id", visibleText(tensor.recordedId)],
            tensor.requiresGradient && ["Gradient", "required"],
          ]}
        />
      </Section>
      <Section title="Data edges">
        <Facts
          facts={[
            ...sources.map(
              ({ id, name }): Fact => [
                "Computed from",
                <NodeLink key={id} id={id} text={shortName(name)} />,
              ],
            ),
            ...users.map(
              ({ role, node }): Fact => [
                USER_TERMS[role],
                <NodeLink key={node.id} id={node.id} text={fullTitleOf(node)} />,
              ],
            ),
            userCount > users.length && [
              "Not listed",
              `${formatCount(userCount - users.length)} more`,
            ],
          ]}
        />
      </Section>
    </>
  );
}

export function NodeDetails({ id }: { id: string }) {
  const { source, state, update } = useReport();
  const { showEvent } = useTimelineLinks();
  const catalog = useCatalog();
  const { value: node, isPending } = useAnswer(id, () => source.nodeDetails(id));
  if (!catalog || node === undefined || (node === null && isPending)) {
    return <div class="loading" aria-busy />;
  }
  if (node === null) {
    // A kernel or an instant is an event, but no node.
    return state.selection?.kind === "event" ? (
      <SelectedEventDetails catalog={catalog} />
    ) : (
      <DetailsHeading title="No such node" />
    );
  }
  const isTensor = "tensor" in node;
  const event = isTensor ? node.users[0]?.node.event : node.event;
  return (
    <>
      <DetailsHeading
        title={isTensor ? visibleText(node.tensor.name) : { name: node.name, side: "host" }}
      >
        {state.view !== GRAPH_VIEW && (
          <Button
            icon="graph"
            label="Locate in graph"
            onClick={() => update({ view: GRAPH_VIEW, query: "" })}
          />
        )}
        {event !== undefined && (
          <Button icon="timeline" label="Locate in timeline" onClick={() => showEvent(event)} />
        )}
      </DetailsHeading>
      <div class="details-body" aria-busy={isPending}>
        {isTensor ? <TensorSections {...node} /> : <SpanSections node={node} catalog={catalog} />}
        <PeakAllocations />
      </div>
    </>
  );
}
