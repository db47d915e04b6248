// The few figures that describe a trace, above a picture of its activity.
import { useCatalog, useReport } from "../../app/context";
import { padded, Scale } from "../../app/window";
import { type Catalog, lengthOf } from "../../data/catalog";
import type { DeviceTime } from "../../data/described";
import type { Summary } from "../../data/summary";
import { Activity, activeSides } from "../../ui/activity";
import { Boundary } from "../../ui/boundary";
import { type Figure, Figures } from "../../ui/figures";
import { formatCount, formatCounted, formatDuration, formatShare } from "../../ui/format";
import { pointOf } from "../../ui/hooks";

const ACTIVITY_TITLES = { host: "Host events", device: "GPU busy" };
// A click on the picture opens this share of it, on each side of the pointer.
const CLICK_REACH = 0.03;

/** The span from first work to last hides the time that steps spend on the host at either end. */
function deviceFigure(devices: DeviceTime[]): Figure {
  const sum = (key: "busy_ns" | "span_ns" | "steps_ns" | "steps_busy_ns") =>
    devices.reduce((ns, device) => ns + (device[key] ?? 0), 0);
  const hasSteps = devices.every((device) => device.steps_ns);
  const busyNs = sum(hasSteps ? "steps_busy_ns" : "busy_ns");
  const wholeNs = sum(hasSteps ? "steps_ns" : "span_ns");
  const detail =
    devices.length > 1
      ? `over ${devices.length} devices`
      : hasSteps && devices[0].unlaunched_ns > 0
        ? "with their own work"
        : `idle for ${formatDuration(wholeNs - busyNs)}`;
  const note = hasSteps ? `of the steps, ${detail}` : detail;
  return { title: "GPU busy", value: formatShare(busyNs / wholeNs), note };
}

/** A thread trace counts cycles, so it has neither spans nor a duration. */
const waveFigures = (summary: Summary): Figure[] => [
  {
    title: "Waves",
    value: formatCount(summary.wave_count),
    note: "traced instruction by instruction",
  },
  {
    title: "Listed lines",
    value: formatCount(summary.listing_line_count),
    note: "of the kernel's disassembly",
  },
];

function figuresOf(summary: Summary): Figure[] {
  const isThreadTrace = summary.wave_count + summary.listing_line_count > 0;
  const hasTimes = summary.track_count + summary.counter_count > 0 || !isThreadTrace;
  return [
    ...(hasTimes ? timeFigures(summary) : []),
    ...(isThreadTrace ? waveFigures(summary) : []),
  ];
}

function timeFigures(summary: Summary): Figure[] {
  const { median_step_ns: stepNs, devices } = summary;
  const others = [
    summary.instant_count > 0 && formatCounted(summary.instant_count, "instant"),
    summary.counter_count > 0 && formatCounted(summary.counter_count, "counter"),
  ].filter(Boolean);
  return [
    { title: "Duration", value: formatDuration(summary.duration_ns), note: "first to last event" },
    stepNs !== null && {
      title: "Median step",
      value: formatDuration(stepNs),
      note: `of ${formatCounted(summary.step_count, "step")}`,
    },
    devices.length > 0 && deviceFigure(devices),
    {
      title: "Spans",
      value: formatCount(summary.span_count),
      note: others.length > 0 ? `and ${others.join(", ")}` : "",
    },
    {
      title: "Tracks",
      value: formatCount(summary.track_count),
      note: `in ${formatCounted(summary.process_count, "process", "processes")}`,
    },
  ].filter((figure) => figure !== false);
}

function ActivityButton({ catalog }: { catalog: Catalog }) {
  const { update } = useReport();

  function open(event: MouseEvent) {
    const scale = new Scale(catalog.activity, (event.currentTarget as HTMLElement).clientWidth);
    const timeNs = scale.timeAt(pointOf(event).x);
    const reachNs = lengthOf(catalog.activity) * CLICK_REACH;
    const near = padded({ startNs: timeNs - reachNs, endNs: timeNs + reachNs }, 0);
    // A click made with a key has no place.
    update({ view: "timeline", window: event.detail > 0 ? near : null });
  }

  return (
    <button type="button" title="Open the timeline here" onClick={open}>
      <Activity catalog={catalog} />
    </button>
  );
}

function ActivityPicture() {
  const catalog = useCatalog();
  return (
    <div class="headline-activity" aria-busy={!catalog}>
      <p>
        {catalog &&
          activeSides(catalog).map((side) => <span key={side}>{ACTIVITY_TITLES[side]}</span>)}
      </p>
      {catalog && <ActivityButton catalog={catalog} />}
    </div>
  );
}

export function Headline() {
  const { summary } = useReport();
  return (
    <section class="card headline" aria-label="Headline figures">
      <Figures figures={figuresOf(summary)} />
      {summary.span_count + summary.instant_count > 0 && (
        <Boundary>
          <ActivityPicture />
        </Boundary>
      )}
    </section>
  );
}
