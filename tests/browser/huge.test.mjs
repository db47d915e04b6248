// The page for traces that do not fit in a file: thinned, served, and followed as they grow.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { it } from "node:test";
import { event, span } from "../cli/events.mjs";
import { newPath, SCENARIOS } from "../cli/recorder.mjs";
import { withServer } from "../cli/server.mjs";
import { writeTrace } from "../cli/weft.mjs";
import { writeReport } from "../viewer/reports.mjs";
import { spans } from "../viewer/seeded.mjs";
import {
  detailsTitle,
  factsOf,
  fragmentOf,
  inBrowser,
  openTab,
  withReport,
  withView,
} from "./browser.mjs";

const trace = writeTrace(spans);
const pageBytes = statSync(writeReport([span("a", 0, 1)])).size;
const SMALL = ["--max-size", `${pageBytes / 1000 + 60}kB`];

/** Starts a recording, which gains a thousand spans named "leaf" at first and at each `grow`. */
async function startGrowing(context) {
  const path = newPath();
  const host = spawn(SCENARIOS, ["hang"], { env: { WEFT_OUTPUT: path } });
  context.after(() => host.kill("SIGKILL"));
  const grow = () => host.stdin.write(".") && once(host.stdout, "data");
  await grow();
  return { path, grow };
}

inBrowser("large traces", () => {
  it("a thinned report says what it left out, and leads to the range that is whole", () => {
    const options = [...SMALL, "--since", "1s", "--until", "1.01s"];
    return withReport(writeReport(trace, ...options), async (page) => {
      assert.match(
        await page.locator(".omissions").innerText(),
        /leaves out [\d,]+ short events.*Nothing is left out from 1 s to 1\.01 s/,
      );
      await openTab(page, "Timeline");
      await page.getByRole("button", { name: "Show the range in full detail" }).click();
      await page.waitForURL(/1000000000_1010000000/);
      await page.goto(`${page.url()}&range=0_900000000`);
      assert.match((await factsOf(page))["Left out"], /short spans/);
    });
  });

  it("a thinned report has no graph, and describes a span without it", () => {
    const counter = event("C", "heap", 0, { args: { used: 1 } });
    const report = writeReport([...spans, counter], ...SMALL);
    return withView(report, "measurements&event=0", async (page) => {
      assert.equal(await page.getByRole("tab", { name: "Execution graph" }).count(), 0);
      assert.ok("Duration" in (await factsOf(page)));
    });
  });

  it("a served page searches every span, and says so when its server has gone", () =>
    withServer([trace], (address, server) =>
      withReport(address, async (page) => {
        await openTab(page, "Timeline");
        await page.getByRole("searchbox").fill("right");
        await page.getByText("30,000 matches").waitFor();
        await page.keyboard.press("Enter");
        await page.getByText("1 of 30,000").waitFor();
        assert.equal(await detailsTitle(page), "right");
        page.removeAllListeners("console");
        await server.stop();
        await page.getByRole("tab", { name: "Flame graph" }).click();
        await page.getByText("weft serve does not answer").first().waitFor();
      }),
    ));

  it("a followed recording grows on the page, except while something is selected", async (context) => {
    const { path, grow } = await startGrowing(context);
    await withServer([path, "--follow"], (address) =>
      withReport(
        address,
        async (page) => {
          const cell = (name) => page.getByRole("gridcell", { name, exact: true });
          await cell("1,000").waitFor();
          await grow();
          await cell("2,000").click();
          assert.equal((await fragmentOf(page)).host, "leaf");
          await grow();
          await page.waitForTimeout(2500);
          assert.equal(await cell("2,000").count(), 1);
          await page.getByRole("button", { name: "Follow again" }).click();
          await cell("3,000").waitFor();
        },
        { fragment: "#view=timings" },
      ),
    );
  });

  it("the chart of a followed recording's frames gains the new ones", async (context) => {
    const { path, grow } = await startGrowing(context);
    await withServer([path, "--follow", "--frame-span", "leaf"], (address) =>
      withView(address, "frames", async (page) => {
        await page.getByRole("heading", { name: "1,000 frames" }).waitFor();
        await grow();
        await page.getByRole("heading", { name: "2,000 frames" }).waitFor();
        const chart = page.getByRole("application");
        const { width } = await chart.boundingBox();
        await chart.hover({ position: { x: width - 1, y: 50 } });
        assert.match(await page.getByRole("tooltip").innerText(), /^Frame (199\d|2000)\b/);
      }),
    );
  });
});
