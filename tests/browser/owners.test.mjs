import assert from "node:assert/strict";
import { it } from "node:test";
import { kernel, launch, python, span, step } from "../cli/events.mjs";
import { writeTrace } from "../cli/weft.mjs";
import { writeReport } from "../viewer/reports.mjs";
import { detailsTitle, factsOf, fragmentOf, inBrowser, settle, withView } from "./browser.mjs";

const operator = (name, ts, ...shapes) => {
  const args = { "Input Dims": shapes, "Input type": shapes.map(() => "c10::BFloat16") };
  return span(name, ts, 20, { cat: "cpu_op", args });
};

// Two layers each multiply 1000×1000 matrices in 100 µs: 2 GFLOP and 6 MB, so 20 TFLOP/s at 333
// operations a byte. The model itself then spends 50 µs on a ReLU.
const report = writeReport(
  writeTrace(
    JSON.stringify({
      deviceProperties: [{ id: 0, name: "NVIDIA A100-SXM4-80GB" }],
      traceEvents: [
        step(1, 0, 500),
        python("nn.Module: Net_0", 5, 300),
        ...[0, 1].flatMap((layer) => [
          python(`nn.Module: Linear_${layer}`, 10 + 100 * layer, 50),
          operator("aten::mm", 20 + 100 * layer, [1000, 1000], [1000, 1000]),
          launch(layer + 1, 25 + 100 * layer, 5),
          kernel("gemm", layer + 1, 40 + 110 * layer, 100),
        ]),
        operator("aten::relu", 250, [1000, 1000]),
        launch(3, 255, 5),
        kernel("relu_kernel", 3, 300, 50),
      ],
    }),
  ),
);

const rowsOf = (page, name) => page.getByRole("grid", { name }).locator("tbody tr");
const textsOf = async (rows) =>
  (await rows.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());

async function press(scope, name) {
  await scope.getByRole("button", { name, exact: true }).click();
  await settle(scope.page?.() ?? scope);
}

inBrowser("whose GPU time it is", () => {
  it("kinds and modules add up to all of it", () =>
    withView(report, "gpu", async (page) => {
      assert.deepEqual(await textsOf(rowsOf(page, "Kinds and phases")), [
        "Matmul 2 200 µs 80.0%",
        "Elementwise 1 50.0 µs 20.0%",
      ]);
      const net = "Net 50.0 µs 250 µs 100.0%";
      assert.deepEqual(await textsOf(rowsOf(page, "Modules")), [
        net,
        "Linear ×2 200 µs 200 µs 80.0%",
      ]);
      await press(page, "Net");
      assert.deepEqual(await textsOf(rowsOf(page, "Modules")), [net]);
      await press(page, "Each instance");
      assert.equal(await rowsOf(page, "Modules").count(), 3);
    }));

  it("a point of the roofline leads to its row and to the timeline", () =>
    withView(report, "gpu", async (page) => {
      const roofline = page.getByRole("region", { name: "Roofline" });
      assert.match(await roofline.innerText(), /bf16\s*312 TFLOP\/s.*FLOP a byte\s+333/s);
      await roofline.locator(".roofline-point").last().click();
      await settle(page);
      const picked = page.getByRole("grid", { name: "GPU time" }).locator("[aria-selected=true]");
      assert.match(await picked.innerText(), /aten::relu.*memory/s);
      await roofline.getByRole("application").press("ArrowLeft");
      await settle(page);
      assert.match(await picked.innerText(), /aten::mm.*20\.0 TFLOP\/s.*6\.4%\s+compute/s);
      await press(roofline, "Timeline");
      assert.equal(await detailsTitle(page), "aten::mm");
    }));

  it("the roofline says how much of the GPU's time it cannot place", () => {
    const events = [
      ...["aten::mm", "custom::scan"].flatMap((name, index) => [
        operator(name, 100 * index, [1000, 1000], [1000, 1000]),
        launch(index + 1, 5 + 100 * index, 5),
      ]),
      kernel("gemm", 1, 20, 100),
      kernel("scan", 2, 120, 300),
    ];
    return withView(writeReport(writeTrace(events)), "gpu", async (page) => {
      const text = await page.getByRole("region", { name: "Roofline" }).innerText();
      assert.match(text, /points have 25\.0% .* unknown for 75\.0%/);
    });
  });

  it("the flame graph has it under the stacks that launched it", () =>
    withView(report, "flame", async (page) => {
      await press(page, "GPU by caller");
      // The fourth row is below the whole, the step and the model.
      await page.getByRole("application").hover({ position: { x: 200, y: 12 + 3.5 * 22 } });
      assert.match(
        await page.getByRole("tooltip").innerText(),
        /^Linear\s+200 µs on the GPU, 80\.0%/,
      );
    }));

  it("a finding opens its span, in sight however far down its track is", () => {
    const brief = Array.from({ length: 60 }, (_, tid) => span("tick", 0, 1, { tid: tid + 1 }));
    const hot = [span("hot", 100, 300, { tid: 99 }), span("hot", 5000, 4000, { tid: 99 })];
    return withView(writeReport(writeTrace([...brief, ...hot])), "overview", async (page) => {
      const finding = page.locator(".findings li").filter({ hasText: "hot" }).first();
      await press(finding, "Timeline");
      assert.equal((await factsOf(page)).Start, "5 ms");
      const [startNs, endNs] = (await fragmentOf(page)).window.split("_").map(Number);
      assert.ok(startNs <= 5e6 && endNs >= 9e6 && endNs - startNs <= 6 * 4e6);
      const unseen = (tracks) => tracks.scrollHeight - tracks.scrollTop - tracks.clientHeight;
      assert.ok((await page.locator(".tracks").evaluate(unseen)) < 20);
    });
  });
});
