import { declareView } from "../../app/view";
import { BuildView } from "./build";

declareView({
  id: "build",
  title: "Build",
  icon: "timings",
  component: BuildView,
  isShown: (summary) => summary.build !== null,
  needs: "Needs clang's -ftime-trace files, rustc's profiles or a Ninja log.",
});
