// Finds the spans and tensors of the execution graph by name.
import { type NodeMatch, spanId } from "../../data/evidence";
import { type Forest, isSpan } from "./forest";
import { kindOfSpan, type Nodes } from "./nodes";
import { readTensor } from "./tensors";

const MOST_MATCHES = 500;

function matchSpans(forest: Forest, passes: (name: string) => boolean): NodeMatch[] {
  const { labels } = forest.payload.catalog;
  const isMatch = labels.map(({ name }) => passes(name));
  const found = new Map<string, { event: number; count: number }>();
  for (let event = 0; event < forest.eventCount; event++) {
    if (isSpan(forest, event) && isMatch[forest.label[event]]) {
      const { name } = labels[forest.label[event]];
      const match = found.get(name) ?? { event, count: 0 };
      match.count++;
      match.event = forest.duration[event] > forest.duration[match.event] ? event : match.event;
      found.set(name, match);
    }
  }
  return [...found]
    .sort(([, left], [, right]) => forest.duration[right.event] - forest.duration[left.event])
    .map(([name, { event, count }]) => ({
      id: spanId(event),
      name,
      kind: kindOfSpan(forest, event),
      count,
    }));
}

/** Tensors of one name are listed once too, and lead to the first. */
function matchTensors(forest: Forest, passes: (name: string) => boolean) {
  const found = new Map<string, NodeMatch>();
  const [labels, ids] = ["tensor.label", "tensor.id"].map((name) => forest.block.numbers(name));
  for (let index = 0; index < ids.length; index++) {
    const name = forest.tensorStrings[labels[index] || ids[index]];
    if (passes(name)) {
      const match = found.get(name) ?? {
        id: readTensor(forest, index).id,
        name,
        kind: "tensor",
        count: 0,
      };
      match.count++;
      found.set(name, match);
    }
  }
  return [...found.values()];
}

export function findNodes({ forest }: Nodes, text: string) {
  const lowered = text.toLowerCase();
  const passes = (name: string) => name.toLowerCase().includes(lowered);
  const matches = [...matchSpans(forest, passes), ...matchTensors(forest, passes)];
  return { matches: matches.slice(0, MOST_MATCHES), count: matches.length };
}
