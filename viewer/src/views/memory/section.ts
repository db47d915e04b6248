// The sections "memory" and "peak", which src/report/memory.c writes.

export interface LogicalDevice {
  device: string;
  peak_bytes: number;
  peak_at_ns: number;
  before_recording_bytes: number | null;
  peak_reserved_bytes: number | null;
  allocation_count: number;
  allocated_bytes: number;
  never_freed_count: number;
  never_freed_bytes: number;
  paired_by_size: boolean;
  timeline_is_thinned: boolean;
  categories: string[];
  /** A time, the live bytes, and then those of each category. */
  points: number[][];
}

export interface PhysicalDevice {
  device: string;
  sample_count: number;
  peak_bytes: number | null;
  peak_at_ns: number | null;
  peak_reserved_bytes: number | null;
  min_free_bytes: number | null;
  capacity_bytes: number | null;
  points: [timeNs: number, used: number | null, reserved: number | null][];
}

export interface MemorySection {
  logical: LogicalDevice[];
  physical: PhysicalDevice[];
}

export interface PeakSection {
  peak_bytes: number;
  peak_unitemised_bytes: number | null;
  count: number;
  rows: {
    bytes: number;
    name: string | null;
    category: string | null;
    span: string | null;
    event: number | null;
  }[];
}
