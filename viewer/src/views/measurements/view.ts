import { declareView } from "../../app/view";
import { Measurements } from "./measurements";
import "./measurements.css";

declareView({
  id: "measurements",
  question: "values",
  title: "Measurements",
  icon: "M2 2.5v11h12M4.5 10l3-3.5 2.25 2L13.5 4",
  component: Measurements,
  describesNodes: true,
  isShown: ({ evidence_counts: counts, counter_count: counters }) =>
    counters +
      counts.observations +
      counts.gradients +
      counts.gradient_families +
      counts.reported_totals >
    0,
  needs: "Needs counters, scalars, tensor statistics or gradients.",
});
