// The columns of each table of measurements.

import type {
  Evidence,
  LinkedGradient,
  LinkedRange,
  LinkedScalar,
  LinkedStatistics,
  SketchedSeries,
  ValueFamily,
  ValueTotal,
} from "../../data/described";
import {
  type Column,
  countColumn,
  durationColumn,
  numberColumn,
  textColumn,
} from "../../ui/data-table";
import { capitalized, formatCount, formatNumber } from "../../ui/format";
import { Level } from "../../ui/level";
import { formatValue, Sparkline } from "./series";

/** A row that leads to a span. */
export type Placed = Partial<Pick<LinkedScalar, "span" | "event">>;

export const inWords = (code: string) =>
  capitalized(
    code
      .replace("non_finite", "non-finite")
      .replaceAll("_", " ")
      .replace(/\b[cg]pu\b/, (unit) => unit.toUpperCase()),
  );

/** A word with an icon, so that its colour is never all that tells it. */
function verdictColumn<Row>(
  title: string,
  explanation: string,
  judge: (row: Row) => [Evidence["level"], string],
): Column<Row> {
  return {
    ...textColumn<Row>(title, explanation, (row) => judge(row)[1]),
    id: "judgement",
    show(row) {
      const [level, text] = judge(row);
      return <Level level={level} text={text} />;
    },
  };
}

const spanColumn = <Row extends Placed>() =>
  textColumn<Row>("Recorded in", "The span that recorded it", (row) => row.span ?? null);

const occurrenceColumn = <Row extends { occurrence: number | null }>() =>
  countColumn<Row>("Number", "Which observation of its label it is", (row) => row.occurrence);

export const SCALAR_COLUMNS: Column<LinkedScalar>[] = [
  textColumn("Label", "A repeated label is another observation", (row) => row.label),
  spanColumn(),
  occurrenceColumn(),
  durationColumn("At", "From the trace's start", (row) => row.time_ns),
  {
    ...numberColumn("Value", "As it was recorded", (row) => row.value),
    show: ({ value }) =>
      value === null ? <Level level="invalid" text="Non-finite" /> : formatNumber(value),
  },
];

export const STATISTICS_COLUMNS: Column<LinkedStatistics>[] = [
  textColumn("Label", "A repeated label is another observation", (row) => row.label),
  textColumn("Shape", "Its type and shape", (row) => `${row.dtype} ${row.shape}`),
  spanColumn(),
  occurrenceColumn(),
  {
    ...countColumn("Non-finite", "Elements that are NaN or infinite", (row) => row.non_finite),
    show: (row) =>
      row.non_finite > 0 ? (
        <Level level="invalid" text={formatCount(row.non_finite)} />
      ) : (
        (row.non_finite ?? "–")
      ),
  },
  numberColumn("Mean value", "Of its elements; a dash is unknown", (row) => row.mean),
  numberColumn("RMS", "The root of the mean square", (row) => row.rms),
  numberColumn("Abs max", "The largest magnitude", (row) => row.abs_max),
];

function expectationOf({ expectation, min_present: least, members }: ValueFamily) {
  const some = `${formatCount(least)} of ${formatCount(members)}`;
  return {
    active: `Active: at least ${some}`,
    inactive: "Inactive: none",
    data_conditional: `None, or at least ${some}`,
  }[expectation];
}

export const FAMILY_COLUMNS: Column<ValueFamily>[] = [
  textColumn("Family", "A group of parameters", (row) => row.family),
  textColumn("Expected", "How many members should have a gradient", expectationOf),
  verdictColumn("Verdict", "Of the first round that failed, or else the last", (row) => [
    row.verdict === "as_expected" ? "complete" : row.failed_rounds > 0 ? "invalid" : "partial",
    `${inWords(row.verdict)}${row.failed_rounds > 0 && row.rounds > 1 ? ` in round ${row.round}` : ""}`,
  ]),
  countColumn("Present", "Members with a gradient, in that round", (row) => row.present),
  countColumn("Zero", "Members whose gradient is 0", (row) => row.zero),
  countColumn("Missing", "Members without a gradient", (row) => row.missing),
  countColumn("Non-finite", "Members whose gradient is NaN or infinite", (row) => row.non_finite),
  countColumn("Rounds", "How often the family was recorded", (row) => row.rounds),
];

function judgeGradient({ state, unexpected }: LinkedGradient): [Evidence["level"], string] {
  if (state === "non_finite") {
    return ["invalid", inWords(state)];
  }
  return unexpected
    ? ["partial", `${inWords(state)}, unexpectedly`]
    : [state === "present" ? "complete" : "unavailable", inWords(state)];
}

export const GRADIENT_COLUMNS: Column<LinkedGradient>[] = [
  textColumn("Parameter", "Its root and key", (row) =>
    row.root ? `${row.root} / ${row.key}` : row.key,
  ),
  textColumn(
    "Family",
    "And what is expected of it",
    (row) => row.family && `${row.family}, ${inWords(row.expectation ?? "").toLowerCase()}`,
  ),
  verdictColumn("State", "And whether it was expected", judgeGradient),
  spanColumn(),
  occurrenceColumn(),
  numberColumn("Norm", "A dash is unknown, not zero", (row) => row.norm),
];

const seriesColumn = (
  title: string,
  explanation: string,
  key: "min" | "max" | "last",
): Column<SketchedSeries> => ({
  ...numberColumn(title, explanation, (row) => row[key]),
  show: (row) => (row[key] === null ? "–" : formatValue(row, row[key])),
});

export const COUNTER_COLUMNS: Column<SketchedSeries>[] = [
  textColumn("Name", "The counter or gauge", (row) => row.name),
  textColumn("Process", "Whose it is", (row) => row.process),
  {
    id: "values",
    title: "Values",
    explanation: "In order of time",
    kind: "picture",
    show: (row) => <Sparkline {...row} />,
    sortKey: (row) => row.count,
  },
  countColumn("Count", "How many values were recorded", (row) => row.count),
  seriesColumn("Lowest", "The smallest value", "min"),
  seriesColumn("Highest", "The largest value", "max"),
  seriesColumn("Latest", "The last value", "last"),
];

export const TOTAL_COLUMNS: Column<ValueTotal>[] = [
  textColumn("Name", "As Nsight Systems gives it", (row) => row.name),
  textColumn(
    "Sum of",
    "Kernels and transfers are device time, and calls host time",
    (row) => `${capitalized(row.kind)}s`,
  ),
  countColumn("Count", "How often it ran", (row) => row.count),
  durationColumn("Total", "The sum of its durations", (row) => row.total_ns),
  durationColumn("Median", "Half took no longer", (row) => row.median_ns),
  durationColumn("Max", "The longest", (row) => row.max_ns),
];

export const RANGE_COLUMNS: Column<LinkedRange>[] = [
  textColumn("Name", "Of the ranges and the spans", (row) => row.name),
  verdictColumn("Verdict", "Whether ranges and spans of this name agree", (row) => [
    row.verdict === "matched" ? "complete" : "partial",
    inWords(row.verdict),
  ]),
  countColumn("Ranges", "In Nsight's report", (row) => row.range_count),
  countColumn("Spans", "In the trace", (row) => row.span_count),
  countColumn("GPU ops", "Launched in the ranges", (row) => row.gpu_operations),
  durationColumn(
    "On GPU",
    "From the start of each range's work to its end",
    (row) => row.projected_ns,
  ),
];
