import { declareView } from "../../app/view";
import { Frames } from "./frames";
import "./frames.css";

declareView({
  id: "frames",
  title: "Frames",
  icon: "M3 13.5v-5M6.33 13.5v-11M9.67 13.5v-4M13 13.5v-5M1.5 6h13",
  component: Frames,
  isShown: (summary) => summary.frame_count > 0,
  needs: "Needs frames or steps. Name the span that is a frame with --frame-span.",
});
