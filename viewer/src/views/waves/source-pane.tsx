// A source file, with what each of its lines cost.
import { useEffect, useMemo, useState } from "preact/hooks";
import { sumOf } from "../../data/sum";
import type { Cost, Dispatch } from "../../data/waves";
import { formatCount, shortName, visibleText } from "../../ui/format";
import { baseName, useBench } from "./bench";
import { CodeList } from "./code-list";
import { largestOf, type Measure } from "./costs";
import { CostBar } from "./marks";
import { Menu } from "./picker";

const LONGEST_LINE = 400;

interface SourceLine {
  number: number;
  text: string;
  /** The lines of the listing that came from it, costliest first. */
  lines: number[];
  cost: number;
}

/** Without the file's text, these are only the lines that the listing names. */
function sourceLinesOf(dispatch: Dispatch, file: number, costs: Cost[], measure: Measure) {
  const texts = dispatch.files[file].text?.replace(/\n$/, "").split(/\r?\n/) ?? [];
  const rows = new Map(
    texts.map((text, at): [number, SourceLine] => [
      at + 1,
      { number: at + 1, text, lines: [], cost: 0 },
    ]),
  );
  const costOf = (line: number) => costs[line][measure] ?? 0;
  for (const { index, fileLine: number } of dispatch.lines.filter((line) => line.file === file)) {
    const row = rows.get(number) ?? { number, text: "", lines: [], cost: 0 };
    row.lines.push(index);
    row.cost += costOf(index);
    rows.set(number, row);
  }
  for (const row of rows.values()) {
    row.lines.sort((left, right) => costOf(right) - costOf(left));
  }
  return [...rows.values()].sort((left, right) => left.number - right.number);
}

function costliestFile({ files, lines }: Dispatch) {
  const sums = files.map((_, file) =>
    sumOf(lines.map((line) => (line.file === file ? line.cost.latency : 0))),
  );
  return sums.indexOf(largestOf(sums));
}

function SourceFile({ file }: { file: number }) {
  const { dispatch, costs, measure, line, followedLine, hoveredLine, chooseLine } = useBench();
  const rows = useMemo(
    () => sourceLinesOf(dispatch, file, costs, measure),
    [dispatch, file, costs, measure],
  );
  const most = largestOf(rows.map(({ cost }) => cost));
  const rowOf = (index: number) => {
    const { file: own, fileLine } = dispatch.lines[index] ?? {};
    return own === file ? rows.findIndex(({ number }) => number === fileLine) : -1;
  };
  const [hovered, followed] = [rowOf(hoveredLine), rowOf(followedLine)];
  const hasText = dispatch.files[file].text !== null;
  const describe = ({ text, lines }: SourceLine) =>
    hasText
      ? visibleText(text.slice(0, LONGEST_LINE).replaceAll("\t", "    "))
      : `${formatCount(lines.length)} in the listing`;
  return (
    <CodeList
      label="Source"
      count={rows.length}
      selected={rowOf(line)}
      shown={followedLine >= 0 ? followed : rows.findIndex(({ cost }) => cost === most)}
      classOf={(row) =>
        `${rows[row].lines.length > 0 ? "has-run" : ""} ${row === hovered ? "is-hovered" : ""}`
      }
      canChoose={(row) => rows[row].lines.length > 0}
      onChoose={(row) => chooseLine(rows[row].lines[0])}
      show={(row) => (
        <>
          <span class="line-number">{rows[row].number}</span>
          <code class={`code-text ${hasText ? "" : "muted"}`}>
            <span class="clipped">{describe(rows[row])}</span>
          </code>
          <span class="code-cost">{rows[row].cost ? formatCount(rows[row].cost) : ""}</span>
          <CostBar value={rows[row].cost} most={most} />
        </>
      )}
    />
  );
}

export function SourcePane() {
  const { dispatch, followedLine } = useBench();
  const followedFile = dispatch.lines[followedLine]?.file ?? null;
  const [file, setFile] = useState(() => followedFile ?? costliestFile(dispatch));
  useEffect(() => setFile((shown) => followedFile ?? shown), [followedLine]);
  if (dispatch.files.length === 0) {
    return (
      <p class="empty">
        The listing names no source lines. Compile the kernel with -g to get them.
      </p>
    );
  }
  const { path, text } = dispatch.files[file];
  return (
    <>
      <div class="source-heading" title={visibleText(path)}>
        <Menu
          label="File"
          options={dispatch.files.map((one, index) => [index, shortName(baseName(one.path))])}
          value={file}
          onChange={setFile}
        />
      </div>
      {text === null && (
        <p class="source-notice">
          This file's text is not in the capture. Write the report with{" "}
          <code>--source-root DIR</code> to include it.
        </p>
      )}
      <SourceFile file={file} />
    </>
  );
}
