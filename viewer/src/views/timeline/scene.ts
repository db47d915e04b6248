import type { Scale } from "../../app/window";
import type { Catalog } from "../../data/catalog";
import type { EventDetails } from "../../data/source";
import type { SpanStyle } from "../../ui/boxes";
import type { Lane, RowPlace } from "./lanes";
import type { ShownPath } from "./path";
import type { Ticks } from "./ticks";
import type { Contents } from "./use-contents";

/** All that decides one picture of the timeline, and so what lies under the pointer. */
export interface Scene extends Contents {
  catalog: Catalog;
  lanes: Lane[];
  scale: Scale;
  ticks: Ticks;
  scrollTop: number;
  selected: EventDetails | null;
  path: ShownPath | null;
  styleOf(label: number): SpanStyle;
  placeOf(row: number): RowPlace | null;
}
