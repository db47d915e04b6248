// `weft gpu` on the 1 GB trace, and on a million GPU zones.
import { closeSync, openSync, statSync, writeSync } from "node:fs";
import { made, pytorchTrace, WEFT } from "../inputs.mjs";
import { measure, megabytes, printTimes } from "../measure.mjs";

const ZONES = 1_000_000;
const GROUPS = ["op", "module", "instance", "function", "phase", "kind", "module,phase"];

/** As that library's recorder writes them: every query has an id of its own. */
function writeZones(path) {
  const file = openSync(path, "w");
  let sequence = 0;
  const line = (kind, time, rest) =>
    `{"schema":"tracy.event/v0","v":0,"seq":${++sequence},"kind":"${kind}","time_ns":${time},"thread":7${rest}}\n`;
  let lines = line("start", 1, "") + line("gpu.context", 2, ',"gpu_context":1,"gpu_time":0');
  for (let zone = 1; zone <= ZONES; zone++) {
    const time = zone * 1000;
    const query = (end) => `,"gpu_context":1,"gpu_query":${2 * zone + end}`;
    lines += line("gpu.zone.begin", time, `,"name":"pass ${zone % 40}"${query(0)}`);
    lines += line("gpu.zone.end", time + 50, query(1));
    lines += line("gpu.time", time + 60, `${query(0)},"gpu_time":${time + 100}`);
    lines += line("gpu.time", time + 70, `${query(1)},"gpu_time":${time + 200 + (zone % 701)}`);
    if (zone % 1000 === 0) {
      writeSync(file, lines);
      lines = "";
    }
  }
  writeSync(file, line("stop", (ZONES + 1) * 1000, ""));
  closeSync(file);
}

export function run() {
  const trace = pytorchTrace(1000);
  printTimes(
    "The GPU's side of the 1 GB trace",
    measure([
      { name: "`weft top`", command: [WEFT, "top", trace] },
      { name: "`weft gpu`", command: [WEFT, "gpu", trace] },
      ...GROUPS.map((group) => ({
        name: `\`weft gpu --group ${group}\``,
        command: [WEFT, "gpu", "--group", group, trace],
      })),
    ]),
  );
  const zones = made("zones.jsonl", writeZones);
  printTimes(
    `A million GPU zones in ${megabytes(statSync(zones).size)} MB of JSONL`,
    measure([
      { name: "`wc -l`", command: ["wc", "-l", zones] },
      { name: "`weft gpu`", command: [WEFT, "gpu", zones] },
      { name: "`weft gpu --format logfmt`", command: [WEFT, "gpu", "--format", "logfmt", zones] },
    ]),
  );
}
