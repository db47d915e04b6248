// The way from a finding to what it is about, in the timeline.
import { useReport } from "../../app/context";
import { goToEvent, type State, selectName } from "../../app/state";
import { padded } from "../../app/window";
import { type Catalog, lengthOf, type TimeRange } from "../../data/catalog";
import type { Finding, FindingExample } from "../../data/described";

// A span's name can be read if it takes this share of the window.
const READABLE_SHARE = 0.08;

function rangeOf({ start_ns, end_ns }: Finding | FindingExample, { zeroSeconds }: Catalog) {
  const zeroNs = zeroSeconds * 1e9;
  return start_ns === null || end_ns === null
    ? null
    : { startNs: start_ns - zeroNs, endNs: end_ns - zeroNs };
}

/** The span among its neighbours, with all of the finding's time if it can be read at that scale. */
function windowAround(span: TimeRange, time: TimeRange | null) {
  const near = padded(span, 2);
  const { startNs, endNs } = time ? padded(time, 0.1) : near;
  const both = { startNs: Math.min(near.startNs, startNs), endNs: Math.max(near.endNs, endNs) };
  return lengthOf(span) >= READABLE_SHARE * lengthOf(both) ? both : near;
}

function firstDeviceRow({ bands, processes }: Catalog) {
  return bands.find(({ process }) => processes[process].side === "device")?.firstRow;
}

export const questionOf = ({ code, command }: Finding) =>
  code === "unmatched_ranges" ? "values" : command.split(" ")[1];

export function useEvidence() {
  const { source, catalog: readCatalog, update } = useReport();

  async function locate(finding: Finding, example: FindingExample): Promise<Partial<State>> {
    const catalog = await readCatalog();
    const details = example.event === null ? null : await source.details(example.event);
    if (details) {
      return { ...goToEvent(details), window: windowAround(details, rangeOf(finding, catalog)) };
    }
    const { name, side } = finding;
    const named = name !== null && side !== null ? selectName({ name, side }) : null;
    const range = rangeOf(example, catalog);
    const isOfDevice = side === "device" || (side === null && questionOf(finding) === "gpu");
    const row = isOfDevice ? firstDeviceRow(catalog) : undefined;
    return {
      selection: named ?? (range && { kind: "range", ...range }),
      window: range && padded(range, 0.5),
      destination: range && row !== undefined ? { ...range, row } : null,
    };
  }

  return async (finding: Finding, example: FindingExample) =>
    update({ view: "timeline", query: "", ...(await locate(finding, example)) });
}
