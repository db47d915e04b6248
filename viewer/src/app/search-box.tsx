// Edits the text that every view searches for.
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../ui/controls";
import { Icon } from "../ui/icon";
import { useReport } from "./context";

interface SearchProps {
  status: string;
  onStep?(direction: 1 | -1): void;
}

let isSearchWanted = false;

/** Focuses the open view's search box. If it has none, `openOther` must open a view that has. */
export function openSearch(openOther: () => void) {
  const input = document.querySelector<HTMLInputElement>(".search input");
  isSearchWanted = !input;
  if (input) {
    input.select();
  } else {
    openOther();
  }
}

export function SearchBox({ status, onStep }: SearchProps) {
  const { state, update } = useReport();
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (isSearchWanted) {
      isSearchWanted = false;
      input.current?.select();
    }
  }, []);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Enter") {
      onStep?.(event.shiftKey ? -1 : 1);
    } else if (event.key === "Escape") {
      update({ query: "" });
      input.current?.blur();
    }
  }

  return (
    <div class="search">
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label="Search names"
        placeholder="Search names"
        spellcheck={false}
        value={state.query}
        onInput={(event) => update({ query: event.currentTarget.value })}
        onKeyDown={onKeyDown}
      />
      <output>{state.query && status}</output>
      {!state.query && <kbd>/</kbd>}
      {state.query && onStep && (
        <>
          <IconButton icon="up" label="Previous match (Shift+Enter)" onClick={() => onStep(-1)} />
          <IconButton icon="down" label="Next match (Enter)" onClick={() => onStep(1)} />
        </>
      )}
    </div>
  );
}
