// A page shows only what is in its folder, so it follows no link out of it.
import { textOf } from "../base/files.ts";

/** The facts of a plain file; `undefined` for a link or anything else. */
export function ownFile(path: string): Deno.FileInfo | undefined {
  try {
    const info = Deno.lstatSync(path);
    return info.isFile ? info : undefined;
  } catch {
    return undefined;
  }
}

export function readOwnFile(path: string): string | undefined {
  return ownFile(path) && textOf(path);
}
