// Between the server's offsets, in bytes of UTF-8, and the editor's, in units of UTF-16.

import type { Text } from "@codemirror/state";

const BYTE_ORDER_MARK = "\uFEFF";
const tables = new WeakMap<Text, number[]>();

/** The editor's offset for each of the server's, which start after any byte order mark. */
function table(doc: Text): number[] {
  let units = tables.get(doc);
  if (!units) {
    const text = doc.toString();
    let unit = text.startsWith(BYTE_ORDER_MARK) ? 1 : 0;
    units = [];
    for (const byte of new TextEncoder().encode(text.slice(unit))) {
      units.push(unit);
      const continues = byte >> 6 === 0b10;
      if (!continues) unit += byte >= 0xf0 ? 2 : 1;
    }
    tables.set(doc, units);
  }
  return units;
}

export function toUnits(doc: Text, bytes: number): number {
  return table(doc)[bytes] ?? doc.length;
}

export function toBytes(doc: Text, units: number): number {
  return new TextEncoder().encode(doc.sliceString(0, units).replace(/^\uFEFF/, "")).length;
}

export function toSpan(doc: Text, { start, end }: { start: number; end: number }): { from: number; to: number } {
  return { from: toUnits(doc, start), to: toUnits(doc, end) };
}
