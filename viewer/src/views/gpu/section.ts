// The section that src/report/gpu.c writes. Its keys are those of `weft gpu --format json`.
import type { OwnerPictures } from "../../data/described";

export interface Breakdown {
  device: string;
  start_ns: number;
  span_ns: number;
  busy_ns: number;
  busy_share: number | null;
  idle_ns: number;
  compute_ns: number;
  comm_ns: number;
  copy_ns: number;
  exposed_comm_ns: number;
  exposed_copy_ns: number;
}

export interface GpuDevice extends Breakdown {
  model: string | null;
  own_clock: boolean;
  steps_ns: number | null;
  steps_busy_ns: number | null;
  steps_busy_share: number | null;
  idle_host_ns: number;
  idle_stream_ns: number;
  idle_queue_ns: number;
  idle_unknown_ns: number;
  host_activity: string | null;
  host_activity_ns: number;
  unlaunched_count: number;
  unlaunched_ns: number;
  launch_delay_p50_ns: number | null;
}

export interface GpuStep extends Breakdown {
  step: number;
  step_ns: number;
  step_busy_share: number | null;
  idle_before_ns: number | null;
}

export interface Gap {
  device: string;
  start_ns: number;
  duration_ns: number;
  cause: "host" | "stream" | "queue" | "unknown";
  host_activity: string | null;
  next_work: string;
}

export interface GpuRow {
  label: string;
  shapes: string | null;
  count: number;
  completed: number;
  gpu_ns: number | null;
  gpu_share: number | null;
  gpu_p50_ns: number | null;
  gpu_p99_ns: number | null;
  gpu_max_ns: number | null;
  cpu_ns: number | null;
  histogram: number[];
  event: number | null;
  /** The rest are those of an annotation's series. */
  context?: number;
  points?: number[];
  annotation_min: number | null;
  annotation_max: number | null;
  annotation_last: number | null;
}

export type Grouping = "kernels" | "operators" | "shapes" | "annotations";

export interface GpuSection extends Record<Grouping, { rows: GpuRow[]; omitted: number }> {
  devices: GpuDevice[];
  steps: GpuStep[];
  gaps: Gap[];
  owners: OwnerPictures;
}
