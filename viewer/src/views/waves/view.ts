import { declareView } from "../../app/view";
import { InstructionDetails } from "./details";
import { WAVES_VIEW } from "./selection";
import { Waves } from "./waves";
import "./waves.css";

declareView({
  id: WAVES_VIEW,
  title: "Waves",
  icon: "M1.5 5.5c2.2-4 4.3 4 6.5 0s4.3 4 6.5 0M1.5 10.5c2.2-4 4.3 4 6.5 0s4.3 4 6.5 0",
  component: Waves,
  details: InstructionDetails,
  isShown: (summary) => summary.listing_line_count > 0 || "unlisted_dispatches" in summary,
  needs: "Needs an AMD GPU thread trace, from rocprofv3 --att.",
});
