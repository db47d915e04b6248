import type { Allocation, EvidenceSource } from "../../data/evidence";
import type { Binder, Payload } from "../payload";
import { readNodeDetails } from "./details";
import { readForest } from "./forest";
import { Nodes } from "./nodes";
import { findLongestPath, findOpeningPath, findPath, readOutline } from "./outline";
import { findNodes } from "./search";

async function readAllocations({ blocks }: Payload): Promise<Allocation[]> {
  const block = await blocks.get("allocations");
  const strings = block.strings("strings");
  const lives = block.records("", "start", "lifetime", "freed", "at_peak");
  return block
    .records("", "device", "name", "category", "span", "event", "bytes")
    .map((row, index) => ({
      ...row,
      name: strings[row.name],
      category: strings[row.category],
      span: strings[row.span],
      startNs: lives[index].start,
      lifetimeNs: lives[index].lifetime,
      isFreed: lives[index].freed === 1,
      isLiveAtPeak: lives[index].at_peak === 1,
    }));
}

export function evidenceSource(bind: Binder): EvidenceSource {
  let nodes: Promise<Nodes> | undefined;
  const withNodes = <Parameters extends unknown[], Result>(
    read: (nodes: Nodes, ...parameters: Parameters) => Result,
  ) =>
    bind(async (payload, ...parameters: Parameters) => {
      nodes ??= readForest(payload).then((forest) => new Nodes(forest));
      return read(await nodes, ...parameters);
    });

  return {
    outline: withNodes(readOutline),
    longestPath: withNodes(findLongestPath),
    openingPath: withNodes(findOpeningPath),
    pathTo: withNodes(findPath),
    findNodes: withNodes(findNodes),
    nodeDetails: withNodes(readNodeDetails),
    allocations: bind(readAllocations),
  };
}
