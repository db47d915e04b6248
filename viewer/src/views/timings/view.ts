import { declareView, WITH_SPANS } from "../../app/view";
import { Timings } from "./timings";

declareView({
  id: "timings",
  title: "Timings",
  icon: "timings",
  component: Timings,
  ...WITH_SPANS,
});
