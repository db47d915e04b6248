import assert from "node:assert/strict";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { dirname, join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { SMALL, span } from "./events.mjs";
import { interactiveRun } from "./kui.mjs";
import { startServer, withServer } from "./server.mjs";
import { assertRefused, run, succeeded, writeFolder, writeTrace } from "./weft.mjs";

const trace = writeTrace([span("secret name", 0, 5)]);

/** Unlike fetch, it sends the path and the Host just as they are given. */
async function ask(address, path, options = {}) {
  const { port } = new URL(address);
  const [response] = await once(
    request({ host: "127.0.0.1", port, path, ...options }).end(),
    "response",
  );
  return { status: response.statusCode, headers: response.headers, body: await readText(response) };
}

test("only the whole address, under a local name, gets an answer", () =>
  withServer([trace], async (address) => {
    assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
    const { pathname: root, port } = new URL(address);
    const page = await ask(address, root);
    assert.match(page.body, /secret name/);
    assert.equal(page.headers["referrer-policy"], "no-referrer");
    for (const host of ["localhost:9", "127.0.0.1", "[::1]:80"]) {
      assert.equal((await ask(address, root, { headers: { host } })).status, 200, host);
    }
    const nearly = `${root.slice(0, 32)}${root[32] === "0" ? "1" : "0"}/`;
    for (const [path, options, status] of [
      ["/", {}, 403],
      [nearly, {}, 403],
      [`${root.slice(0, 20)}/`, {}, 403],
      [root, { headers: { host: `example.test:${port}` } }, 403],
      [root, { headers: { host: "localhost.example.test" } }, 403],
      [root, { headers: { host: "127.0.0.11" } }, 403],
      [root, { method: "POST" }, 405],
      [`${root}../..${trace}`, {}, 404],
      [`${root}1/${trace}`, {}, 404],
      [`${root}1/events.1`, {}, 404],
      [`${root}1/events.-1`, {}, 404],
      [`${root}1/search?like=99&from=-1&direction=1`, {}, 404],
      [`${root}1/matches?text=a&row=9&shift=0&start=0&end=1`, {}, 404],
      [`${root}7/index`, {}, 410],
    ]) {
      const reply = await ask(address, path, options);
      assert.equal(reply.status, status, `${path} ${JSON.stringify(options)}`);
      assert.doesNotMatch(reply.body, /secret/);
    }
  }));

test("it listens on the loopback address alone, with a new token each time", () =>
  withServer([trace], async (address) => {
    const { port, pathname } = new URL(address);
    const hex = Number(port).toString(16).toUpperCase().padStart(4, "0");
    const listening = readFileSync("/proc/net/tcp", "utf8").matchAll(
      new RegExp(`(\\w+):${hex} 0+:0000 0A`, "g"),
    );
    assert.deepEqual(
      Array.from(listening, ([, host]) => host),
      ["0100007F"],
    );
    assertRefused(["serve", trace, "--port", port], /cannot listen.*--port/);
    const other = await startServer([trace]);
    assert.equal(await other.stop(), 0);
    assert.notEqual(new URL(other.address).pathname, pathname);
  }));

test("bad requests to serve are refused", () => {
  assertRefused(["serve"], /needs a trace/);
  assertRefused(["serve", "-", "--follow"], /standard input/);
  assertRefused(["serve", trace, "--port", "70000"], /65535/);
  assertRefused(["serve", "absent.json"], /cannot open/);
});

async function until(look) {
  for (let turn = 0; !(await look()); turn++) {
    assert.ok(turn < 600);
    await sleep(50);
  }
}

test("--follow gives a new edition when the file has grown, and only then", async () => {
  const whole = interactiveRun(40);
  const path = writeTrace(whole.subarray(0, whole.length >> 1), "run.kuitrace");
  await withServer([path, "--follow"], async (address) => {
    const summary = async () => (await fetch(`${address}summary`)).json();
    await sleep(200);
    const { server, frame_count } = await summary();
    assert.deepEqual(server, { edition: 1, is_following: true });
    assert.ok(frame_count > 0 && frame_count < 40);
    writeFileSync(path, whole);
    await until(async () => (await summary()).frame_count === 40);
    for (const edition of [1, 2]) {
      assert.equal((await fetch(`${address}${edition}/index`)).status, 200);
    }
  });
});

test("--open gives the page to the browser", async () => {
  const browser = join(
    writeFolder({ browser: '#!/bin/sh\necho "$1" >"$0.new"; mv "$0.new" "$0.log"\n' }),
    "browser",
  );
  chmodSync(browser, 0o755);
  const opened = (place) =>
    until(
      () => existsSync(`${browser}.log`) && readFileSync(`${browser}.log`, "utf8") === `${place}\n`,
    );
  const cwd = dirname(browser);
  succeeded(run(["view", SMALL, "--open", "-o", "a b.html"], { cwd, env: { BROWSER: browser } }));
  await opened(realpathSync(join(cwd, "a b.html")));

  const { status, stderr } = run(["view", SMALL, "--open"], { cwd, env: { BROWSER: "absent" } });
  assert.equal(status, 0);
  assert.match(stderr, /cannot run absent.*open .*trace\.html yourself/);
});
