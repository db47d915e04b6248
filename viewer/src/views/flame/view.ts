import { declareView, WITH_SPANS } from "../../app/view";
import { FlameGraph } from "./flame-graph";

declareView({
  id: "flame",
  question: "tree",
  title: "Flame graph",
  icon: "M2.5 3.5h11M2.5 8h4.5M10 8h2M2.5 12.5h2",
  component: FlameGraph,
  ...WITH_SPANS,
});
