// `serve --open` keeps its token off the browser's command line.
import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { SMALL } from "../cli/events.mjs";
import { withServer } from "../cli/server.mjs";
import { writeFolder, writeTrace } from "../cli/weft.mjs";
import { launchBrowser } from "./browser.mjs";

test("the browser gets a private file, which leads to the page and ends with the server", async (context) => {
  const script = '#!/bin/sh\necho "$@" >"$0.new"; mv "$0.new" "$0.log"\n';
  const opener = join(writeFolder({ opener: script }), "opener");
  chmodSync(opener, 0o755);
  const browser = await launchBrowser();
  context.after(() => browser.close());
  let given;
  const follow = async (address) => {
    for (let turn = 0; !existsSync(`${opener}.log`); turn++) {
      assert.ok(turn < 500);
      await sleep(20);
    }
    given = readFileSync(`${opener}.log`, "utf8").trim();
    assert.ok(!given.includes(new URL(address).pathname.replaceAll("/", "")));
    assert.equal(statSync(given).mode & 0o777, 0o600);
    const page = await browser.newPage();
    await page.goto(pathToFileURL(given).href, { waitUntil: "commit" });
    await page.waitForSelector("html[data-ready-ms]");
    assert.ok(page.url().startsWith(address));
  };
  await withServer([writeTrace(SMALL), "--open"], follow, {
    env: { ...process.env, BROWSER: opener },
  });
  assert.ok(!existsSync(given));
});
