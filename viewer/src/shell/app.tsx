// The frame of the page: its header, the open view, and the details of the selection.
import { useState } from "preact/hooks";
import { ReportContext, type ReportData } from "../app/context";
import { openSearch } from "../app/search-box";
import { FIRST_VIEW } from "../app/state";
import { useSharedState } from "../app/use-shared-state";
import { Boundary } from "../ui/boundary";
import { useShortcuts } from "../ui/hooks";
import { ThemeContext } from "../ui/use-theme";
import { DetailsPane } from "./details-pane";
import { Guide } from "./guide";
import { Header } from "./header";
import { useThemeChoice } from "./use-theme-choice";
import { VIEWS } from "./views";

function skipToView(event: Event) {
  event.preventDefault();
  document.getElementById("view")?.focus();
}

export function App({ data }: { data: ReportData }) {
  const [state, update] = useSharedState();
  const [theme, switchTheme] = useThemeChoice();
  const [hasGuide, showGuide] = useState(false);
  const views = VIEWS.filter((view) => view.isShown?.(data.summary) ?? true);
  const missingViews = VIEWS.filter((view) => view.needs && !views.includes(view));
  const open = views.find(({ id }) => id === state.view) ?? views[0];

  useShortcuts({
    "?": () => showGuide(true),
    "/": () => openSearch(() => update({ view: "timeline" })),
    Escape: () => update({ selection: null }),
    ...Object.fromEntries(views.map(({ id }, index) => [index + 1, () => update({ view: id })])),
  });

  return (
    <ReportContext.Provider value={{ ...data, state, update, views, missingViews }}>
      <ThemeContext.Provider value={theme}>
        {/* biome-ignore lint/a11y/useValidAnchor: following it would replace the page's state */}
        <a class="skip-link" href="#view" onClick={skipToView}>
          Skip to the view
        </a>
        <Header
          views={views}
          open={open}
          onSwitchTheme={switchTheme}
          onOpenGuide={() => showGuide(true)}
        />
        <main>
          <div
            id="view"
            class="view"
            role="tabpanel"
            tabIndex={-1}
            aria-labelledby={`tab-${open.id}`}
          >
            <Boundary key={open.id}>
              <open.component />
            </Boundary>
          </div>
          <DetailsPane selection={open.id === FIRST_VIEW ? null : state.selection} />
          <output class="unseen">
            {open.title} view, {data.summary.health.level} trace
          </output>
        </main>
        {hasGuide && <Guide onClose={() => showGuide(false)} />}
      </ThemeContext.Provider>
    </ReportContext.Provider>
  );
}
