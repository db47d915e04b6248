// The page's entry. It runs as soon as the summary has been parsed, ahead of the payload.
import "./main.css";
import { render } from "preact";
import type { Summary } from "./data/summary";
import { App } from "./shell/app";
import { openSource } from "./shell/connection";
import { type Edition, follow } from "./shell/follow";
import { chooseUnit, learnNames, visibleText } from "./ui/format";

function once<Value>(ask: () => Promise<Value>) {
  let answer: Promise<Value> | undefined;
  return () => {
    answer ??= ask();
    return answer;
  };
}

function open(summary: Summary): Edition {
  learnNames(summary.readable_names);
  const { source, close } = openSource(summary);
  const data = { summary, source, catalog: once(source.catalog), timings: once(source.timings) };
  const element = Object.assign(document.createElement("div"), { className: "app" });
  document.body.prepend(element);
  render(<App data={data} />, element);
  return {
    element,
    close() {
      render(null, element);
      element.remove();
      close();
    },
  };
}

const summary: Summary = JSON.parse(document.getElementById("summary")?.textContent ?? "");
chooseUnit(summary.unit);
document.title = `${visibleText(summary.title)} · weft`;
const first = open(summary);
if (summary.server?.is_following) {
  follow(first, summary.server.edition, open).catch(() =>
    document.body.classList.add("has-no-server"),
  );
}

// A task that a frame's callback queues runs once that frame has been painted.
requestAnimationFrame(() =>
  setTimeout(() => {
    document.documentElement.dataset.readyMs = performance.now().toFixed(0);
  }),
);
