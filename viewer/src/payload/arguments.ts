// Reads one event's arguments from a tile that src/report/arguments.c wrote.
import { ARGUMENT_TYPES } from "../data/described";
import type { Payload } from "./payload";

export async function readArguments({ series }: Payload, event: number) {
  const { tile, offset } = await series.arguments.locate(event);
  const strings = tile.strings("strings");
  const counts = tile.numbers("count");
  const fieldOfArgument = tile.numbers("field");
  const fields = tile.records("field.", "key", "type");
  const first = counts.subarray(0, offset).reduce((sum, count) => sum + count, 0);

  // A field's values are in the order of its uses, so the earlier uses say where this event's are.
  const uses = new Uint32Array(fields.length);
  for (const field of fieldOfArgument.subarray(0, first)) {
    uses[field]++;
  }
  const pairs = Array.from(fieldOfArgument.subarray(first, first + counts[offset]), (field) => {
    const { key, type } = fields[field];
    const value = tile.numbers(`values.${field}`)[uses[field]++];
    return {
      key: strings[key],
      value: ARGUMENT_TYPES[type] === "integer" ? String(value) : strings[value],
    };
  });
  return { arguments: pairs, asyncId: strings[tile.numbers("async_id")[offset]] };
}
