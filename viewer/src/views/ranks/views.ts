import type { View } from "../../app/views";
import { Path } from "./path";
import { Ranks } from "./ranks";

export const RANKS_VIEWS: View[] = [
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
