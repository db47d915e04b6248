import { declareView, WITH_SPANS } from "../../app/view";
import { Boxes } from "./boxes";
import "./boxes.css";

declareView({
  id: "boxes",
  title: "Boxes",
  icon: "M2 2.5h12v11H2zM8.5 2.5v11M8.5 9H14",
  component: Boxes,
  ...WITH_SPANS,
});
