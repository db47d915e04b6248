// Generated from the descriptions in src/ by `make format`. Do not edit.

/** What follows the `Heading` in each question's JSON. */
export interface Answers {
  "tree": Tree;
  "diff": Diff;
}

/** What `useSection` gives for each name. */
export interface Sections {
}

/** Which sections a report has, of those that it may lack. */
export interface Offers {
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
  level: string;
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
