// Opens reports from file:// in the system's Chromium, or in the one that $CHROMIUM names.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before, describe } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

let browser;

function findChromium() {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) =>
    ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
  );
  const path = process.env.CHROMIUM ?? candidates.find(existsSync);
  assert.ok(path, "Chromium was not found: install it, or set CHROMIUM to its path.");
  return path;
}

export const launchBrowser = () => chromium.launch({ executablePath: findChromium() });

/** Runs the tests that `declare` lists, with one browser for them all. */
export function inBrowser(title, declare) {
  describe(title, () => {
    before(async () => {
      browser = await launchBrowser();
    });
    after(() => browser?.close());
    declare();
  });
}

/** Waits until nothing on the page is waiting for data. */
export async function settle(page) {
  await page.evaluate(async () => {
    for (let quietFrames = 0; quietFrames < 3; ) {
      await new Promise(requestAnimationFrame);
      quietFrames = document.querySelector("[aria-busy=true]") ? 0 : quietFrames + 1;
    }
  });
}

export async function openTab(page, name) {
  await page.getByRole("tab", { name }).click();
  await settle(page);
}

/** Runs `use` on an open report, and fails if the page asked for anything else or logged a problem. */
export async function withReport(path, use, { fragment = "", ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const url = path.startsWith("http:") ? path : pathToFileURL(path).href;
  const problems = [];
  page.on("console", (message) => problems.push(`logged: ${message.text()}`));
  page.on("pageerror", (error) => problems.push(`threw: ${error.stack}`));
  page.on("request", (request) => {
    if (!request.url().startsWith(url) && !request.url().startsWith("blob:")) {
      problems.push(`requested: ${request.url()}`);
    }
  });
  try {
    await page.goto(url + fragment);
    await page.waitForSelector("html[data-ready-ms]");
    await settle(page);
    await use(page);
  } finally {
    await page.context().close();
    assert.deepEqual(problems, []);
  }
}

/** The view's name may be followed by more of the fragment. */
export const withView = (path, view, use) => withReport(path, use, { fragment: `#view=${view}` });

export const fragmentOf = (page) =>
  page.evaluate(() => Object.fromEntries(new URLSearchParams(location.hash.slice(1))));

export const detailsTitle = (page) => page.locator(".details h2").textContent();

/** The terms and values of the details pane. */
export async function factsOf(page) {
  await settle(page);
  const pairs = await page
    .locator(".details dt")
    .evaluateAll((terms) => terms.map((term) => [term.textContent, term.nextSibling.textContent]));
  return Object.fromEntries(pairs);
}

export const pictureOf = (page) => page.locator("canvas").evaluate((canvas) => canvas.toDataURL());
