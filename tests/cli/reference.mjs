// The figures of `weft top`, computed slowly and plainly from their definitions. It shares nothing
// with weft, and reads only valid JSON.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

const DEVICE_WORK = ["kernel", "gpu_memcpy", "gpu_memset", "Kernel", "Memcpy", "Memset"];
const DEVICE_MARKERS = ["gpu_user_annotation", "cuda_sync"];

const compare = (left, right) => Number(left > right) - Number(left < right);
const sum = (values) => values.reduce((total, value) => total + value, 0n);
const later = (left, right) => (compare(left, right) > 0 ? left : right);

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    groups.set(key, groups.get(key) ?? []);
    groups.get(key).push(item);
  }
  return [...groups.values()];
}

function nanoseconds(microseconds) {
  const plain = microseconds.includes("e") ? Number(microseconds).toFixed(9) : microseconds;
  const [whole, fraction = ""] = plain.split(".");
  return (BigInt(whole + fraction.padEnd(4, "0").slice(0, 4)) + 5n) / 10n;
}

/** Times become strings before parsing, since a double would lose digits. */
export function readEvents(path) {
  const bytes = readFileSync(path);
  const text = `${path.endsWith(".gz") ? gunzipSync(bytes) : bytes}`;
  const parsed = JSON.parse(text.replace(/("(?:ts|t?dur)"\s*:\s*)([\d.e+-]+)/g, '$1"$2"'));
  return (parsed.traceEvents ?? parsed)
    .filter((event) => event.ph && event.ph !== "M")
    .map((event, position) => ({ ...event, position, start: nanoseconds(event.ts) }));
}

const isSummary = (event) => event.cat === "Trace" || "avg ms" in (event.args ?? {});
const isInclude = (event) => event.cat === "Source";
const sideOf = (event) =>
  DEVICE_WORK.includes(event.cat) || DEVICE_MARKERS.includes(event.cat) ? "device" : "host";

function trackOf(event) {
  if ("beSF".includes(event.ph) && !isInclude(event)) {
    return [event.cat, event.id ?? [event.pid, event.id2]];
  }
  return [`${event.pid}`, `${event.tid}`, sideOf(event)];
}

function endOf({ ph, start, dur, tdur }) {
  const duration = dur ?? (Number(tdur) > 0 ? tdur : undefined);
  return ph === "X" && duration !== undefined ? start + nanoseconds(duration) : undefined;
}

function pair(events, lastTime) {
  const spans = [];
  const open = [];
  for (const event of events.sort((left, right) => compare(left.start, right.start))) {
    if ("EeF".includes(event.ph)) {
      const index = open.findLastIndex((begin) => !event.name || begin.name === event.name);
      open.splice(index, 1)[0].end = event.start;
    } else {
      spans.push({ ...event, end: endOf(event) ?? lastTime, children: [] });
      open.push(...(event.ph === "X" ? [] : spans.slice(-1)));
    }
  }
  return spans;
}

/** Work is compared with work, and a span that a later one outlasts has given way to it. */
function overlapsPartly(span, running) {
  const isWork = (one) => DEVICE_WORK.includes(one.cat);
  const mustNest = (one) => "XB".includes(one.ph) && !DEVICE_MARKERS.includes(one.cat);
  const peers = running.filter((one) => isWork(one) === isWork(span));
  const isOutlasted = (one, index) =>
    peers.slice(isWork(one) ? 0 : index).some(({ end }) => end > one.end);
  const isCrossed = (one) => mustNest(one) && one.end > span.start && one.end < span.end;
  return mustNest(span) && peers.some((one, index) => isCrossed(one) && !isOutlasted(one, index));
}

/** Each moment is the self time of the span that began last, of those that are running. */
function takeTurns(spans) {
  const times = [...new Set(spans.flatMap(({ start, end }) => [start, end]))].sort(compare);
  for (const span of spans) {
    Object.assign(span, { self: 0n, overlapsPartly: false });
  }
  for (const [index, time] of times.slice(0, -1).entries()) {
    const latest = spans.findLast(({ start, end }) => start <= time && time < end);
    if (latest) {
      latest.self += times[index + 1] - time;
    }
  }
}

function nest(spans) {
  spans.sort(
    (left, right) =>
      compare(left.start, right.start) ||
      compare(right.end, left.end) ||
      left.position - right.position,
  );
  let running = [];
  for (const span of spans) {
    running = running.filter((earlier) => earlier.end >= span.start);
    span.parent = running.findLast(
      (earlier) => earlier.end >= span.end && !DEVICE_WORK.includes(earlier.cat),
    );
    span.parent?.children.push(span);
    span.overlapsPartly = overlapsPartly(span, running);
    running.push(span);
  }
  if (spans.some(isInclude)) {
    takeTurns(spans);
  }
  return spans;
}

export function spansOf(events) {
  const timed = events.filter((event) => !isSummary(event));
  const lastTime = timed.map((event) => endOf(event) ?? event.start).reduce(later);
  const edges = timed.filter((event) => "XBEbeSF".includes(event.ph));
  return groupBy(edges, trackOf).flatMap((track) => nest(pair(track, lastTime)));
}

const durationOf = (span) => span.end - span.start;

function selfOf(span) {
  let reached = span.start;
  let covered = 0n;
  for (const child of span.children) {
    covered += later(child.end, reached) - later(child.start, reached);
    reached = later(child.end, reached);
  }
  return durationOf(span) - covered;
}

function nameOf({ name, cat }) {
  return cat === "python_function" ? name.replace(/ at 0x[0-9a-f]+>$/, ">") : name;
}

const isWithin = (span, name) => span && (nameOf(span) === name || isWithin(span.parent, name));

function rowOf(spans) {
  const name = nameOf(spans[0]);
  const durations = spans.map(durationOf).sort(compare);
  const percentile = (rank) => Number(durations[Math.ceil((rank * spans.length) / 100) - 1]);
  return {
    name,
    side: sideOf(spans[0]),
    count: spans.length,
    total_ns: Number(sum(durations)),
    outer_ns: Number(sum(spans.filter((span) => !isWithin(span.parent, name)).map(durationOf))),
    self_ns: Number(sum(spans.map((span) => span.self ?? selfOf(span)))),
    min_ns: Number(durations[0]),
    p50_ns: percentile(50),
    p90_ns: percentile(90),
    p99_ns: percentile(99),
    max_ns: percentile(100),
  };
}

export const rowsOf = (spans) => groupBy(spans, (span) => [nameOf(span), sideOf(span)]).map(rowOf);
