import { declareView } from "../../app/view";
import { Memory } from "./memory";
import "./memory.css";

declareView({
  id: "memory",
  title: "Memory",
  icon: "M1.5 13.5v-4H5v-7h4V7h3v3.5h2.5v3z",
  component: Memory,
  describesNodes: true,
  isShown: ({ evidence_counts: counts }) => counts.allocation_events + counts.memory_samples > 0,
  needs: "Needs allocations, or samples of physical memory.",
});
