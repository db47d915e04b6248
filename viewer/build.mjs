// Bundles the page and writes it as the C data that include/viewer_page.h declares.
// Usage: node build.mjs OUTPUT.c
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const sourcePath = (name) => fileURLToPath(new URL(`src/${name}`, import.meta.url));

/** Gives the program, and then the style sheets that it imports, as one. */
async function bundle(entry, define = {}) {
  const { outputFiles } = await build({
    entryPoints: [sourcePath(entry)],
    bundle: true,
    minify: true,
    write: false,
    outdir: "unwritten",
    // A page opened from a file may not start a module worker.
    format: "iife",
    target: ["chrome111", "firefox121", "safari16.4"],
    define,
  });
  return outputFiles.map(({ text }) => text.trim());
}

function policyFor(program, style) {
  const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  return [
    "default-src 'none'",
    `script-src ${hash(program)}`,
    `style-src ${hash(style)}`,
    "worker-src blob:",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}

// An array, because C17 promises only 4095 characters in a string literal.
function asDefinition(name, text) {
  const items = [...new Int8Array(Buffer.from(text)), 0].map((byte) =>
    byte < 0 ? `(char)${byte}` : byte,
  );
  return `const char viewer_page_${name}[] = {${items.join(",")}};\n`;
}

const [worker] = await bundle("worker.ts");
const [program, style] = await bundle("main.tsx", { WORKER_PROGRAM: JSON.stringify(worker) });
const icon = `data:image/svg+xml;base64,${readFileSync(sourcePath("icon.svg"), "base64")}`;
const fillings = { policy: policyFor(program, style), icon, style, program };

const [opening, middle, closing] = readFileSync(sourcePath("page.html"), "utf8")
  .split(/\{\{(?:summary|blocks)\}\}/)
  .map((part) => part.replace(/\{\{(\w+)\}\}/g, (_, name) => fillings[name]));

writeFileSync(
  process.argv[2],
  `#include "viewer_page.h"\n${asDefinition("opening", opening)}` +
    asDefinition("served_opening", opening.replace("base-uri", "connect-src 'self'; base-uri")) +
    `${asDefinition("program", middle)}${asDefinition("closing", closing)}`,
);
