// The Frames view: a bar for each frame, the slow ones with their reasons, and figures over all.
import { useSection } from "../../app/context";
import { useTimelineLinks } from "../../app/navigation";
import { Card, Page } from "../../ui/card";
import { Hints, IconButton } from "../../ui/controls";
import { formatCount, formatCounted, formatDuration } from "../../ui/format";
import { useKeptState, useShortcuts } from "../../ui/hooks";
import { useTheme } from "../../ui/use-theme";
import { Chart, describeFrame, type Shown } from "./chart";
import { type FramesSection, isSlow, nounOf, timeAt, VERDICTS, type Verdict } from "./section";
import { Figures, SlowFrames } from "./tables";

const HINTS: [string, string][] = [
  ["[ ]", "jump between slow frames"],
  ["{ }", "between burns"],
  ["Click", "open in the timeline"],
  ["Wheel", "zoom"],
];

function noteOf({ frame_count, per_second, budget_ns, over_budget }: FramesSection, noun: string) {
  return [
    formatCounted(frame_count, noun),
    per_second !== null && `${per_second.toFixed(1)} a second`,
    budget_ns === null
      ? "no budget; give one with --budget"
      : `${formatCount(over_budget ?? 0)} over the budget of ${formatDuration(budget_ns)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function Legend({ verdicts }: FramesSection) {
  const theme = useTheme();
  const given = (Object.entries(verdicts) as [Verdict, number][]).filter(([, count]) => count > 0);
  return (
    <ul class="legend">
      {given.map(([verdict, count]) => (
        <li key={verdict}>
          <span class="swatch" style={{ background: VERDICTS[verdict][theme] }} />
          {verdict} <strong>{formatCount(count)}</strong>
        </li>
      ))}
    </ul>
  );
}

function LoadedFrames({ section }: { section: FramesSection }) {
  const { showRange } = useTimelineLinks();
  const count = section.frame_count;
  // Null is all of them, however many a followed recording comes to have.
  const [zoomed, setZoomed] = useKeptState<Shown | null>("frames shown", null);
  const shown = zoomed ?? { first: 0, end: count };
  const show = (next: Shown) => setZoomed(next.end - next.first < count ? next : null);
  const [cursor, setCursor] = useKeptState("frame", -1);

  function moveTo(position: number) {
    if (position >= 0 && position < count) {
      const shift = Math.min(position - shown.first, 0) + Math.max(position + 1 - shown.end, 0);
      show({ first: shown.first + shift, end: shown.end + shift });
      setCursor(position);
    }
  }

  function jump(direction: number, isWanted: (position: number) => boolean) {
    let position = cursor < 0 && direction < 0 ? count - 1 : cursor + direction;
    while (position >= 0 && position < count && !isWanted(position)) {
      position += direction;
    }
    moveTo(position);
  }

  function open(position: number) {
    setCursor(position);
    showRange(...timeAt(section, position));
  }

  const { verdict } = section.columns;
  const toSlow = (direction: number) => () => jump(direction, (at) => isSlow(section, at));
  const toBurn = (direction: number) => () =>
    jump(direction, (at) => verdict[at] === "burn" && verdict[at - 1] !== "burn");
  useShortcuts({ "[": toSlow(-1), "]": toSlow(1), "{": toBurn(-1), "}": toBurn(1) });
  const current = cursor >= 0 && describeFrame(section, cursor);

  return (
    <>
      <Page>
        <Card title={`${nounOf(section)}s`} note={noteOf(section, nounOf(section).toLowerCase())}>
          <Legend {...section} />
          <Chart {...{ section, shown, cursor }} onShow={show} onMove={moveTo} onOpen={open} />
          <div class="frame-cursor">
            <IconButton icon="left" label="Previous slow frame ([)" onClick={toSlow(-1)} />
            <IconButton icon="right" label="Next slow frame (])" onClick={toSlow(1)} />
            <output class="clipped">
              {current ? (
                <>
                  <strong>{current.title}</strong> {current.lines}
                </>
              ) : (
                <span class="muted">Step through the slow ones, marked ▼</span>
              )}
            </output>
          </div>
        </Card>
        <SlowFrames section={section} onOpen={open} />
        <Figures section={section} />
      </Page>
      <Hints hints={HINTS} />
    </>
  );
}

export function Frames() {
  const section = useSection<FramesSection>("frames");
  return section ? <LoadedFrames section={section} /> : <div class="loading" aria-busy />;
}
