// The report's views, in the order of their tabs. A new view is a folder and an entry here.

import { FIRST_VIEW } from "../app/state";
import type { View } from "../app/view";
import type { Summary } from "../data/summary";
import { Boxes } from "../views/boxes/boxes";
import { BuildView } from "../views/build/build";
import { RowDetails } from "../views/diff/details";
import { DiffView } from "../views/diff/diff";
import { FlameGraph } from "../views/flame/flame-graph";
import { Frames } from "../views/frames/frames";
import { Gpu } from "../views/gpu/gpu";
import { NodeDetails } from "../views/graph/details";
import { ExecutionGraph } from "../views/graph/graph";
import { GRAPH_VIEW } from "../views/graph/labels";
import { Measurements } from "../views/measurements/measurements";
import { Memory } from "../views/memory/memory";
import { Overview } from "../views/overview/overview";
import { Path } from "../views/path/path";
import { Ranks } from "../views/ranks/ranks";
import { Timeline } from "../views/timeline/timeline";
import { Timings } from "../views/timings/timings";
import { InstructionDetails } from "../views/waves/details";
import { WAVES_VIEW } from "../views/waves/selection";
import { Waves } from "../views/waves/waves";

const SPANS = {
  isIn: (summary: Summary) => summary.span_count > 0,
  needs: "Needs spans: events with a duration, or with a beginning and an end.",
};

const EVENTS = {
  isIn: (summary: Summary) =>
    summary.span_count + summary.instant_count + summary.counter_count > 0,
  needs: "Needs spans, instants or counters.",
};

const GPU_WORK = {
  isIn: (summary: Summary) => summary.devices.length + summary.gpu_context_count > 0,
  needs: "Needs kernels, copies or GPU zones.",
};

const FRAMES = {
  isIn: (summary: Summary) => summary.frame_count > 0,
  needs: "Needs frames or steps. Name the span that is a frame with --frame-span.",
};

const BUILD = {
  isIn: (summary: Summary) => summary.build !== null,
  needs: "Needs clang's -ftime-trace files, rustc's profiles or a Ninja log.",
};

export const VIEWS: View[] = [
  {
    id: "diff",
    title: "Diff",
    icon: "unfold",
    component: DiffView,
    details: RowDetails,
    evidence: { isIn: (summary) => summary.has_diff },
  },
  { id: FIRST_VIEW, title: "Overview", icon: "overview", component: Overview },
  { id: "timeline", title: "Timeline", icon: "timeline", component: Timeline, evidence: EVENTS },
  { id: "flame", title: "Flame graph", icon: "flame", component: FlameGraph, evidence: SPANS },
  { id: "timings", title: "Timings", icon: "timings", component: Timings, evidence: SPANS },
  { id: "boxes", title: "Boxes", icon: "boxes", component: Boxes, evidence: SPANS },
  { id: "gpu", title: "GPU", icon: "gpu", component: Gpu, evidence: GPU_WORK },
  { id: "frames", title: "Frames", icon: "frames", component: Frames, evidence: FRAMES },
  { id: "build", title: "Build", icon: "timings", component: BuildView, evidence: BUILD },
  {
    id: GRAPH_VIEW,
    title: "Execution graph",
    icon: "graph",
    component: ExecutionGraph,
    details: NodeDetails,
    evidence: {
      isIn: ({ coverage, has_graph }) => has_graph && coverage.host_time.level !== "unavailable",
      needs:
        "Needs spans on the host: all of them, and at most 10 million. weft convert cuts a larger trace.",
    },
  },
  {
    id: "memory",
    title: "Memory",
    icon: "memory",
    component: Memory,
    evidence: {
      isIn: ({ evidence_counts: counts }) => counts.allocation_events + counts.memory_samples > 0,
      needs: "Needs allocations, or samples of physical memory.",
    },
  },
  {
    id: "measurements",
    title: "Measurements",
    icon: "measurements",
    component: Measurements,
    evidence: {
      isIn: ({ evidence_counts: counts, counter_count: counters }) =>
        counters +
          counts.observations +
          counts.gradients +
          counts.gradient_families +
          counts.reported_totals >
        0,
      needs: "Needs counters, scalars, tensor statistics or gradients.",
    },
  },
  {
    id: WAVES_VIEW,
    title: "Waves",
    icon: "waves",
    component: Waves,
    details: InstructionDetails,
    evidence: {
      // A capture in which no wave was traced may have no listing either.
      isIn: ({ listing_line_count, sources }) =>
        listing_line_count > 0 || sources.some(({ format }) => format.startsWith("AMD thread")),
      needs: "Needs an AMD GPU thread trace, from rocprofv3 --att.",
    },
  },
  {
    id: "ranks",
    title: "Ranks",
    icon: "overview",
    component: Ranks,
    evidence: {
      isIn: (summary) => summary.has_ranks,
      needs: "Needs a trace of each rank, with their collectives.",
    },
  },
  {
    id: "path",
    title: "Path",
    icon: "arrows",
    component: Path,
    evidence: {
      isIn: (summary) => summary.has_path,
      needs: "Needs kernels, copies or collectives, to follow a critical path through.",
    },
  },
];
