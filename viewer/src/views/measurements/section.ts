// The section "values", which src/report/values.c writes.

export interface Series {
  name: string;
  process: string | null;
  unit: "bytes" | null;
  count: number;
  non_finite: number;
  first: number | null;
  last: number | null;
  min: number | null;
  max: number | null;
  /** In order. Null is a value that is not finite. */
  points: (number | null)[];
}

/** A row that leads to a span. */
export interface Placed {
  span?: string | null;
  event?: number | null;
}

export interface Scalar extends Placed {
  label: string;
  occurrence: number;
  value: number | null;
  non_finite: number;
  time_ns: number | null;
}

export interface Statistics extends Omit<Scalar, "value"> {
  shape: string;
  dtype: string;
  mean: number | null;
  rms: number | null;
  abs_max: number | null;
}

export const GRADIENT_STATES = [
  "present",
  "zero",
  "missing",
  "non_finite",
  "not_recorded",
] as const;
export type GradientState = (typeof GRADIENT_STATES)[number];

export interface Gradient extends Placed {
  root: string | null;
  key: string;
  occurrence: number | null;
  state: GradientState;
  norm: number | null;
  family: string | null;
  expectation: string | null;
  unexpected: boolean;
}

export interface Family extends Record<GradientState, number> {
  family: string;
  expectation: string;
  verdict: string;
  members: number;
  min_present: number;
  round: number;
  rounds: number;
  failed_rounds: number;
}

export interface NsightTotal {
  kind: string;
  name: string;
  count: number | null;
  total_ns: number;
  median_ns: number | null;
  max_ns: number | null;
}

export interface NvtxRange extends Placed {
  name: string;
  verdict: string;
  range_count: number;
  span_count: number;
  gpu_operations: number | null;
  projected_ns: number | null;
}

export interface Rows<Row> {
  rows: Row[];
  omitted: number;
}

export interface ValuesSection {
  counters: Rows<Series>;
  scalar_series: Rows<Series>;
  scalars: Rows<Scalar>;
  tensor_statistics: Rows<Statistics>;
  families: Rows<Family>;
  gradients: Rows<Gradient>;
  nsight_totals: Rows<NsightTotal>;
  nvtx_ranges: Rows<NvtxRange>;
}
