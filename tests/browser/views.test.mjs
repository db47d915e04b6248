import assert from "node:assert/strict";
import { it } from "node:test";
import { span } from "../cli/events.mjs";
import { writeTrace } from "../cli/weft.mjs";
import { writeReport } from "../viewer/reports.mjs";
import {
  detailsTitle,
  factsOf,
  fragmentOf,
  inBrowser,
  openTab,
  pictureOf,
  settle,
  withReport,
  withView,
} from "./browser.mjs";
import { TRAINING } from "./training.mjs";

const report = writeReport(writeTrace(TRAINING));

const cellsOf = (page, column) => page.locator(`td.column-${column}`).allTextContents();

/** A point of the flame graph, at a share of its width. The frame of the whole is at depth 0. */
async function frameAt(page, depth, share) {
  const { x, y, width } = await page.locator("canvas").boundingBox();
  return [x + width * share, y + 22 + 22 * depth];
}

inBrowser("the views", () => {
  it("the Overview gives the headline figures", () =>
    withView(report, "overview", async (page) => {
      const figures = await page.getByRole("region", { name: "Headline" }).innerText();
      assert.match(figures, /Duration\s+1\.00 ms/);
      assert.match(figures, /Spans\s+409/);
      // 310 µs of work between 300 and 949.775 µs.
      assert.match(figures, /GPU busy\s+47\.7%/);
    }));

  it("a finding leads to its evidence, and Back returns", () =>
    withView(report, "overview", async (page) => {
      const finding = page.getByRole("listitem").filter({ hasText: "was idle" });
      await finding.getByRole("button", { name: "Timeline" }).click();
      const facts = await factsOf(page);
      assert.deepEqual([facts.Start, facts.End], ["500 µs", "700 µs"]);
      await page.goBack();
      await finding.waitFor();
    }));

  it("the Timings table sorts, searches and shows a histogram", () =>
    withView(report, "timings", async (page) => {
      const selfTimes = ["300 µs", "300 µs", "260 µs", "200 µs", "200 µs", "40.0 µs", "10.0 µs"];
      assert.deepEqual(await cellsOf(page, "self"), selfTimes);
      await page.getByRole("button", { name: "Count" }).click();
      assert.equal((await cellsOf(page, "name"))[0], "reduce");
      await page.getByRole("button", { name: "Count" }).click();
      assert.equal((await cellsOf(page, "name")).at(-1), "reduce");
      await page.getByRole("searchbox").fill("mm");
      assert.deepEqual((await cellsOf(page, "name")).sort(), ["aten::mm", "gemm"]);
      await page.getByRole("row", { name: "gemm" }).click();
      await page.getByRole("figure", { name: "Durations from 100 µs to 200 µs" }).waitFor();
    }));

  it("the Timings table makes elements only for the rows in sight", () => {
    const spans = Array.from({ length: 5000 }, (_, n) => span(`name ${n}`, n * 1e4, 5000 - n));
    return withReport(writeReport(writeTrace(spans)), async (page) => {
      await openTab(page, "Timings");
      await page.getByRole("grid").press("End");
      await page.getByRole("row", { name: "name 4999", selected: true }).waitFor();
      assert.ok((await page.getByRole("row").count()) < 60);
    });
  });

  it("the flame graph selects, zooms and inverts", () =>
    withView(report, "flame", async (page) => {
      const nameAt = async (depth, share) => {
        await page.mouse.move(...(await frameAt(page, depth, share)));
        await settle(page);
        return page.getByRole("tooltip").locator("strong").textContent();
      };
      const first = await nameAt(2, 0.2);
      assert.deepEqual([first, await nameAt(2, 0.6)].sort(), ["backward", "forward"]);
      await page.mouse.dblclick(...(await frameAt(page, 2, 0.2)));
      assert.equal(await nameAt(2, 0.9), first);
      assert.equal(await detailsTitle(page), first);
      await page.getByRole("button", { name: "Inverted" }).click();
      await settle(page);
      // Self times are 300 µs in backward, and then 260 µs in aten::mm.
      assert.deepEqual([await nameAt(1, 0.1), await nameAt(1, 0.4)], ["backward", "aten::mm"]);
    }));

  it("all views share one selection", () =>
    withView(report, "timeline", async (page) => {
      const plain = await pictureOf(page);
      await openTab(page, "Timings");
      await page.getByRole("row", { name: "gemm" }).click();
      await openTab(page, "Flame graph");
      await page.getByRole("button", { name: "Device", pressed: true }).waitFor();
      assert.deepEqual(await fragmentOf(page), { view: "flame", device: "gemm" });
      await page.getByRole("button", { name: "Go to the longest" }).click();
      assert.equal((await factsOf(page)).Start, "300 µs");
      await openTab(page, "Timings");
      await page.getByRole("row", { name: "gemm", selected: true }).waitFor();
      await page.keyboard.press("Escape");
      await openTab(page, "Timeline");
      assert.equal(await pictureOf(page), plain);
    }));
});
