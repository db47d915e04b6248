// The guide: what the report's words mean, and its keys.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../ui/controls";
import { Level } from "../ui/level";

type Entry = [term: ComponentChildren, meaning: string];

const TIME: Entry[] = [
  ["Total", "From a span's start to its end, with all that it called."],
  ["Self", "The total, less the time that any child covers."],
  [
    "Device busy",
    "The time in which a device ran the span's work. It is never added to host time.",
  ],
];

const MEMORY: Entry[] = [
  ["Logical", "Bytes that an allocator handed out and has not had back."],
  ["Physical", "Samples of what the system or a driver says is in use."],
  [
    "Dense footprint",
    "A tensor's shape times its element size. It is no allocation: a view has one too.",
  ],
];

const LEVELS: Entry[] = (
  [
    ["complete", "All of it was recorded."],
    ["partial", "Some was recorded, so sums and peaks are lower bounds."],
    ["unavailable", "None was recorded. It is unknown, which is not zero."],
    ["invalid", "It contradicts itself, or what was promised."],
  ] as const
).map(([level, meaning]) => [<Level key={level} level={level} />, meaning]);

const KEYS: Entry[] = [
  ["1 … 9", "Open a view"],
  ["/", "Search"],
  ["F", "Fit the graph, or the timeline's selection"],
  ["+ -", "Zoom in and out"],
  ["← ↑ ↓ →", "Move in a tree or table, or pan the graph"],
  ["Esc", "Close the search, the details or this guide"],
  ["?", "Open this guide"],
].map(([keys, meaning]) => [
  keys.split(" ").map((key) => (key === "…" ? "to " : <kbd key={key}>{key}</kbd>)),
  meaning,
]);

const TOPICS = { Time: TIME, Memory: MEMORY, "Levels of evidence": LEVELS, Keys: KEYS };

export function Guide({ onClose }: { onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const close = () => dialog.current?.close();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      class="guide"
      aria-labelledby="guide-title"
      onClose={onClose}
      // The page's shortcuts must not act behind it.
      onKeyDown={(event) => event.stopPropagation()}
      onClick={(event) => event.target === dialog.current && close()}
    >
      <div class="guide-heading">
        <h2 id="guide-title">Reading this report</h2>
        <IconButton icon="close" label="Close the guide (Esc)" onClick={close} />
      </div>
      <div class="guide-topics">
        {Object.entries(TOPICS).map(([title, entries]) => (
          <section key={title}>
            <h3>{title}</h3>
            <dl>
              {entries.map(([term, meaning]) => (
                <>
                  <dt>{term}</dt>
                  <dd>{meaning}</dd>
                </>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </dialog>
  );
}
