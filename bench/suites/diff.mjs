// How often the gate is wrong, on made-up runs whose truth is known, and what a comparison costs.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { FIFTY_SPANS, NOISES, runOf, seeded } from "../../tests/cli/runs.mjs";
import { pytorchTrace, WEFT } from "../inputs.mjs";
import { measure, printTable, printTimes } from "../measure.mjs";

const TRIALS = Number(process.env.TRIALS ?? 1000);
const CASES = [
  ...Object.keys(NOISES).map((noise) => [noise, 7]),
  ["outlying spans", 10],
  ["normal", 5],
];

function compare(folder, random, [noise, runCount], after) {
  const paths = [FIFTY_SPANS, after].map((durations, side) =>
    Array.from({ length: runCount }, (_, index) => {
      const path = join(folder, `${side}-${index}.json`);
      writeFileSync(path, JSON.stringify(runOf(durations, NOISES[noise](random))));
      return path;
    }),
  );
  const words = ["diff", "--before", ...paths[0], "--after", ...paths[1], "--fail-over=5%"];
  const { status, stdout } = spawnSync(WEFT, [...words, "--format=json", "--all", "--jobs=1"]);
  return { status, ...JSON.parse(stdout) };
}

function countErrors(folder, one, seed) {
  const random = seeded(seed);
  const counts = { failed: 0, flagged: 0, undecided: 0, plain: 0, caught: 0, covered: 0 };
  for (let trial = 0; trial < TRIALS; trial++) {
    const equal = compare(folder, random, one, FIFTY_SPANS);
    counts.failed += equal.status === 1;
    counts.undecided += equal.status === 3;
    counts.flagged += [...equal.totals, ...equal.rows].some(({ verdict }) =>
      ["slower", "faster"].includes(verdict),
    );
    counts.plain += equal.rows.some((row) => row.change_share > 0.05);

    const slowed = `span${trial % 50}`;
    const after = { ...FIFTY_SPANS, [slowed]: FIFTY_SPANS[slowed] * 1.15 };
    const { status, rows } = compare(folder, random, one, after);
    counts.caught += status === 1 && rows.find((row) => row.name === slowed).fails_gate;
    counts.covered += rows
      .filter(({ name }) => name in after)
      .every(({ name, change_low_ns, change_high_ns }) => {
        const truth = (after[name] - FIFTY_SPANS[name]) * 1000;
        return change_low_ns <= truth && truth <= (change_high_ns ?? Infinity);
      });
  }
  return Object.values(counts).map((count) => `${((100 * count) / TRIALS).toFixed(1)}%`);
}

function measureErrors() {
  const folder = mkdtempSync(join(tmpdir(), "weft-diff-"));
  const rows = CASES.map((one, seed) => [...one, ...countErrors(folder, one, seed)]);
  rmSync(folder, { recursive: true });
  const onEqualRuns = ["Gate fails", "Any row flagged", "Undecided", "Medians alone fail"];
  printTable(
    `--fail-over 5% on 50 spans with 3% noise: ${TRIALS} trials equal, and ${TRIALS} with one 15% slower`,
    ["Noise", "Runs a side", ...onEqualRuns, "Regression caught", "All intervals hold"],
    rows,
  );
}

export function run() {
  measureErrors();
  const trace = pytorchTrace(1000);
  const five = Array(5).fill(trace);
  const cases = [
    { name: "weft top, one run", command: [WEFT, "top", trace] },
    { name: "weft diff, two runs", command: [WEFT, "diff", trace, trace] },
    {
      name: "weft diff, ten runs",
      command: [WEFT, "diff", "--before", ...five, "--after", ...five],
    },
  ];
  printTimes("Comparing runs of 1 GB each", measure(cases, 2));
}
