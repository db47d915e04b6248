// The Overview: the answers. Its text needs only the summary, so it is there before the payload.
import { useReport } from "../../app/context";
import { OmissionsNote } from "../../app/omissions";
import { selectName } from "../../app/state";
import type { Side } from "../../data/catalog";
import { Card, Page } from "../../ui/card";
import { Meter, SIDE_TITLES } from "../../ui/figures";
import { formatBytes, formatDuration, formatShare, measure, visibleText } from "../../ui/format";
import { Ranking } from "../../ui/ranking";
import { Evidence } from "./evidence";
import { Findings } from "./findings";
import { Headline } from "./headline";
import { Health } from "./health";
import { Identity } from "./identity";

function TopNames({ side }: { side: Side }) {
  const { summary, update } = useReport();
  const rows = summary.rows
    .filter((row) => row.side === side)
    .map((row) => ({ ...row, selfNs: row.self_ns, share: row.self_share }));
  return rows.length === 0 ? null : (
    <Card
      title={`${SIDE_TITLES[side]} ${measure()}`}
      note={`the largest names, by self ${measure()}`}
    >
      <Ranking
        rows={rows}
        onChoose={(name) => update({ view: "timings", selection: selectName(name), query: "" })}
      />
    </Card>
  );
}

function Devices() {
  const { devices } = useReport().summary;
  return devices.length === 0 ? null : (
    <Card title="Devices" note="from each one's first work to its last">
      <ul class="devices">
        {devices.map(({ device, model, busy_ns, idle_ns, span_ns }) => (
          <li key={device}>
            <span class="clipped">
              <strong>{visibleText(device)}</strong>{" "}
              <span class="muted">{visibleText(model ?? "")}</span>
            </span>
            <Meter share={busy_ns / span_ns} side="device" />
            <span>{formatShare(busy_ns / span_ns)} busy</span>
            <span class="muted">{formatDuration(idle_ns)} idle</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Files() {
  const { sources } = useReport().summary;
  return sources.length < 2 ? null : (
    <Card title="Files">
      <ul class="files">
        {sources.map(({ path, format, bytes, rank }) => (
          <li key={path}>
            <code class="clipped">{visibleText(path)}</code>
            <span class="muted">
              {rank !== null && `rank ${rank} · `}
              {format} · {formatBytes(bytes)}
            </span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Overview() {
  const { title, format, bytes, headline } = useReport().summary;
  return (
    <Page>
      <hgroup>
        <h1>{visibleText(title)}</h1>
        <p class="muted">
          {format} · {formatBytes(bytes)}
        </p>
      </hgroup>
      {headline && <p class="lead">{visibleText(headline)}</p>}
      <Health />
      <OmissionsNote />
      <Headline />
      <Findings />
      <div class="side-by-side">
        <TopNames side="host" />
        <TopNames side="device" />
      </div>
      <Devices />
      <Evidence />
      <Identity />
      <Files />
    </Page>
  );
}
