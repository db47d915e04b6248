// What is worth acting on, each with the way to its evidence.
import { useReport } from "../../app/context";
import { useTimelineLinks } from "../../app/navigation";
import { selectName } from "../../app/state";
import type { Finding } from "../../data/described";
import { Card } from "../../ui/card";
import { Button } from "../../ui/controls";
import { capitalized, visibleText } from "../../ui/format";
import { Level } from "../../ui/level";

function FindingItem({ finding }: { finding: Finding }) {
  const { update, views } = useReport();
  const { showRange } = useTimelineLinks();
  const { name, side, start_ns: startNs, end_ns: endNs } = finding;
  const named = name !== null && side !== null ? selectName({ name, side }) : null;
  const command = finding.code === "unmatched_ranges" ? "values" : finding.command.split(" ")[1];
  const view = views.find(({ id, question }) => (question ?? id) === command);
  const isTimed = startNs !== null && endNs !== null;

  function openTimeline() {
    if (isTimed) {
      showRange(startNs, endNs, named);
    } else {
      update({ view: "timeline", selection: named, window: null });
    }
  }

  const openTimings = () => update({ view: "timings", selection: named, query: "" });
  return (
    <li>
      <div class="finding-text">
        <p>{visibleText(finding.message)}</p>
        <code>{visibleText(finding.command)}</code>
      </div>
      <Level level={finding.level} text={`${capitalized(finding.level)} evidence`} />
      <div class="finding-links">
        {view && (
          <Button
            icon={view.icon}
            label={view.title}
            onClick={() => update({ view: view.id, query: "" })}
          />
        )}
        {named && <Button icon="timings" label="Timings" onClick={openTimings} />}
        {(named || isTimed) && <Button icon="timeline" label="Timeline" onClick={openTimeline} />}
      </div>
    </li>
  );
}

export function Findings() {
  const { findings } = useReport().summary;
  return findings.length === 0 ? null : (
    <Card title="Findings">
      <ol class="findings">
        {findings.map((finding) => (
          <FindingItem key={finding.message} finding={finding} />
        ))}
      </ol>
    </Card>
  );
}
