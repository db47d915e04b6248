// Rates of work, to three digits.
import { formatBytes } from "../../ui/format";

const PREFIXES = ["", "k", "M", "G", "T", "P", "E"];

export function formatFlopRate(flopsPerSecond: number) {
  const rounded = Number(flopsPerSecond.toPrecision(3));
  const power = Math.min(Math.floor(Math.log10(Math.max(rounded, 1)) / 3), PREFIXES.length - 1);
  return `${(rounded / 1000 ** power).toPrecision(3)} ${PREFIXES[power]}FLOP/s`;
}

export const formatByteRate = (bytesPerSecond: number) =>
  `${formatBytes(Math.round(bytesPerSecond))}/s`;
