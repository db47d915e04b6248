// The nodes of the execution graph, which are made only as their parents are unfolded.
//
// An id is "e" and an event, "b" and a band, or "g", its parent's id, a dot and a label.

import { SPAN_KINDS } from "../../data/described";
import { eventOfId, type GraphNode, type NodeKind, spanId } from "../../data/evidence";
import { RecentCache } from "../blocks";
import { type Forest, isSpan } from "./forest";
import { readTensor, usesBySpan } from "./tensors";

const NODE_KINDS: Partial<Record<(typeof SPAN_KINDS)[number], NodeKind>> = {
  operator: "operation",
  runtime_call: "runtime call",
};

// Merging a few operations would hide which tensor went where.
const MOST_UNMERGED_WITH_TENSORS = 8;
const MOST_USES = 24;
const KEPT_CHILD_LISTS = 2000;

/** A node before it is described. */
export interface Stem {
  id: string;
  /** In order of time. A thread's are its outermost spans. */
  events: number[];
  totalNs: number;
  ordinal: number;
}

export const kindOfSpan = (forest: Forest, event: number) =>
  NODE_KINDS[SPAN_KINDS[forest.block.numbers("label.kind")[forest.label[event]]]] ?? "span";

/** Null if none of the spans has a figure, or one is unknown. */
export function memoryOf(forest: Forest, events: number[], field: string, isSum: boolean) {
  const column = forest.block.numbers(`memory.${field}`);
  const figures = events
    .filter((event) => forest.memoryOf.count(event) > 0)
    .map((event) => column[forest.memoryOf.of(event)[0]]);
  return figures.length === 0 || figures.includes(-1)
    ? null
    : figures.reduce((left, right) => (isSum ? left + right : Math.max(left, right)));
}

export class Nodes {
  readonly threads: Stem[];
  private readonly childLists = new RecentCache<Stem[]>(KEPT_CHILD_LISTS);
  private readonly described = new WeakMap<Stem, GraphNode>();

  constructor(readonly forest: Forest) {
    this.threads = forest.payload.catalog.bands
      .map((_, band) => this.stem(`b${band}`, this.childEvents(forest.eventCount + band)))
      .filter(({ events }) => events.length > 0);
  }

  stem(id: string, events: number[], ordinal = 0): Stem {
    const totalNs = events.reduce((sum, event) => sum + this.forest.duration[event], 0);
    return { id, events, totalNs, ordinal };
  }

  private childEvents(vertex: number) {
    const { childrenOf, start } = this.forest;
    return Array.from(childrenOf.of(vertex)).sort((left, right) => start[left] - start[right]);
  }

  private merge(parentId: string, events: number[]) {
    const { label, usesOf, start } = this.forest;
    const byLabel = new Map<number, number[]>();
    for (const event of events) {
      const siblings = byLabel.get(label[event]) ?? [];
      byLabel.set(label[event], siblings);
      siblings.push(event);
    }
    return [...byLabel]
      .flatMap(([shared, siblings]) => {
        const most = usesOf.count(siblings[0]) > 0 ? MOST_UNMERGED_WITH_TENSORS : 1;
        return siblings.length > most
          ? this.stem(`g${parentId}.${shared}`, siblings)
          : siblings.map((event) => this.stem(spanId(event), [event]));
      })
      .sort((left, right) => start[left.events[0]] - start[right.events[0]]);
  }

  children({ id, events }: Stem): Stem[] {
    return this.childLists.get(id, () => {
      if (id.startsWith("g")) {
        return events.map((event, index) => this.stem(spanId(event), [event], index + 1));
      }
      return this.merge(id, id.startsWith("b") ? events : this.childEvents(events[0]));
    });
  }

  /** The thread or span that is an event's parent. */
  private parentOf(event: number) {
    const parent = this.forest.parent[event];
    return parent < this.forest.eventCount
      ? this.stem(spanId(parent), [parent])
      : (this.threads.find(({ id }) => id === `b${parent - this.forest.eventCount}`) as Stem);
  }

  groupOf(event: number) {
    const parent = this.parentOf(event);
    const groupId = `g${parent.id}.${this.forest.label[event]}`;
    return this.children(parent).find(({ id }) => id === groupId);
  }

  find(id: string): Stem | undefined {
    const event = eventOfId(id);
    if (event !== null) {
      return isSpan(this.forest, event)
        ? this.stem(id, [event], (this.groupOf(event)?.events.indexOf(event) ?? -1) + 1)
        : undefined;
    }
    const parent = /^g([be]\d+)\./.exec(id);
    const siblings = parent
      ? this.children(this.find(parent[1]) ?? this.stem("b", []))
      : this.threads;
    return siblings.find((stem) => stem.id === id);
  }

  /** From the thread down to the node itself. */
  path({ id, events }: Stem) {
    if (id.startsWith("b")) {
      return [id];
    }
    const ids: string[] = [];
    let event = events[0];
    for (; ; event = this.forest.parent[event]) {
      const group = this.groupOf(event);
      ids.push(spanId(event), ...(group ? [group.id] : []));
      if (this.forest.parent[event] >= this.forest.eventCount) {
        ids.push(this.parentOf(event).id);
        return ids.slice(ids.indexOf(id)).reverse();
      }
    }
  }

  private nameOf({ id, events }: Stem) {
    const { bands, processes, labels } = this.forest.payload.catalog;
    if (!id.startsWith("b")) {
      return labels[this.forest.label[events[0]]].name;
    }
    const { name, process } = bands[Number(id.slice(1))];
    const processOf = (thread: Stem) => bands[Number(thread.id.slice(1))].process;
    const isShared =
      processOf(this.threads[0]) === processOf(this.threads[this.threads.length - 1]);
    return isShared ? name : `${processes[process].name} / ${name}`;
  }

  private measure(stem: Stem): GraphNode {
    const { forest } = this;
    const { id, events, totalNs, ordinal } = stem;
    const isSingle = id.startsWith("e");
    const isThread = id.startsWith("b");
    const uses = isSingle ? usesBySpan(forest, events[0]) : [];
    const coveredNs = events.reduce((sum, event) => sum + forest.children[event], 0);
    return {
      id,
      kind: isSingle ? kindOfSpan(forest, events[0]) : isThread ? "thread" : "group",
      name: this.nameOf(stem),
      count: events.length,
      ordinal,
      event: events.reduce((a, b) => (forest.duration[b] > forest.duration[a] ? b : a)),
      totalNs,
      selfNs: isThread ? 0 : totalNs - coveredNs,
      isUnfinished: events.some((event) => forest.unfinished[event] === 1),
      peakBytes: memoryOf(forest, events, "peak", false),
      childCount: isSingle ? forest.childrenOf.count(events[0]) : events.length,
      uses: uses
        .slice(0, MOST_USES)
        .map(({ tensor, role }) => ({ tensor: readTensor(forest, tensor), role })),
      useCount: uses.length,
    };
  }

  describe(stem: Stem) {
    const node = this.described.get(stem) ?? this.measure(stem);
    this.described.set(stem, node);
    return node;
  }
}
