import { declareView } from "../../app/view";
import { NodeDetails } from "./details";
import { ExecutionGraph } from "./graph";
import { GRAPH_VIEW } from "./labels";
import "./graph.css";

declareView({
  id: GRAPH_VIEW,
  title: "Execution graph",
  icon: "graph",
  component: ExecutionGraph,
  details: NodeDetails,
  describesNodes: true,
  isShown: ({ coverage, has_graph }) => has_graph && coverage.host_time.level !== "unavailable",
  needs:
    "Needs spans on the host: all of them, and at most 10 million. weft convert cuts a larger trace.",
});
