import { FIRST_VIEW } from "../../app/state";
import { declareView } from "../../app/view";
import { Overview } from "./overview";
import "./overview.css";

declareView({
  id: FIRST_VIEW,
  title: "Overview",
  icon: "overview",
  component: Overview,
});
