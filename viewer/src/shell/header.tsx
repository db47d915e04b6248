import { useRef } from "preact/hooks";
import { useReport } from "../app/context";
import { FIRST_VIEW } from "../app/state";
import type { View } from "../app/view";
import { Button, IconButton } from "../ui/controls";
import { capitalized, visibleText } from "../ui/format";
import { runKeyAction, useSize } from "../ui/hooks";
import { Icon } from "../ui/icon";
import { useTheme } from "../ui/use-theme";
import { holdsStill } from "./follow";

interface TabsProps {
  views: View[];
  open: View;
}

function Tabs({ views, open }: TabsProps) {
  const { update } = useReport();

  function moveTo(index: number) {
    const { id } = views[(index + views.length) % views.length];
    update({ view: id });
    document.getElementById(`tab-${id}`)?.focus();
  }

  const onKeyDown = (event: KeyboardEvent) =>
    runKeyAction(event, {
      ArrowLeft: () => moveTo(views.indexOf(open) - 1),
      ArrowRight: () => moveTo(views.indexOf(open) + 1),
      Home: () => moveTo(0),
      End: () => moveTo(-1),
    });

  return (
    <div class="tabs" role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
      {views.map((view) => (
        <button
          key={view.id}
          id={`tab-${view.id}`}
          type="button"
          role="tab"
          aria-selected={view === open}
          aria-controls="view"
          tabIndex={view === open ? 0 : -1}
          onClick={() => update({ view: view.id })}
        >
          <Icon name={view.icon} />
          <span>{view.title}</span>
        </button>
      ))}
    </div>
  );
}

/** In sight in every view, because every figure rests on it. */
function HealthBadge() {
  const { summary, update } = useReport();
  const { level, sentence } = summary.health;
  return (
    <button
      type="button"
      class={`health-badge level-${level}`}
      title={visibleText(sentence)}
      onClick={() => update({ view: FIRST_VIEW })}
    >
      <Icon name={level} />
      <span>
        {capitalized(level)}
        <span class="health-noun"> trace</span>
      </span>
    </button>
  );
}

function FollowBadge() {
  const { state, update } = useReport();
  const resume = () => update({ window: null, selection: null, query: "" });
  return (
    <span class="follow-badge">
      {holdsStill(state) ? <Button label="Follow again" onClick={resume} /> : "● Live"}
    </span>
  );
}

interface Props extends TabsProps {
  onSwitchTheme(): void;
  onOpenGuide(): void;
}

// What the header needs beside the tabs' titles, in pixels: in full, and without icons and title.
const ROOM = { letter: 7, full: { tab: 49, rest: 440 }, tight: { tab: 24, rest: 340 } };

/** How much must give way for all the tabs to fit. */
function crowdingOf(views: View[], width: number) {
  const letters = views.reduce((sum, { title }) => sum + title.length, 0);
  const fits = ({ tab, rest }: typeof ROOM.full) =>
    letters * ROOM.letter + views.length * tab + rest <= width;
  return fits(ROOM.full) ? "" : fits(ROOM.tight) ? "is-tight" : "is-tight is-crowded";
}

export function Header({ onSwitchTheme, onOpenGuide, ...tabs }: Props) {
  const { summary } = useReport();
  const theme = useTheme();
  const element = useRef<HTMLElement>(null);
  const { width } = useSize(element);
  return (
    <header ref={element} class={`header ${crowdingOf(tabs.views, width)}`}>
      <span class="brand">
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <path class="host" d="M2 3h12M2 8h5" />
          <path class="device" d="M12 8h2M6 13h5" />
        </svg>
        <span>weft</span>
      </span>
      <Tabs {...tabs} />
      <span class="trace-title clipped">{visibleText(summary.title)}</span>
      {summary.server?.is_following && <FollowBadge />}
      <HealthBadge />
      <IconButton icon="help" label="Guide (?)" onClick={onOpenGuide} />
      <IconButton
        icon={theme === "dark" ? "sun" : "moon"}
        label={`Switch to the ${theme === "dark" ? "light" : "dark"} theme`}
        onClick={onSwitchTheme}
      />
    </header>
  );
}
