// speedscope's schema, and its page in Chromium. What the page has imported is seen in the file that
// it saves.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, before, describe } from "node:test";
import { pathToFileURL } from "node:url";
import Ajv from "ajv";
import { chromium } from "playwright-core";
import { json, ROOT, runProgram } from "../cli/weft.mjs";
import { assertDepths, assertTimes, testExports } from "./traces.mjs";

const RELEASE = join(ROOT, "tests/consumers/node_modules/speedscope/dist/release");
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
const schema = new Ajv({ strict: false }).compile(
  readJson(join(RELEASE, "file-format-schema.json")),
);

const FLAGS = [
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--disable-background-networking",
];

function spansOf({ shared, profiles }) {
  const spans = [];
  const open = [];
  for (const { type, frame, at } of profiles.flatMap(({ events }) => events)) {
    if (type === "O") {
      open.push(at);
    } else {
      const startNs = open.pop();
      const { name } = shared.frames[frame];
      spans.push({ name, startNs, durationNs: at - startNs, depth: open.length });
    }
  }
  return spans;
}

describe("speedscope", () => {
  let browser;
  before(async () => {
    const found = runProgram("which", ["chromium", "chromium-browser", "google-chrome"]).stdout;
    const executablePath = process.env.CHROMIUM ?? found.split("\n")[0];
    browser = await chromium.launch({ executablePath, args: FLAGS });
  });
  after(() => browser?.close());

  async function importAndSave(path) {
    const page = await browser.newPage({ viewport: { width: 400, height: 200 } });
    await page.goto(pathToFileURL(join(RELEASE, "index.html")).href);
    await page.setInputFiles("input[type=file]", path);
    await page.waitForFunction(() => document.title.endsWith(" - speedscope"));
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.keyboard.press("Control+s"),
    ]);
    const saved = readJson(await download.path());
    await page.context().close();
    return saved;
  }

  testExports("speedscope.json", async (path, trace) => {
    assert.ok(schema(readJson(path)), JSON.stringify(schema.errors));
    const saved = await importAndSave(path);
    assert.equal(saved.name, basename(trace));
    assertTimes(spansOf(saved), trace);
    assertDepths(spansOf(saved), trace);
  });

  testExports("folded", async (path, trace) => {
    const [{ endValue }] = (await importAndSave(path)).profiles;
    const query = `select sum(self_ns) total from spans join tracks on track_id = tracks.id
      where is_work or tracks.kind = 'async'`;
    assert.equal(endValue, json("sql", trace, query).rows[0].total);
  });
});
