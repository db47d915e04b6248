// Trace events for tests. Times are in microseconds, as in the format.

export const event = (ph, name, ts, more = {}) => ({ ph, name, pid: 1, tid: 1, ts, ...more });

export const span = (name, ts, dur, more = {}) => event("X", name, ts, { dur, ...more });

export const operator = (name, ts, dur, more) => span(name, ts, dur, { cat: "cpu_op", ...more });
export const python = (name, ts, dur) => span(name, ts, dur, { cat: "python_function" });
export const annotation = (name, ts, dur) => span(name, ts, dur, { cat: "user_annotation" });

export function launch(correlation, ts, dur) {
  return span("cudaLaunchKernel", ts, dur, { cat: "cuda_runtime", args: { correlation } });
}

export function kernel(name, correlation, ts, dur, stream = 7) {
  const args = { device: 0, stream, correlation };
  return span(name, ts, dur, { cat: "kernel", pid: 0, tid: stream, args });
}

export function step(number, ts, dur) {
  return span(`ProfilerStep#${number}`, ts, dur, { cat: "user_annotation" });
}

export function threadName(tid, name) {
  return { ph: "M", name: "thread_name", pid: 1, tid, args: { name } };
}

/** Spans of the given durations, one straight after another. */
export function series(name, durations, start = 0, more = {}) {
  let end = start;
  return durations.map((duration) => {
    end += duration;
    return span(name, end - duration, duration, more);
  });
}

/** The three ways to lay events out in a file. Each takes the events' texts. */
export const LAYOUTS = {
  "an object": (texts) => `{"traceEvents": [\n${texts.join(",\n")}\n]}\n`,
  "a bare array": (texts) => `[${texts.join(",")}]`,
  "JSON lines": (texts) => `${texts.join("\n")}\n`,
};

export const textsOf = (events) => events.map((one) => JSON.stringify(one));

/** A small trace, and its [count, total, self] by name. */
export const SMALL = [span("main", 0, 100), span("load", 10, 20), span("draw", 40, 25)];
export const SMALL_TIMES = { main: [1, 100, 55], load: [1, 20, 20], draw: [1, 25, 25] };
