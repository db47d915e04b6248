import assert from "node:assert/strict";
import { it } from "node:test";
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
} from "./browser.mjs";
import { TRAINING } from "./training.mjs";

const report = writeReport(writeTrace(TRAINING));
const withTimeline = (use) =>
  withReport(report, use, { fragment: "#view=timeline&window=0_1000000", colorScheme: "light" });

/** The middle of a row of a lane, at a time in µs, while the whole millisecond is shown. */
async function pointAt(page, lane, row, timeUs) {
  const plot = await page.locator("canvas").boundingBox();
  const { y } = await page.locator(".lane", { hasText: lane }).boundingBox();
  return [plot.x + (plot.width * timeUs) / 1000, y + 13 + 19 * row];
}

/** Does something, and gives the window in µs once the address has followed. */
async function windowAfter(page, action) {
  const before = page.url();
  await action();
  await page.waitForFunction((old) => location.href !== old, before);
  const [start, end] = (await fragmentOf(page)).window.split("_").map((ns) => ns / 1000);
  return { start, end, length: end - start };
}

async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 4 });
  await page.mouse.up();
}

/** The mean opacity of the canvas in a box of one row's height. */
async function inkAt(page, [x, y], width) {
  const plot = await page.locator("canvas").boundingBox();
  return page.locator("canvas").evaluate(
    (canvas, box) => {
      // Chromium logs a warning if the page's own canvas is read more than once.
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
      copy.drawImage(canvas, 0, 0);
      const { data } = copy.getImageData(...box);
      const alphas = data.filter((_, index) => index % 4 === 3);
      return alphas.reduce((sum, alpha) => sum + alpha, 0) / alphas.length / 255;
    },
    [x - plot.x, y - plot.y - 8, width, 17],
  );
}

const assertNear = (actual, expected, tolerance) =>
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not near ${expected}`);

inBrowser("the timeline", () => {
  it("shows a clicked span's times and arguments, and again after a reload", () =>
    withTimeline(async (page) => {
      await page.mouse.click(...(await pointAt(page, "main", 2, 200)));
      const facts = await factsOf(page);
      assert.equal(await detailsTitle(page), "aten::mm");
      assert.deepEqual(
        [facts.Duration, facts["Self time"], facts.Start, facts.shape],
        ["200 µs", "180 µs", "50 µs", "64x128"],
      );
      await page.reload();
      assert.deepEqual(await factsOf(page), facts);
    }));

  it("zooms about the pointer with the wheel", () =>
    withTimeline(async (page) => {
      await page.mouse.move(...(await pointAt(page, "main", 0, 250)));
      const { start, length } = await windowAfter(page, () => page.mouse.wheel(0, -400));
      assert.ok(length < 500);
      assertNear(start + length / 4, 250, 2);
    }));

  it("zooms with W and S, and pans with A and D", () =>
    withReport(
      report,
      async (page) => {
        const press = (key) => windowAfter(page, () => page.keyboard.press(key));
        const closer = await press("w");
        assert.ok(closer.length < 100);
        const later = await press("d");
        assert.ok(later.start > closer.start);
        assertNear(later.length, closer.length, 0.01);
        assert.ok((await press("a")).start < later.start);
        assert.ok((await press("s")).length > closer.length);
      },
      { fragment: "#view=timeline&window=450000_550000" },
    ));

  it("shows the part that is dragged out in the minimap", () =>
    withTimeline(async (page) => {
      const { x, y, width } = await page.locator(".minimap").boundingBox();
      const at = (share) => [x + width * share, y + 20];
      const { start, end } = await windowAfter(page, () => drag(page, at(0.2), at(0.6)));
      assertNear(start, 200, 2);
      assertNear(end, 600, 2);
    }));

  it("measures a dragged range", () =>
    withTimeline(async (page) => {
      await drag(page, await pointAt(page, "main", 0, 270), await pointAt(page, "main", 0, 530));
      // The range holds all of one gemm, and parts of step, forward and backward.
      const facts = await factsOf(page);
      assertNear(Number.parseFloat(facts.Length), 260, 2);
      assert.equal(facts.Spans, "4");
      assert.match(facts["GPU 0 busy"], /^200 µs/);
      const names = await page.locator(".details .ranking .name").allTextContents();
      assert.deepEqual(names, ["forward", "step", "backward", "gemm"]);
    }));

  it("steps through the matches of a search", () =>
    withTimeline(async (page) => {
      await page.keyboard.press("/");
      await page.keyboard.type("ATEN");
      await page.getByText("2 matches").waitFor();
      for (const [place, start] of [
        ["1 of 2", "50 µs"],
        ["2 of 2", "550 µs"],
        ["1 of 2", "50 µs"],
      ]) {
        await page.keyboard.press("Enter");
        await page.getByText(place).waitFor();
        assert.equal((await factsOf(page)).Start, start);
      }
    }));

  it("draws arrows from launches to kernels, and follows them", () =>
    withTimeline(async (page) => {
      const withArrows = await pictureOf(page);
      await page.getByRole("button", { name: "Arrows" }).click();
      await settle(page);
      assert.notEqual(await pictureOf(page), withArrows);
      await page.mouse.click(...(await pointAt(page, "main", 3, 610)));
      await page.locator(".details").getByRole("button", { name: "gemm" }).click();
      const facts = await factsOf(page);
      assert.equal(facts.Start, "700 µs");
      assert.match(facts["Launched by"], /^cudaLaunchKernel/);
    }));

  it("makes a mostly idle stream look mostly idle", () =>
    withTimeline(async (page) => {
      const ink = async (timeUs) => inkAt(page, await pointAt(page, "stream 7", 0, timeUs), 30);
      assertNear(await ink(410), 1, 0.01);
      assertNear(await ink(540), 0, 0.05);
      const sparse = await ink(860);
      assert.ok(sparse > 0.1 && sparse < 0.45, `a tenth busy is drawn with ${sparse}`);
    }));

  it("names instants and counter values under the pointer", () =>
    withTimeline(async (page) => {
      const tooltipAt = async (lane, timeUs) => {
        await page.mouse.move(...(await pointAt(page, lane, 0, timeUs)));
        await settle(page);
        return page.getByRole("tooltip").innerText();
      };
      assert.equal(await tooltipAt("thread 2", 450), "checkpoint\nInstant");
      assert.match(await tooltipAt("loss", 200), /\n2\.5$/);
      assert.match(await tooltipAt("loss", 700), /\n1\.25$/);
    }));

  it("folds a process, and unfolds it for a match inside", () =>
    withTimeline(async (page) => {
      const thread = page.getByRole("button", { name: "main" });
      await page.getByRole("button", { name: "trainer" }).click();
      await openTab(page, "Timings");
      await openTab(page, "Timeline");
      assert.equal(await thread.count(), 0);
      await page.getByRole("searchbox").fill("backward");
      await page.keyboard.press("Enter");
      await thread.waitFor();
      assert.equal((await factsOf(page)).Duration, "400 µs");
    }));
});
