// The Diff view: the verdict, the totals, the spans that changed, and where in the call tree.

import type { DiffSection } from "../../data/described";
import { Card, Page } from "../../ui/card";
import { Hints } from "../../ui/controls";
import { capitalized, formatCounted, visibleText } from "../../ui/format";
import { Icon, type IconName } from "../../ui/icon";
import { DiffFlame } from "./flame";
import { SampleDots, toneOf, VerdictMark } from "./marks";
import { type Row, useComparison, useSelectedRow } from "./section";
import { Spans } from "./spans";
import { describeChange, describePer } from "./words";

const HINTS: [string, string][] = [
  ["Click", "show the distribution"],
  ["Arrow keys", "move"],
  ["Double-click", "zoom the flame graph"],
];

const OUTCOMES: Record<DiffSection["verdict"], [title: string, icon: IconName, tone: string]> = {
  slower: ["Slower", "up", "worse"],
  faster: ["Faster", "down", "better"],
  same: ["No change", "complete", "neutral"],
  inconclusive: ["Inconclusive", "partial", "unsure"],
};

const GATES: Record<NonNullable<DiffSection["gate"]>, [string, IconName, string]> = {
  passed: ["passes", "complete", "level-complete"],
  failed: ["fails", "invalid", "level-invalid"],
  undecided: ["cannot decide", "partial", "level-partial"],
};

function Gate({ gate, fail_over_share }: DiffSection) {
  if (!gate) {
    return null;
  }
  const [words, icon, level] = GATES[gate];
  return (
    <span class={`diff-gate ${level}`}>
      <Icon name={icon} />
      The {Number(((fail_over_share ?? 0) * 100).toPrecision(6))}% gate {words}
    </span>
  );
}

function Outcome(section: DiffSection) {
  const [title, icon, tone] = OUTCOMES[section.verdict];
  return (
    <section class={`card diff-outcome diff-${tone}`} aria-label="Verdict">
      <header>
        <span class="diff-emblem">
          <Icon name={icon} />
        </span>
        <h1>{title}</h1>
        <Gate {...section} />
      </header>
      <p class="diff-headline">
        {visibleText(section.headline)} {visibleText(section.explanation)}
      </p>
      {section.reasons.map(({ message, remedy }) => (
        <p key={message} class="diff-reason">
          <strong>{visibleText(message)}</strong> {remedy}
        </p>
      ))}
      <p class="diff-method">{section.method}</p>
    </section>
  );
}

function Total({ row }: { row: Row }) {
  const [selected, select] = useSelectedRow();
  return (
    <button
      type="button"
      class="card diff-total"
      aria-pressed={selected === row.id}
      onClick={() => select(selected === row.id ? null : row.id)}
    >
      <span class="clipped muted">{capitalized(row.name)}</span>
      <span class="diff-figure">
        <strong class={`diff-change ${toneOf(row)}`}>
          {describeChange(row.before, row.after)}
        </strong>
        <VerdictMark row={row} />
      </span>
      <span>
        {row.format(row.before)} → {row.format(row.after)}{" "}
        <span class="muted">{describePer(row)}</span>
      </span>
      {row.samples.flat().length > 2 && <SampleDots row={row} />}
    </button>
  );
}

function Runs({ before, after }: DiffSection) {
  return (
    <div class="side-by-side diff-runs">
      {Object.entries({ Before: before, After: after }).map(([title, runs]) => (
        <Card key={title} title={title} note={formatCounted(runs.length, "run")}>
          <ul>
            {runs.map(({ path }, index) => (
              <li key={index}>
                {visibleText(path)}
                {runs === after && index === runs.length - 1 && (
                  <span class="diff-label">shown in the other views</span>
                )}
              </li>
            ))}
          </ul>
        </Card>
      ))}
    </div>
  );
}

export function DiffView() {
  const comparison = useComparison();
  if (!comparison) {
    return <div class="loading" aria-busy />;
  }
  const { section, totals } = comparison;
  return (
    <>
      <Page>
        <Outcome {...section} />
        <div class="diff-totals">
          {totals.map((row) => (
            <Total key={row.id} row={row} />
          ))}
        </div>
        <div class="diff-cards">
          {totals.length > 0 && <Spans {...comparison} />}
          {section.paths.length > 0 && <DiffFlame {...comparison} />}
        </div>
        <Runs {...section} />
      </Page>
      <Hints hints={HINTS} />
    </>
  );
}
