// Reads the named columns that src/report/columns.c writes. Each is decoded when first used.
import { ENCODINGS } from "../data/described";

interface Column {
  encoding: (typeof ENCODINGS)[number];
  count: number;
  bytes: Uint8Array;
}

// A name may begin with a byte-order mark, and must keep it.
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

class Cursor {
  private offset = 0;

  constructor(private readonly bytes: Uint8Array) {}

  get isAtEnd() {
    return this.offset >= this.bytes.length;
  }

  /** Multiplies instead of shifting, because shifts in JavaScript keep only 32 bits. */
  integer() {
    const first = this.bytes[this.offset++];
    let magnitude = (first & 0x7f) >> 1;
    for (let byte = first, scale = 64; byte & 0x80; scale *= 128) {
      byte = this.bytes[this.offset++];
      magnitude += (byte & 0x7f) * scale;
    }
    return first & 1 ? -magnitude : magnitude;
  }

  run() {
    const length = this.integer();
    this.offset += length;
    return this.bytes.subarray(this.offset - length, this.offset);
  }

  text() {
    return utf8.decode(this.run());
  }
}

function decodeNumbers({ encoding, count, bytes }: Column) {
  if (encoding === "doubles") {
    return new Float64Array(new Uint8Array(bytes).buffer);
  }
  const values = new Float64Array(count);
  const cursor = new Cursor(bytes);
  let previous = 0;
  for (let index = 0; index < count; index++) {
    values[index] = previous + cursor.integer();
    if (encoding === "differences") {
      previous = values[index];
    }
  }
  return values;
}

export class Columns {
  private readonly columns = new Map<string, Column>();
  private readonly decoded = new Map<string, Float64Array>();

  constructor(block: Uint8Array) {
    for (const cursor = new Cursor(block); !cursor.isAtEnd; ) {
      const name = cursor.text();
      const encoding = ENCODINGS[cursor.integer()];
      this.columns.set(name, { encoding, count: cursor.integer(), bytes: cursor.run() });
    }
  }

  private column(name: string) {
    const column = this.columns.get(name);
    if (!column) {
      throw new Error(`The report has no column "${name}".`);
    }
    return column;
  }

  numbers(name: string): Float64Array {
    let values = this.decoded.get(name);
    if (!values) {
      values = decodeNumbers(this.column(name));
      this.decoded.set(name, values);
    }
    return values;
  }

  strings(name: string): string[] {
    const { count, bytes } = this.column(name);
    const cursor = new Cursor(bytes);
    return Array.from({ length: count }, () => cursor.text());
  }

  /** The columns that share a prefix, as one object for each of their rows. */
  records<Field extends string>(prefix: string, ...fields: Field[]): Record<Field, number>[] {
    const columns = fields.map((field) => this.numbers(prefix + field));
    return Array.from(columns[0], (_, index) => {
      const record = {} as Record<Field, number>;
      fields.forEach((field, position) => {
        record[field] = columns[position][index];
      });
      return record;
    });
  }
}
