// The modules that `bun build --compile` embeds. The layout is the same in ELF, Mach-O and PE.
import type { Region } from "./region.ts";

const TRAILER = "\n---- Bun! ----\n";
const HEADER_SIZE = 32;
/** Bun has had both. A row starts with its name and contents, and ends with four flag bytes. */
const ROW_SIZES = [52, 36];
const JS_LOADER = 1;
const TABLE_LIMIT = 8 * 1024 * 1024;
const NAME_LIMIT = 4096;

export interface Embedded {
  name: string;
  contents: Region;
  isScript: boolean;
}

export interface Payload {
  files: Embedded[];
  entry: Embedded;
}

export function findPayload(file: Region): Payload | undefined {
  // Bun's own code holds the trailer's text too, so a match counts only if its table is sound.
  for (const trailer of file.find(TRAILER, { backwards: true })) {
    const header = file.view(trailer - HEADER_SIZE, HEADER_SIZE);
    if (!header) continue;
    const size = Number(header.getBigUint64(0, true));
    const payload = file.part(trailer - HEADER_SIZE - size, size);
    const tableSize = header.getUint32(12, true);
    const table = tableSize <= TABLE_LIMIT && payload?.view(header.getUint32(8, true), tableSize);
    if (!payload || !table) continue;
    for (const rowSize of ROW_SIZES) {
      const files = readTable(payload, table, rowSize);
      const entry = files?.[header.getUint32(16, true)];
      if (files && entry) return { files, entry };
    }
  }
  return undefined;
}

function readTable(payload: Region, table: DataView, rowSize: number): Embedded[] | undefined {
  if (table.byteLength % rowSize !== 0) return undefined;
  const files: Embedded[] = [];
  for (let row = 0; row < table.byteLength; row += rowSize) {
    const field = (index: number): number => table.getUint32(row + index * 4, true);
    const contents = payload.part(field(2), field(3));
    const nameSize = field(1);
    if (!contents || nameSize === 0 || nameSize > NAME_LIMIT) return undefined;
    if (field(0) + nameSize > payload.size) return undefined;
    let name: string | undefined;
    files.push({
      // A build has thousands, and telling whether it holds source takes none.
      get name(): string {
        return name ??= nameAt(payload, field(0), nameSize);
      },
      contents,
      isScript: table.getUint8(row + rowSize - 3) === JS_LOADER,
    });
  }
  return files;
}

function nameAt(payload: Region, start: number, size: number): string {
  const letters: number[] = [];
  for (let index = 0; index < size; index++) letters.push(payload.at(start + index));
  return String.fromCharCode(...letters);
}
