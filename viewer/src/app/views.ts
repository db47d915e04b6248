// The report's views, in the order of their tabs. A new view is a folder and an entry here.
import type { FunctionComponent } from "preact";
import type { Summary } from "../data/summary";
import type { IconName } from "../ui/icon";
import { Boxes } from "../views/boxes/boxes";
import { BuildView } from "../views/build/build";
import { DIFF_VIEWS } from "../views/diff/views";
import { EVIDENCE_VIEWS } from "../views/evidence/views";
import { FlameGraph } from "../views/flame/flame-graph";
import { Frames } from "../views/frames/frames";
import { Gpu } from "../views/gpu/gpu";
import { Overview } from "../views/overview/overview";
import { RANKS_VIEWS } from "../views/ranks/views";
import { Timeline } from "../views/timeline/timeline";
import { Timings } from "../views/timings/timings";
import { WAVES_VIEWS } from "../views/waves/views";
import { FIRST_VIEW } from "./state";

export interface View {
  id: string;
  title: string;
  icon: IconName;
  component: FunctionComponent;
  /** Describes a selection of the kind "item" that names this view. */
  details?: FunctionComponent<{ id: string }>;
  /** Without it, the view has no tab. The Overview says what it needs, if a recording could give it. */
  evidence?: { isIn(summary: Summary): boolean; needs?: string };
}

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
  ...DIFF_VIEWS,
  { id: FIRST_VIEW, title: "Overview", icon: "overview", component: Overview },
  { id: "timeline", title: "Timeline", icon: "timeline", component: Timeline, evidence: EVENTS },
  { id: "flame", title: "Flame graph", icon: "flame", component: FlameGraph, evidence: SPANS },
  { id: "timings", title: "Timings", icon: "timings", component: Timings, evidence: SPANS },
  { id: "boxes", title: "Boxes", icon: "boxes", component: Boxes, evidence: SPANS },
  { id: "gpu", title: "GPU", icon: "gpu", component: Gpu, evidence: GPU_WORK },
  { id: "frames", title: "Frames", icon: "frames", component: Frames, evidence: FRAMES },
  { id: "build", title: "Build", icon: "timings", component: BuildView, evidence: BUILD },
  ...EVIDENCE_VIEWS,
  ...WAVES_VIEWS,
  ...RANKS_VIEWS,
];
