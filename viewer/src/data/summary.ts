// The object that `weft summary --format json` prints. The report carries it as plain text before
// everything else, so that the Overview never waits for the payload.
import type { Side } from "./catalog";

export interface HealthIssue {
  code: string;
  severity: "note" | "loss" | "error";
  count: number;
  message: string;
  remedy: string;
}

export interface Finding {
  code: string;
  /** The weakest of the evidence that it rests on. */
  level: Coverage["level"];
  message: string;
  command: string;
  name: string | null;
  side: Side | null;
  start_ns: number | null;
  end_ns: number | null;
}

export interface SummaryRow {
  name: string;
  side: Side;
  count: number;
  self_ns: number;
  self_share: number | null;
}

export interface Device {
  device: string;
  model: string | null;
  span_ns: number;
  busy_ns: number;
  idle_ns: number;
  steps_ns: number | null;
  steps_busy_ns: number | null;
}

export interface Coverage {
  level: "complete" | "partial" | "unavailable" | "invalid";
  reason: string | null;
  remedy: string | null;
}

/** What was left out of the timeline. Times are from the trace's start. */
export interface Omissions {
  events: number;
  samples: number;
  arrows: number;
  cell_ns: number;
  spared_start_ns: number | null;
  spared_end_ns: number | null;
}

export interface Summary {
  omitted: Omissions | null;
  has_diff: boolean;
  has_graph: boolean;
  unlisted_dispatches?: number;
  has_path: boolean;
  has_ranks: boolean;
  /** The Build view reads a longer copy, from its section. */
  build: object | null;
  /** Only under `weft serve`. */
  server?: { edition: number; is_following: boolean };
  health: { level: "complete" | "partial" | "invalid"; sentence: string; issues: HealthIssue[] };
  title: string;
  format: string;
  bytes: number;
  unit: "ns" | "instructions";
  duration_ns: number;
  span_count: number;
  instant_count: number;
  counter_count: number;
  gpu_context_count: number;
  wave_count: number;
  listing_line_count: number;
  frame_count: number;
  process_count: number;
  track_count: number;
  step_count: number;
  median_step_ns: number | null;
  sources: { path: string; format: string; bytes: number; rank: number | null }[];
  devices: Device[];
  rows: SummaryRow[];
  findings: Finding[];
  coverage: Record<string, Coverage>;
  identity: { source: number; key: string; value: string }[];
  evidence_counts: Record<
    | "allocation_events"
    | "memory_samples"
    | "observations"
    | "gradients"
    | "gradient_families"
    | "reported_totals",
    number
  >;
}
