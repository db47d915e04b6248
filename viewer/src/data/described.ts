// Generated from the descriptions in src/ by `make format`. Do not edit.

/** What follows the `Heading` in each question's JSON. */
export interface Answers {
  "summary": Summary;
  "check": Check;
  "top": Top;
  "tree": Tree;
  "ranks": Ranks;
  "path": Path;
  "diff": Diff;
}

/** What `useSection` gives for each name. */
export interface Sections {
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
  /** of the sources, or `several formats` */
  format: string;
  /** of all sources, after decompression */
  bytes: number;
  /** of times and durations: ns or instructions */
  unit: string;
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
  /** summed over the Ninja logs */
  elapsed_ns: number | null;
  /** the slowest first, as in the next four */
  units: BuildUnit[];
  /** that were parsed */
  headers: BuildCost[];
  /** that were instantiated */
  templates: BuildCost[];
  /** that were generated and optimised */
  functions: BuildCost[];
  /** that Ninja ran */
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
  /** over all units */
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
  /** a sentence with its figures */
  message: string;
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
  /** where it ran */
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
  /** of the total, or of the spans less their counters */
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
