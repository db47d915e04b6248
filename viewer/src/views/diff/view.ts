import { declareView } from "../../app/view";
import { RowDetails } from "./details";
import { DiffView } from "./diff";
import "./diff.css";

declareView({
  id: "diff",
  title: "Diff",
  icon: "unfold",
  component: DiffView,
  details: RowDetails,
  isShown: (summary) => summary.has_diff,
});
