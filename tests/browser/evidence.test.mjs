import assert from "node:assert/strict";
import { it } from "node:test";
import axe from "axe-core";
import { EXAMPLE } from "../cli/candle.mjs";
import { train } from "../cli/training.mjs";
import { REAL, realTrace, writeFolder, writeTrace } from "../cli/weft.mjs";
import { writeReport } from "../viewer/reports.mjs";
import {
  detailsTitle,
  factsOf,
  inBrowser,
  openTab,
  settle,
  withReport,
  withView,
} from "./browser.mjs";
import { TRAINING } from "./training.mjs";

const healthy = writeReport(train());
const blownUp = writeReport(train("inf"));
const withNsight = writeReport(
  writeFolder({
    "trace.jsonl": EXAMPLE,
    "ranges.csv": "Name,Projected Start (ns),Projected Duration (ns)\nstep,1,5\nstranger,9,5\n",
    "kernels.csv": "Total Time (ns),Instances,Name\n1500,3,gemm\n",
  }),
);

const textOf = async (page, name) =>
  (await page.getByRole("region", { name, exact: true }).innerText()).replace(/\s+/g, " ");

async function seriousViolationsOf(page) {
  await settle(page);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

inBrowser("the evidence views", () => {
  it("the Overview has the run's identity, its coverage and each finding's level", () =>
    withView(withNsight, "overview", async (page) => {
      assert.match(await textOf(page, "Run identity"), /run id r1 .*entrypoint demo/);
      assert.match(await textOf(page, "Evidence"), /Host time Complete.*Tensors Unavailable/);
      const finding = page.getByRole("listitem").filter({ hasText: "peaked at 64 B" });
      assert.match(await finding.innerText(), /Partial evidence/);
      await finding.getByRole("button", { name: "Memory" }).click();
      await page.getByRole("heading", { name: "Logical memory on cuda:0" }).waitFor();
    }));

  it("Memory shows the peak, what was live then and which span allocated it", () =>
    withView(healthy, "memory", async (page) => {
      assert.match(await textOf(page, "Headline figures"), /65,088 bytes.*Never freed 4\.54 kB/);
      assert.match(await textOf(page, "Live bytes"), /At the peak parameter 2\.37 kB/);
      assert.match(await textOf(page, "Physical memory"), /40 samples.*Capacity not sampled/);
      assert.match(await textOf(page, "Allocations"), /14 allocations/);
      await page.getByRole("button", { name: "Never freed" }).click();
      await page.getByRole("searchbox").fill("optimizer");
      assert.deepEqual(await page.locator("td.column-bytes").allTextContents(), [
        "2.05 kB",
        "128 B",
      ]);
      await page.getByRole("row", { name: "128 B" }).click();
      assert.equal((await factsOf(page))["Allocated itself"], "2.18 kB (2,176 bytes)");
      await page.getByRole("button", { name: "Locate in graph" }).click();
      await page.getByRole("treeitem", { name: "create the network", selected: true }).waitFor();
    }));

  it("the memory chart reads out the time under the pointer, and zooms", () =>
    withView(withNsight, "memory", async (page) => {
      const { x, y, width } = await page.locator(".u-over").boundingBox();
      await page.mouse.move(x + width * 0.1, y + 50);
      await settle(page);
      assert.match(await textOf(page, "Live bytes"), /At (99|10[01]) ns activation 0 B/);
      await page.mouse.down();
      await page.mouse.move(x + width * 0.5, y + 50, { steps: 4 });
      await page.mouse.up();
      const reset = page.getByRole("button", { name: "Reset the zoom" });
      await reset.click();
      await reset.waitFor({ state: "detached" });
    }));

  it("Memory says what an H100 held before the recording", REAL, () =>
    withView(writeReport(realTrace("pytorch/h100-qwen-full.json.gz")), "memory", async (page) => {
      const text = await page.getByRole("tabpanel").innerText();
      assert.match(
        text,
        /GPU 0.*984,742,400 bytes were allocated before the recording began, and are not itemised.*2,088,508,416 bytes/s,
      );
    }),
  );

  it("Measurements tells non-finite from zero, filters by state and leads to the span", () =>
    withView(blownUp, "measurements", async (page) => {
      assert.match(await textOf(page, "Gradient families"), /trained .* Non-finite in round 2/);
      assert.match(await textOf(page, "Scalars"), /40 rows.* 2 .*? Non-finite/);
      await page.getByRole("group").getByRole("button", { name: "Present" }).click();
      assert.match(await textOf(page, "Gradients"), /2 rows.*hidden\.weight.*output\.weight/);
      await page.getByRole("row", { name: "output.weight" }).click();
      assert.equal(await detailsTitle(page), "backward");
    }));

  it("Measurements has Nsight's totals, and the ranges that did not match", () =>
    withView(withNsight, "measurements", async (page) => {
      assert.match(await textOf(page, "Totals from Nsight Systems"), /gemm Kernels 3 1\.50 µs/);
      assert.match(await textOf(page, "NVTX ranges"), /stranger No span.*step Matched/);
    }));

  it("the guide opens on ? and closes on Esc, which then leaves the selection alone", () =>
    withView(healthy, "graph&event=0", async (page) => {
      await page.keyboard.press("?");
      const guide = page.getByRole("dialog", { name: "Reading this report" });
      assert.match(
        await guide.innerText(),
        /Self.*Logical.*Physical.*Partial.*Unavailable.*Invalid/s,
      );
      assert.deepEqual(await seriousViolationsOf(page), []);
      await page.keyboard.press("Escape");
      await guide.waitFor({ state: "detached" });
      assert.equal(await detailsTitle(page), "create the network");
    }));

  it("the first stop is a skip link, and / searches from any view", () =>
    withView(healthy, "overview", async (page) => {
      await page.keyboard.press("Tab");
      await page.keyboard.press("Enter");
      assert.equal(await page.evaluate(() => document.activeElement.role), "tabpanel");
      await page.keyboard.press("/");
      await page.locator("input:focus").waitFor();
    }));

  const traces = {
    "a failing run": blownUp,
    "ten views": withNsight,
    kernels: writeReport(writeTrace(TRAINING)),
  };
  for (const [title, report] of Object.entries(traces)) {
    for (const colorScheme of ["light", "dark"]) {
      it(`axe-core finds nothing serious in ${title}, ${colorScheme} and 1024 pixels wide`, () => {
        const options = {
          colorScheme,
          fragment: "#event=1",
          viewport: { width: 1024, height: 768 },
        };
        const check = async (page) => {
          const found = [];
          for (const tab of await page.getByRole("tab").allTextContents()) {
            await openTab(page, tab);
            found.push(...(await seriousViolationsOf(page)).map((text) => `${tab}: ${text}`));
          }
          assert.deepEqual(found, []);
          const isCut = (element) => element.scrollWidth > element.clientWidth;
          assert.equal(await page.getByRole("tablist").evaluate(isCut), false);
        };
        return withReport(report, check, options);
      });
    }
  }
});
