// Each device's collectives, by what they do and how large they are.
import type { DeviceCollective, GpuSection } from "../../data/described";
import { Card } from "../../ui/card";
import {
  bytesColumn,
  type Column,
  countColumn,
  DataTable,
  durationColumn,
  figureColumn,
  textColumn,
} from "../../ui/data-table";
import { formatByteRate } from "./rates";

const rateColumn = figureColumn((gigabytes) => formatByteRate(gigabytes * 1e9));

const COLUMNS: Column<DeviceCollective>[] = [
  textColumn("Device", "The GPU", (row) => row.device),
  textColumn("Collective", "The operation", (row) => row.name),
  countColumn("Ranks", "How many take part", (row) => row.group_size),
  bytesColumn("Size", "Of one call", (row) => row.bytes),
  countColumn("Count", "Of calls", (row) => row.count),
  durationColumn("GPU", "In all, with any waiting for other ranks", (row) => row.gpu_ns),
  durationColumn("Mean", "Of a call", (row) => row.mean_ns),
  rateColumn("Bandwidth", "Its size over its time", (row) => row.gigabytes_per_second),
  rateColumn("Bus", "What each link carried", (row) => row.bus_gigabytes_per_second),
  rateColumn(
    "Best bus",
    "The same in the call that waited least",
    (row) => row.best_bus_gigabytes_per_second,
  ),
];

export function Collectives({ collectives }: GpuSection) {
  return (
    <Card title="Collectives" note="their time includes any waiting for other ranks">
      <DataTable
        label="Collectives"
        columns={COLUMNS}
        rows={collectives}
        sortedBy="gpu"
        mostRows={6}
      />
    </Card>
  );
}
