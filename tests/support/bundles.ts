// Small builds in the shape of Claude Code's, with none of its text but the scan's anchor.
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { ANCHOR } from "../../lib/schema/scan/read_settings.ts";
import { scanBundle } from "../../lib/schema/scan/scan_bundle.ts";

export const BANNER = "// Made up for a test, not by Anthropic PBC\n// Version: 9.8.7\n";

/** Zod as a bundler's namespace `z`. */
export const NAMESPACE = "var z={};ex(z,{object:()=>a1,string:()=>a2,boolean:()=>a3,enum:()=>a4});";

/** A cli.js whose settings have these keys. */
export function script(keys, before = "") {
  return `#!/usr/bin/env node\n${BANNER}${NAMESPACE}${before};` +
    `var S=z.object({$schema:z.string().optional().describe("${ANCHOR}"),${keys}});main();\n`;
}

const HEADER_SIZE = 512;
const SIGNATURE_SIZE = 40;

/** For each format, fills in the header's fields that say how long the file is. */
const HEADERS = {
  elf(header, size) {
    header.write("\x7fELF\x02\x01", "latin1");
    header.writeBigUInt64LE(BigInt(size - SIGNATURE_SIZE), 40);
    header.writeUInt16LE(SIGNATURE_SIZE, 58);
    header.writeUInt16LE(1, 60);
  },
  macho(header, size) {
    header.writeUInt32LE(0xfeedfacf);
    header.writeUInt32LE(1, 16);
    header.writeUInt32LE(0x19, 32);
    header.writeUInt32LE(72, 36);
    header.writeBigUInt64LE(BigInt(HEADER_SIZE), 72);
    header.writeBigUInt64LE(BigInt(size - HEADER_SIZE), 80);
  },
  universal(header, size) {
    [0xcafebabe, 1, 0, 0, HEADER_SIZE, size - HEADER_SIZE]
      .forEach((field, index) => header.writeUInt32BE(field, index * 4));
  },
  pe(header, size) {
    header.write("MZ");
    header.writeUInt32LE(64, 60);
    header.write("PE", 64);
    header.writeUInt16LE(1, 70);
    header.writeUInt16LE(240, 84);
    header.writeUInt16LE(0x20b, 88);
    header.writeUInt32LE(size - SIGNATURE_SIZE, 232);
    header.writeUInt32LE(SIGNATURE_SIZE, 236);
    header.writeUInt32LE(size - SIGNATURE_SIZE - HEADER_SIZE, 344);
    header.writeUInt32LE(HEADER_SIZE, 348);
  },
};
export const FORMATS = Object.keys(HEADERS);

/** An executable as Bun makes one. The first file is the entry; `padding` precedes the payload. */
export function executable(files, { format = "elf", rowSize = 52, padding = 0 } = {}) {
  const parts = [];
  let size = 0;
  const add = (data) => {
    const bytes = Buffer.from(data);
    parts.push(bytes);
    size += bytes.length;
    return [size - bytes.length, bytes.length];
  };
  const rows = Object.entries(files).map(([name, text]) => {
    const row = Buffer.alloc(rowSize);
    [...add(name), ...add(text)].forEach((field, index) => row.writeUInt32LE(field, index * 4));
    row[rowSize - 3] = name.endsWith(".js") ? 1 : 5;
    return row;
  });
  const [tableStart, tableSize] = add(Buffer.concat(rows));
  const offsets = Buffer.alloc(32);
  offsets.writeBigUInt64LE(BigInt(size));
  offsets.writeUInt32LE(tableStart, 8);
  offsets.writeUInt32LE(tableSize, 12);
  const trailer = Buffer.from("\n---- Bun! ----\n");
  const file = Buffer.concat([
    Buffer.alloc(HEADER_SIZE + padding),
    // Bun's own code has the trailer's text too.
    trailer,
    ...parts,
    offsets,
    trailer,
    Buffer.alloc(SIGNATURE_SIZE),
  ]);
  HEADERS[format](file, file.length);
  return file;
}

/** Calls `use` with the path of a file that holds `content`. */
export async function withFile(content, use) {
  const dir = Deno.makeTempDirSync({ prefix: "labtest-" });
  try {
    Deno.writeFileSync(join(dir, "bundle"), Buffer.from(content));
    return await use(join(dir, "bundle"));
  } finally {
    Deno.removeSync(dir, { recursive: true });
  }
}

export function scan(content) {
  return withFile(content, scanBundle);
}
