import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { span } from "../cli/events.mjs";
import { REAL, realTrace, writeTrace } from "../cli/weft.mjs";
import { writeReport } from "../viewer/reports.mjs";
import {
  detailsTitle,
  factsOf,
  inBrowser,
  openTab,
  pictureOf,
  settle,
  withReport,
} from "./browser.mjs";
import { TRAINING } from "./training.mjs";

const training = writeTrace(TRAINING);
const report = writeReport(training);

const tabsOf = (page) => page.getByRole("tab").allTextContents();

/** Opens every view, and fails if one of them reports a failure or spills sideways. */
async function tour(page) {
  for (const tab of await tabsOf(page)) {
    await openTab(page, tab);
    assert.deepEqual(await page.getByRole("alert").allTextContents(), [], tab);
    const spilling = await page
      .locator(".app, .toolbar, .scroller")
      .evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth).length);
    assert.equal(spilling, 0, tab);
  }
}

inBrowser("the page", () => {
  it("keeps markup and control characters as text", () => {
    const name = '</script><b id="made">x</b><!-- \u001b[31m\u202e';
    const shown = '</script><b id="made">x</b><!-- \\u001b[31m\\u202e';
    const trace = writeTrace([
      { ph: "M", name: "thread_name", pid: 1, tid: 1, args: { name } },
      span(name, 0, 10, { cat: name, args: { [name]: name } }),
    ]);
    const check = async (page) => {
      for (const tab of await tabsOf(page)) {
        await openTab(page, tab);
        assert.ok((await page.getByRole("main").innerText()).includes(shown), tab);
        assert.equal(await page.locator("#made").count(), 0, tab);
      }
      assert.equal(await detailsTitle(page), shown);
      assert.equal((await factsOf(page))[shown], shown);
    };
    return withReport(writeReport(trace), check, { fragment: "#event=0" });
  });

  it("declares a policy that allows no request", () =>
    withReport(report, async (page) => {
      const meta = page.locator("meta[http-equiv=Content-Security-Policy]");
      const policy = await meta.getAttribute("content");
      assert.match(policy, /^default-src 'none'; script-src 'sha256-/);
      assert.doesNotMatch(policy, /unsafe|http|connect-src|\*/);
    }));

  it("follows the system's theme, and remembers another", () => {
    const check = async (page) => {
      const themeOf = () => page.locator("html").getAttribute("data-theme");
      const dark = await pictureOf(page);
      assert.equal(await themeOf(), "dark");
      await page.getByRole("button", { name: "light theme" }).click();
      await settle(page);
      assert.notEqual(await pictureOf(page), dark);
      await page.reload();
      assert.equal(await themeOf(), "light");
    };
    return withReport(report, check, { fragment: "#view=timeline", colorScheme: "dark" });
  });

  it("can be driven from the keyboard, 1024 pixels wide", () => {
    const check = async (page) => {
      for (const key of ["Tab", "Tab", "ArrowRight", "ArrowRight"]) {
        await page.keyboard.press(key);
      }
      await settle(page);
      assert.equal(await page.getByRole("tab", { selected: true }).textContent(), "Flame graph");
      await page.getByRole("application").press("ArrowDown");
      await settle(page);
      assert.equal(await detailsTitle(page), "step");
      await tour(page);
    };
    return withReport(report, check, { viewport: { width: 1024, height: 700 } });
  });

  it("names the views that a trace has no evidence for", () => {
    const counter = (ts) => ({ ph: "C", name: "heap", pid: 1, ts, args: { used: ts } });
    return withReport(writeReport(writeTrace([counter(0), counter(9)])), async (page) => {
      assert.deepEqual(await tabsOf(page), ["Overview", "Timeline", "Measurements"]);
      const evidence = await page.getByRole("region", { name: "Evidence" }).innerText();
      assert.match(evidence, /Flame graph view\s+Unavailable\s+Needs spans/);
      assert.doesNotMatch(evidence, /Diff view/);
      await tour(page);
    });
  });

  it("says that an unfinished span is a lower bound", () => {
    const open = { ph: "B", name: "open", pid: 1, tid: 1, ts: 0 };
    const check = async (page) => {
      assert.equal((await factsOf(page)).Duration, "at least 7 µs (unfinished)");
      await page.getByRole("button", { name: "Partial trace" }).waitFor();
      await openTab(page, "Timings");
      assert.deepEqual(await page.locator("td.column-total").allTextContents(), [
        "5.00 µs",
        "≥7.00 µs",
      ]);
    };
    const path = writeReport(writeTrace([open, span("inner", 2, 5)]));
    return withReport(path, check, { fragment: "#view=timeline&event=0" });
  });

  it("shows the Overview of a file that was cut short, and says what happened", () => {
    const path = writeReport(training);
    const whole = readFileSync(path, "utf8");
    writeFileSync(path, whole.slice(0, whole.indexOf('id="block-events.0"') + 60));
    return withReport(path, async (page) => {
      await page.getByRole("region", { name: "Findings" }).waitFor();
      await openTab(page, "Timeline");
      assert.match(await page.getByRole("alert").innerText(), /cut short or damaged/);
    });
  });

  for (const folder of ["chrome", "pytorch", "damaged"].map(realTrace)) {
    it(`shows every view of each trace in ${folder}`, REAL, async () => {
      for (const name of readdirSync(folder).filter((file) => !file.endsWith(".md"))) {
        await withReport(writeReport(join(folder, name)), tour, { fragment: "#event=0" }).catch(
          (cause) => assert.fail(`${name}: ${cause.message}`),
        );
      }
    });
  }
});
