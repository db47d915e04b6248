// Generated from the descriptions in src/ by `make format`. Do not edit.

// The words for the numbers that blocks hold, by their values.
export const ENCODINGS = ["integers", "differences", "doubles", "strings"] as const;
export const ARGUMENT_TYPES = ["integer", "string", "literal"] as const;
export const BOX_KINDS = ["span", "pass", "task", "miss", "hit"] as const;
export const SIDES = ["host", "device"] as const;
export const TRACK_KINDS = ["thread", "stream", "async", "marks"] as const;
export const SPAN_KINDS = ["plain", "operator", "annotation", "runtime_call", "kernel", "copy", "memset", "device_zone", "device_marker"] as const;
export const COUNTER_UNITS = ["number", "bytes"] as const;
export const INSTRUCTION_TYPES = ["none", "smem", "salu", "vmem", "flat", "lds", "valu", "jump", "next", "immed", "context", "message", "bvh", "branch"] as const;
export const LINE_ROLES = ["plain", "function", "label", "wait", "barrier", "matrix", "load", "store"] as const;
export const WAVE_STATES = ["empty", "idle", "exec", "wait", "stall"] as const;

/** The height of a full bin of the minimap. */
export const MINIMAP_FULL = 255;

/** What follows the `Heading` in each question's JSON. */
export interface Answers {
  "summary": Summary;
  "check": Check;
  "top": Top | Worst;
  "tree": Tree;
  "gpu": Gpu;
  "frames": Frames;
  "memory": Memory | MemoryBySpan | MemoryByCategory | MemoryByTime | MemoryByModule | MemoryByInstance | MemoryByFunction;
  "values": Values;
  "waves": Waves;
  "ranks": Ranks;
  "path": Path | WhatIf;
  "diff": Diff;
}

/** What `useSection` gives for each name. */
export interface Sections {
  "build": BuildSection;
  "examples": FindingExamples;
  "gpu": GpuSection;
  "frames": FramesSection;
  "memory": MemoryPlots;
  "peak": PeakSection;
  "values": ValuesSection;
  "waves": WavesSection;
  "ranks": Ranks;
  "path": PathSection;
  "diff": DiffSection;
}

/** Which sections a report has, of those that it may lack. */
export interface Offers {
  has_ranks: boolean;
  has_path: boolean;
  has_diff: boolean;
}

/** what a report has and lacks */
export interface ReportContents {
  /** there is an execution graph */
  has_graph: boolean;
  /** by their keys */
  readable_names: Record<string, string>;
  /** GPU work has stacks that launched it */
  has_launch_tree: boolean;
  /** to make the file fit */
  omitted: Omissions | null;
  /** of a thread trace with no listing at all */
  unlisted_dispatches?: number;
  /** unless it is a file */
  server?: Serving;
}

/** a name that is shown shorter than it is */
export interface ReadableName {
  /** a hash of the whole name */
  key: string;
  /** what stands for it */
  shown: string;
}

/** what the timeline leaves out */
export interface Omissions {
  /** spans and instants */
  events: number;
  /** of counters */
  samples: number;
  /** launches and flows */
  arrows: number;
  /** below which the timeline is coarse */
  cell_ns: number;
  /** of the range that keeps its detail */
  spared_start_ns: number | null;
  /** of that range */
  spared_end_ns: number | null;
}

/** the state of weft serve */
export interface Serving {
  /** which reading of the trace it is, from 1 */
  edition: number;
  /** later editions will come */
  is_following: boolean;
}

/** what every answer starts with */
export interface Heading {
  /** names the keys that follow, and their version */
  schema: string;
  /** how far the answer can be trusted */
  health: Health;
}

/** the state of a trace */
export interface Health {
  /** complete, partial or invalid */
  level: "complete" | "partial" | "invalid" | "unavailable";
  /** how far the trace can be trusted */
  sentence: string;
  /** gravest first */
  issues: Issue[];
}

/** something that was lost, repaired or passed over */
export interface Issue {
  /** its name, which never changes */
  code: string;
  /** note, loss or error */
  severity: string;
  /** how often it was found */
  count: number;
  /** what it means */
  message: string;
  /** what to do about it */
  remedy: string;
  /** where it was first found, after decompression */
  first_offset: number | null;
  /** in which it was first found */
  file: string;
}

/** what a trace is, and where its time went */
export interface Summary extends TraceCoverage {
  /** the file's name, or that of the files' folder */
  title: string;
  /** a sentence on what bounds the run */
  headline: string | null;
  /** what sets its pace */
  bound: "host" | "device" | "communication" | "mixed" | null;
  /** of the sources, or `several formats` */
  format: string;
  /** of all sources, after decompression */
  bytes: number;
  /** of times and durations */
  unit: "ns" | "instructions";
  /** of the whole trace */
  duration_ns: number;
  /** in the whole trace, as are the next counts */
  span_count: number;
  /** events without a duration */
  instant_count: number;
  /** counters and gauges */
  counter_count: number;
  /** arrows between events */
  flow_count: number;
  /** contexts that record GPU zones */
  gpu_context_count: number;
  /** in a thread trace */
  wave_count: number;
  /** lines of its disassembly */
  listing_line_count: number;
  /** of an interactive program */
  frame_count: number;
  /** processes and devices */
  process_count: number;
  /** threads, streams and lanes */
  track_count: number;
  /** of the source with the most */
  step_count: number;
  /** over all sources */
  median_step_ns: number | null;
  /** an engine's steps by stage, then all; empty without such steps */
  inference: InferenceStage[];
  /** in the order read */
  sources: SummarySource[];
  /** what the run says of itself */
  identity: IdentityFact[];
  /** as `weft gpu` gives them */
  devices: DeviceTime[];
  /** the most self time: the host's, then the device's */
  rows: SummaryRow[];
  /** for the traces of a build */
  build: Build | null;
  /** the most pressing first */
  findings: Finding[];
  /** minor ones, which --all lists */
  omitted_findings: number;
}

/** an engine's steps of one stage */
export interface InferenceStage {
  /** prefill, decode, mixed, idle or all */
  stage: string;
  /** of the source with the most */
  step_count: number;
  /** of those steps; for all, with the time between them */
  duration_ns: number;
  /** of one step */
  median_step_ns: number;
  /** of requests */
  median_batch: number;
  /** if every step says */
  tokens: number | null;
  /** over that duration */
  tokens_per_second: number | null;
}

/** a file that was read */
export interface SummarySource {
  /** as it was given or found */
  path: string;
  /** found from its content */
  format: string;
  /** after decompression */
  bytes: number;
  /** in a distributed job */
  rank: number | null;
  /** how many ranks that job has */
  world_size: number | null;
}

/** something that a run says of itself */
export interface IdentityFact {
  /** the index of the source that states it */
  source: number;
  /** such as the entry point or the device */
  key: string;
  /** as the trace has it */
  value: string;
}

/** what one device did with its time */
export interface DeviceTime {
  /** its name */
  device: string;
  /** empty if the file does not say */
  model: string;
  /** nothing ties its clock to the host's */
  own_clock: boolean;
  /** the length of the selected steps */
  steps_ns: number | null;
  /** with their work running */
  steps_busy_ns: number | null;
  /** of their length */
  steps_busy_share: number | null;
  /** of the first work */
  start_ns: number;
  /** to the end of the last work */
  span_ns: number;
  /** with any work running */
  busy_ns: number;
  /** of the span */
  busy_share: number | null;
  /** the rest of the span */
  idle_ns: number;
  /** in computing kernels */
  compute_ns: number;
  /** in communication */
  comm_ns: number;
  /** under no compute */
  exposed_comm_ns: number;
  /** in copies and memsets */
  copy_ns: number;
  /** under no other work */
  exposed_copy_ns: number;
  /** the next work had not been launched */
  idle_host_ns: number;
  /** the next work waited for another stream */
  idle_stream_ns: number;
  /** the next work was already queued */
  idle_queue_ns: number;
  /** the trace does not show why */
  idle_unknown_ns: number;
  /** the span that it mostly waited for */
  host_activity: string | null;
  /** idle while the host was in that */
  host_activity_ns: number;
  /** of kernels, copies, memsets and zones */
  count: number;
  /** work whose launch is not in the file */
  unlaunched_count: number;
  /** the time of that work */
  unlaunched_ns: number;
  /** from a launch to its work */
  launch_delay_mean_ns: number | null;
  /** from a launch to its work */
  launch_delay_min_ns: number | null;
  /** from a launch to its work */
  launch_delay_p50_ns: number | null;
  /** from a launch to its work */
  launch_delay_p90_ns: number | null;
  /** from a launch to its work */
  launch_delay_p99_ns: number | null;
  /** from a launch to its work */
  launch_delay_max_ns: number | null;
  /** work that starts before its launch */
  before_launch_count: number;
}

/** the spans of one name on one side */
export interface SummaryRow {
  /** of the spans */
  name: string;
  /** where they ran */
  side: "host" | "device";
  /** of spans */
  count: number;
  /** outside their children */
  self_ns: number;
  /** the plain sum */
  total_ns: number;
  /** the sum with recursion counted once */
  outer_ns: number;
  /** self time over all work on its side */
  self_share: number | null;
}

/** why a build is slow */
export interface Build {
  /** translation units and crates */
  unit_count: number;
  /** summed over the units */
  total_ns: number | null;
  /** of that, in the front end */
  front_end_ns: number | null;
  /** of that, in the back end */
  back_end_ns: number | null;
  /** summed over Ninja's logs and Bazel's profiles */
  elapsed_ns: number | null;
  /** the slowest first, as in the next four */
  units: BuildUnit[];
  /** that were parsed */
  headers: BuildCost[];
  /** that were instantiated */
  templates: BuildCost[];
  /** that were generated and optimised */
  functions: BuildCost[];
  /** that Ninja or Bazel ran */
  commands: BuildCost[];
}

/** a translation unit or a crate */
export interface BuildUnit {
  /** elapsed */
  total_ns: number;
  /** outside the back end */
  front_end_ns: number;
  /** making code or linking */
  back_end_ns: number;
  /** of the object file or the crate */
  name: string;
}

/** a header, template, function or command */
export interface BuildCost {
  /** with all that it brings in */
  total_ns: number;
  /** over all units; for a function, the units that compile it */
  count: number;
  /** rounded down */
  mean_ns: number;
  /** without any arguments or parameters */
  name: string;
}

/** something that is worth acting on */
export interface Finding {
  /** its kind, which never changes */
  code: string;
  /** of the weakest evidence that it rests on */
  level: "complete" | "partial" | "invalid" | "unavailable";
  /** only --all lists it */
  is_minor: boolean;
  /** a sentence with its figures */
  message: string;
  /** the function, module, operator, rank or header */
  where: string | null;
  /** what to change */
  advice: string | null;
  /** what that would gain; gains overlap, and do not add up */
  saving_ns: number | null;
  /** the time of which that is a part */
  whole_ns: number | null;
  /** `step`, `frame` or `run`: what the gain is of */
  per: string | null;
  /** those behind the message, by key */
  figures: Record<string, string | number | boolean | null>;
  /** shows more, when run in a shell */
  command: string;
  /** of the spans that it is about */
  name: string | null;
  /** where those ran */
  side: "host" | "device" | null;
  /** of the time to look at */
  start_ns: number | null;
  /** of the time to look at */
  end_ns: number | null;
}

/** a figure of a finding; JSON has them all as one object */
export interface FindingFigure {
  /** it ends in the unit, if there is one */
  key: string;
  /** a number, a flag or a name */
  value: string | number | boolean | null;
}

/** the evidence in a trace */
export interface TraceCoverage {
  /** what was recorded */
  coverage: Coverage;
  /** how much of it */
  evidence_counts: EvidenceCounts;
}

/** each kind of evidence in a trace */
export interface Coverage {
  /** spans on the host */
  host_time: Evidence;
  /** kernels, copies and GPU zones */
  device_time: Evidence;
  /** a framework's operators */
  operations: Evidence;
  /** their shapes and identities */
  tensors: Evidence;
  /** allocations and frees */
  logical_memory: Evidence;
  /** samples of the memory in use */
  physical_memory: Evidence;
  /** the state of each */
  gradients: Evidence;
  /** frames or steps */
  frames: Evidence;
}

/** one kind of evidence in a trace */
export interface Evidence {
  /** how much of it there is */
  level: "complete" | "partial" | "invalid" | "unavailable";
  /** why it has that level */
  reason: string;
  /** how to record it all */
  remedy: string | null;
}

/** the measurements beside time */
export interface EvidenceCounts {
  /** that have an identity */
  tensors: number;
  /** reads and writes of them */
  tensor_uses: number;
  /** allocations and frees */
  allocation_events: number;
  /** of physical memory */
  memory_samples: number;
  /** scalars and tensor statistics */
  observations: number;
  /** recorded states */
  gradients: number;
  /** that were declared */
  gradient_families: number;
  /** rows of Nsight's reports */
  reported_totals: number;
}

/** how far a trace can be trusted */
export interface Check extends TraceCoverage {
  /** those that do not match first */
  nvtx_ranges: RangeMatch[];
  /** what the run says of itself */
  identity: IdentityFact[];
}

/** a name that has ranges, or should have */
export interface RangeMatch {
  /** of the ranges and the spans */
  name: string;
  /** whether they match, or why not */
  verdict: "matched" | "no_range" | "no_span" | "cpu_only" | "unexpected" | "counts_differ" | "no_gpu_work";
  /** in the report */
  range_count: number;
  /** on the host */
  span_count: number;
  /** that the ranges launched */
  gpu_operations: number | null;
  /** the ranges' time on the GPU */
  projected_ns: number | null;
  /** their time on the host */
  host_ns: number | null;
}

/** spans ranked */
export interface Top {
  /** in the order of --sort */
  rows: TopRow[];
  /** rows left out by --top */
  omitted_rows: number;
}

/** a group of spans on one side */
export interface TopRow {
  /** of the spans, or whatever else --group chose */
  name: string;
  /** where they ran */
  side: "host" | "device";
  /** of spans */
  count: number;
  /** outside their children */
  self_ns: number;
  /** self time over all work on its side */
  self_share: number | null;
  /** the plain sum */
  total_ns: number;
  /** the sum with recursion counted once */
  outer_ns: number;
  /** outer time over all work on its side */
  share: number | null;
  /** rounded down */
  mean_ns: number | null;
  /** the shortest */
  min_ns: number | null;
  /** the median, by nearest rank */
  p50_ns: number | null;
  /** the 90th percentile */
  p90_ns: number | null;
  /** the 99th percentile */
  p99_ns: number | null;
  /** the longest */
  max_ns: number | null;
  /** spans whose duration is a lower bound */
  unfinished: number;
  /** only work has shares */
  is_work: boolean;
  /** in a compiler's cache */
  hits?: number | null;
  /** in that cache */
  misses?: number | null;
  /** waiting for another thread's result */
  blocked_ns?: number;
  /** loading results from the cache */
  load_ns?: number;
  /** hashing results for the cache */
  hashing_ns?: number;
}

/** the spans that took longest */
export interface Worst {
  /** longest first */
  rows: WorstSpan[];
  /** rows left out by --top */
  omitted_rows: number;
}

/** one span */
export interface WorstSpan {
  /** of the span */
  name: string;
  /** where it ran */
  side: "host" | "device";
  /** of its selected part */
  duration_ns: number;
  /** of that, outside its children */
  self_ns: number;
  /** of the whole span */
  start_ns: number;
  /** with its process */
  track: string;
  /** its duration is a lower bound */
  unfinished: boolean;
  /** it counts towards shares */
  is_work: boolean;
}

/** a call tree */
export interface Tree {
  /** depth first */
  rows: TreeNode[];
  /** rows left out by --top */
  omitted_rows: number;
}

/** the spans with one path of names */
export interface TreeNode {
  /** the last on its path */
  name: string;
  /** whose time it has */
  side: "host" | "device";
  /** 0 for a root; each row follows its parent */
  depth: number;
  /** of spans */
  count: number;
  /** with their children */
  total_ns: number;
  /** outside their children */
  self_ns: number;
  /** of all work on its side */
  share: number | null;
  /** only work has a share */
  is_work: boolean;
  /** with `--gpu`: it is a frame of the host's stack */
  is_launcher?: boolean;
}

/** the devices' side of a trace */
export interface Gpu extends Devices {
  /** an engine's steps by stage, then all; empty without such steps */
  inference: InferenceStage[];
  /** one for each of those devices */
  peaks: DevicePeaks[];
  /** the most time first */
  collectives: DeviceCollective[];
  /** as --group and --sort ask */
  rows: GpuRow[];
  /** rows left out by --top */
  omitted_rows: number;
  /** how to record the owners that the trace lacks */
  owners_note?: string;
  /** as many as --occurrences asks for */
  occurrences: GpuOccurrence[];
}

/** how busy the devices were, and why not */
export interface Devices {
  /** those with selected work */
  devices: DeviceTime[];
  /** by device, then time */
  steps: DeviceStep[];
  /** the longest first */
  gaps: DeviceGap[];
  /** by device, the chief first */
  host_activities: HostActivity[];
}

/** the work of one step on one device */
export interface DeviceStep {
  /** its name */
  device: string;
  /** its number */
  step: number;
  /** as a stopwatch would give */
  step_ns: number;
  /** of an inference step */
  stage: "prefill" | "decode" | "mixed" | "idle" | null;
  /** the requests in it */
  batch: number | null;
  /** that it put through the model */
  tokens: number | null;
  /** over the step's time */
  tokens_per_second: number | null;
  /** of that time */
  step_busy_share: number | null;
  /** since the work before its first */
  idle_before_ns: number | null;
  /** of the first work */
  start_ns: number;
  /** to the end of the last work */
  span_ns: number;
  /** with any work running */
  busy_ns: number;
  /** of the span */
  busy_share: number | null;
  /** the rest of the span */
  idle_ns: number;
  /** in computing kernels */
  compute_ns: number;
  /** in communication */
  comm_ns: number;
  /** under no compute */
  exposed_comm_ns: number;
  /** in copies and memsets */
  copy_ns: number;
  /** under no other work */
  exposed_copy_ns: number;
  /** of all its modelled work */
  flops: number | null;
  /** model FLOP utilisation, without recomputation */
  mfu: number | null;
  /** the same with recomputation */
  hfu: number | null;
  /** of its work's time */
  modelled_share: number | null;
}

/** a time when a device had no work */
export interface DeviceGap {
  /** of the gap */
  duration_ns: number;
  /** of the gap */
  start_ns: number;
  /** its name */
  device: string;
  /** of its largest part */
  cause: "host" | "stream" | "queue" | "unknown";
  /** the innermost span over half of it */
  host_activity: string | null;
  /** the work that ended it */
  next_work: string;
}

/** what the host did while a device waited */
export interface HostActivity {
  /** its name */
  device: string;
  /** of the spans */
  name: string;
  /** while one of them ran */
  idle_ns: number;
  /** of all its idle time */
  idle_share: number;
}

/** the limits of one device, after any options */
export interface DevicePeaks {
  /** its name */
  device: string;
  /** its row in weft's table of GPUs */
  gpu: string | null;
  /** where its maker gives that row */
  source: string | null;
  /** dense */
  fp64_flops_per_second: number | null;
  /** dense */
  fp32_flops_per_second: number | null;
  /** dense */
  tf32_flops_per_second: number | null;
  /** dense */
  fp16_flops_per_second: number | null;
  /** dense */
  bf16_flops_per_second: number | null;
  /** dense */
  fp8_flops_per_second: number | null;
  /** dense */
  fp4_flops_per_second: number | null;
  /** dense */
  int8_flops_per_second: number | null;
  /** of its memory */
  bytes_per_second: number | null;
}

/** one device's calls of a collective of one size */
export interface DeviceCollective {
  /** of the operation */
  name: string;
  /** its name */
  device: string;
  /** as recorded; may be empty */
  group: string;
  /** how many ranks take part */
  group_size: number | null;
  /** of one call */
  bytes: number | null;
  /** of calls */
  count: number;
  /** in all, with any waiting for other ranks */
  gpu_ns: number;
  /** of a call */
  mean_ns: number;
  /** of a call */
  min_ns: number;
  /** its size over its time */
  gigabytes_per_second: number | null;
  /** on each link */
  bus_gigabytes_per_second: number | null;
  /** in the call that waited least */
  best_bus_gigabytes_per_second: number | null;
}

/** a group of GPU work */
export interface GpuRow {
  /** what the group has in common */
  label: string;
  /** of an operator's inputs */
  shapes: string | null;
  /** of work, calls of operators, annotations or values */
  count: number;
  /** of those, with an end */
  completed: number;
  /** in all, on the device */
  gpu_ns: number | null;
  /** of all rows' time */
  gpu_share: number | null;
  /** on the device */
  gpu_mean_ns: number | null;
  /** on the device */
  gpu_min_ns: number | null;
  /** on the device */
  gpu_p50_ns: number | null;
  /** on the device */
  gpu_p90_ns: number | null;
  /** on the device */
  gpu_p99_ns: number | null;
  /** on the device */
  gpu_max_ns: number | null;
  /** in all, on the host */
  cpu_ns: number | null;
  /** on the host */
  cpu_mean_ns: number | null;
  /** on the host */
  cpu_min_ns: number | null;
  /** on the host */
  cpu_p50_ns: number | null;
  /** on the host */
  cpu_p90_ns: number | null;
  /** on the host */
  cpu_p99_ns: number | null;
  /** on the host */
  cpu_max_ns: number | null;
  /** of kernels, copies, memsets and zones */
  work_count: number;
  /** values that its zones recorded */
  annotations: number;
  /** of a series' values */
  annotation_min: number | null;
  /** of a series' values */
  annotation_max: number | null;
  /** of a series' values */
  annotation_last: number | null;
  /** floating-point operations of its modelled work */
  flops: number | null;
  /** that this work had to read and write */
  bytes: number | null;
  /** over that work's time */
  flops_per_second: number | null;
  /** over that work's time */
  bytes_per_second: number | null;
  /** of the roofline */
  peak_share: number | null;
  /** compute or memory: the lower limit */
  bound: string | null;
  /** of its time */
  modelled_share: number | null;
  /** of the work, as one of several groups */
  name?: string;
  /** the innermost */
  annotation?: string | null;
  /** the innermost operator, or else annotation */
  op?: string | null;
  /** the innermost module's class */
  module?: string | null;
  /** that module by its place in the model */
  instance?: string | null;
  /** the innermost of the user's Python functions */
  function?: string | null;
  /** the part of a training step */
  phase?: string;
  /** what the work computes */
  kind?: string;
}

/** one event, kernel or zone */
export interface GpuOccurrence {
  /** of event or of work */
  kind: string;
  /** of the event, or the end of the launch */
  time_ns: string | number | boolean;
  /** the number of its context or device */
  context?: string | number | boolean;
  /** the id of the timestamp that it asked for or gives */
  query?: string | number | boolean;
  /** the id of the thread on the host */
  thread?: string | number | boolean;
  /** of the work, zone, context or annotation */
  name?: string | number | boolean;
  /** in the device's ticks */
  gpu_time?: string | number | boolean;
  /** the same on the host's clock */
  gpu_ns?: string | number | boolean;
  /** of its series */
  annotation_id?: string | number | boolean;
  /** of an annotation */
  value?: string | number | boolean;
  /** true if no zone awaited it */
  unmatched?: string | number | boolean;
  /** true if its query was already in use */
  duplicate_query?: string | number | boolean;
  /** true if its query already had a result */
  duplicate_time?: string | number | boolean;
  /** the id of the timestamp at a zone's end */
  end_query?: string | number | boolean;
  /** of the launch */
  cpu_start_ns?: string | number | boolean;
  /** of the launch */
  cpu_end_ns?: string | number | boolean;
  /** of the work */
  gpu_start_ns?: string | number | boolean;
  /** of the work */
  gpu_end_ns?: string | number | boolean;
  /** of the work */
  gpu_duration_ns?: string | number | boolean;
  /** of the launch */
  cpu_duration_ns?: string | number | boolean;
  /** whether it has that duration */
  gpu_duration_valid?: string | number | boolean;
  /** whether it has that duration */
  cpu_duration_valid?: string | number | boolean;
}

/** frames, and why some were slow */
export interface Frames extends FrameFigures {
  /** an engine's steps by stage, then all; empty without such steps */
  inference: InferenceStage[];
  /** with --frame: the one whose work is the median */
  typical?: FrameLine;
  /** with --frame: the largest first */
  span_changes?: SpanChange[];
  /** with --frame */
  counter_changes?: CounterChange[];
  /** the worst frames, or that of --frame */
  rows: FrameLine[];
  /** the other frames */
  omitted_rows: number;
}

/** figures over all frames */
export interface FrameFigures {
  /** what was taken as the frames */
  origin: "frames" | "steps" | "spans";
  /** in the selection */
  frame_count: number;
  /** of the last frame that has one */
  budget_ns: number | null;
  /** frames whose work took longer */
  over_budget: number | null;
  /** by the mean pacing */
  per_second: number | null;
  /** counted */
  verdicts: VerdictCounts;
  /** of the finished frames */
  work: FrameSpread;
  /** from one start to the next */
  pacing: FrameSpread;
  /** after the first frame */
  gaps: FrameGaps;
  /** the longest first, then the display's */
  phases: FramePhase[];
  /** from an input to its frame's display */
  input_path: FramePhase[];
  /** in order */
  burns: Burn[];
  /** the commonest first */
  causes: FrameNoteCount[];
  /** the commonest first */
  holders: FrameNoteCount[];
  /** counters, then gauges */
  counters: FrameCounter[];
}

/** how many frames got each verdict */
export interface VerdictCounts {
  /** an input waited longer than the budget */
  late: number;
  /** the loop was busy through a long gap */
  blocked: number;
  /** the work went over the budget */
  slow: number;
  /** the thread was off the processor for much of it */
  waited: number;
  /** it drew nothing new */
  wasted: number;
  /** one of a long run that no input asked for */
  burn: number;
  /** within the budget */
  fine: number;
}

/** a time of each frame */
export interface FrameSpread {
  /** of frames */
  count: number;
  /** for a frame */
  mean_ns: number | null;
  /** for a frame */
  p50_ns: number | null;
  /** for a frame */
  p95_ns: number | null;
  /** for a frame */
  max_ns: number | null;
}

/** the time between frames */
export interface FrameGaps {
  /** in all */
  total_ns: number;
  /** in the program's event handlers */
  handlers_ns: number;
  /** with the loop asleep */
  asleep_ns: number | null;
  /** the rest */
  busy_ns: number | null;
}

/** the time of a part of each frame */
export interface FramePhase {
  /** of the phase */
  name: string;
  /** of frames */
  count: number;
  /** for a frame */
  mean_ns: number | null;
  /** for a frame */
  p50_ns: number | null;
  /** for a frame */
  p95_ns: number | null;
  /** for a frame */
  max_ns: number | null;
}

/** a long run of frames that no input asked for */
export interface Burn {
  /** its number */
  first_frame: number;
  /** how many */
  frames: number;
  /** of the first */
  start_ns: number;
  /** to the end of the last */
  duration_ns: number;
}

/** a cause or a holder */
export interface FrameNoteCount {
  /** as the program gave it */
  name: string;
  /** of frames that have it */
  count: number;
}

/** a total for each frame, or a gauge */
export interface FrameCounter {
  /** as the program gave it */
  name: string;
  /** counter or gauge */
  kind: string;
  /** of its values */
  mean: number | null;
  /** of its values */
  min: number | null;
  /** of its values */
  max: number | null;
  /** of its values */
  last: number | null;
}

/** one frame or step */
export interface FrameLine {
  /** if there are several files */
  process: string | null;
  /** its number */
  frame: number;
  /** from the trace's start */
  start_ns: number;
  /** null if it never finished */
  end_ns: number | null;
  /** core and render */
  work_ns: number | null;
  /** of an inference step */
  stage: "prefill" | "decode" | "mixed" | "idle" | null;
  /** the requests in it */
  batch: number | null;
  /** that it put through the model */
  tokens: number | null;
  /** over the step's time */
  tokens_per_second: number | null;
  /** the frame itself */
  core_ns: number | null;
  /** drawing it */
  render_ns: number | null;
  /** for the display */
  wait_ns: number | null;
  /** since the frame before ended */
  gap_ns: number;
  /** since the frame before started */
  pacing_ns: number | null;
  /** that its work may take */
  budget_ns: number | null;
  /** the first that holds */
  verdict: "late" | "blocked" | "slow" | "waited" | "wasted" | "burn" | "fine" | null;
  /** for the verdict */
  reason: string | null;
  /** what asked for it */
  causes: string | null;
  /** what kept frames coming */
  holders: string | null;
}

/** a name in this frame and a typical one */
export interface SpanChange {
  /** of the spans */
  name: string;
  /** where they ran */
  side: "host" | "device";
  /** in their self time */
  change_ns: number;
  /** in this frame and its gap */
  self_ns: number;
  /** in the other */
  typical_self_ns: number;
  /** in this frame and its gap */
  count: number;
  /** in the other */
  typical_count: number;
}

/** a counter in this frame and a typical one */
export interface CounterChange {
  /** of the counter or gauge */
  name: string;
  /** in this frame */
  value: number | null;
  /** in the other */
  typical_value: number | null;
}

/** what was live */
export interface Memory {
  /** from allocations */
  logical: LogicalMemory | null;
  /** from samples */
  physical: PhysicalMemory | null;
  /** of the selected time, on any device */
  findings: Finding[];
  /** as --group chooses */
  rows: MemoryBlock[];
  /** rows left out by --top */
  omitted_rows: number;
}

/** what was allocated */
export interface LogicalMemory extends MemoryPeak {
  /** of the evidence */
  level: "complete" | "partial" | "invalid" | "unavailable";
  /** in the order of their first use */
  devices: MemoryTimeline[];
  /** most at the peak first */
  categories: MemoryCategory[];
  /** of all devices together */
  live_at_peak: MemoryBlocks;
  /** by the end of the trace */
  never_freed: MemoryBlocks;
}

/** the peak of all devices together */
export interface MemoryPeak {
  /** the most that was live */
  peak_bytes: number;
  /** when it first was */
  peak_at_ns: number;
  /** of that, what no recorded allocation accounts for */
  peak_unitemised_bytes: number | null;
}

/** a device over time */
export interface MemoryTimeline extends MemoryDevice, MemoryCurve {
  /** about 200 points, unless --all is given */
  timeline: MemoryPoint[];
}

/** one process's allocator on one device */
export interface MemoryDevice {
  /** with its process, if there are several */
  device: string;
  /** the most that was live */
  peak_bytes: number;
  /** when it first was */
  peak_at_ns: number;
  /** of that, what no recorded allocation accounts for */
  peak_unitemised_bytes: number | null;
  /** live at the start */
  before_recording_bytes: number | null;
  /** live at the end */
  end_bytes: number;
  /** the most it held */
  peak_reserved_bytes: number | null;
  /** in the whole trace */
  allocation_count: number;
  /** of those allocations */
  free_count: number;
  /** the sum of the allocations */
  allocated_bytes: number;
  /** allocations that were live at the end */
  never_freed_count: number;
  /** their sum */
  never_freed_bytes: number;
  /** frees of what was allocated before the recording */
  unmatched_free_count: number;
  /** the file has no addresses, so lifetimes are guesses */
  paired_by_size: boolean;
}

/** a device's bytes over time */
export interface MemoryCurve {
  /** only the highest and the last point of each stretch of time were kept */
  timeline_is_thinned: boolean;
  /** the largest; the last may stand for all the rest */
  categories: Array<string>;
}

/** a device at one time */
export interface MemoryPoint {
  /** from which the figures hold, until the next */
  time_ns: number;
  /** itemised or not */
  live_bytes: number;
  /** for each of `categories` */
  category_bytes: Array<number>;
}

/** a category's allocations */
export interface MemoryCategory {
  /** live at the peak */
  at_peak_bytes: number;
  /** allocations that were live then */
  at_peak_count: number;
  /** live at the end */
  never_freed_bytes: number;
  /** the sum of the allocations */
  allocated_bytes: number;
  /** of all allocations */
  allocation_count: number;
  /** that they are on */
  device: string;
  /** its name */
  category: string | null;
}

/** some of the allocations */
export interface MemoryBlocks {
  /** of the allocations, whatever --top leaves out */
  count: number;
  /** their sum */
  bytes: number;
  /** in the order of --sort */
  rows: MemoryBlock[];
}

/** an allocation */
export interface MemoryBlock {
  /** its size */
  bytes: number;
  /** when it was allocated */
  start_ns: number;
  /** when it was freed */
  end_ns: number | null;
  /** up to its free, or the trace's end */
  lifetime_ns: number;
  /** of all devices together */
  live_at_peak: boolean;
  /** that it is on */
  device: string;
  /** such as parameter or activation */
  category: string | null;
  /** that the program gave it */
  name: string | null;
  /** that allocated it */
  span: string | null;
}

/** what the system saw in use */
export interface PhysicalMemory {
  /** of the evidence */
  level: "complete" | "partial" | "invalid" | "unavailable";
  /** the most in use on any one device */
  peak_bytes: number | null;
  /** when it first was */
  peak_at_ns: number | null;
  /** in the order of their first sample */
  devices: PhysicalDevice[];
}

/** the samples of one device */
export interface PhysicalDevice {
  /** with its file, if there are several */
  device: string;
  /** the most in use */
  peak_bytes: number | null;
  /** when it first was */
  peak_at_ns: number | null;
  /** the most held */
  peak_reserved_bytes: number | null;
  /** when it first was */
  peak_reserved_at_ns: number | null;
  /** the least that was free */
  min_free_bytes: number | null;
  /** when it first was */
  min_free_at_ns: number | null;
  /** the largest stated */
  capacity_bytes: number | null;
  /** in the selected time */
  sample_count: number;
}

/** with --group span */
export interface MemoryBySpan {
  /** from allocations */
  logical: LogicalMemory | null;
  /** from samples */
  physical: PhysicalMemory | null;
  /** of the selected time, on any device */
  findings: Finding[];
  /** as --group chooses */
  rows: MemorySpan[];
  /** rows left out by --top */
  omitted_rows: number;
}

/** the allocations in spans of one name */
export interface MemorySpan {
  /** live at the peak */
  at_peak_bytes: number;
  /** allocations that were live then */
  at_peak_count: number;
  /** live at the end */
  never_freed_bytes: number;
  /** the sum of the allocations */
  allocated_bytes: number;
  /** of all allocations */
  allocation_count: number;
  /** that they are on */
  device: string;
  /** its name */
  span: string | null;
}

/** with --group category */
export interface MemoryByCategory {
  /** from allocations */
  logical: LogicalMemory | null;
  /** from samples */
  physical: PhysicalMemory | null;
  /** of the selected time, on any device */
  findings: Finding[];
  /** as --group chooses */
  rows: MemoryCategory[];
  /** rows left out by --top */
  omitted_rows: number;
}

/** with --group time */
export interface MemoryByTime {
  /** from allocations */
  logical: LogicalMemory | null;
  /** from samples */
  physical: PhysicalMemory | null;
  /** of the selected time, on any device */
  findings: Finding[];
  /** as --group chooses */
  rows: MemoryMoment[];
  /** rows left out by --top */
  omitted_rows: number;
}

/** a category at one time */
export interface MemoryMoment {
  /** from which the figures hold */
  time_ns: number;
  /** that they are of */
  device: string;
  /** in all categories */
  live_bytes: number;
  /** in this one */
  category_bytes: number;
  /** its name */
  category: string | null;
}

/** with --group module */
export interface MemoryByModule {
  /** from allocations */
  logical: LogicalMemory | null;
  /** from samples */
  physical: PhysicalMemory | null;
  /** of the selected time, on any device */
  findings: Finding[];
  /** as --group chooses */
  rows: MemoryModule[];
  /** rows left out by --top */
  omitted_rows: number;
  /** of all rows, whatever --top leaves out */
  uses: MemoryUses;
  /** how to record the owners that the trace lacks */
  owners_note?: string;
}

/** the allocations of a class of modules */
export interface MemoryModule {
  /** live at the peak */
  at_peak_bytes: number;
  /** of that, parameters and buffers */
  parameter_bytes: number | null;
  /** what outlived the backward pass that made it */
  gradient_bytes: number | null;
  /** what an optimizer kept between steps */
  optimizer_bytes: number | null;
  /** what a forward pass made */
  activation_bytes: number | null;
  /** the rest: temporaries, and what cannot be told */
  other_bytes: number | null;
  /** allocations that were live then */
  at_peak_count: number | null;
  /** live at the end */
  never_freed_bytes: number | null;
  /** the sum of the allocations */
  allocated_bytes: number | null;
  /** of all allocations */
  allocation_count: number | null;
  /** false for the bytes that have no recorded allocation */
  itemised: boolean;
  /** that they are on */
  device: string;
  /** its class */
  module: string | null;
  /** the same, or words for having none */
  label: string;
}

/** what the bytes at the peak were for */
export interface MemoryUses {
  /** parameters and buffers */
  parameter_bytes: number;
  /** what outlived the backward pass that made it */
  gradient_bytes: number;
  /** what an optimizer kept between steps */
  optimizer_bytes: number;
  /** what a forward pass made */
  activation_bytes: number;
  /** the rest of the recorded allocations */
  other_bytes: number;
  /** not itemised; any of those uses may have more here */
  unknown_bytes: number;
}

/** with --group instance */
export interface MemoryByInstance {
  /** from allocations */
  logical: LogicalMemory | null;
  /** from samples */
  physical: PhysicalMemory | null;
  /** of the selected time, on any device */
  findings: Finding[];
  /** as --group chooses */
  rows: MemoryInstance[];
  /** rows left out by --top */
  omitted_rows: number;
  /** of all rows, whatever --top leaves out */
  uses: MemoryUses;
  /** how to record the owners that the trace lacks */
  owners_note?: string;
}

/** the allocations of one module */
export interface MemoryInstance {
  /** live at the peak */
  at_peak_bytes: number;
  /** of that, parameters and buffers */
  parameter_bytes: number | null;
  /** what outlived the backward pass that made it */
  gradient_bytes: number | null;
  /** what an optimizer kept between steps */
  optimizer_bytes: number | null;
  /** what a forward pass made */
  activation_bytes: number | null;
  /** the rest: temporaries, and what cannot be told */
  other_bytes: number | null;
  /** allocations that were live then */
  at_peak_count: number | null;
  /** live at the end */
  never_freed_bytes: number | null;
  /** the sum of the allocations */
  allocated_bytes: number | null;
  /** of all allocations */
  allocation_count: number | null;
  /** false for the bytes that have no recorded allocation */
  itemised: boolean;
  /** that they are on */
  device: string;
  /** its place in the model */
  instance: string | null;
  /** the same, or words for having none */
  label: string;
}

/** with --group function */
export interface MemoryByFunction {
  /** from allocations */
  logical: LogicalMemory | null;
  /** from samples */
  physical: PhysicalMemory | null;
  /** of the selected time, on any device */
  findings: Finding[];
  /** as --group chooses */
  rows: MemoryFunction[];
  /** rows left out by --top */
  omitted_rows: number;
  /** of all rows, whatever --top leaves out */
  uses: MemoryUses;
  /** how to record the owners that the trace lacks */
  owners_note?: string;
}

/** the allocations of a Python function */
export interface MemoryFunction {
  /** live at the peak */
  at_peak_bytes: number;
  /** of that, parameters and buffers */
  parameter_bytes: number | null;
  /** what outlived the backward pass that made it */
  gradient_bytes: number | null;
  /** what an optimizer kept between steps */
  optimizer_bytes: number | null;
  /** what a forward pass made */
  activation_bytes: number | null;
  /** the rest: temporaries, and what cannot be told */
  other_bytes: number | null;
  /** allocations that were live then */
  at_peak_count: number | null;
  /** live at the end */
  never_freed_bytes: number | null;
  /** the sum of the allocations */
  allocated_bytes: number | null;
  /** of all allocations */
  allocation_count: number | null;
  /** false for the bytes that have no recorded allocation */
  itemised: boolean;
  /** that they are on */
  device: string;
  /** its file, first line and name */
  function: string | null;
  /** the same, or words for having none */
  label: string;
}

/** what was measured beside time */
export interface Values {
  /** Counters and gauges */
  counters: ValueSeries[];
  /** Scalars, by label */
  scalar_series: ValueSeries[];
  /** Scalars */
  scalars: ValueScalar[];
  /** Tensor statistics */
  tensor_statistics: ValueStatistics[];
  /** Gradient families */
  families: ValueFamily[];
  /** Gradients */
  gradients: ValueGradient[];
  /** Totals from Nsight Systems */
  nsight_totals: ValueTotal[];
  /** by --top */
  omitted_rows: OmittedValues;
}

/** a counter, or the scalars of one label */
export interface ValueSeries {
  /** of the counter, or the scalars' label */
  name: string;
  /** that has the counter */
  process: string | null;
  /** bytes, if it is known to be */
  unit: string | null;
  /** of values */
  count: number;
  /** values that are NaN or infinite */
  non_finite: number;
  /** null if it is not finite */
  first: number | null;
  /** null if it is not finite */
  last: number | null;
  /** of the finite values */
  min: number | null;
  /** of the finite values */
  max: number | null;
  /** of the finite values */
  mean: number | null;
}

/** one scalar, such as a loss */
export interface ValueScalar {
  /** that the program gave it */
  label: string;
  /** among those of its label, from 1 */
  occurrence: number;
  /** null if it is not finite */
  value: number | null;
  /** 1 if it is NaN or infinite */
  non_finite: number;
  /** when it was recorded */
  time_ns: number | null;
  /** in which it was */
  span: string | null;
}

/** a tensor at one time */
export interface ValueStatistics {
  /** that the program gave it */
  label: string;
  /** among those of its label, from 1 */
  occurrence: number;
  /** such as [4, 128] */
  shape: string;
  /** of its elements */
  dtype: string;
  /** how many it has */
  elements: number | null;
  /** elements that are NaN or infinite */
  non_finite: number;
  /** of its elements */
  mean: number | null;
  /** their root mean square */
  rms: number | null;
  /** their largest magnitude */
  abs_max: number | null;
  /** when it was recorded */
  time_ns: number | null;
  /** in which it was */
  span: string | null;
}

/** parameters with one expectation */
export interface ValueFamily {
  /** its name */
  family: string;
  /** that was declared */
  expectation: "active" | "inactive" | "data_conditional";
  /** as_expected, below_minimum, leaks, non_finite or not_all_recorded */
  verdict: string;
  /** how many parameters it has */
  members: number;
  /** the fewest that should have a gradient */
  min_present: number;
  /** members in that state */
  present: number;
  /** members in that state */
  missing: number;
  /** members in that state */
  zero: number;
  /** members in that state */
  non_finite: number;
  /** members with no state */
  not_recorded: number;
  /** that is shown: the first to fail, or the last */
  round: number;
  /** one ends when a member is recorded again */
  rounds: number;
  /** that were not as expected */
  failed_rounds: number;
}

/** a parameter's gradient */
export interface ValueGradient {
  /** that holds the parameter */
  root: string | null;
  /** the parameter's name */
  key: string;
  /** among the parameter's, from 1 */
  occurrence: number | null;
  /** as the program gave it, if it did */
  state: "present" | "missing" | "zero" | "non_finite" | "not_recorded";
  /** as the program gave it */
  norm: number | null;
  /** that the parameter is in */
  family: string | null;
  /** of that family */
  expectation: string | null;
  /** it is not finite, or not as its family expects */
  unexpected: boolean;
  /** when it was recorded */
  time_ns: number | null;
  /** in which it was */
  span: string | null;
}

/** a row of a report of `nsys stats` */
export interface ValueTotal {
  /** what was added up */
  kind: "kernel" | "call" | "transfer";
  /** as reported */
  total_ns: number;
  /** as reported */
  count: number | null;
  /** rounded down */
  mean_ns: number | null;
  /** as reported */
  median_ns: number | null;
  /** as reported */
  min_ns: number | null;
  /** as reported */
  max_ns: number | null;
  /** of the kernel, the call or the kind of transfer */
  name: string;
}

/** rows left out by --top */
export interface OmittedValues {
  /** from that table */
  counters: number;
  /** from that table */
  scalar_series: number;
  /** from that table */
  scalars: number;
  /** from that table */
  tensor_statistics: number;
  /** from that table */
  families: number;
  /** from that table */
  gradients: number;
  /** from that table */
  nsight_totals: number;
}

/** what a kernel's instructions cost */
export interface Waves extends WaveTotals, WaveEngines {
  /** in the order of their files */
  dispatches: DispatchSummary[];
  /** as --group and --sort ask */
  rows: WaveRow[];
  /** rows left out by --top */
  omitted_rows: number;
  /** the costliest, as with --group wait */
  waits: WaveRow[];
}

/** what some waves cost */
export interface WaveTotals {
  /** that were traced */
  waves: number | null;
  /** that they ran */
  instructions: number | null;
  /** of those, on no known line */
  unmatched_instructions: number;
  /** of the listing that ran */
  executed_lines: number;
  /** of all instructions */
  latency_cycles: number | null;
  /** of that latency */
  stall_cycles: number | null;
  /** between instructions */
  idle_cycles: number | null;
  /** of all waves */
  lifetime_cycles: number | null;
  /** of all waves */
  state_cycles: StateCycles;
  /** in none of those states */
  empty_cycles: number | null;
}

/** the waves' cycles in each state */
export interface StateCycles {
  /** with nothing to issue */
  idle: number | null;
  /** issuing instructions */
  exec: number | null;
  /** waiting for memory or for other waves */
  wait: number | null;
  /** stalled on a busy unit */
  stall: number | null;
}

/** one traced run of a kernel */
export interface DispatchSummary extends WaveTotals {
  /** what --dispatch calls it */
  dispatch: number;
  /** its name */
  kernel: string | null;
  /** of its capture */
  path: string;
  /** of the capture's files */
  layout: string;
  /** waves, or listing if it has none */
  totals_from: string;
  /** of the shader engines */
  clock_hz: number | null;
  /** whether or not they ran */
  listing_lines: number;
  /** of the first wave */
  begin_cycle: number | null;
  /** of the last wave */
  end_cycle: number | null;
  /** that the capture gives */
  wait_records: number | null;
  /** of a wait and a memory instruction */
  wait_pairs: number | null;
}

/** an instruction, source line, type, loop, wait or wave */
export interface WaveRow {
  /** its number */
  dispatch?: number;
  /** a wave's shader engine */
  se?: number;
  /** its compute unit */
  cu?: number | null;
  /** its SIMD */
  simd?: number;
  /** its slot */
  slot?: number;
  /** its number in that slot */
  wave?: number;
  /** on its engine's clock */
  begin_cycle?: number;
  /** on its engine's clock */
  end_cycle?: number;
  /** of the listing */
  line?: number;
  /** of a loop */
  last_line?: number;
  /** runs of a loop's first line */
  iterations?: number;
  /** back to that line */
  jumps?: number;
  /** from issue to completion, with the stall */
  latency_cycles: number | null;
  /** of all latency */
  share: number | null;
  /** while a unit would not take it */
  stall_cycles: number | null;
  /** in the gap before it */
  idle_cycles: number | null;
  /** instructions that ran */
  hits: number | null;
  /** of a wave in that state */
  idle_state_cycles?: number | null;
  /** of a wave in that state */
  exec_state_cycles?: number | null;
  /** of a wave in that state */
  wait_state_cycles?: number | null;
  /** of a wave in that state */
  stall_state_cycles?: number | null;
  /** of the instruction or source line */
  text?: string | null;
  /** of a wait, in words */
  waits_for?: string | null;
  /** of instruction */
  type?: "NONE" | "SMEM" | "SALU" | "VMEM" | "FLAT" | "LDS" | "VALU" | "JUMP" | "NEXT" | "IMMED" | "CONTEXT" | "MESSAGE" | "BVH" | "BRANCH";
  /** of the instruction */
  address?: number | null;
  /** its path */
  source_file?: string | null;
  /** in that file */
  source_line?: number | null;
  /** of a wait */
  memory_instructions?: MemoryInstruction[];
}

/** what a wait waited for */
export interface MemoryInstruction {
  /** of the listing */
  line: number;
  /** of the instruction */
  text: string;
}

/** what whole engines did */
export interface WaveEngines {
  /** by dispatch and engine */
  occupancy: EngineOccupancy[];
  /** by dispatch */
  counters: CounterTotal[];
}

/** the waves on one shader engine */
export interface EngineOccupancy {
  /** its number */
  dispatch: number;
  /** the shader engine */
  se: number;
  /** traced or not */
  waves: number;
  /** that they ran on */
  compute_units: number;
  /** of the first */
  begin_cycle: number;
  /** of the last */
  end_cycle: number;
  /** resident at once */
  peak_waves: number;
  /** resident between those cycles */
  mean_waves: number | null;
}

/** a hardware counter in one dispatch */
export interface CounterTotal {
  /** its number */
  dispatch: number;
  /** of the counter */
  name: string;
  /** that were taken */
  samples: number;
  /** of their values */
  total: number | null;
}

/** the ranks of one job, compared */
export interface Ranks {
  /** who held the others up */
  sentence: string;
  /** whether any rank did */
  verdict: "none" | "straggler" | "slow_stage" | "cannot_tell";
  /** that rank */
  straggler: number | null;
  /** what it cost a typical other rank */
  straggler_delay_ns: number | null;
  /** that it is compared with */
  median_rank: number | null;
  /** largest first */
  differences: RankDifference[];
  /** what could not be compared; may be empty */
  caveats: string;
  /** the job's number of ranks, as recorded */
  world_size: number | null;
  /** of ranks that have no trace */
  missing_rank_count: number;
  /** the first 4,096 of them */
  missing_ranks: Array<number>;
  /** a sentence for each file that was not used */
  left_out: Array<string>;
  /** of calls that met no other rank's */
  unmatched_count: number;
  /** of collectives that lack a member */
  incomplete_count: number;
  /** of sends and receives, matched or not */
  point_to_point_count: number;
  /** whose late recording was waited for longest */
  late_start_rank: number | null;
  /** that wait, which counts against no rank */
  late_start_wait_ns: number | null;
  /** from the first rank's start to the last one's end */
  duration_ns: number;
  /** by rank */
  rows: RankRow[];
  /** by rank, then time */
  steps: RankStep[];
  /** in order of their first use */
  operations: RankOperation[];
  /** of those that were matched */
  collective_count: number;
  /** of sends that were matched to a receive */
  message_count: number;
  /** those that were waited for longest */
  collectives: Collective[];
}

/** where the straggler spent longer */
export interface RankDifference {
  /** of spans, or a place in brackets */
  name: string;
  /** where it ran */
  side: "host" | "device";
  /** the straggler's less the median's */
  extra_ns: number;
  /** self time on the straggler */
  straggler_ns: number;
  /** self time on the median rank */
  median_ns: number;
}

/** one rank */
export interface RankRow {
  /** as recorded, or else guessed */
  rank: number;
  /** ahead of the lowest rank's */
  clock_offset_ns: number | null;
  /** of that offset */
  clock_uncertainty_ns: number | null;
  /** for the last rank to come */
  wait_ns: number | null;
  /** the rest of its calls' time */
  transfer_ns: number | null;
  /** all others' wait for it */
  caused_wait_ns: number | null;
  /** how often it came last */
  last_count: number;
  /** of its calls, those that met another rank's */
  matched_count: number;
  /** those that did not */
  unmatched_count: number;
  /** of its matched calls that record a size */
  bytes: number | null;
  /** while those transferred */
  gigabytes_per_second: number | null;
  /** from its GPUs' first work to their last */
  span_ns: number | null;
  /** with any work on the GPU */
  busy_ns: number | null;
  /** in kernels that compute */
  compute_ns: number | null;
  /** in kernels that communicate */
  comm_ns: number | null;
  /** of that, under no compute */
  exposed_comm_ns: number | null;
  /** in copies */
  copy_ns: number | null;
  /** of that, under neither compute nor communication */
  exposed_copy_ns: number | null;
  /** of the span, with no work */
  idle_ns: number | null;
  /** that holds its trace */
  file: string;
}

/** one step of one rank */
export interface RankStep {
  /** that ran it */
  rank: number;
  /** its number */
  step: number | null;
  /** on the lowest rank's clock */
  start_ns: number;
  /** on the host */
  duration_ns: number;
  /** after the first rank entered the step */
  late_ns: number | null;
  /** for the last rank to come */
  wait_ns: number | null;
  /** all others' wait for it */
  caused_wait_ns: number | null;
}

/** the collectives of one name in one group */
export interface RankOperation {
  /** of the operation */
  name: string;
  /** as recorded, or else a stream or a pair of ranks */
  group: string;
  /** of collectives or messages */
  count: number;
  /** the sum of their mean waits */
  wait_ns: number;
  /** the sum of their mean transfers */
  transfer_ns: number;
  /** of those that record a size */
  bytes: number | null;
  /** while those transferred */
  gigabytes_per_second: number | null;
  /** on each link */
  bus_gigabytes_per_second: number | null;
}

/** calls of several ranks that met */
export interface Collective {
  /** of the operation */
  name: string;
  /** as recorded, or else a stream */
  group: string;
  /** that launched it */
  step: number | null;
  /** when the first rank came */
  start_ns: number;
  /** when the last rank left */
  end_ns: number;
  /** the last to come */
  last_rank: number;
  /** the mean of the other ranks */
  wait_ns: number;
  /** the mean of all ranks */
  transfer_ns: number;
  /** the largest size that a rank records */
  bytes: number | null;
  /** of those matched to it */
  rank_count: number;
}

/** the critical path of one step */
export interface Path extends PathStep {
  /** what the path may have missed; may be empty */
  caveats: string;
  /** longest first */
  rows: PathRow[];
  /** rows left out by --top */
  omitted_rows: number;
  /** all of them, unless one was chosen */
  steps: PathStep[];
  /** in order of time */
  segments: PathSegment[];
}

/** a step on all its ranks */
export interface PathStep {
  /** null for a whole trace or a build */
  step: number | null;
  /** on the first rank to begin it */
  start_ns: number;
  /** the sum of its four parts */
  length_ns: number;
  /** until the last host left it */
  host_length_ns: number | null;
  /** of the path, on a thread */
  host_ns: number;
  /** in a device's work other than communication */
  kernel_ns: number;
  /** in collectives and messages */
  comm_ns: number;
  /** in latencies, and in what was not recorded */
  wait_ns: number;
}

/** the path's time in one name and part */
export interface PathRow {
  /** of spans, or a cause in brackets */
  name: string;
  /** what kind of time it is */
  part: "host" | "kernel" | "communication" | "waiting";
  /** on the path */
  time_ns: number;
  /** of the path */
  share: number;
  /** that make it up */
  segment_count: number;
}

/** a stretch of the path in one span */
export interface PathSegment {
  /** where the one before ends */
  start_ns: number;
  /** on the path */
  duration_ns: number;
  /** what kind of time it is */
  part: "host" | "kernel" | "communication" | "waiting";
  /** of the innermost span, or a cause */
  name: string;
  /** if its trace records one */
  rank: number | null;
  /** the thread or stream */
  track: string;
}

/** with --what-if, the steps replayed with changes */
export interface WhatIf {
  /** of those in the means; null for a whole trace */
  first_step: number | null;
  /** in the means */
  step_count: number;
  /** the mean step as it was */
  recorded_ns: number;
  /** the mean step with the changes */
  length_ns: number;
  /** their difference; negative for a loss */
  saving_ns: number;
  /** the largest part of the new path */
  bound: "host" | "kernel" | "communication" | "waiting";
  /** of the new path, on a thread */
  host_ns: number;
  /** in a device's work other than communication */
  kernel_ns: number;
  /** in collectives and messages */
  comm_ns: number;
  /** in latencies, and in what was not recorded */
  wait_ns: number;
  /** what the replay may have missed; may be empty */
  caveats: string;
  /** in the order given */
  changes: PathChange[];
  /** of the new path in a mean step, longest first */
  rows: PathRow[];
  /** rows left out by --top */
  omitted_rows: number;
}

/** one --what-if */
export interface PathChange {
  /** as it was given */
  target: string;
  /** for the length of all that it names */
  factor: number;
  /** that it names, as recorded in a step of one rank */
  host_ns: number;
  /** the same, of a device's work and of transfers */
  work_ns: number;
  /** the same, of the host's waits; only a factor of 0 changes them */
  wait_ns: number;
}

/** what changed */
export interface Diff {
  /** on all the rows together */
  verdict: "inconclusive" | "same" | "slower" | "faster";
  /** its decision, with --fail-over */
  gate: "passed" | "failed" | "undecided" | null;
  /** the slowdown that the gate allows */
  fail_over_share: number | null;
  /** the change that the verdict rests on */
  headline: string;
  /** the spans behind it; may be empty */
  explanation: string;
  /** why there is no verdict, if there is none */
  reasons: DiffReason[];
  /** what the noise is known from */
  samples: "none" | "runs";
  /** with which all intervals hold together */
  confidence: number | null;
  /** how the figures were found */
  method: string;
  /** what the rows are of */
  group: "name" | "op" | "module" | "instance" | "function" | "phase" | "kind";
  /** the runs before the change */
  before: DiffRun[];
  /** the runs after it */
  after: DiffRun[];
  /** the first is the whole */
  totals: DiffRow[];
  /** if every run records it */
  memory: DiffMemory | null;
  /** those beyond noise first, then by change */
  rows: DiffRow[];
  /** rows left out by --top */
  omitted_rows: number;
}

/** why there is no verdict */
export interface DiffReason {
  /** its name, which never changes */
  code: string;
  /** what stands in the way */
  message: string;
  /** what to do about it */
  remedy: string;
}

/** a run that was compared */
export interface DiffRun {
  /** as it was given */
  path: string;
  /** of its first source */
  format: string;
  /** complete, partial or invalid */
  level: string;
  /** of steps or frames that were measured */
  step_count: number;
}

/** a total or a span name, before and after */
export interface DiffRow {
  /** of the total, the owner, or the spans less their counters */
  name: string;
  /** what the name is of */
  kind: "span" | "total";
  /** where it ran */
  side: "host" | "device";
  /** what the figures are for each of */
  per: "run" | "step" | "frame" | "run_outside_steps";
  /** the median of the runs before */
  before_ns: number;
  /** the median of the runs after */
  after_ns: number;
  /** after less before */
  change_ns: number;
  /** the least that the change may be */
  change_low_ns: number | null;
  /** the most that it may be */
  change_high_ns: number | null;
  /** of the median before */
  change_share: number | null;
  /** on this row alone */
  verdict: "inconclusive" | "same" | "slower" | "faster";
  /** its larger median over the whole before */
  share_of_whole: number;
  /** it is slower by more than --fail-over */
  fails_gate: boolean;
  /** the median number of calls */
  before_count: number | null;
  /** the same after */
  after_count: number | null;
  /** how their number changed */
  calls: "same" | "new" | "gone" | "more" | "fewer" | null;
  /** the deepest span that explains the change */
  explained_by: string | null;
  /** how much of the change */
  explained_share: number | null;
  /** of an operator's inputs, with --shapes */
  shapes: string | null;
  /** one for each run before */
  before_samples_ns: Array<number>;
  /** one for each run after */
  after_samples_ns: Array<number>;
}

/** peak memory, before and after */
export interface DiffMemory {
  /** of the total */
  name: string;
  /** the median of the runs before */
  before_bytes: number;
  /** the median of the runs after */
  after_bytes: number;
  /** after less before */
  change_bytes: number;
  /** the least that the change may be */
  change_low_bytes: number | null;
  /** the most that it may be */
  change_high_bytes: number | null;
  /** of the median before */
  change_share: number | null;
  /** it never fails the gate */
  verdict: "inconclusive" | "same" | "larger" | "smaller";
  /** one for each run before */
  before_samples_bytes: Array<number>;
  /** one for each run after */
  after_samples_bytes: Array<number>;
}

/** what the Build view shows */
export interface BuildSection {
  /** for the traces of a build */
  build: Build | null;
}

/** where the findings lead */
export interface FindingExamples {
  /** in the order of the findings */
  examples: FindingExample[];
}

/** where to see a finding */
export interface FindingExample {
  /** unless it has none, or the report leaves that out */
  event: number | null;
  /** of that span, or else of the finding */
  start_ns: number | null;
  /** of the same */
  end_ns: number | null;
}

/** what the GPU view shows */
export interface GpuSection extends Devices {
  /** for the pictures */
  owners: OwnerPictures;
  /** one for each of those devices */
  peaks: DevicePeaks[];
  /** the most time first */
  collectives: DeviceCollective[];
  /** by name */
  kernels: GpuGrouping;
  /** by the operator that launched it */
  operators: GpuGrouping;
  /** by that and its inputs' shapes */
  shapes: GpuGrouping;
  /** by its module's class; empty if no work has one, as are the next */
  modules: GpuGrouping;
  /** by that module's place */
  instances: GpuGrouping;
  /** by the user's function */
  functions: GpuGrouping;
  /** by what it computes */
  kinds: GpuGrouping;
  /** by the part of the step */
  phases: GpuGrouping;
  /** by annotation */
  annotations: GpuGrouping;
}

/** GPU time by kind and module */
export interface OwnerPictures {
  /** their names */
  phases: Array<string>;
  /** the most time first */
  kinds: OwnerTimes[];
  /** without the modules inside each */
  instances: OwnerTimes[];
  /** beyond those that a page holds */
  omitted_instances: number;
}

/** the GPU time of one owner */
export interface OwnerTimes {
  /** a kind, or a module's place; empty outside any module */
  label: string;
  /** of pieces of work */
  count: number;
  /** in the order of `phases` */
  phase_ns: Array<number>;
  /** its longest work */
  event: number | null;
  /** of that work */
  longest_ns: number;
}

/** one way to group the work */
export interface GpuGrouping {
  /** rows beyond those that a page holds */
  omitted: number;
  /** the most time first */
  rows: GpuPageRow[];
}

/** a group of GPU work, with its plots */
export interface GpuPageRow extends GpuRow, Partial<SeriesPlot> {
  /** of its durations on the device */
  histogram: Array<number>;
  /** its longest work, or the owner of that */
  event: number | null;
}

/** an annotation's values */
export interface SeriesPlot {
  /** that recorded the series */
  context: number;
  /** the highest of each run of its values */
  points: Array<number>;
}

/** what the Frames view shows */
export interface FramesSection extends FrameFigures {
  /** a frame is known by its position in these */
  columns: FrameColumns;
  /** of the bad verdicts; the page can say the others' itself */
  reasons: Array<Array<string | number | boolean>>;
}

/** every frame */
export interface FrameColumns {
  /** its number */
  frame: Array<number>;
  /** from the trace's start */
  start_ns: Array<number>;
  /** the frame itself */
  core_ns: Array<number | null>;
  /** core and render */
  work_ns: Array<number | null>;
  /** since the frame before ended */
  gap_ns: Array<number>;
  /** the first that holds */
  verdict: Array<"late" | "blocked" | "slow" | "waited" | "wasted" | "burn" | "fine" | null>;
}

/** memory over time */
export interface MemoryPlots {
  /** from allocations */
  logical: LogicalPlot[];
  /** from samples */
  physical: PhysicalPlot[];
}

/** an allocator over time */
export interface LogicalPlot extends MemoryDevice, MemoryCurve {
  /** time, live bytes, and each category's */
  points: Array<Array<number>>;
}

/** a device's samples */
export interface PhysicalPlot extends PhysicalDevice {
  /** time, and bytes used and reserved, which may be null */
  points: Array<Array<number | null>>;
}

/** what was live at the peak */
export interface PeakSection extends MemoryPeak {
  /** of the allocations that were live then */
  count: number;
  /** the largest of them */
  rows: PeakBlock[];
}

/** an allocation at the peak */
export interface PeakBlock extends MemoryBlock {
  /** that allocated it */
  event: number | null;
}

/** an allocation */
export interface PageAllocation {
  /** or empty */
  category: string;
  /** or empty */
  name: string;
  /** that allocated it, or empty */
  span: string;
  /** its index among the logical plots */
  device: number;
  /** its size */
  bytes: number;
  /** when it was allocated */
  start: number;
  /** up to its free, or the trace's end */
  lifetime: number;
  /** before the trace ended */
  freed: boolean;
  /** live at its device's peak */
  at_peak: boolean;
  /** that allocated it */
  event: number | null;
}

/** what was measured */
export interface ValuesSection {
  /** and gauges */
  counters: SeriesList;
  /** by label */
  scalar_series: SeriesList;
  /** one by one */
  scalars: ScalarList;
  /** one by one */
  tensor_statistics: StatisticsList;
  /** of gradients */
  families: FamilyList;
  /** one by one */
  gradients: GradientList;
  /** as reported */
  nsight_totals: TotalList;
  /** matched to spans by name */
  nvtx_ranges: RangeList;
}

/** a table of the view */
export interface SeriesList {
  /** for want of room */
  omitted: number;
  /** as the command lists them */
  rows: SketchedSeries[];
}

/** a series and its shape */
export interface SketchedSeries extends ValueSeries {
  /** the highest of each run of values */
  points: Array<number | null>;
}

/** a table of the view */
export interface ScalarList {
  /** for want of room */
  omitted: number;
  /** as the command lists them */
  rows: LinkedScalar[];
}

/** a row and its span */
export interface LinkedScalar extends ValueScalar {
  /** that it belongs to */
  event: number | null;
}

/** a table of the view */
export interface StatisticsList {
  /** for want of room */
  omitted: number;
  /** as the command lists them */
  rows: LinkedStatistics[];
}

/** a row and its span */
export interface LinkedStatistics extends ValueStatistics {
  /** that it belongs to */
  event: number | null;
}

/** a table of the view */
export interface FamilyList {
  /** for want of room */
  omitted: number;
  /** as the command lists them */
  rows: ValueFamily[];
}

/** a table of the view */
export interface GradientList {
  /** for want of room */
  omitted: number;
  /** as the command lists them */
  rows: LinkedGradient[];
}

/** a row and its span */
export interface LinkedGradient extends ValueGradient {
  /** that it belongs to */
  event: number | null;
}

/** a table of the view */
export interface TotalList {
  /** for want of room */
  omitted: number;
  /** as the command lists them */
  rows: ValueTotal[];
}

/** a table of the view */
export interface RangeList {
  /** for want of room */
  omitted: number;
  /** as the command lists them */
  rows: LinkedRange[];
}

/** a row and its span */
export interface LinkedRange extends RangeMatch {
  /** that it belongs to */
  event: number | null;
}

/** the totals of a thread trace */
export interface WavesSection extends WaveEngines {
  /** in the order of their files */
  dispatches: DispatchSummary[];
}

/** the paths that the page draws */
export interface PathSection {
  /** in the trace */
  step_count: number;
  /** the typical one, and then the longest */
  steps: DrawnPath[];
}

/** the path of one step */
export interface DrawnPath extends PathStep {
  /** the longest */
  rows: DrawnPathRow[];
  /** each one's length, part and first row of its track */
  runs: Array<number>;
}

/** a row, and where to find it */
export interface DrawnPathRow extends PathRow {
  /** of its longest segment */
  longest_start_ns: number;
  /** that segment's length */
  longest_ns: number;
  /** that segment's span */
  event: number | null;
}

/** a comparison, for its view */
export interface DiffSection extends Diff {
  /** the call tree of both sides */
  paths: DiffCallPath[];
  /** the smallest, which did not fit */
  omitted_paths: number;
}

/** the spans with one path of names */
export interface DiffCallPath {
  /** the last on the path */
  name: string;
  /** where it ran */
  side: "host" | "device";
  /** an earlier row, or -1 for a root */
  parent: number;
  /** the median before, for each step if any */
  before_ns: number;
  /** the same after */
  after_ns: number;
}
