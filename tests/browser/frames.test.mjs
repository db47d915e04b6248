import assert from "node:assert/strict";
import { it } from "node:test";
import { span } from "../cli/events.mjs";
import { interactiveRun } from "../cli/kui.mjs";
import { INSTANT, INTEGER, Profile } from "../cli/measureme.mjs";
import { writeTrace } from "../cli/weft.mjs";
import { writeReport } from "../viewer/reports.mjs";
import { detailsTitle, fragmentOf, inBrowser, settle, withReport, withView } from "./browser.mjs";

async function tooltipAt(page, locator, across, down) {
  const { x, y, width, height } = await locator.boundingBox();
  await page.mouse.move(x + width * across, y + height * down);
  return page.getByRole("tooltip").innerText();
}

inBrowser("frames and builds", () => {
  // Every 97th frame is slow.
  const run = writeReport(writeTrace(interactiveRun(300)));

  it("keys jump between slow frames, and a frame leads to the timeline and its lane", () =>
    withView(run, "frames", async (page) => {
      for (const key of ["]", "]", "["]) {
        await page.keyboard.press(key);
      }
      assert.match(
        await page.locator(".frame-cursor").innerText(),
        /Frame 97, 17\.9 ms slow: .*layout/,
      );
      await page.getByRole("application").press("Enter");
      await settle(page);
      assert.equal((await fragmentOf(page)).view, "timeline");
      assert.match(await tooltipAt(page, page.locator(".frame-lane"), 0.5, 0.5), /Frame 97/);
    }));

  it("a long run with one slow frame in 97 is not drawn as mostly slow", () =>
    withView(writeReport(writeTrace(interactiveRun(50_000))), "frames", async (page) => {
      const { slow, fine } = await page.locator(".frame-chart canvas").evaluate((canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        const pixels = Array.from(new Uint32Array(data.buffer));
        // The legend's colours, as opaque little-endian pixels.
        const countOf = (color) => pixels.filter((pixel) => pixel === color).length;
        return { slow: countOf(0xff453fd9), fine: countOf(0xff8fb86a) };
      });
      assert.ok(slow > 0 && fine > slow, `${slow} slow pixels, and ${fine} fine ones`);
    }));

  it("a click on a bar opens that frame, for frames that are spans too", () => {
    const trace = writeTrace([span("tick", 0, 10), span("tick", 10, 30)]);
    return withView(
      writeReport(trace, "--frame-span", "tick", "--budget", "20us"),
      "frames",
      async (page) => {
        assert.match(
          await tooltipAt(page, page.getByRole("application"), 0.5, 0.5),
          /Frame 2.*\s+slow/,
        );
        await page.getByRole("application").click();
        await settle(page);
        assert.equal((await fragmentOf(page)).range, "10000_40000");
      },
    );
  });

  it("boxes tell kinds apart, count hits, and open their specks", () => {
    const profile = new Profile()
      .event("QueryCacheHit", "layout", 7, INSTANT)
      .event("Query", "typeck", 0, 6000);
    for (let index = 0; index < 100; index++) {
      profile.event("Query", `small ${index}`, 6000 + 40 * index, 6040 + 40 * index);
    }
    profile
      .event("GenericActivity", "analysis", 0, 10_000)
      .event("QueryCacheHitCount", "typeck", 5, INTEGER);
    return withView(writeReport(writeTrace(profile.file)), "boxes", async (page) => {
      const plot = page.getByRole("application");
      assert.match(
        await tooltipAt(page, plot, 0.55, 0.5),
        /typeck\s+6\.00 µs, 60\.0%.*\s+Cache miss.*\s+1 cache hit in it\s+5 cache hits on this name/,
      );
      await page.mouse.down();
      await page.mouse.up();
      await settle(page);
      assert.equal(await detailsTitle(page), "typeck");
      assert.match(await tooltipAt(page, plot, 0.81, 0.52), /small \d+/);
      await page.mouse.down();
      await page.mouse.up();
      await settle(page);
      assert.deepEqual(await page.locator(".crumbs button").allInnerTexts(), [
        "All host time",
        "analysis",
      ]);
      assert.match(await tooltipAt(page, plot, 0.1, 0.5), /small \d+\s+40 ns, 0\.4%/);
    });
  });

  it("instructions are not called time", () => {
    const { file } = new Profile({ counter: "instructions:u" }).event(
      "Query",
      "typeck",
      0,
      2_500_000,
    );
    return withReport(writeReport(writeTrace(file)), async (page) => {
      const shown = await page.getByRole("main").innerText();
      assert.match(shown, /Host instructions.*typeck.*2\.50 M instr/s);
      assert.doesNotMatch(shown, /\d [nµm]?s\b/);
    });
  });

  it("a build's headers are ranked", () => {
    const source = (detail, ts, dur) => span("Source", ts, dur, { args: { detail } });
    const trace = writeTrace([
      source("a.h", 0, 5),
      source("<b>.h", 5, 9),
      span("ExecuteCompiler", 0, 20),
    ]);
    return withView(writeReport(trace), "build", async (page) => {
      assert.deepEqual(
        await page.getByRole("grid", { name: "Headers" }).locator("td.column-name").allInnerTexts(),
        ["<b>.h", "a.h"],
      );
    });
  });
});
