// GPU time by the model's modules, each with those inside it.
import { useMemo } from "preact/hooks";
import { useTimelineLinks } from "../../app/navigation";
import type { OwnerPictures } from "../../data/described";
import { sumOf } from "../../data/sum";
import { Card } from "../../ui/card";
import { Choice } from "../../ui/controls";
import { type Column, DataTable, durationColumn } from "../../ui/data-table";
import {
  formatCount,
  formatCounted,
  formatDuration,
  formatShare,
  shortName,
} from "../../ui/format";
import { useKeptState } from "../../ui/hooks";
import { Icon } from "../../ui/icon";
import { Legend } from "../../ui/stack";
import { buildModuleTree, listOpen, type ModuleNode } from "./module-tree";
import { phaseColumns, phaseParts } from "./phases";

// Modules with this much of all modules' time begin unfolded.
const LEAST_OPEN_SHARE = 0.1;
const INDENT_PX = 16;

const MERGINGS: [boolean, string][] = [
  [true, "By class"],
  [false, "Each instance"],
];

function ModuleName(props: { node: ModuleNode; isOpen: boolean; onToggle(): void }) {
  const { node, isOpen } = props;
  const name = shortName(node.name);

  function toggle(event: MouseEvent) {
    event.stopPropagation();
    props.onToggle();
  }

  return (
    <span class="module-name" style={{ paddingLeft: node.depth * INDENT_PX }}>
      {node.children.length > 0 ? (
        <button type="button" aria-label={name} aria-expanded={isOpen} onClick={toggle}>
          <Icon name={isOpen ? "down" : "right"} />
        </button>
      ) : (
        <span />
      )}
      <span class="clipped" title={name}>
        {name}
      </span>
      {node.instanceCount > 1 && <span class="muted">×{formatCount(node.instanceCount)}</span>}
    </span>
  );
}

export function Modules({ instances, phases, omitted_instances: omitted }: OwnerPictures) {
  const { showEvent } = useTimelineLinks();
  const [merges, setMerges] = useKeptState("modules by class", true);
  const [opened, setOpened] = useKeptState<Record<string, boolean>>("open modules", {});
  const roots = useMemo(() => buildModuleTree(instances, merges), [instances, merges]);
  const wholeNs = useMemo(() => sumOf(instances.flatMap((row) => row.phase_ns)), [instances]);
  const ownedNs = sumOf(roots.map((root) => root.gpuNs));
  const isOpen = (node: ModuleNode) =>
    opened[node.path] ?? node.gpuNs >= LEAST_OPEN_SHARE * ownedNs;
  const rows = useMemo(() => listOpen(roots, isOpen), [roots, opened]);
  const [bars, share] = phaseColumns<ModuleNode>(phases, (node) => node.phaseNs, {
    longestNs: roots[0].gpuNs,
    wholeNs,
  });
  const columns: Column<ModuleNode>[] = [
    {
      id: "module",
      title: "Module",
      explanation: "Backward work belongs to the module of its forward operator",
      kind: "text",
      show: (node) => (
        <ModuleName
          node={node}
          isOpen={isOpen(node)}
          onToggle={() => setOpened({ ...opened, [node.path]: !isOpen(node) })}
        />
      ),
      sortKey: (node) => node.path,
    },
    bars,
    durationColumn("Own", "Its work outside the modules inside it", (node) => node.selfNs),
    durationColumn("GPU", "With the modules inside it", (node) => node.gpuNs),
    share,
  ];
  return (
    <Card title="Modules" note="each with those inside it">
      <div class="toolbar">
        <Legend stacks={roots.map((root) => phaseParts(phases, root.phaseNs))} />
        <span class="spacer" />
        {omitted > 0 && <p class="notice">{formatCounted(omitted, "small module")} left out</p>}
        <Choice label="Merging" options={MERGINGS} value={merges} onChange={setMerges} />
      </div>
      <DataTable
        label="Modules"
        columns={columns}
        rows={rows}
        keepsOrder
        mostRows={16}
        onChoose={(node) => showEvent(node.event)}
      />
      {ownedNs < wholeNs && (
        <p class="remarks muted">
          {formatDuration(wholeNs - ownedNs)} of GPU time, or {formatShare(1 - ownedNs / wholeNs)},
          is in no module or has no launch in the file.
        </p>
      )}
    </Card>
  );
}
