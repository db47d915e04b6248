import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { candle, span as candleSpan, interval, memory, op, tensor } from "../cli/candle.mjs";
import { span } from "../cli/events.mjs";
import { train } from "../cli/training.mjs";
import { writeTrace } from "../cli/weft.mjs";
import { writeReport } from "../viewer/reports.mjs";
import { detailsTitle, factsOf, fragmentOf, inBrowser, settle, withReport } from "./browser.mjs";
import { TRAINING } from "./training.mjs";

const reportOf = (trace) => writeReport(writeTrace(Array.isArray(trace) ? trace : `${trace}`));
const withGraph = (report, use, more = "") =>
  withReport(report, use, { fragment: `#view=graph${more}` });

// The step lasts 800 ns. Its own storages hold 64 bytes from 210, 96 from 530 and 32 from 600.
const STEP = reportOf(
  candle([
    op("matmul", 200, 300, ["a", "b"], "c"),
    op("gelu", 520, 80, ["c"], "d"),
    tensor("a", { label: "weight", shape: [4, 8], dtype: "bf16", category: "parameter" }),
    tensor("e"),
    { kind: "edge", edge_kind: "data", from_tensor: "d", to_tensor: "e" },
    memory(210, "c", 64),
    memory(530, "d", 32),
    memory(600, "c", -64),
    interval(0, 250),
    interval(200, 100, { stream_id: "8" }),
    candleSpan("worker", "demo", 300, 100),
  ]),
);

const nodeNamed = (page, name) =>
  page.locator("[data-node]").filter({ has: page.getByText(name, { exact: true }) });

async function itemsOf(page) {
  await settle(page);
  const texts = await page.getByRole("treeitem").allTextContents();
  return texts.map((text) => text.replace(/\s+/g, " "));
}

const zoomOf = async (page) => {
  await settle(page);
  return Number.parseInt(await page.getByTitle("Reset the zoom").textContent(), 10);
};

inBrowser("the execution graph", () => {
  it("draws calls and data edges, and keeps a concurrent span under its parent", () =>
    withGraph(STEP, async (page) => {
      const kinds = await page
        .locator(".picture [data-edge]")
        .evaluateAll((edges) => edges.map((edge) => edge.dataset.edge));
      const count = (kind) => kinds.filter((one) => one === kind).length;
      assert.deepEqual(["call", "reads", "writes", "derives"].map(count), [5, 3, 2, 1]);
      const worker = page.getByRole("treeitem", { name: "worker" });
      assert.equal(await worker.getAttribute("aria-level"), "3");
      assert.match(await page.getByRole("list", { name: "Key" }).innerText(), /Tensor.*Read by/s);
    }));

  it("describes a span and a tensor, and leads to the timeline and back", () =>
    withGraph(STEP, async (page) => {
      await page.getByRole("treeitem", { name: "step" }).click();
      const facts = await factsOf(page);
      const terms = ["Host total", "Host self", "Device busy", "Logical peak", "Outlives it"];
      assert.deepEqual(
        terms.map((term) => facts[term]),
        ["800 ns", "420 ns", "300 ns on cuda:0", "96 B", "32 B"],
      );
      assert.match(await page.getByRole("region", { name: "peak" }).innerText(), /64 B\s+c · /);
      await nodeNamed(page, "weight").hover();
      assert.match(await page.getByRole("tooltip").innerText(), /bf16 \[4, 8\]/);
      await nodeNamed(page, "weight").click();
      const { Shape, Type, "Dense footprint": dense, "Read by": reader } = await factsOf(page);
      assert.deepEqual([Shape, Type, dense, reader], ["[4, 8]", "bf16", "64 B", "matmul"]);
      await page.getByRole("button", { name: "Locate in timeline" }).click();
      await page.getByRole("tab", { name: "Timeline", selected: true }).waitFor();
      await page.getByRole("button", { name: "Locate in graph" }).click();
      await page.getByRole("treeitem", { name: "matmul", selected: true }).waitFor();
    }));

  it("gives a PyTorch operator its shapes, and the device time of what it launched", () => {
    const args = { "Input Dims": [[64, 128], []], "Input type": ["c10::Half", "Scalar"] };
    const trace = TRAINING.map((one) => (one.name === "aten::mm" ? { ...one, args } : one));
    return withGraph(reportOf(trace), async (page) => {
      await nodeNamed(page, "forward").click();
      assert.match((await factsOf(page))["Device, with callees"], /^200 µs on /);
      await nodeNamed(page, "aten::mm").dblclick();
      await nodeNamed(page, "cudaLaunchKernel").waitFor();
      const facts = await factsOf(page);
      assert.match(facts["Device busy"], /^200 µs on /);
      assert.equal(facts["Input 0"], "Half [64, 128] · 16.4 kB dense");
      assert.equal(facts["Logical peak"], "not recorded");
    });
  });

  it("pans, zooms, fits and resets", () =>
    withGraph(STEP, async (page) => {
      const fitted = await zoomOf(page);
      await page.keyboard.press("0");
      await page.keyboard.press("+");
      assert.equal(await zoomOf(page), 125);
      await page.keyboard.press("-");
      assert.equal(await zoomOf(page), 100);
      const before = await nodeNamed(page, "step").boundingBox();
      await page.mouse.move(700, 120);
      await page.mouse.down();
      await page.mouse.move(740, 150, { steps: 3 });
      await page.mouse.up();
      await page.getByRole("application").press("ArrowLeft");
      await settle(page);
      const after = await nodeNamed(page, "step").boundingBox();
      assert.deepEqual([after.x - before.x, after.y - before.y].map(Math.round), [100, 30]);
      await page.mouse.wheel(0, -200);
      assert.ok((await zoomOf(page)) > 100);
      await page.keyboard.press("f");
      assert.ok((await zoomOf(page)) <= fitted);
      const [stage, whole] = await Promise.all(
        [page.getByRole("application"), page.locator(".picture")].map((one) => one.boundingBox()),
      );
      assert.ok(whole.x >= stage.x && whole.x + whole.width <= stage.x + stage.width);
    }));

  it("colours by memory, arranges by data, and saves what it draws as SVG", () =>
    withGraph(STEP, async (page) => {
      await page.getByRole("button", { name: "Memory", exact: true }).click();
      assert.match(await nodeNamed(page, "step").textContent(), /96 B at its peak/);
      await page.getByRole("button", { name: "Data flow" }).click();
      await settle(page);
      const topOf = async (name) => (await nodeNamed(page, name).boundingBox()).y;
      const tops = await Promise.all(["weight", "matmul", "c", "gelu", "d", "e"].map(topOf));
      assert.ok(
        tops.every((top, index) => index === 0 || top > tops[index - 1]),
        `${tops}`,
      );
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        page.getByRole("button", { name: "Save SVG" }).click(),
      ]);
      const svg = readFileSync(await download.path(), "utf8");
      assert.match(svg, /^<svg xmlns="http:\/\/www\.w3\.org\/2000\/svg".*>gelu<.*<\/svg>$/s);
      assert.doesNotMatch(svg, /var\(--/);
    }));

  it("has a hierarchy that the arrow keys drive, and that can be resized and closed", () =>
    withGraph(STEP, async (page) => {
      const tree = page.getByRole("tree");
      await page.getByRole("treeitem", { name: "gelu" }).click();
      for (const key of ["ArrowRight", "ArrowRight", "ArrowDown"]) {
        await tree.press(key);
        await settle(page);
      }
      assert.equal(await detailsTitle(page), "d");
      for (const key of ["ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowLeft"]) {
        await tree.press(key);
        await settle(page);
      }
      const folded = ["main 1.00 µs", "demo 1.00 µs", "step 800 ns", "worker 100 ns"];
      assert.deepEqual(await itemsOf(page), folded);
      assert.equal(await nodeNamed(page, "gelu").count(), 0);
      const hierarchy = page.getByRole("region", { name: "Hierarchy" });
      await page.getByRole("separator", { name: "Width" }).press("ArrowRight");
      assert.equal((await hierarchy.boundingBox()).width, 332);
      await page.getByRole("button", { name: "Close the hierarchy" }).click();
      await hierarchy.waitFor({ state: "detached" });
    }));

  it("finds a tensor in a folded part of a real recording", () =>
    withGraph(writeReport(train()), async (page) => {
      assert.ok((await itemsOf(page)).some((text) => text.startsWith("step ×40")));
      await page.keyboard.press("/");
      await page.keyboard.type("hidden.sums.grad");
      assert.deepEqual(await itemsOf(page), ["hidden.sums.grad ×40 tensor"]);
      await page.keyboard.press("Enter");
      await nodeNamed(page, "hidden.sums.grad").waitFor();
      const facts = await factsOf(page);
      assert.deepEqual([facts["Written by"], facts["Read by"]], ["relu", "matmul"]);
    }));

  it("opens 100,000 spans folded and merged, and unfolds to any of them", () => {
    const spans = Array.from({ length: 100000 }, (_, index) => span("tick", 2 * index, 1));
    const report = reportOf([span("loop", 0, 200000), ...spans]);
    return withGraph(report, async (page) => {
      const items = await itemsOf(page);
      assert.deepEqual([items[2], items.at(-1)], ["tick ×100,000 100 ms", "99,995 more 100 ms"]);
      await page.locator("[data-node]").filter({ hasText: "more" }).click();
      await settle(page);
      assert.equal(await page.locator("[data-node]").count(), 49);
      await page.evaluate(() => location.assign("#view=graph&event=77777"));
      await page.getByRole("treeitem", { name: "tick #77,777", selected: true }).waitFor();
      await page.getByRole("button", { name: "Reset", exact: true }).click();
      assert.deepEqual(await itemsOf(page), items);
      assert.deepEqual(await fragmentOf(page), { view: "graph" });
    });
  });

  it("opens past a chain of wrappers, where the time divides", () => {
    const wrappers = Array.from({ length: 40 }, (_, depth) =>
      span(`wrapper ${depth}`, depth, 1000 - 2 * depth),
    );
    const parts = [span("load", 100, 400), span("parse", 110, 390), span("draw", 500, 300)];
    return withGraph(reportOf([...wrappers, ...parts]), async (page) => {
      const stage = await page.getByRole("application").boundingBox();
      for (const name of ["wrapper 39", "load", "draw"]) {
        const { x, width } = await nodeNamed(page, name).boundingBox();
        assert.ok(x >= stage.x && x + width <= stage.x + stage.width, name);
      }
      assert.equal(await nodeNamed(page, "parse").count(), 0);
      await page.getByRole("treeitem", { name: "draw" }).waitFor();
    });
  });

  it("reaches the bottom of a very deep stack, and says what it has no room for", () => {
    const spans = Array.from({ length: 5000 }, (_, depth) =>
      span(`f${depth}`, depth, 1e4 - 2 * depth),
    );
    const check = async (page) => {
      await nodeNamed(page, "f4999").waitFor();
      assert.match(await page.locator(".graph-status").textContent(), /4,701 left out/);
    };
    return withGraph(reportOf(spans), check, "&event=4999");
  });

  it("says why an invalid capture has no graph", () =>
    withGraph(reportOf(candle([candleSpan("late", "step", 850, 99)])), async (page) => {
      const text = await page.getByRole("tabpanel").innerText();
      assert.match(text, /no graph.*capture is invalid.*ends after it.*child_outside_parent/s);
    }));
});
