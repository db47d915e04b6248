// The report's views, in the order of their tabs. Each declares itself as it is imported.
import "../views/diff/view";
import "../views/overview/view";
import "../views/timeline/view";
import "../views/flame/view";
import "../views/timings/view";
import "../views/boxes/view";
import "../views/gpu/view";
import "../views/frames/view";
import "../views/build/view";
import "../views/graph/view";
import "../views/memory/view";
import "../views/measurements/view";
import "../views/waves/view";
import "../views/ranks/view";
import "../views/path/view";

export { VIEWS } from "../app/view";
