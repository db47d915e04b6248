// Figures and names as people read them.

const TIME_UNITS = [
  { symbol: "s", digits: 9 },
  { symbol: "ms", digits: 6 },
  { symbol: "µs", digits: 3 },
  { symbol: "ns", digits: 0 },
];
const INSTRUCTION_UNITS = [
  { symbol: "G instr", digits: 9 },
  { symbol: "M instr", digits: 6 },
  { symbol: "k instr", digits: 3 },
  { symbol: "instr", digits: 0 },
];
const BYTE_UNITS = ["B", "kB", "MB", "GB", "TB"];
const LONGEST_SHORT_NAME = 240;
const LONGEST_WHOLE_NAME = 2000;

let units = TIME_UNITS;

/** Some profiles count instructions in place of every nanosecond. */
export function chooseUnit(unit: "ns" | "instructions") {
  units = unit === "ns" ? TIME_UNITS : INSTRUCTION_UNITS;
}

/** What durations are of, for titles. */
export const measure = () => (units === TIME_UNITS ? "time" : "instructions");

const grouped = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 15 });

export const formatCount = (count: number) => grouped.format(count);

/** To five digits, with an exponent only if it is very large or very small. */
export function formatNumber(value: number) {
  const isExtreme = value !== 0 && (Math.abs(value) >= 1e9 || Math.abs(value) < 1e-4);
  if (isExtreme) {
    return value.toExponential(3).replace(/\.?0+e/, "e");
  }
  return formatCount(Math.abs(value) >= 1e4 ? Math.round(value) : Number(value.toPrecision(5)));
}

export const formatCounted = (count: number, singular: string, plural = `${singular}s`) =>
  `${formatCount(count)} ${count === 1 ? singular : plural}`;

function threeDigits(value: number) {
  return value.toFixed(Math.abs(value) >= 99.95 ? 0 : Math.abs(value) >= 9.995 ? 1 : 2);
}

function timeUnitOf(ns: number) {
  return units.find(({ digits }) => Math.abs(ns) >= 10 ** digits) ?? units[3];
}

function formatLongDuration(seconds: number) {
  if (seconds < 7200) {
    return `${threeDigits(seconds / 60)} min`;
  }
  return seconds < 172800
    ? `${threeDigits(seconds / 3600)} h`
    : `${formatCount(Number(threeDigits(seconds / 86400)))} days`;
}

/** To three digits: "1.23 ms". */
export function formatDuration(ns: number) {
  if (ns >= 1e12 && units === TIME_UNITS) {
    return formatLongDuration(ns / 1e9);
  }
  const { symbol, digits } = timeUnitOf(Number(ns.toPrecision(3)));
  return `${digits === 0 ? Math.round(ns) : threeDigits(ns / 10 ** digits)} ${symbol}`;
}

/** To the nanosecond: "1.234567 ms". The sum is taken in integers, since it can pass 2^53. */
export function formatExact(ns: number, zeroSeconds = 0) {
  const sum = BigInt(Math.round(ns)) + BigInt(zeroSeconds) * 1_000_000_000n;
  const magnitude = sum < 0n ? -sum : sum;
  const { symbol, digits } = timeUnitOf(Number(magnitude));
  const scale = 10n ** BigInt(digits);
  const fraction = `.${String(magnitude % scale).padStart(digits, "0")}`.replace(/\.?0*$/, "");
  return `${sum < 0n ? "−" : ""}${grouped.format(magnitude / scale)}${fraction} ${symbol}`;
}

export function formatShare(share: number | null) {
  if (share === null || !Number.isFinite(share)) {
    return "–";
  }
  return share > 0 && share < 0.0005 ? "<0.1%" : `${(share * 100).toFixed(1)}%`;
}

export function formatBytes(bytes: number) {
  const power = Math.floor(Math.log10(Math.max(Math.abs(Number(bytes.toPrecision(3))), 1)) / 3);
  const unit = Math.min(power, BYTE_UNITS.length - 1);
  return `${unit === 0 ? bytes : threeDigits(bytes / 1000 ** unit)} ${BYTE_UNITS[unit]}`;
}

/** Spells out the characters that are invisible or would reorder the text around them. */
export function visibleText(text: string) {
  return text.replace(
    /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu,
    (character) =>
      ({ "\n": "\\n", "\t": "\\t", "\r": "\\r" })[character] ??
      `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

let readableNames: Record<string, string> = {};

/** Takes the readable names that weft worked out, by their keys. */
export function learnNames(names: Record<string, string>) {
  readableNames = names;
}

/** The length and the FNV-1a hash of its UTF-8, as in src/report/readable_names.c. */
function nameKey(name: string) {
  const bytes = new TextEncoder().encode(name);
  const hash = bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5);
  return `${bytes.length.toString(16)}-${(hash >>> 0).toString(16)}`;
}

function clipped(text: string, longest: number) {
  const half = longest / 2;
  return visibleText(text.length > longest ? `${text.slice(0, half)}…${text.slice(-half)}` : text);
}

/** For lists and boxes: the readable name that the terminal shows too. */
export function shortName(name: string) {
  const text = readableNames[nameKey(name)] ?? name.replace(/^void (?=.*[(<])/, "");
  return clipped(text || "(no name)", LONGEST_SHORT_NAME);
}

/** How much of a name is the folders before a file's name, which matter least. */
export const foldersLength = (text: string) =>
  /^[^\s(<]*\/(?=[\w.+-]+\.[A-Za-z])/.exec(text)?.[0].length ?? 0;

/** At most `length` characters. A path loses its folders first, and any other name its end. */
export function cutName(text: string, length: number) {
  if (text.length <= length) {
    return text;
  }
  const folders = foldersLength(text);
  if (text.length - folders < length) {
    return `…${text.slice(text.length - length + 1)}`;
  }
  const rest = text.slice(folders);
  return rest.length <= length ? rest : `${rest.slice(0, Math.max(length - 1, 1))}…`;
}

/** For the `title` of whatever shows a short name. */
export const wholeName = (name: string) => clipped(name || "(no name)", LONGEST_WHOLE_NAME);

export const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const asPercent = (fraction: number) => `${Math.min(Math.max(fraction, 0), 1) * 100}%`;
