import { declareView } from "../../app/view";
import { Ranks } from "./ranks";
import "./ranks.css";

declareView({
  id: "ranks",
  title: "Ranks",
  icon: "overview",
  component: Ranks,
  isShown: (summary) => summary.has_ranks,
  needs: "Needs a trace of each rank, with their collectives.",
});
