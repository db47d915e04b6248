// What each device did with its time, in all and step by step, and its longest gaps.
import { useTimelineLinks } from "../../app/navigation";
import type { DeviceGap, DeviceStep, DeviceTime, GpuSection } from "../../data/described";
import { Card } from "../../ui/card";
import {
  type Column,
  countColumn,
  DataTable,
  durationColumn,
  shareColumn,
  textColumn,
} from "../../ui/data-table";
import {
  formatCounted,
  formatDuration,
  formatExact,
  formatShare,
  shortName,
} from "../../ui/format";
import { Legend, type Part, Stack } from "../../ui/stack";

type Breakdown = DeviceTime | DeviceStep;

const CAUSES = {
  host: "Not launched yet",
  stream: "Another stream",
  queue: "Between kernels",
  unknown: "Unknown",
};

const DEVICE = textColumn<{ device: string }>("Device", "The GPU", (row) => row.device);

const SPAN: Column<Breakdown> = durationColumn(
  "Span",
  "From the first work to the last",
  (row) => row.span_ns,
);

const FIGURES: Column<Breakdown>[] = [
  durationColumn("Compute", "Kernels and memsets, less communication", (row) => row.compute_ns),
  durationColumn("Comm", "Communication kernels", (row) => row.comm_ns),
  durationColumn("Exposed", "Communication under no compute", (row) => row.exposed_comm_ns),
  durationColumn("Copies", "Copies to, from or within the device", (row) => row.copy_ns),
];

const BUSY_IN_STEPS = shareColumn<DeviceTime>(
  "In steps",
  "The share of the steps' whole time in which their work ran",
  (row) => row.steps_busy_share,
);

const busyParts = (time: Breakdown): Part[] => [
  { id: "compute", title: "Compute", ns: time.compute_ns },
  { id: "comm", title: "Exposed communication", ns: time.exposed_comm_ns },
  { id: "copy", title: "Exposed copies", ns: time.exposed_copy_ns },
];

const idleParts = (device: DeviceTime): Part[] => [
  { id: "idle-host", title: "Idle: not launched yet", ns: device.idle_host_ns },
  { id: "idle-stream", title: "Idle: waiting on another stream", ns: device.idle_stream_ns },
  { id: "idle-queue", title: "Idle: between queued kernels", ns: device.idle_queue_ns },
  { id: "idle", title: "Idle: cause unknown", ns: device.idle_unknown_ns },
];

const total = (parts: Part[]) => parts.reduce((sum, { ns }) => sum + ns, 0);

/** All bars are on one scale, that of the longest. */
function stackColumn<Row>(rows: Row[], partsOf: (row: Row) => Part[]): Column<Row> {
  const wholeNs = rows.reduce((most, row) => Math.max(most, total(partsOf(row))), 0);
  return {
    id: "stack",
    title: "Time",
    explanation: "Parts that add up to the whole",
    kind: "picture",
    show: (row) => <Stack parts={partsOf(row)} wholeNs={wholeNs} />,
    sortKey: (row) => total(partsOf(row)),
  };
}

function Remarks({ devices }: { devices: DeviceTime[] }) {
  const sum = (pick: (device: DeviceTime) => number) =>
    devices.reduce((all, device) => all + pick(device), 0);
  const unlaunched = sum((device) => device.unlaunched_count);
  const blamed = devices.reduce((most, one) =>
    one.host_activity_ns > most.host_activity_ns ? one : most,
  );
  const [only] = devices;
  const remarks = [
    devices.length === 1 &&
      only.steps_ns &&
      `Its steps took ${formatDuration(only.steps_ns)}, and kept it busy for ${formatShare(only.steps_busy_share)} of that.`,
    blamed.host_activity !== null &&
      `${blamed.device} waited ${formatDuration(blamed.host_activity_ns)} while the host was in ${shortName(blamed.host_activity)}.`,
    unlaunched > 0 &&
      `${formatDuration(sum((device) => device.unlaunched_ns))} of work, in ${formatCounted(unlaunched, "piece")}, has no launch in the file.`,
    ...devices.map(
      ({ own_clock, device }) => own_clock && `Nothing ties the clock of ${device} to the host's.`,
    ),
  ];
  return <p class="remarks muted">{remarks.filter(Boolean).join(" ")}</p>;
}

export function Devices({ devices }: GpuSection) {
  const { showRange } = useTimelineLinks();
  const partsOf = (device: DeviceTime) => [...busyParts(device), ...idleParts(device)];
  const columns: Column<DeviceTime>[] = [
    DEVICE,
    stackColumn(devices, partsOf),
    SPAN,
    shareColumn(
      "Busy",
      "The share of the span in which any stream had work",
      (row) => row.busy_share,
    ),
    ...(devices.some((device) => device.steps_ns) ? [BUSY_IN_STEPS] : []),
    ...FIGURES,
    durationColumn(
      "Delay",
      "The median time from launch to start",
      (row) => row.launch_delay_p50_ns,
    ),
  ];
  return (
    <Card title="Devices" note="where each one's time went, and why it idled">
      <Legend stacks={devices.map(partsOf)} />
      <DataTable
        label="Devices"
        columns={columns}
        rows={devices}
        mostRows={8}
        onChoose={(row) => row.own_clock || showRange(row.start_ns, row.start_ns + row.span_ns)}
      />
      <Remarks devices={devices} />
    </Card>
  );
}

const UTILISATION: Column<DeviceStep>[] = [
  shareColumn(
    "MFU",
    "Model FLOP utilisation: the time that its matrix work needs at the peak, over the step's",
    (row) => row.mfu,
  ),
  shareColumn(
    "Modelled",
    "The share of its GPU time whose operations or bytes are known",
    (row) => row.modelled_share,
  ),
];

const LOAD: Column<DeviceStep>[] = [
  { ...textColumn("Stage", "Of an inference step", (row) => row.stage), kind: undefined },
  countColumn("Batch", "The requests in it", (row) => row.batch),
  countColumn("Tokens", "That it put through the model", (row) => row.tokens),
  countColumn("Tokens/s", "Over the step's time", ({ tokens_per_second: rate }) =>
    rate === null ? null : Math.round(rate),
  ),
];

/** There is no room for every figure, and the picture has those of the breakdown too. */
function stepFigures(steps: DeviceStep[]): Column<DeviceStep>[] {
  const hasLoad = steps.some((step) => (step.stage ?? step.batch ?? step.tokens) !== null);
  const hasMfu = steps.some((step) => step.mfu !== null);
  const isUsed = ({ sortKey }: Column<DeviceStep>) => steps.some((step) => sortKey(step) !== 0);
  return [
    ...(hasLoad ? LOAD : []),
    ...(hasMfu ? UTILISATION : []),
    ...(hasLoad || hasMfu ? [] : [SPAN]),
    ...(hasLoad ? [] : FIGURES.filter(isUsed)),
  ];
}

export function Steps({ steps }: GpuSection) {
  const { showRange } = useTimelineLinks();
  const partsOf = (step: DeviceStep) => [
    { id: "idle-before", title: "Idle before its first work", ns: step.idle_before_ns ?? 0 },
    ...busyParts(step),
    { id: "idle", title: "Idle within it", ns: step.idle_ns },
  ];
  const columns: Column<DeviceStep>[] = [
    {
      ...textColumn(
        "Step",
        "The step that launched the work",
        (row) => `${row.device}, step ${row.step}`,
      ),
      id: "device",
      sortKey: (row) => -row.step,
    },
    stackColumn(steps, partsOf),
    durationColumn("Took", "The step's time, on the side that set its pace", (row) => row.step_ns),
    shareColumn(
      "Busy",
      "The share of that time in which its work ran",
      (row) => row.step_busy_share,
    ),
    ...stepFigures(steps),
    durationColumn("Before", "Idle time before the step's first work", (row) => row.idle_before_ns),
  ];
  return (
    <Card title="Steps" note="the work that each one launched">
      <Legend stacks={steps.map(partsOf)} />
      <DataTable
        label="Steps"
        columns={columns}
        rows={steps}
        mostRows={8}
        onChoose={(row) => showRange(row.start_ns, row.start_ns + row.span_ns)}
      />
    </Card>
  );
}

const GAP_COLUMNS: Column<DeviceGap>[] = [
  DEVICE,
  textColumn("Cause", "What the work that ended the gap waited for", (row) => CAUSES[row.cause]),
  textColumn(
    "The host was in",
    "The innermost span over half of the gap",
    (row) => row.host_activity,
  ),
  textColumn("Ended by", "The work that came next", (row) => row.next_work),
  {
    ...durationColumn("At", "From the trace's start", (row) => row.start_ns),
    show: (row) => formatExact(row.start_ns),
  },
  durationColumn("Gap", "How long no stream had work", (row) => row.duration_ns),
];

export function Gaps({ gaps, devices }: GpuSection) {
  const { showRange } = useTimelineLinks();
  const isAligned = (gap: DeviceGap) =>
    !devices.find(({ device }) => device === gap.device)?.own_clock;
  return (
    <Card title="Longest gaps" note="and what the host was doing">
      <DataTable
        label="Longest gaps"
        columns={GAP_COLUMNS}
        rows={gaps}
        sortedBy="gap"
        mostRows={5}
        onChoose={(row) =>
          isAligned(row) && showRange(row.start_ns, row.start_ns + row.duration_ns)
        }
      />
    </Card>
  );
}
