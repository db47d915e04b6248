import { declareView } from "../../app/view";
import { Gpu } from "./gpu";
import "./gpu.css";

declareView({
  id: "gpu",
  title: "GPU",
  icon: "gpu",
  component: Gpu,
  isShown: (summary) => summary.devices.length + summary.gpu_context_count > 0,
  needs: "Needs kernels, copies or GPU zones.",
});
