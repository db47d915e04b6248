// The page shows the readable names that weft works out, and the whole ones on request.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { kernel } from "../cli/events.mjs";
import { text, writeFolder } from "../cli/weft.mjs";
import { inBrowser, withView } from "./browser.mjs";

const whole = (width) =>
  `void at::native::apply<${width}, at::native::AddFunctor<c10::Half>, at::Array<char*, 2> >(int, é::T*)`;

inBrowser("kernels' names", () => {
  test("are readable and apart in a table, and whole on hover", () => {
    const path = join(writeFolder(), "report.html");
    text("view", [kernel(whole(4), 1, 100, 60), kernel(whole(8), 2, 500, 40)], "-o", path);
    return withView(path, "timings", async (page) => {
      for (const width of [4, 8]) {
        const name = page.getByTitle(whole(width)).first();
        assert.equal(await name.textContent(), `apply<AddFunctor<f16>> ‹${width}›`);
      }
    });
  });

  test("keep a template's arguments in sight where the whole name does not fit", () => {
    const path = join(writeFolder(), "report.html");
    const name = `void ${"long_".repeat(12)}kernel<AddFunctor>(int)`;
    text("view", [kernel(name, 1, 100, 60)], "-o", path);
    return withView(path, "overview", async (page) => {
      await page.setViewportSize({ width: 600, height: 800 });
      const parts = page.locator(".ranking .is-template > span");
      const areCut = await parts.evaluateAll((all) =>
        all.map((part) => part.scrollWidth > part.clientWidth),
      );
      assert.deepEqual(areCut, [true, false]);
    });
  });
});
