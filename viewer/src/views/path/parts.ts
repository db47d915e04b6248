// What the views of a critical path share.

export const stepTitle = (step: number | null) => (step === null ? "Whole trace" : `Step ${step}`);

/** In the order of their numbers in a run. */
export const PARTS = [
  { id: "path-host", key: "host_ns", title: "Host", short: "Host" },
  { id: "compute", key: "kernel_ns", title: "Kernel", short: "Kernel" },
  { id: "comm", key: "comm_ns", title: "Communication", short: "Comm" },
  { id: "idle", key: "wait_ns", title: "Waiting", short: "Waiting" },
] as const;

export const WAITING = 3;
