import { declareView } from "../../app/view";
import { Path } from "./path";

declareView({
  id: "path",
  title: "Path",
  icon: "arrows",
  component: Path,
  isShown: (summary) => summary.has_path,
  needs: "Needs kernels, copies or collectives, to follow a critical path through.",
});
