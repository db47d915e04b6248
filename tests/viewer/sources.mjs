// Opens a report's payload as the page's worker does, without a browser.
import { readFileSync } from "node:fs";
import { writeTrace } from "../cli/weft.mjs";
import { importViewer } from "./modules.mjs";
import { writeReport } from "./reports.mjs";

const { payloadSource } = await importViewer("payload/source.ts");

export function blocksOf(reportPath) {
  const found = readFileSync(reportPath, "utf8").matchAll(/ id="block-([^"]+)">([^<]*)</g);
  return new Map(Array.from(found, ([, name, text]) => [name, text]));
}

/** `reads` lists the blocks that have been asked for. */
export function sourceOfBlocks(blocks) {
  const reads = [];
  async function read(name) {
    reads.push(name);
    return blocks.get(name) ?? null;
  }
  return { ...payloadSource({ read }), reads };
}

export const sourceOf = (trace) => sourceOfBlocks(blocksOf(writeReport(writeTrace(trace))));

export async function detailsOf(source, text) {
  const { match } = await source.search({ text }, null, 1);
  return source.details(match.event);
}
