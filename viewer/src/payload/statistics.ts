// Sums the parts of spans that lie within a range of time.
import type { Catalog, Label, TimeRange } from "../data/catalog";
import type { RangeRow, RangeStatistics } from "../data/source";
import { isPlaced, type Payload } from "./payload";
import type { TilePart } from "./series";

interface Intervals {
  startsNs: number[];
  endsNs: number[];
}

/** Sorting starts and ends apart keeps how many intervals are open at each time. */
export function unionLength(intervals: Intervals) {
  const startsNs = Float64Array.from(intervals.startsNs).sort();
  const endsNs = Float64Array.from(intervals.endsNs).sort();
  let lengthNs = 0;
  let coveredUntilNs = Number.NEGATIVE_INFINITY;
  for (let index = 0; index < startsNs.length; index++) {
    lengthNs += endsNs[index] - Math.max(startsNs[index], coveredUntilNs);
    coveredUntilNs = endsNs[index];
  }
  return lengthNs;
}

/** A row's spans on one kind of track. Async spans are summed apart, since they may not be work. */
interface Sums {
  label: Label;
  isWork: boolean;
  count: number;
  totalNs: number;
  selfNs: number;
}

class RangeSums {
  readonly workOfProcess = new Map<number, Intervals>();
  private readonly sumsOfLabel = new Map<number, Sums>();
  // A span that crosses an edge of the range loses its children's time as they are met.
  private readonly crossingMarkers = new Map<number, Sums>();
  // Work loses time only to work, so it stands in for the annotations and waits inside it.
  private readonly crossingWork = new Map<number, Sums>();

  constructor(
    private readonly labels: Label[],
    private readonly range: TimeRange,
  ) {}

  /** Parents must come before their children, as they do when rows are taken in order. */
  addPart({ tile, base, first, end }: TilePart, process: number, isApart: boolean) {
    const [starts, durations, labels, parents, children, overlaps] =
      "start duration label parent children overlap".split(" ").map((name) => tile.numbers(name));
    for (let index = first; index < end; index++) {
      const startNs = Math.max(starts[index], this.range.startNs);
      const endNs = Math.min(starts[index] + durations[index], this.range.endNs);
      if (endNs < startNs || (endNs === startNs && durations[index] > 0)) {
        continue;
      }
      const sums = this.sumsFor(labels[index], isApart);
      const { isWork, side } = sums.label;
      sums.count++;
      sums.totalNs += endNs - startNs;
      sums.selfNs += endNs - startNs;
      if (endNs - startNs === durations[index]) {
        sums.selfNs -= children[index];
      } else {
        (isWork ? this.crossingWork : this.crossingMarkers).set(base + index, sums);
      }
      const coveredNs = Math.max(0, endNs - Math.max(startNs, starts[index] + overlaps[index]));
      this.coverParent(parents[index], base + index, isWork, coveredNs);
      if (isWork && side === "device") {
        this.addWork(process, startNs, endNs);
      }
    }
  }

  private coverParent(parent: number, span: number, isWork: boolean, coveredNs: number) {
    const marker = this.crossingMarkers.get(parent);
    const work = this.crossingWork.get(parent);
    if (marker) {
      marker.selfNs -= coveredNs;
    }
    if (work && isWork) {
      work.selfNs -= coveredNs;
    } else if (work) {
      this.crossingWork.set(span, work);
    }
  }

  private sumsFor(number: number, isApart: boolean) {
    const key = 2 * number + Number(isApart);
    let sums = this.sumsOfLabel.get(key);
    if (!sums) {
      const label = this.labels[number];
      sums = { label, isWork: label.isWork && !isApart, count: 0, totalNs: 0, selfNs: 0 };
      this.sumsOfLabel.set(key, sums);
    }
    return sums;
  }

  listRows(): RangeRow[] {
    const workNs = { host: 0, device: 0 };
    for (const { label, isWork, selfNs } of this.sumsOfLabel.values()) {
      workNs[label.side] += isWork ? selfNs : 0;
    }
    const rows = new Map<string, RangeRow>();
    for (const { label, isWork, count, totalNs, selfNs } of this.sumsOfLabel.values()) {
      const { name, side } = label;
      const key = `${side} ${label.isWork} ${name}`;
      const blank = { isWork: false, share: Number.NaN, count: 0, totalNs: 0, selfNs: 0 };
      const row = rows.get(key) ?? { name, side, ...blank };
      rows.set(key, row);
      row.count += count;
      row.totalNs += totalNs;
      row.selfNs += selfNs;
      if (isWork) {
        row.share = (row.isWork ? row.share : 0) + selfNs / workNs[side];
        row.isWork = true;
      }
    }
    return [...rows.values()].sort((left, right) => right.selfNs - left.selfNs);
  }

  private addWork(process: number, startNs: number, endNs: number) {
    const work = this.workOfProcess.get(process) ?? { startsNs: [], endsNs: [] };
    this.workOfProcess.set(process, work);
    work.startsNs.push(startNs);
    work.endsNs.push(endNs);
  }
}

function countOmitted({ tile, first, end }: TilePart, range: TimeRange) {
  const [starts, durations, counts, before, after] =
    "start duration others.count others.before others.after"
      .split(" ")
      .map((name) => tile.numbers(name));
  let count = 0;
  for (let index = first; index < end; index++) {
    const touches =
      starts[index] - before[index] <= range.endNs &&
      starts[index] + durations[index] + after[index] >= range.startNs;
    count += touches ? counts[index] : 0;
  }
  return count;
}

export const listDevices = ({ processes }: Catalog, busyOf: (process: number) => number) =>
  processes.flatMap(({ side, hasOwnClock }, process) =>
    side === "device" && !hasOwnClock ? [{ process, busyNs: busyOf(process) }] : [],
  );

export async function measureRange(payload: Payload, range: TimeRange): Promise<RangeStatistics> {
  const { catalog, rows, series, isThinned } = payload;
  const sums = new RangeSums(catalog.labels, range);
  const hasThreads = rows.some(
    (row) => row.band.kind === "thread" && !row.holdsInstants && row.count > 0,
  );
  let omittedCount = 0;
  for (const row of rows.filter((one) => !one.holdsInstants && isPlaced(payload, one))) {
    const { kind, process } = row.band;
    const isApart = hasThreads && kind === "async" && catalog.processes[process].side === "host";
    for await (const part of series.events.partsDuring(row, range, Number(isThinned))) {
      sums.addPart(part, process, isApart);
      omittedCount += isThinned ? countOmitted(part, range) : 0;
    }
  }
  return {
    rows: sums.listRows(),
    devices: listDevices(catalog, (process) => {
      const work = sums.workOfProcess.get(process);
      return work ? unionLength(work) : 0;
    }),
    omittedCount,
  };
}
