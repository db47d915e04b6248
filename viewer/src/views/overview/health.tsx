// How far the trace can be trusted, and each thing that was wrong with it.
import { useReport } from "../../app/context";
import type { Issue } from "../../data/described";
import { capitalized, formatCount, formatCounted, visibleText } from "../../ui/format";
import { Icon } from "../../ui/icon";

function IssueItem({ issue }: { issue: Issue }) {
  return (
    <li>
      <span class={`tag severity-${issue.severity}`}>{capitalized(issue.severity)}</span>
      <div>
        <strong>{capitalized(issue.code.replace(/[-_]/g, " "))}</strong>{" "}
        <span class="muted">{formatCount(issue.count)}×</span>
        <p>
          {issue.message} <span class="muted">{issue.remedy}</span>
        </p>
      </div>
    </li>
  );
}

export function Health() {
  const { level, sentence, issues } = useReport().summary.health;
  const verdict = (
    <>
      <Icon name={level} />
      <span class="health-sentence">{capitalized(visibleText(sentence))}</span>
    </>
  );
  if (issues.length === 0) {
    return <p class={`health health-line level-${level}`}>{verdict}</p>;
  }
  return (
    <details class={`health level-${level}`} open={level !== "complete"}>
      <summary class="health-line">
        {verdict}
        <span class="muted">{formatCounted(issues.length, "issue")}</span>
        <Icon name="down" />
      </summary>
      <ul class="issues">
        {issues.map((issue) => (
          <IssueItem key={issue.code} issue={issue} />
        ))}
      </ul>
    </details>
  );
}
