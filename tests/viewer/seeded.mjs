// A seeded trace of many tiles.
import { span } from "../cli/events.mjs";

let seed = 2024;
export function below(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}

/** Outer spans in bursts. Each has two children, which sometimes overlap. */
function makeSpans() {
  const spans = [];
  for (let index = 0, ts = 0; index < 30_000; index++) {
    const dur = 10 + (below(200) === 0 ? below(20_000) : below(20));
    spans.push(span(`outer${below(5)}`, ts, dur));
    spans.push(span("left", ts + 1, 1 + below(5)), span("right", ts + 4, 3 + below(3)));
    ts += dur + (below(500) === 0 ? below(50_000) : below(4));
  }
  return spans;
}

export const spans = makeSpans();
export const outers = spans
  .filter(({ name }) => name.startsWith("outer"))
  .map(({ name, ts, dur }) => ({ name, startNs: ts * 1000, endNs: (ts + dur) * 1000 }));
export const lengthNs = outers.at(-1).endNs;

export function randomRange() {
  const startNs = below(lengthNs / 1000) * 1000 + below(1000);
  return { startNs, endNs: Math.min(startNs + 2 ** (10 + below(22)), lengthNs) };
}

/** [start, end, busy, count] of each slice, by the rule that docs/report.md gives. */
export function mergePlainly(events, shift) {
  const groups = new Map();
  for (const event of events) {
    const isShort = event.endNs - event.startNs < 2 ** shift;
    const key = isShort ? Math.floor(event.startNs / 2 ** shift) : event;
    const [startNs, , busyNs, count] = groups.get(key) ?? [event.startNs, 0, 0, 0];
    groups.set(key, [startNs, event.endNs, busyNs + event.endNs - event.startNs, count + 1]);
  }
  return [...groups.values()];
}

export const listSlices = ({ startNs, endNs, busyNs, count }) =>
  Array.from(startNs, (start, at) => [start, endNs[at], busyNs[at], count[at]]);
