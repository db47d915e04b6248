// Under `weft serve --follow`, the page is made anew for each edition of the growing trace.

import { parseFragment, type State } from "../app/state";
import type { Summary } from "../data/summary";
import { askServer } from "./connection";

const POLL_MS = 1000;
const QUIET_FRAMES = 3;

/** A page that was opened out of sight. */
export interface Edition {
  element: HTMLElement;
  close(): void;
}

/** Events are numbered afresh in each edition, so whoever is looking at some holds the page still. */
export const holdsStill = ({ window, selection, query }: State) =>
  window !== null || selection !== null || query !== "";

const isInUse = () =>
  holdsStill(parseFragment(location.hash)) ||
  document.querySelector("input:focus, dialog, :active");

async function drawn(element: HTMLElement) {
  for (let quietFrames = 0; quietFrames < QUIET_FRAMES; ) {
    await new Promise(requestAnimationFrame);
    quietFrames = element.querySelector("[aria-busy=true]") ? 0 : quietFrames + 1;
  }
}

/** Ends when the server has gone. The next page is shown only once it is drawn, so none flickers. */
export async function follow(first: Edition, number: number, open: (summary: Summary) => Edition) {
  for (let [shown, shownNumber] = [first, number]; ; ) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const summary: Summary | null = isInUse() ? null : await (await askServer("summary")).json();
    if (!summary?.server || summary.server.edition === shownNumber) {
      continue;
    }
    const fragment = location.hash;
    const next = open(summary);
    next.element.classList.add("is-waiting");
    await drawn(next.element);
    if (isInUse() || location.hash !== fragment) {
      next.close();
    } else {
      shown.close();
      next.element.classList.remove("is-waiting");
      [shown, shownNumber] = [next, summary.server.edition];
    }
  }
}
