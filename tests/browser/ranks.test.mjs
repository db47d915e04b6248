import assert from "node:assert/strict";
import { it } from "node:test";
import { filesOf, runJob } from "../cli/job.mjs";
import { writeFolder } from "../cli/weft.mjs";
import { writeReport } from "../viewer/reports.mjs";
import { fragmentOf, inBrowser, settle, withView } from "./browser.mjs";

// Steps last 2,020 µs, and the third 600 µs more. One clock is an hour ahead.
const job = runJob({
  load: (rank, step) => (rank === 2 && step === 3 ? 300 : 0),
  offsets: [0, 3.6e9, -500],
});
const report = writeReport(writeFolder(filesOf(job)));

inBrowser("ranks and the critical path", () => {
  it("names the straggler, and leads by keyboard to a step on the aligned clock", () =>
    withView(report, "ranks", async (page) => {
      assert.equal(await page.locator(".verdict h1").innerText(), "Rank 2 is the straggler");
      assert.match(
        await page.getByRole("grid", { name: "Differences" }).innerText(),
        /load\s+Host\s+600 µs/,
      );
      const readout = () => page.locator(".heat-readout").innerText();
      assert.match(await readout(), /Rank 2, step 3\s+Cost to others 1\.80 ms/);
      const map = page.getByRole("application", { name: "Ranks by step" });
      await map.press("ArrowUp");
      await settle(page);
      assert.match(await readout(), /Rank 1, step 3\s+Cost to others 0 ns\s+Waited 600 µs/);
      await map.press("Enter");
      await settle(page);
      const { view, range } = await fragmentOf(page);
      assert.deepEqual([view, range], ["timeline", "4040000_6660000"]);
    }));

  it("splits a step's path, and draws it on the timeline", () =>
    withView(report, "path", async (page) => {
      await page.getByRole("grid", { name: "Paths of steps" }).press("ArrowDown");
      await settle(page);
      const parts = page.getByRole("region", { name: "Step 3" }).getByRole("img");
      assert.equal(
        await parts.getAttribute("aria-label"),
        "Host: 1.01 ms, Kernel: 1.40 ms, Communication: 200 µs, Waiting: 10.0 µs",
      );
      await page.getByRole("button", { name: "Show on the timeline" }).click();
      await settle(page);
      // The path of this step runs through rank 2, and ends in rank 0's collective.
      const isOpen = (name) =>
        page.getByRole("button", { name }).first().getAttribute("aria-expanded");
      assert.deepEqual(
        [await isOpen("rank 1: process"), await isOpen("rank 2: process")],
        ["false", "true"],
      );
      await page.locator(".path-lane").hover({ position: { x: 100, y: 12 } });
      assert.match(await page.getByRole("tooltip").innerText(), /Host, 505 µs\s+rank 2/);
      const picture = () =>
        page.getByRole("img", { name: "Spans over time" }).evaluate((canvas) => canvas.toDataURL());
      const drawn = await picture();
      await page.getByRole("button", { name: "Critical path" }).click();
      await settle(page);
      assert.notEqual(await picture(), drawn);
    }));
});
