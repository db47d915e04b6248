// The section "path", which src/report/ranks.c writes. Its keys are those of `weft path`.

export interface PathRow {
  name: string;
  part: string;
  time_ns: number;
  share: number;
  segment_count: number;
  longest_start_ns: number;
  longest_ns: number;
  event: number | null;
}

export interface PathStep {
  step: number | null;
  start_ns: number;
  length_ns: number;
  host_ns: number;
  kernel_ns: number;
  comm_ns: number;
  wait_ns: number;
  rows: PathRow[];
  /** Three numbers a run: its length, its part, and the first row of its track. */
  runs: number[];
}

export interface PathSection {
  step_count: number;
  /** The typical one, and then as many of the longest as there was room for. */
  steps: PathStep[];
}

export const stepTitle = (step: number | null) => (step === null ? "Whole trace" : `Step ${step}`);

/** In the order of their numbers in a run. */
export const PARTS = [
  { id: "path-host", key: "host_ns", title: "Host", short: "Host" },
  { id: "compute", key: "kernel_ns", title: "Kernel", short: "Kernel" },
  { id: "comm", key: "comm_ns", title: "Communication", short: "Comm" },
  { id: "idle", key: "wait_ns", title: "Waiting", short: "Waiting" },
] as const;

export const WAITING = 3;
