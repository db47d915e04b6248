// The section that src/report/ranks.c writes. Its keys are those of `weft ranks --format json`.
import type { Side } from "../../data/catalog";

export interface RankRow {
  rank: number;
  clock_offset_ns: number | null;
  clock_uncertainty_ns: number | null;
  wait_ns: number | null;
  transfer_ns: number | null;
  caused_wait_ns: number | null;
  last_count: number;
  compute_ns: number | null;
  exposed_comm_ns: number | null;
  exposed_copy_ns: number | null;
  idle_ns: number | null;
  span_ns: number | null;
}

export interface Cell {
  rank: number;
  step: number | null;
  start_ns: number;
  duration_ns: number;
  late_ns: number | null;
  wait_ns: number | null;
  caused_wait_ns: number | null;
}

export interface Difference {
  name: string;
  side: Side;
  extra_ns: number;
  straggler_ns: number;
  median_ns: number;
}

interface Communication {
  name: string;
  group: string;
  wait_ns: number;
  transfer_ns: number;
}

export interface Operation extends Communication {
  count: number;
  gigabytes_per_second: number | null;
  bus_gigabytes_per_second: number | null;
}

export interface Collective extends Communication {
  step: number | null;
  start_ns: number;
  end_ns: number;
  last_rank: number;
}

export interface RanksSection {
  sentence: string;
  caveats: string;
  verdict: "straggler" | "slow_stage" | "none" | "cannot_tell";
  straggler: number | null;
  median_rank: number | null;
  duration_ns: number;
  collective_count: number;
  differences: Difference[];
  rows: RankRow[];
  steps: Cell[];
  operations: Operation[];
  collectives: Collective[];
}
