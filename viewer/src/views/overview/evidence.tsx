// What the trace holds and lacks, and which views are missing for that reason.
import { useReport } from "../../app/context";
import type { Evidence as Coverage } from "../../data/described";
import { Card } from "../../ui/card";
import { capitalized } from "../../ui/format";
import { Level } from "../../ui/level";

function Row({ title, level, reason, remedy }: Coverage & { title: string }) {
  return (
    <tr>
      <th scope="row">{title}</th>
      <td>
        <Level level={level} />
      </td>
      <td>
        {reason} <span class="muted">{remedy}</span>
      </td>
    </tr>
  );
}

export function Evidence() {
  const { summary, missingViews } = useReport();
  return (
    <Card title="Evidence" note="what was not recorded is unknown, not zero">
      <table class="evidence" aria-label="Coverage">
        <thead class="unseen">
          <tr>
            <th scope="col">Evidence</th>
            <th scope="col">Level</th>
            <th scope="col">Why, and how to record it</th>
          </tr>
        </thead>
        <tbody>
          {Object.entries(summary.coverage).map(([kind, coverage]) => (
            <Row key={kind} title={capitalized(kind.replace(/_/g, " "))} {...coverage} />
          ))}
        </tbody>
        <tbody>
          {missingViews.map(({ title, needs = "" }) => (
            <Row
              key={title}
              title={`${title} view`}
              level="unavailable"
              reason={needs}
              remedy={null}
            />
          ))}
        </tbody>
      </table>
    </Card>
  );
}
