import type { View } from "../../app/views";
import { RowDetails } from "./details";
import { DiffView } from "./diff";

export const DIFF_VIEWS: View[] = [
  {
    id: "diff",
    title: "Diff",
    icon: "unfold",
    component: DiffView,
    details: RowDetails,
    evidence: { isIn: (summary) => summary.has_diff },
  },
];
