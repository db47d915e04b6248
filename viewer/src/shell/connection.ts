// The page's data source: a worker that decodes blocks, from this document or from `weft serve`.

import { connect } from "../data/calls";
import type { DataSource } from "../data/source";
import type { Summary } from "../data/summary";
import type { BlockReader } from "../payload/blocks";

/** The bundle of worker.ts, which build.mjs supplies. */
declare const WORKER_PROGRAM: string;

/** Must be called while the document is still being parsed. */
function documentBlocks(): BlockReader {
  const parsed = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
  const find = (name: string) => document.getElementById(`block-${name}`);
  return {
    async read(name) {
      // A block is whole once something follows it, so early ones need not wait for a large file.
      if (!find(name)?.nextSibling) {
        await parsed;
      }
      return find(name)?.textContent ?? null;
    },
  };
}

export async function askServer(path: string) {
  const response = await fetch(path).catch(() => {
    throw new Error("weft serve does not answer. Start it again, and open its new address.");
  });
  if (!response.ok) {
    throw new Error(await response.text());
  }
  return response;
}

const servedBlocks = (edition: number): BlockReader => ({
  read: async (name) => (await askServer(`${edition}/${name}`)).arrayBuffer(),
});

let programUrl: string | undefined;

export function openSource({ server }: Summary) {
  programUrl ??= URL.createObjectURL(new Blob([WORKER_PROGRAM], { type: "text/javascript" }));
  const worker = new Worker(programUrl);
  const blocks = server ? servedBlocks(server.edition) : documentBlocks();
  return { source: connect<DataSource>(worker, blocks), close: () => worker.terminate() };
}
