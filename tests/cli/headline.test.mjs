// What the summary says bounds a run, and what it leaves out as mere waiting.
import assert from "node:assert/strict";
import { test } from "node:test";
import { event, kernel, launch, series, span, step } from "./events.mjs";
import { namesOf, REAL, realTrace, summary, text, writeTrace } from "./weft.mjs";

/** Three steps of 1,000 µs, in each of which the host launches one kernel of that length. */
const loop = (kernelMicroseconds) =>
  [0, 1, 2].flatMap((index) => [
    step(index, 1000 * index, 1000),
    launch(index + 1, 1000 * index, 5),
    kernel("gemm", index + 1, 10 + Math.max(1000, kernelMicroseconds) * index, kernelMicroseconds),
  ]);

test("the summary leads with the side that sets the pace", () => {
  const idle = summary(loop(100));
  assert.equal(idle.bound, "host");
  assert.match(idle.headline, /GPU has work for 10\.0% of each 1\.00 ms step/);
  assert.equal(text(writeTrace(loop(100))).split("\n")[2], idle.headline);
  assert.equal(summary(loop(5000)).bound, "device");
});

test("it does not guess which of several busy threads sets the pace", () => {
  assert.equal(summary([span("work", 0, 100)]).bound, "host");
  const two = summary([span("work", 0, 100), span("other", 0, 90, { tid: 2 })]);
  assert.equal(two.bound, null);
  assert.match(two.headline, /does not show/);
});

test("a thread that only sleeps or joins is no finding, and leaves the table", () => {
  for (const name of ["threading.py(359): wait", "pthread_join", "epoll_wait", "park"]) {
    const answer = summary([span("work", 0, 100), span(name, 0, 100, { tid: 2 })], "--all");
    assert.deepEqual(namesOf(answer), ["work"]);
    assert.ok(answer.findings.every((finding) => finding.name !== name));
    assert.match(answer.headline, /^One thread sets the pace/);
  }
});

test("nor is a Python frame that calls nothing all the while another thread works", () => {
  const frame = span("usage.py(9): report", 0, 100, { tid: 2, cat: "python_function" });
  assert.deepEqual(namesOf(summary([span("work", 0, 100), frame])), ["work"]);
  assert.deepEqual(namesOf(summary([frame])), [frame.name]);
});

test("one call that takes much of the run leads, and is put down to start-up if it is first", () => {
  const [first, ...others] = summary(series("load", [900, 5, 5, 5, 5, 5])).findings;
  assert.equal(first.code, "outlier");
  assert.match(first.message, /start-up/);
  assert.deepEqual(others, []);
  assert.doesNotMatch(summary(series("load", [5, 900, 5, 5, 5])).findings[0].message, /start-up/);
});

test("a few spans that the recording's end cut are no finding, but many are", () => {
  const leader = (count) =>
    summary([...series("work", Array(count).fill(5)), event("B", "cut", 0, { tid: 2 })])
      .findings[0];
  assert.equal(leader(5).code, "damaged_trace");
  assert.notEqual(leader(500).code, "damaged_trace");
});

test("the headline names a straggler, and a cause's place is in the text", REAL, () => {
  assert.match(summary(realTrace("pytorch/dlrm-8rank")).headline, /rank 7\b/i);
  assert.match(summary(realTrace("pytorch/dlrm-8rank")).headline, /step \(timed over all ranks\)/);
  assert.match(summary(realTrace("misread/gloo-pipeline")).headline, /^Rank 2 sets the pace/);
  assert.match(text(realTrace("pytorch/h100-qwen-full.json.gz")), /Where:\s+Qwen2Attention/);
});

test("the thread that waits for the backward pass is left out too", REAL, () => {
  const answer = summary(realTrace("pytorch/a100-ddp-nccl.json.gz"), "--all");
  assert.ok(!namesOf(answer).includes("## backward ##"));
  assert.ok(namesOf(answer).includes("## forward ##"));
});

test("the summary fits a screen, and --all lists the rest", REAL, () => {
  for (const name of ["v100-resnet50-2021.json.gz", "h100-qwen-full.json.gz", "dlrm-8rank"]) {
    const path = realTrace(`pytorch/${name}`);
    assert.ok(text(path).split("\n").length <= 40, name);
    const [short, all] = [summary(path), summary(path, "--all")];
    assert.equal(short.findings.length + short.omitted_findings, all.findings.length);
    const gains = all.findings.map((finding) => finding.saving_ns).filter((gain) => gain !== null);
    assert.deepEqual(
      gains,
      gains.toSorted((left, right) => right - left),
    );
  }
});

test("the host is not said to set the pace of a GPU that never rests", () => {
  const { bound, headline } = summary(loop(980));
  assert.equal(bound, "mixed");
  assert.match(headline, /GPU has work for 98\.0%/);
});

test("a kernel that encloses another leads only if it is long enough to matter", () => {
  const leader = (microseconds) =>
    summary([...loop(100), kernel("outer", 8, 200, microseconds), kernel("inner", 9, 201, 2)])
      .findings[0];
  assert.equal(leader(700).code, "damaged_trace");
  assert.notEqual(leader(4).code, "damaged_trace");
});
