// The GPU view: is each device busy, with what, for whom, and how near its limits.
import { useReport, useSection } from "../../app/context";
import type { GpuPageRow, GpuSection } from "../../data/described";
import { Page } from "../../ui/card";
import { useKeptState } from "../../ui/hooks";
import { Collectives } from "./collectives";
import { Devices, Gaps, Steps } from "./devices";
import { Kinds } from "./kinds";
import { Modules } from "./modules";
import { Roofline } from "./roofline";
import { type Grouping, Rows, Series } from "./rows";

/** A point of the roofline is a row of the table below it. */
function RooflineAndRows({ section }: { section: GpuSection }) {
  const { update } = useReport();
  const [grouping, setGrouping] = useKeptState<Grouping>("GPU grouping", "kernels");
  const [index, setIndex] = useKeptState("roofline point", -1);
  const chosen = section.shapes.rows[index];

  function choose(row: GpuPageRow) {
    setIndex(section.shapes.rows.indexOf(row));
    setGrouping("shapes");
    update({ query: "" });
  }

  function showRow(row: GpuPageRow) {
    choose(row);
    const table = document.querySelector<HTMLElement>("table[aria-label='GPU time']");
    table?.closest(".card")?.scrollIntoView({ block: "nearest" });
    table?.focus({ preventScroll: true });
  }

  return (
    <>
      <Roofline section={section} chosen={chosen} onChoose={choose} onShowRow={showRow} />
      <Rows section={section} chosen={chosen} grouping={grouping} onGroup={setGrouping} />
    </>
  );
}

export function Gpu() {
  const section = useSection<GpuSection>("gpu");
  return section ? (
    <Page>
      {section.devices.length > 0 && <Devices {...section} />}
      {section.steps.length > 0 && <Steps {...section} />}
      {section.owners.kinds.some(({ label }) => label !== "other") && <Kinds {...section.owners} />}
      {section.owners.instances.some(({ label }) => label) && <Modules {...section.owners} />}
      {section.kernels.rows.length > 0 && <RooflineAndRows section={section} />}
      {section.collectives.length > 0 && <Collectives {...section} />}
      {section.gaps.length > 0 && <Gaps {...section} />}
      <Series {...section} />
    </Page>
  ) : (
    <div class="loading" aria-busy />
  );
}
