// Reads the curves that src/report/wave_plots.c writes for each shader engine.
import { type Curve, type EnginePlots, STATES } from "../../data/waves";
import type { Columns } from "../columns";
import type { Payload } from "../payload";
import { known } from "./dispatch";

/** A bin holds cycles, so the mean number of waves is that over its width. */
function stateCurves(block: Columns): Curve[] {
  const [{ first, width }] = block.records("bin.", "first", "width");
  return STATES.slice(1).map((name) => {
    const cycles = block.numbers(`state.${name}`);
    return {
      name,
      start: cycles.map((_, bin) => first + bin * width),
      end: cycles.map((_, bin) => first + (bin + 1) * width),
      value: cycles.map((sum) => sum / width),
    };
  });
}

function occupancyCurve(block: Columns): Curve {
  const cycles = block.numbers("occupancy.cycle");
  const value = block.numbers("occupancy.waves").slice(0, -1);
  return { name: "Resident waves", start: cycles.slice(0, -1), end: cycles.slice(1), value };
}

/** A sample counts the interval before it. Where samples are absent, nothing is known. */
function counterCurve(block: Columns, name: string, counter: number): Curve {
  const counters = block.numbers("sample.counter");
  const [first, last] = [counters.indexOf(counter), counters.lastIndexOf(counter)];
  const own = (column: string) => block.numbers(column).slice(Math.max(first, 0), last + 1);
  const end = own("sample.cycle");
  const gaps = end
    .slice(1)
    .map((cycle, at) => cycle - end[at])
    .sort();
  const interval = gaps[(gaps.length - 1) >> 1] || 1;
  const start = end.map((cycle, at) => Math.max(cycle - interval, end[at - 1] ?? 0));
  return { name, start, end, value: own("sample.value") };
}

export async function readPlots(
  { blocks }: Payload,
  dispatch: number,
  engine: number,
): Promise<EnginePlots> {
  const listing = await blocks.get(`waves.${dispatch}`);
  const block = await blocks.get(`waves.${dispatch}.plot.${engine}`);
  const strings = listing.strings("strings");
  const names = Array.from(listing.numbers("counter.name"), (name) => strings[name]);
  const recorded = (curves: Curve[]) => curves.filter(({ value }) => value.length > 0);
  return {
    states: recorded(stateCurves(block)),
    occupancy: recorded([occupancyCurve(block)]),
    counters: recorded(names.map((name, counter) => counterCurve(block, name, counter))),
    sampledUnit: known(block.numbers("sampled.unit")[0]),
  };
}
