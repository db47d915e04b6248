import { declareView } from "../../app/view";
import { Timeline } from "./timeline";
import "./timeline.css";

declareView({
  id: "timeline",
  title: "Timeline",
  icon: "timeline",
  component: Timeline,
  isShown: (summary) => summary.span_count + summary.instant_count + summary.counter_count > 0,
  needs: "Needs spans, instants or counters.",
});
