// What a view tells the page about itself, in its folder's view.ts. That file also imports the
// view's style sheet, and only shell/views.ts imports it.
import type { FunctionComponent } from "preact";
import type { Summary } from "../data/summary";
import type { IconName } from "../ui/icon";

export interface View {
  id: string;
  /** The question whose answer it shows, if that is not called `id`. Findings lead here by it. */
  question?: string;
  title: string;
  icon: IconName;
  component: FunctionComponent;
  /** Describes a selection of the kind "item" that names this view. */
  details?: FunctionComponent<{ id: string }>;
  /** A selected span is described as a node of the execution graph, with its memory and tensors. */
  describesNodes?: boolean;
  /** Whether the view has a tab for this trace. Without it, it always has. */
  isShown?(summary: Summary): boolean;
  /** What the Overview says while there is no tab, if another recording could give one. */
  needs?: string;
}

export const VIEWS: View[] = [];

export function declareView(view: View) {
  VIEWS.push(view);
}

export const WITH_SPANS = {
  isShown: (summary: Summary) => summary.span_count > 0,
  needs: "Needs spans: events with a duration, or with a beginning and an end.",
};
