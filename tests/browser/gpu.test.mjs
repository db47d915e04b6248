import assert from "node:assert/strict";
import { it } from "node:test";
import { kernel, launch, span } from "../cli/events.mjs";
import { fixture, writeTrace } from "../cli/weft.mjs";
import { writeReport } from "../viewer/reports.mjs";
import { detailsTitle, fragmentOf, inBrowser, settle, withReport } from "./browser.mjs";

const report = writeReport(
  writeTrace([
    span("ProfilerStep#3", 0, 1000, { cat: "user_annotation" }),
    span("aten::mm", 0, 50, { cat: "cpu_op", args: { "Input Dims": [[2, 3]] } }),
    launch(1, 10, 10),
    span("<b>load</b>", 100, 500),
    launch(2, 690, 10),
    kernel("gemm", 1, 100, 200),
    kernel("ncclAllReduce", 2, 700, 100),
  ]),
);

const withGpu = (path, use) => withReport(path, use, { fragment: "#view=gpu" });
const rowsOf = (page, name) => page.getByRole("grid", { name }).locator("tbody tr");

inBrowser("the GPU view", () => {
  it("draws each device and step as parts that add up", () =>
    withGpu(report, async (page) => {
      const pictureOf = (name) => rowsOf(page, name).getByRole("img").getAttribute("aria-label");
      const busy = "Compute: 200 µs, Exposed communication: 100 µs";
      assert.equal(await pictureOf("Devices"), `${busy}, Idle: not launched yet: 400 µs`);
      assert.equal(await pictureOf("Steps"), `${busy}, Idle within it: 400 µs`);
    }));

  it("leads from a gap to its time", () =>
    withGpu(report, async (page) => {
      const gap = rowsOf(page, "Longest gaps");
      assert.match(await gap.innerText(), /Not launched yet\s+<b>load<\/b>/);
      await gap.click();
      await settle(page);
      const { view, range } = await fragmentOf(page);
      assert.deepEqual([view, range], ["timeline", "300000_700000"]);
    }));

  it("leads from an operator to its span, by keyboard", () =>
    withGpu(report, async (page) => {
      await page.getByRole("button", { name: "By shape" }).click();
      assert.match(await rowsOf(page, "GPU time").first().innerText(), /aten::mm\s+\[\[2, 3\]\]/);
      for (const key of ["ArrowDown", "Enter"]) {
        await page.getByRole("grid", { name: "GPU time" }).press(key);
        await settle(page);
      }
      assert.equal(await detailsTitle(page), "aten::mm");
    }));

  it("lists annotation series, even without a zone", () =>
    withGpu(writeReport(fixture("tracy/02-annotations.jsonl")), async (page) => {
      const series = await rowsOf(page, "Annotation series").innerText();
      assert.match(series, /wave occupancy\s+1\s+2\s+0\.5\s+0\.75\s+0\.75/);
    }));
});
