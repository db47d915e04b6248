// The Path view: what a step's length is made of.
import { useReport, useSection } from "../../app/context";
import { useTimelineLinks } from "../../app/navigation";
import { padded } from "../../app/window";
import type { DrawnPath, DrawnPathRow, PathSection } from "../../data/described";
import { Card, Page } from "../../ui/card";
import { Button } from "../../ui/controls";
import {
  type Column,
  countColumn,
  DataTable,
  durationColumn,
  textColumn,
} from "../../ui/data-table";
import { capitalized, formatCount, formatDuration, formatShare } from "../../ui/format";
import { Legend, type Part, Stack } from "../../ui/stack";
import { PARTS, stepTitle } from "./parts";
import { usePathChoice } from "./use-path-choice";

const partsOf = (step: DrawnPath): Part[] =>
  PARTS.map(({ id, title, key }) => ({ id, title, ns: step[key] }));

const ROW_COLUMNS: Column<DrawnPathRow>[] = [
  textColumn("Name", "The innermost span, or the kind of gap", (row) => row.name),
  textColumn("Part", "Host, kernel, communication or waiting", (row) => capitalized(row.part)),
  durationColumn("Time", "On the path", (row) => row.time_ns),
  {
    ...countColumn("Share", "Of the step", (row) => row.share),
    show: (row) => formatShare(row.share),
  },
  countColumn("Segments", "How often the path passes through it", (row) => row.segment_count),
];

function stepColumns(steps: DrawnPath[]): Column<DrawnPath>[] {
  const wholeNs = Math.max(...steps.map((step) => step.length_ns));
  const length = durationColumn<DrawnPath>(
    "Length",
    "Until the last work that it launched has ended",
    (step) => step.length_ns,
  );
  return [
    countColumn("Step", "Its number", (step) => step.step),
    {
      ...length,
      id: "parts",
      title: "Parts",
      kind: "picture",
      show: (step) => <Stack parts={partsOf(step)} wholeNs={wholeNs} />,
    },
    length,
    ...PARTS.map(({ short, title, key }) =>
      durationColumn<DrawnPath>(short, title, (step) => step[key]),
    ),
  ];
}

function LoadedPath({ steps, step_count }: PathSection) {
  const { catalog, update } = useReport();
  const { showEvent, showRange } = useTimelineLinks();
  const choice = usePathChoice();
  const step = steps[choice.index];
  const largest = partsOf(step).reduce((most, part) => (part.ns > most.ns ? part : most));

  async function showWhole() {
    const startNs = step.start_ns - (await catalog()).zeroSeconds * 1e9;
    choice.setIsShown(true);
    choice.setIsSought(true);
    update({
      view: "timeline",
      selection: null,
      window: padded({ startNs, endNs: startNs + step.length_ns }, 0.02),
    });
  }

  function showRow({ event, longest_start_ns: startNs, longest_ns }: DrawnPathRow) {
    choice.setIsShown(true);
    return event === null ? showRange(startNs, startNs + longest_ns) : showEvent(event);
  }

  return (
    <Page>
      <header class="verdict">
        <h1>
          {largest.title} time is {formatShare(largest.ns / step.length_ns)} of the critical path
        </h1>
        <p>
          Going back from the end, the path follows what each thread, stream and rank was last
          waiting for. Only what lies on it can make the {step.step === null ? "run" : "step"}{" "}
          shorter.
        </p>
      </header>
      <Card title={stepTitle(step.step)} note={formatDuration(step.length_ns)}>
        <div class="toolbar path-whole">
          <Stack parts={partsOf(step)} wholeNs={step.length_ns} />
          <Button icon="timeline" label="Show on the timeline" onClick={showWhole} />
        </div>
        <Legend stacks={[partsOf(step)]} />
        <DataTable
          label="On the path"
          columns={ROW_COLUMNS}
          rows={step.rows}
          sortedBy="time"
          mostRows={12}
          onChoose={showRow}
        />
      </Card>
      {steps.length > 1 && (
        <Card
          title="Steps"
          note={
            steps.length < step_count
              ? `The median and the longest of ${formatCount(step_count)}`
              : "The median first"
          }
        >
          <DataTable
            label="Paths of steps"
            columns={stepColumns(steps)}
            rows={steps}
            mostRows={10}
            isSelected={(row) => row === step}
            onChoose={(row) => choice.setIndex(steps.indexOf(row))}
          />
        </Card>
      )}
    </Page>
  );
}

export function Path() {
  const section = useSection<PathSection>("path");
  return section ? <LoadedPath {...section} /> : <div class="loading" aria-busy />;
}
