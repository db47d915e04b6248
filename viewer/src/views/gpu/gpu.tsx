// The GPU view: is each device busy, with what, and launched by whom.
import { useSection } from "../../app/context";
import { Page } from "../../ui/card";
import { Devices, Gaps, Steps } from "./devices";
import { Kinds } from "./kinds";
import { Modules } from "./modules";
import { Rows, Series } from "./rows";
import type { GpuSection } from "./section";

export function Gpu() {
  const section = useSection<GpuSection>("gpu");
  return section ? (
    <Page>
      {section.devices.length > 0 && <Devices {...section} />}
      {section.steps.length > 0 && <Steps {...section} />}
      {section.owners.kinds.some(({ label }) => label !== "other") && <Kinds {...section.owners} />}
      {section.owners.instances.some(({ label }) => label) && <Modules {...section.owners} />}
      {section.gaps.length > 0 && <Gaps {...section} />}
      {section.kernels.rows.length > 0 && <Rows {...section} />}
      <Series {...section} />
    </Page>
  ) : (
    <div class="loading" aria-busy />
  );
}
