// Reads just enough of an executable's header to tell whether the file is all there.
import type { Region } from "./region.ts";

/** The size that the header promises (infinite if it is cut itself); none for other files. */
export function promisedSize(file: Region): number | undefined {
  const magic = file.view(0, 4)?.getUint32(0) ?? 0;
  try {
    if (magic === 0x7f454c46) return elfSize(file);
    if (magic === 0xcffaedfe) return machOSize(file);
    if (magic === 0xcafebabe) return universalSize(file);
    if (magic >>> 16 === 0x4d5a) return peSize(file);
    return undefined;
  } catch (error) {
    if (error instanceof RangeError) return Infinity;
    throw error;
  }
}

/** A little-endian number of 2, 4 or 8 bytes, unless `bigEndian`. */
function numberAt(file: Region, position: number, size: 2 | 4 | 8, bigEndian = false): number {
  const view = file.view(position, size);
  if (!view) throw new RangeError("The header is cut short");
  if (size === 8) return Number(view.getBigUint64(0, !bigEndian));
  return size === 4 ? view.getUint32(0, !bigEndian) : view.getUint16(0, !bigEndian);
}

/** The largest of `endOf` over a table's rows. No real header has a thousand. */
function furthest(rows: number, endOf: (row: number) => number): number {
  return Math.max(0, ...Array.from({ length: Math.min(rows, 1000) }, (_, row) => endOf(row)));
}

function elfSize(file: Region): number {
  const is64BitLittleEndian = numberAt(file, 4, 2) === 0x0102;
  if (!is64BitLittleEndian) return 0;
  const sections = numberAt(file, 40, 8) + numberAt(file, 58, 2) * numberAt(file, 60, 2);
  const segments = furthest(numberAt(file, 56, 2), (row) => {
    const start = numberAt(file, 32, 8) + row * numberAt(file, 54, 2);
    return numberAt(file, start + 8, 8) + numberAt(file, start + 32, 8);
  });
  return Math.max(sections, segments);
}

function machOSize(file: Region): number {
  const SEGMENT_64 = 0x19;
  let next = 32;
  return furthest(numberAt(file, 16, 4), () => {
    const command = next;
    next += numberAt(file, command + 4, 4);
    if (numberAt(file, command, 4) !== SEGMENT_64) return 0;
    return numberAt(file, command + 40, 8) + numberAt(file, command + 48, 8);
  });
}

function universalSize(file: Region): number {
  return furthest(
    numberAt(file, 4, 4, true),
    (row) => numberAt(file, 16 + row * 20, 4, true) + numberAt(file, 20 + row * 20, 4, true),
  );
}

function peSize(file: Region): number {
  const header = numberAt(file, 60, 4);
  if (numberAt(file, header, 4) !== 0x4550) return 0;
  const optional = header + 24;
  const table = optional + numberAt(file, header + 20, 2);
  const sections = furthest(
    numberAt(file, header + 6, 2),
    (row) => numberAt(file, table + row * 40 + 16, 4) + numberAt(file, table + row * 40 + 20, 4),
  );
  // The signature of a 64-bit program follows its sections.
  if (table < optional + 152 || numberAt(file, optional, 2) !== 0x20b) return sections;
  return Math.max(sections, numberAt(file, optional + 144, 4) + numberAt(file, optional + 148, 4));
}
