// Writes reports with the real program.
import { join } from "node:path";
import { text, writeFolder } from "../cli/weft.mjs";

/** Takes a trace in any form that weft.mjs does. */
export function writeReport(trace, ...options) {
  const path = join(writeFolder(), "report.html");
  text("view", trace, "-o", path, ...options);
  return path;
}
