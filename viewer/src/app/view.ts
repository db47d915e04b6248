// What a view tells the page about itself. shell/views.ts lists them all.
import type { FunctionComponent } from "preact";
import type { Summary } from "../data/summary";
import type { IconName } from "../ui/icon";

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
