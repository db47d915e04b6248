// What is worth acting on, the largest gain first, each with the way to its evidence.
import { useReport, useSection } from "../../app/context";
import { selectName } from "../../app/state";
import type { Finding, FindingExample, FindingExamples } from "../../data/described";
import { Card } from "../../ui/card";
import { Button } from "../../ui/controls";
import {
  asPercent,
  capitalized,
  formatCounted,
  formatDuration,
  formatShare,
  visibleText,
} from "../../ui/format";
import { Icon } from "../../ui/icon";
import { Level } from "../../ui/level";
import { questionOf, useEvidence } from "./use-evidence";

function Gain({ finding }: { finding: Finding }) {
  const { saving_ns: savingNs, whole_ns: wholeNs, per } = finding;
  if (savingNs === null || savingNs <= 0) {
    const note =
      savingNs === null
        ? "No estimate of the gain"
        : "Gains nothing while something else sets the pace";
    return <div class="finding-gain muted">{note}</div>;
  }
  const whole = `${per === "run" ? "the" : "a"} ${wholeNs ? `${formatDuration(wholeNs)} ` : ""}${per}`;
  return (
    <div class="finding-gain">
      <p>
        <span class="muted">Gains about</span> <strong>{formatDuration(savingNs)}</strong>
      </p>
      {wholeNs ? (
        <span class="meter">
          <span style={{ width: asPercent(savingNs / wholeNs) }} />
        </span>
      ) : null}
      <p class="muted">{wholeNs ? `${formatShare(savingNs / wholeNs)} of ${whole}` : whole}</p>
    </div>
  );
}

interface ItemProps {
  finding: Finding;
  /** Undefined until the payload has been read. */
  example: FindingExample | undefined;
  showsGain: boolean;
}

function Links({ finding, example }: ItemProps) {
  const { update, views } = useReport();
  const showEvidence = useEvidence();
  const { name, side } = finding;
  const named = name !== null && side !== null ? selectName({ name, side }) : null;
  const view = views.find(({ id, question }) => (question ?? id) === questionOf(finding));
  const openTimings = () => update({ view: "timings", selection: named, query: "" });
  return (
    <div class="finding-links" aria-busy={!example}>
      {example && example.start_ns !== null && (
        <Button icon="timeline" label="Timeline" onClick={() => showEvidence(finding, example)} />
      )}
      {view && (
        <Button
          icon={view.icon}
          label={view.title}
          onClick={() =>
            update({ view: view.id, selection: view.id === "flame" ? named : null, query: "" })
          }
        />
      )}
      {named && <Button icon="timings" label="Timings" onClick={openTimings} />}
      <Level level={finding.level} text={`${capitalized(finding.level)} evidence`} />
    </div>
  );
}

function FindingItem(props: ItemProps) {
  const { message, where, advice, command } = props.finding;
  return (
    <li>
      <div class="finding-text">
        <p class="finding-message">{visibleText(message)}</p>
        <dl>
          {where !== null && !message.includes(where) && (
            <>
              <dt>Where</dt>
              <dd>{visibleText(where)}</dd>
            </>
          )}
          {advice !== null && (
            <>
              <dt>Change</dt>
              <dd>{visibleText(advice)}</dd>
            </>
          )}
          <dt>More</dt>
          <dd>
            <code>{visibleText(command)}</code>
          </dd>
        </dl>
        <Links {...props} />
      </div>
      {props.showsGain && <Gain finding={props.finding} />}
    </li>
  );
}

export function Findings() {
  const { findings } = useReport().summary;
  const examples = useSection<FindingExamples>("examples")?.examples;
  const showsGain = findings.some((finding) => finding.saving_ns !== null);
  const itemsOf = (isMinor: boolean) =>
    findings.flatMap((finding, index) =>
      finding.is_minor === isMinor
        ? [<FindingItem key={index} {...{ finding, showsGain }} example={examples?.[index]} />]
        : [],
    );
  const [major, minor] = [itemsOf(false), itemsOf(true)];
  const note = showsGain ? "by their gain; gains overlap, and do not add up" : undefined;
  return findings.length === 0 ? null : (
    <Card title="Findings" note={note}>
      {major.length > 0 && <ol class="findings">{major}</ol>}
      {minor.length > 0 && (
        <details class="minor-findings">
          <summary>
            <Icon name="right" />
            {formatCounted(minor.length, "minor finding")}
            <span class="muted">with less to gain, or no known cause</span>
          </summary>
          <ol class="findings" style={{ counterReset: `finding ${major.length}` }}>
            {minor}
          </ol>
        </details>
      )}
    </Card>
  );
}
