// The diagnoses of the host, on simulated loops whose true gains the simulation gives.
import assert from "node:assert/strict";
import { test } from "node:test";
import { record, stepTime, trainLayers } from "./loop.mjs";
import {
  assertHas,
  columns,
  REAL,
  realTrace,
  shell,
  succeeded,
  summary,
  text,
  writeTrace,
} from "./weft.mjs";

const HOST_CODES = [
  "data_loading",
  "host_work",
  "host_sync",
  "launch_bound",
  "pageable_copy",
  "allocator_churn",
  "recompilation",
  "garbage_collection",
];

const hostFindings = (trace) =>
  summary(trace, "--all").findings.filter(({ code }) => HOST_CODES.includes(code));
const codesOf = (trace) => hostFindings(trace).map(({ code }) => code);

// About 600 launches and 48 ms of kernels a step.
const train = (host, more) => trainLayers(host, { layers: 200, kernelUs: 80, ...more });
const healthy = (host) => train(host);
const small = (host) => train(host, { kernelUs: 4 });
const graphed = (host) => host.launchGraph(Array(601).fill(["gemm", 4]));

const before = (cause) => (host, number) => {
  cause(host, number);
  train(host);
};

const after = (cause) => (host, number) => {
  train(host);
  cause(host, number);
};

const load = (host, kind, us) =>
  host.annotate(`enumerate(DataLoader)#_${kind}DataLoaderIter.__next__`, () =>
    kind === "SingleProcess"
      ? host.frame("data.py(5): __getitem__", us)
      : host.frame("threading.py(295): wait", us),
  );

const compile = (host, us) => host.operator("_compile.compile_inner (dynamo_timed)", us);
const collect = (host, us) => host.frame("<built-in function collect>", us);

function logGradients(host) {
  host.frame("train.py(30): log_gradients", () =>
    host.frame("train.py(31): <listcomp>", () => {
      for (let index = 0; index < 200; index++) {
        host.compute("aten::linalg_vector_norm", "reduce_kernel", 4);
        host.item();
      }
    }),
  );
}

function emptyCache(host) {
  host.frame("train.py(40): tidy", () =>
    host.frame("<built-in function _cuda_emptyCache>", () => {
      for (let block = 0; block < 20; block++) {
        host.runtime("cudaFree", () => {
          host.drain();
          host.spend(500);
        });
      }
    }),
  );
}

function churn(host) {
  for (let block = 0; block < 20; block++) {
    host.operator("aten::empty", () => host.runtime("cudaMalloc", 300));
  }
  train(host);
  emptyCache(host);
}

const PLANTED = [
  {
    code: "data_loading",
    step: before((host) => load(host, "SingleProcess", 60_000)),
    where: /__getitem__/,
    figures: { has_workers: false },
  },
  {
    code: "data_loading",
    as: "with workers",
    step: before((host) => load(host, "MultiProcessing", 90_000)),
    figures: { has_workers: true },
  },
  {
    code: "data_loading",
    as: "that only a sync at the step's end exposes",
    step: (host) => {
      load(host, "SingleProcess", 15_000);
      train(host);
      host.item();
    },
    mended: after((host) => host.item()),
  },
  {
    code: "host_work",
    step: before((host) =>
      host.frame("train.py(20): augment", () =>
        host.frame("numpy/linalg/linalg.py(9): svd", 70_000),
      ),
    ),
    where: /^train.py\(20\): augment$/,
  },
  {
    code: "host_work",
    as: "of many small operators",
    step: before((host) =>
      host.frame("train.py(20): augment", () => {
        for (let index = 0; index < 2000; index++) {
          host.operator("aten::add", 35);
        }
      }),
    ),
    where: /augment/,
  },
  {
    code: "host_sync",
    step: (host) => train(host, { afterBackward: () => logGradients(host) }),
    where: /^train.py\(30\): log_gradients$/,
    figures: { syncs: 200, call: "aten::item" },
  },
  {
    code: "host_sync",
    as: "in each layer",
    step: (host) => trainLayers(host, { layers: 50, kernelUs: 150, afterLayer: () => host.item() }),
    mended: (host) => trainLayers(host, { layers: 50, kernelUs: 150 }),
  },
  { code: "launch_bound", step: small, mended: graphed, figures: { launches: 601 } },
  {
    code: "pageable_copy",
    step: before((host) => host.transfer("HtoD (Pageable -> Device)", 25_000, 250e6)),
    figures: { bytes: 250e6, bytes_per_second: 10e9, copy_ns: 25e6 },
  },
  {
    code: "allocator_churn",
    step: churn,
    where: /^train.py\(40\): tidy$/,
    figures: { allocations: 60, frees: 60 },
  },
  { code: "recompilation", step: before((host) => compile(host, 300_000)), where: /step/ },
  ...[0, 1, 2].map((phase) => ({
    code: "garbage_collection",
    as: `in step ${phase + 1} of every 3`,
    step: after((host, number) => (number + 1) % 3 === phase && collect(host, 160_000)),
    needsStacks: true,
    figures: { is_explicit: true, steps_affected: 1 },
  })),
];

for (const { code, as = "", step, mended = healthy, where, figures = {}, needsStacks } of PLANTED) {
  for (const stacks of needsStacks ? [true] : [true, false]) {
    test(`${code} ${as} is the host's only cause, ${stacks ? "with" : "without"} stacks`, () => {
      const findings = hostFindings(record(step, { stacks }));
      assert.deepEqual(
        findings.map((finding) => finding.code),
        [code],
      );
      const [finding] = findings;
      const gainNs = (stepTime(step) - stepTime(mended)) * 1000;
      assert.ok(
        Math.abs(finding.saving_ns / gainNs - 1) < 0.15,
        `${finding.saving_ns} for ${gainNs}`,
      );
      assertHas(finding.figures, figures);
      if (stacks && where) {
        assert.match(finding.where, where);
      }
      if (code !== "launch_bound") {
        assert.equal(finding.advice.includes("with_stack=True"), !stacks);
      }
    });
  }
}

const HARMLESS = {
  "a loop that the GPU bounds": healthy,
  "a graph": graphed,
  "a sync at the end of each step": after((host) => host.item()),
  "a sync at the start of each step": before((host) => host.synchronize()),
  "a sync on an empty queue": (host) => {
    host.item();
    train(host);
    host.synchronize();
  },
  "a loader that the queue hides": before((host) => load(host, "SingleProcess", 15_000)),
  "a collection that the queue hides": after((host, n) => n % 3 === 2 && collect(host, 60_000)),
  "a pinned copy": before((host) => host.copy("HtoD (Pinned -> Device)", 5000, 250e6)),
  "the profiler's own work": after((host) =>
    host.frame("torch/profiler/profiler.py(388): start_trace", 90_000),
  ),
};

for (const [name, step] of Object.entries(HARMLESS)) {
  test(`${name} is no finding`, () => assert.deepEqual(codesOf(record(step)), []));
}

test("a warm-up is no finding, and does not swell a gain", () => {
  const warmUp = (host) => {
    compile(host, 5e6);
    host.transfer("HtoD (Pageable -> Device)", 200_000, 2e9);
    host.runtime("cudaMalloc", 100_000);
    load(host, "MultiProcessing", 500_000);
  };
  const once = before((host, number) => number === 0 && warmUp(host));
  assert.deepEqual(codesOf(record(once, { first: 0, steps: 5 })), []);

  const always = before((host) => compile(host, 200_000));
  const both = before((host, number) => compile(host, number < 2 ? 5e6 : 200_000));
  const [{ saving_ns }] = hostFindings(record(both, { first: 0, steps: 5 }));
  const gainNs = (stepTime(always) - stepTime(healthy)) * 1000;
  assert.ok(Math.abs(saving_ns / gainNs - 1) < 0.15, `${saving_ns} for ${gainNs}`);
});

test("a collection that was not recorded is a pause that may be one", () => {
  const step = after((host, number) => number === 3 && collect(host, 300_000));
  const [finding] = hostFindings(record(step, { stacks: false }));
  assert.equal(finding.code, "host_work");
  assert.match(finding.advice, /garbage collector/);
});

test("launch_bound says when the profiler may be the whole cause", () => {
  const step = (host) => train(host, { kernelUs: 17 });
  const [finding] = hostFindings(record(step));
  assert.equal(finding.code, "launch_bound");
  assert.match(finding.message, /profiler.*may be the whole cause/);
  assert.match(finding.advice, /without stacks/);
});

test("without a GPU, a loop still waits for its loader, code, compiler and collector", () => {
  const step = (host) => {
    load(host, "SingleProcess", 40_000);
    host.frame("train.py(20): augment", 30_000);
    compile(host, 20_000);
    host.frame("Python GC", 10_000);
    host.module("Linear_0", () => host.operator("aten::mm", 50_000));
  };
  const events = record(step, { overhead: false }).filter(({ cat }) => cat !== "cuda_runtime");
  assert.deepEqual(
    hostFindings(events).map(({ code, saving_ns }) => [code, Math.round(saving_ns / 1e6)]),
    [
      ["data_loading", 40],
      ["host_work", 30],
      ["recompilation", 20],
      ["garbage_collection", 10],
    ],
  );
});

test("a range that the user named for loading counts, but not one around the whole loop", () => {
  const named = (name) => before((host) => host.annotate(name, 90_000));
  assert.deepEqual(codesOf(record(named("## Data Loading ##"))), ["data_loading"]);
  const [finding] = hostFindings(record(named("dataloader_loop"), { stacks: false }));
  assertHas(finding, { code: "host_work", where: "dataloader_loop" });
});

test("each finding's command runs", () => {
  for (const step of [churn, small, PLANTED[0].step]) {
    const [{ command }] = hostFindings(writeTrace(record(step)));
    assert.notEqual(succeeded(shell(command)), "");
  }
});

test("real traces have the causes that their spans show", REAL, () => {
  const [loader, ...others] = hostFindings(realTrace("pytorch/v100-resnet50-2021.json.gz"));
  assert.equal(loader.code, "data_loading");
  assert.ok(Math.abs(loader.saving_ns / 46e6 - 1) < 0.25, `${loader.saving_ns}`);
  assert.ok(others.some(({ code }) => code === "pageable_copy"));
  for (const name of ["a100-ddp-nccl", "b200-symmetric-memory"]) {
    assert.equal(summary(realTrace(`pytorch/${name}.json.gz`)).findings[0].code, "launch_bound");
  }
  for (const name of ["v100-epoch-ns", "mi300-resnet-rccl", "mi300-vllm-graph"]) {
    assert.deepEqual(codesOf(realTrace(`pytorch/${name}.json.gz`)), [], name);
  }
});

test("a converted trace has the same findings", () => {
  const brief = (trace) => columns(hostFindings(trace), "code", "message", "where", "saving_ns");
  const trace = writeTrace(record(PLANTED.find(({ code }) => code === "pageable_copy").step));
  text("convert", trace, "-o", `${trace}.weft`);
  assert.deepEqual(brief(`${trace}.weft`), brief(trace));
});

test("ranges alone, as Nsight records them, name the place of a sync", () => {
  const step = (host) =>
    train(host, { afterBackward: () => host.annotate("metrics", () => logGradients(host)) });
  const events = record(step, { stacks: false }).filter(({ cat }) => cat !== "cpu_op");
  const [finding] = hostFindings(events);
  assertHas(finding, { code: "host_sync", where: "metrics" });
  assert.match(finding.advice, /NVTX/);
});

test("launch_bound leads where the GPU is too idle for the profiler to be the cause", () => {
  // Each launch has twelve operators around it, whose recording takes over half of the host's time.
  const deep = (host) => {
    for (let layer = 0; layer < 100; layer++) {
      for (let view = 0; view < 11; view++) {
        host.operator("aten::view", 0.2);
      }
      host.compute("aten::mm", "gemm", 12.5);
    }
  };
  assert.ok(stepTime(deep) > 1.25 * 100 * 13.5, "without a profiler, the host still sets the pace");
  const [first] = summary(record(deep)).findings;
  assert.equal(first.code, "launch_bound");
  assert.doesNotMatch(first.message, /whole cause/);
});

test("an unmarked pause that only ends the last step may be the loop ending", () => {
  const events = record(healthy, { stacks: false });
  events.findLast(({ name }) => name.startsWith("ProfilerStep")).dur += 100_000;
  assert.match(hostFindings(events)[0].message, /loop ending/);
  assert.ok(summary(events).findings.every(({ code }) => code !== "host_work"));
});

test("code within a model or an optimizer is not sent to the loader's workers", () => {
  const work = (host) => host.frame("train.py(20): factorize", 90_000);
  const adviceFor = (cause) => hostFindings(record(before(cause)))[0].advice;
  assert.match(adviceFor(work), /workers/);
  for (const within of [
    (host) => host.module("Router_0", () => work(host)),
    (host) => host.annotate("Optimizer.step#Shampoo.step", () => work(host)),
  ]) {
    assert.match(adviceFor(within), /less often/);
    assert.doesNotMatch(adviceFor(within), /workers/);
  }
});
