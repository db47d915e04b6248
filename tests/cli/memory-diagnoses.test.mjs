import assert from "node:assert/strict";
import { test } from "node:test";
import { event, span, step } from "./events.mjs";
import {
  assertHas,
  columns,
  json,
  REAL,
  realTrace,
  shell,
  succeeded,
  summary,
  text,
} from "./weft.mjs";

const MB = 1e6;
const CODES = ["out_of_memory", "fragmentation", "memory_growth"];

const findingsOf = (...words) =>
  summary(...words, "--all").findings.filter(({ code }) => CODES.includes(code));

/** A thread that allocates on one GPU, whose allocator states its totals as PyTorch's does. */
function program({ before = 0, reserved = 1000 * MB } = {}) {
  const events = [];
  const sizes = new Map();
  let now = 0;
  let allocated = before;
  const note = (name, Bytes, Addr) => {
    const totals = { "Total Allocated": allocated, "Total Reserved": reserved };
    const args = { Bytes, Addr, "Device Type": 1, "Device Id": 0, ...totals };
    now += 10;
    events.push(event("i", name, now, { cat: "cpu_instant_event", args }));
  };
  const within = (make, body) => {
    const start = now + 10;
    now = start;
    const result = body?.();
    now += 10;
    events.push(make(start, now - start));
    return result;
  };
  const inside = (cat) => (name, body) => within((ts, dur) => span(name, ts, dur, { cat }), body);
  const allocate = (bytes) => {
    const address = sizes.size + 1;
    sizes.set(address, bytes);
    allocated += bytes;
    note("[memory]", bytes, address);
    return address;
  };
  return {
    events,
    allocate,
    call: inside("python_function"),
    operator: inside("cpu_op"),
    range: inside("user_annotation"),
    runtime: inside("cuda_runtime"),
    step: (number, body) => within((ts, dur) => step(number, ts, dur), body),
    tensor: (name, bytes) => inside("cpu_op")(name, () => allocate(bytes)),
    fail: (bytes) => note("[OutOfMemory]", bytes),
    free(address) {
      allocated -= sizes.get(address);
      note("[memory]", -sizes.get(address), address);
    },
  };
}

/** Each step has 50 MB of activations and 10 MB of gradients. The first makes 20 MB of state. */
function training(extra, { hasSteps = true, ...options } = {}) {
  const run = program({ before: 10 * MB, ...options });
  for (let number = 0; number < 8; number++) {
    const body = () => {
      const activation = run.call("nn.Module: Net_0", () => run.tensor("aten::relu", 50 * MB));
      const gradient = run.tensor("autograd::engine::evaluate_function: MmBackward0", 10 * MB);
      run.free(activation);
      run.range("Optimizer.step#Adam.step", () => number || run.tensor("aten::zeros", 20 * MB));
      run.range("Optimizer.zero_grad#Adam.zero_grad", () => run.free(gradient));
      run.call("train.py(9): log", () => extra?.(run, number));
    };
    hasSteps ? run.step(number, body) : body();
  }
  return run.events;
}

/** 700 MB are live when 200 MB cannot be had. */
function failing(reserved) {
  const run = program({ before: 100 * MB, reserved });
  run.call("model.py(3): embed", () => run.tensor("aten::embedding", 150 * MB));
  run.call("model.py(7): attend", () => {
    run.free(run.tensor("aten::mul", 20 * MB));
    const scores = run.tensor("aten::bmm", 450 * MB);
    run.operator("aten::softmax", () => run.operator("aten::empty", () => run.fail(200 * MB)));
    run.free(scores);
  });
  return run.events;
}

test("a failed allocation leads the summary, with its size and whose bytes were live", () => {
  const [first] = summary(failing(710 * MB)).findings;
  assertHas(first, { code: "out_of_memory", where: "model.py(7): attend", saving_ns: null });
  assertHas(first.figures, {
    requested_bytes: 200 * MB,
    allocated_bytes: 700 * MB,
    reserved_bytes: 710 * MB,
    holder: "model.py(7): attend",
    holder_bytes: 450 * MB,
    unknown_bytes: 100 * MB,
  });
  assert.match(first.message, /^GPU 0 ran out of memory when aten::softmax asked for 200 MB in /);
  assert.equal(text("summary", failing(710 * MB)).split("\n")[2], "The run ran out of memory.");
  const { rows } = JSON.parse(succeeded(shell(`${first.command} --format json`)));
  assert.deepEqual(columns(rows, "label", "at_peak_bytes"), [
    ["model.py(7): attend", 450 * MB],
    ["model.py(3): embed", 150 * MB],
    ["(before the recording)", 100 * MB],
  ]);
});

test("what the loop keeps is blamed before larger activations, if it would have made room", () => {
  const advice = (requested) => {
    const run = program({ before: 100 * MB, reserved: 710 * MB });
    const forward = (body) => run.call("nn.Module: Net_0", body);
    const activate = () => run.tensor("aten::relu", 400 * MB);
    run.call("train.py(1): main", () => {
      for (let number = 0; number < 2; number++) {
        run.free(run.call("net.py(5): forward", () => forward(activate)));
        run.tensor("aten::empty", 100 * MB);
      }
      run.call("net.py(5): forward", () =>
        forward(() => {
          const activation = activate();
          run.operator("aten::mm", () => run.fail(requested));
          run.free(activation);
        }),
      );
      run.operator("autograd::engine::evaluate_function: MmBackward0");
    });
    return findingsOf(run.events)[0].advice;
  };
  assert.match(advice(150 * MB), /^200 MB from train\.py\(1\): main is never freed/);
  assert.match(advice(250 * MB), /^Use a smaller batch/);
});

test("a failure without figures or allocations is reported, and nothing is made up", () => {
  const [only] = findingsOf([span("main", 0, 100), event("i", "[OutOfMemory]", 50)]);
  assert.equal(only.message, "The program ran out of memory in main.");
  assertHas(only.figures, { requested_bytes: null, allocated_bytes: null, reserved_bytes: null });
});

test("a convolution that goes on with a smaller workspace is minor", () => {
  const run = program();
  run.operator("aten::cudnn_convolution", () => {
    run.operator("aten::empty", () => run.fail(5000 * MB));
    run.runtime("cudaLaunchKernel");
  });
  assert.deepEqual(columns(findingsOf(run.events), "code", "is_minor"), [["out_of_memory", true]]);
  assert.doesNotMatch(text("summary", run.events), /out of memory/);
});

test("a failure is put down to fragmentation only if the unused bytes would have sufficed", () => {
  assert.deepEqual(columns(findingsOf(failing(850 * MB)), "code"), [["out_of_memory"]]);
  const [failure, cause] = findingsOf(failing(1000 * MB));
  assert.deepEqual([failure.code, cause.code], ["out_of_memory", "fragmentation"]);
  assertHas(cause.figures, { unused_bytes: 300 * MB, requested_bytes: 200 * MB });
  assert.match(cause.advice, /expandable_segments/);
});

test("allocations that first give memory back are fragmentation, and emptying the cache is not", () => {
  const retrying = training((run) =>
    run.free(
      run.operator("aten::empty", () => {
        run.runtime("cudaFree");
        run.runtime("cudaMalloc");
        return run.allocate(100 * MB);
      }),
    ),
  );
  const [found] = findingsOf(retrying);
  assertHas(found, { code: "fragmentation", where: "train.py(9): log" });
  assertHas(found.figures, { retry_count: 8, unused_bytes: 870 * MB });
  assert.deepEqual(findingsOf(training((run) => run.runtime("cudaFree"))), []);
});

const keepsCopy = (run) => run.tensor("aten::clone", 2 * MB);

test("what each step keeps is measured without the optimizer's state, and named", () => {
  const [first] = summary(training(keepsCopy)).findings;
  assertHas(first, { code: "memory_growth", where: "train.py(9): log", saving_ns: null });
  assert.deepEqual(first.figures, {
    device: "GPU 0",
    growth_bytes: 2 * MB,
    step_count: 8,
    first_bytes: 32 * MB,
    last_bytes: 46 * MB,
  });
  assert.match(first.message, /train\.py\(9\): log, by aten::clone\.$/);
});

test("three steps are enough to show growth, and two are not", () => {
  const codes = (count) => {
    const run = program({ before: 10 * MB });
    for (let number = 0; number < count; number++) {
      run.step(number, () => keepsCopy(run));
    }
    return findingsOf(run.events).map(({ code }) => code);
  };
  assert.deepEqual([codes(2), codes(3)], [[], ["memory_growth"]]);
});

test("without steps, the optimizer's calls are compared", () => {
  const [found] = findingsOf(training(keepsCopy, { hasSteps: false }));
  assertHas(found.figures, { growth_bytes: 2 * MB, step_count: 8 });
});

test("a tensor that is replaced by an ever longer one grows", () => {
  let last;
  const joining = training((run, number) => {
    const next = run.tensor("aten::cat", (number + 1) * MB);
    last && run.free(last);
    last = next;
  });
  assertHas(findingsOf(joining)[0].figures, { growth_bytes: MB });
});

test("warming up, a bounded queue, a few scalars and a large cache get no advice", () => {
  const queue = [];
  for (const extra of [
    undefined,
    (run, number) => number < 3 && keepsCopy(run),
    (run) => queue.push(keepsCopy(run)) > 3 && run.free(queue.shift()),
    (run) => run.tensor("aten::mean", 512),
  ]) {
    assert.deepEqual(findingsOf(training(extra)), []);
  }
});

test("weft memory gives the summary's findings, within the selected time", () => {
  const keys = ["code", "message", "advice", "figures"];
  for (const trace of [failing(1000 * MB), training(keepsCopy)]) {
    const { findings } = json("memory", trace);
    assert.deepEqual(columns(findings, ...keys), columns(findingsOf(trace), ...keys));
    assert.ok(text("memory", trace).startsWith(findings[0].message.slice(0, 40)));
  }
  assert.deepEqual(json("memory", failing(1000 * MB), "--until", "50us").findings, []);
  assert.deepEqual(json("memory", training(keepsCopy), "--step", 2).findings, []);
});

test("parameters from before the recording are as large as their gradients", () => {
  const { uses } = json("memory", training(undefined, { before: 25 * MB }), "--group", "function");
  assert.deepEqual(uses, {
    parameter_bytes: 10 * MB,
    gradient_bytes: 10 * MB,
    optimizer_bytes: 20 * MB,
    activation_bytes: 50 * MB,
    other_bytes: 0,
    unknown_bytes: 15 * MB,
  });
});

test("real runs that were healthy get no advice on memory", REAL, () => {
  for (const name of ["v100-resnet50-2021", "h100-qwen-full", "mi300-vllm-graph-capture"]) {
    const { logical, findings } = json("memory", realTrace(`pytorch/${name}.json.gz`));
    assert.ok(logical.peak_bytes > 0, name);
    assert.deepEqual(findings, [], name);
  }
});
