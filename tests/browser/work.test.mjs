// The page gives shares to work alone.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { kernel } from "../cli/events.mjs";
import { text, writeFolder } from "../cli/weft.mjs";
import { inBrowser, settle, withView } from "./browser.mjs";

function writeReport() {
  const path = join(writeFolder(), "report.html");
  const block = { ...kernel("block", 0, 0, 1000), cat: "gpu_user_annotation" };
  text("view", [block, kernel("gemm", 1, 100, 60), kernel("act", 2, 500, 40)], "-o", path);
  return path;
}

inBrowser("what is not work", () => {
  test("has no share in the timings", () =>
    withView(writeReport(), "timings", async (page) => {
      const rowOf = (name) => page.getByRole("row").filter({ hasText: name }).textContent();
      assert.match(await rowOf("block"), /not work/);
      assert.match(await rowOf("gemm"), /60\.0%/);
    }));

  test("takes no width in the flame graph", () =>
    withView(writeReport(), "flame", async (page) => {
      await page.locator(".overlay").hover({ position: { x: 600, y: 66 } });
      await settle(page);
      assert.match(await page.locator(".tooltip").textContent(), /gemm.*60\.0% of device time/);
    }));

  test("is listed apart in a range's statistics", () =>
    withView(writeReport(), "timeline&range=120000_510000", async (page) => {
      const [work, rest] = await page.locator(".details .ranking").allTextContents();
      assert.match(work, /^gemm.*80\.0%act.*20\.0%$/);
      assert.match(rest, /^block.*340 µs–$/);
    }));
});
