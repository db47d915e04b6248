// The wave view, on the small kernel of tests/cli/captures.mjs.
import assert from "node:assert/strict";
import { it } from "node:test";
import {
  legacy,
  nameOf,
  rocprofv3,
  spelt,
  statsOf,
  WAVES,
  writeCapture,
} from "../cli/captures.mjs";
import { writeFolder, writeTrace } from "../cli/weft.mjs";
import { writeReport } from "../viewer/reports.mjs";
import { detailsTitle, factsOf, fragmentOf, inBrowser, settle, withReport } from "./browser.mjs";

const REPORT = writeReport(writeCapture(rocprofv3()));
const reportOf = (files) => writeReport(writeCapture(files));
const withWaves = (use, report = REPORT, options = {}) =>
  withReport(report, use, { fragment: "#view=waves", ...options });

const lineOf = (page, line) => page.locator(`#instructions-row-${line}`);
const textOf = async (locator) => (await locator.innerText()).replace(/\s+/g, " ").trim();
const cyclesShown = async (page) =>
  Number((await textOf(page.locator(".window-length strong"))).replace(",", ""));
const drawingOf = (page, pane) =>
  page.locator(`${pane} canvas`).evaluate((canvas) => canvas.toDataURL());

async function choose(page, group, name) {
  await page
    .getByRole("group", { name: group, exact: true })
    .getByRole("button", { name, exact: true })
    .click();
  await settle(page);
}

async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await settle(page);
  }
}

/** A point of the strip while it shows the first wave, cycles 1000 to 1684, with a small margin. */
async function pointAt(page, cycle, down = 50) {
  const { x, y, width } = await page.locator(".wave-strip canvas").boundingBox();
  return [x + (width * ((cycle - 1000) / 684 + 0.008)) / 1.016, y + down];
}

async function tooltipAt(page, ...place) {
  await page.mouse.move(...(await pointAt(page, ...place)));
  await settle(page);
  return textOf(page.getByRole("tooltip"));
}

inBrowser("the wave view", () => {
  it("offers only the engines, SIMDs and waves that are there", () =>
    withWaves(async (page) => {
      const optionsOf = (name) =>
        page.getByRole("combobox", { name, exact: true }).locator("option").allTextContents();
      assert.deepEqual(
        [await optionsOf("SE"), await optionsOf("Wave")],
        [
          ["0", "2"],
          ["Slot 0, wave 0", "Slot 0, wave 1"],
        ],
      );
      await page.getByRole("combobox", { name: "SE" }).selectOption("2");
      await choose(page, "Beside the listing", "Wave");
      assert.match(
        await textOf(page.getByRole("region", { name: "The wave" })),
        /^SE 2, SIMD 1, slot 3, wave 0 .*Waiting 340 86\.7%.* 1,200 to 1,592/,
      );
    }));

  it("links tokens and lines both ways", () =>
    withWaves(async (page) => {
      assert.match(
        await tooltipAt(page, 1500),
        /^s_waitcnt vmcnt\(1\) IMMED, line 5, at cycle 1,420 200 cycles/,
      );
      assert.match(await lineOf(page, 5).getAttribute("class"), /is-hovered/);
      assert.equal(await tooltipAt(page, 1500, 78), "Waiting 200 cycles from cycle 1,420");
      await page.mouse.click(...(await pointAt(page, 1500)));
      assert.equal((await factsOf(page)).Start, "cycle 1,420");
      assert.equal(await lineOf(page, 5).getAttribute("aria-selected"), "true");
      await lineOf(page, 7).click();
      assert.equal((await factsOf(page)).Start, "cycle 1,344");
    }));

  it("stacks instructions that were issued together", () => {
    const files = rocprofv3();
    files[nameOf(WAVES[0])].wave.instructions.splice(1, 0, [1012, 6, 0, 100, 6]);
    return withWaves(async (page) => {
      assert.match(await tooltipAt(page, 1060, 62), /^v_mfma/);
      assert.match(await tooltipAt(page, 1060, 40), /^s_waitcnt lgkmcnt/);
    }, reportOf(files));
  });

  it("lists costs, loop counts and arrows, over this wave or all", () =>
    withWaves(async (page) => {
      assert.match(await textOf(lineOf(page, 3)), /loop: 6 times k\.hip:5 6 24$/);
      assert.equal(await page.locator(".wait-arrows path").count(), 3);
      await choose(page, "Whose costs", "This wave");
      await choose(page, "Which cost", "Idle");
      assert.match(await textOf(lineOf(page, 3)), /loop: 2 times k\.hip:5 2 16$/);
    }));

  it("goes from a hot spot to its line, its source and the load that it waits for", () =>
    withWaves(async (page) => {
      await page.getByRole("grid", { name: "Hot spots" }).getByRole("row").nth(1).click();
      await settle(page);
      assert.equal(await detailsTitle(page), "Line 5: s_waitcnt vmcnt(1)");
      await lineOf(page, 5).getByRole("button").click();
      const selected = page
        .getByRole("listbox", { name: "Source" })
        .getByRole("option", { selected: true });
      assert.equal(await textOf(selected), "6 statement 6; 1,200");
      await press(page, "]");
      await page.getByRole("region", { name: "Waits for" }).getByRole("button").click();
      assert.equal((await factsOf(page)).Start, "cycle 1,404");
      assert.equal(await textOf(selected), "5 statement 5; 96");
    }));

  it("is steered by keys alone, at 1024 pixels", () =>
    withWaves(
      async (page) => {
        await press(page, "/", "m", "f", "m", "a", "Enter", "Escape");
        assert.equal((await factsOf(page)).Start, "cycle 1,328");
        await press(page, "]", "m", "ArrowRight", "m");
        assert.equal(await textOf(page.locator(".iteration")), "Iteration 2 of 2");
        assert.equal(
          await textOf(page.locator(".range-marker span")),
          "56 cycles · 37 ns · 2 instructions",
        );
        await press(page, "n");
        assert.deepEqual(
          [(await factsOf(page)).Start, await cyclesShown(page)],
          ["cycle 2,344", 992],
        );
        await press(page, "+");
        assert.equal(await cyclesShown(page), 496);
        await page.getByRole("listbox", { name: "Instructions" }).focus();
        await press(page, "ArrowUp");
        assert.deepEqual(await fragmentOf(page), { view: "waves", item: "waves:0.1.6." });
        const overflows = (bars) => bars.some((bar) => bar.scrollWidth > bar.clientWidth);
        assert.equal(await page.locator(".toolbar").evaluateAll(overflows), false);
      },
      REPORT,
      { viewport: { width: 1024, height: 768 } },
    ));

  it("measures by dragging, and moves by the minimap", () =>
    withWaves(async (page) => {
      await page.mouse.move(...(await pointAt(page, 1100)));
      await page.mouse.down();
      await page.mouse.move(...(await pointAt(page, 1400)), { steps: 2 });
      await page.mouse.up();
      assert.equal(
        await textOf(page.locator(".range-marker span")),
        "300 cycles · 200 ns · 6 instructions",
      );
      await press(page, "+", "+");
      await page.locator(".minimap").click({ position: { x: 90, y: 20 } });
      assert.match(await tooltipAt(page, 1342), /^s_waitcnt lgkmcnt/);
    }));

  it("shows the slots of the SIMD and of the compute unit", () => {
    const places = [
      [0, 0],
      [0, 1],
      [3, 0],
    ];
    const waves = places.map(([simd, slot]) => ({ ...WAVES[0], simd, slot }));
    return withWaves(
      async (page) => {
        const labels = () => page.locator(".slot-label").allTextContents();
        await choose(page, "What the strip shows", "SIMD");
        assert.deepEqual(await labels(), ["SIMD 0 slot 0", "SIMD 0 slot 1"]);
        await press(page, "v");
        await page.mouse.click(...(await pointAt(page, 1200, 90)));
        assert.equal((await factsOf(page)).Wave, "SE 0, SIMD 3, slot 0, wave 0");
        assert.equal(await textOf(page.locator(".slot-label[aria-pressed=true]")), "SIMD 3 slot 0");
      },
      reportOf(rocprofv3(waves)),
    );
  });

  it("switches each curve, and normalises them", () =>
    withWaves(async (page) => {
      const drawings = new Set([await drawingOf(page, ".wave-plot")]);
      for (const name of ["Normalise", "ACTIVE_INST_VALU"]) {
        await page.getByRole("switch", { name }).click();
        await settle(page);
        drawings.add(await drawingOf(page, ".wave-plot"));
      }
      assert.equal(drawings.size, 3);
      assert.equal(await tooltipAt(page, 1300, -30), "Cycle 1,300 BUSY_CU_CYCLES: 500");
      await choose(page, "What to plot", "Occupancy");
      assert.match(await tooltipAt(page, 1600, -30), /Resident waves: 2$/);
    }));

  it("opens a link to one execution of another dispatch, and survives a wrong link", async () => {
    const report = writeReport(
      writeFolder({ ...spelt(rocprofv3(), "a"), ...spelt(legacy(), "b") }),
    );
    const linked = (item, use) =>
      withWaves(use, report, { fragment: `#view=waves&item=waves:${item}` });
    await linked("1.1.5.10", async (page) => {
      const { Start, Stall } = await factsOf(page);
      assert.deepEqual([Start, Stall], ["cycle 2,420", "not recorded"]);
      assert.equal(await page.getByRole("combobox", { name: "Dispatch" }).inputValue(), "1");
    });
    for (const item of ["9.0.0.0", "0.99.99.99", "x"]) {
      await linked(item, async (page) => assert.equal(await page.locator(".failure").count(), 0));
    }
  });

  it("shows totals without waves, and occupancy without a listing", async () => {
    await withWaves(
      async (page) => {
        assert.match(await textOf(lineOf(page, 5)), /6 1,200$/);
        assert.match(await textOf(page.getByRole("note")), /Only the listing's totals/);
      },
      writeReport(writeTrace(statsOf())),
    );
    await withWaves(
      async (page) => {
        assert.match(await textOf(page.getByRole("note")), /--att-target-cu/);
        assert.equal(await page.locator(".wave-plot canvas").count(), 1);
      },
      reportOf({ ...rocprofv3([]), "code.json": { code: null } }),
    );
  });

  it("keeps markup in a capture as text", () => {
    const markup = "</script><img src=x onerror=alert(1)>";
    const files = { ...rocprofv3(), "source_0_k.hip": markup };
    files["code.json"].code[1][0] = markup;
    return withWaves(async (page) => {
      await choose(page, "Beside the listing", "Source");
      assert.equal(await page.getByRole("option").filter({ hasText: markup }).count(), 2);
    }, reportOf(files));
  });
});
