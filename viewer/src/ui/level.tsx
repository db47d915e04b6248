// How far something can be trusted, always as an icon and a word beside the colour.
import type { Evidence } from "../data/described";
import { capitalized } from "./format";
import { Icon } from "./icon";

export function Level({ level, text }: { level: Evidence["level"]; text?: string }) {
  return (
    <span class={`level level-${level}`}>
      <Icon name={level} />
      {text ?? capitalized(level)}
    </span>
  );
}

interface NoteProps {
  coverage: Evidence;
  subject?: string;
  /** What is known beyond the reason. */
  remarks?: string;
}

/** Stands above figures whose evidence is not complete. */
export function LevelNote({ coverage, subject, remarks }: NoteProps) {
  const { level, reason, remedy } = coverage;
  return level === "complete" && !remarks ? null : (
    <p class={`health health-line level-${level}`}>
      <Level level={level} text={subject && `${subject}: ${level}`} />
      <span class="health-sentence">
        {remarks} <span class={remarks ? "muted" : ""}>{reason}</span>{" "}
        <span class="muted">{remedy}</span>
      </span>
    </p>
  );
}
