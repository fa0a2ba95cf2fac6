import { findPayload } from "./bun_payload.ts";
import { promisedSize } from "./executable.ts";
import { Region } from "./region.ts";

/** Whether a file is a whole executable with its source left out. It reads only the tables. */
export function lacksSource(path: string): boolean {
  const { isFile, size } = Deno.statSync(path);
  if (!isFile) return false;
  using file = Deno.openSync(path);
  const region = new Region(file, 0, size);
  return (promisedSize(region) ?? Infinity) <= size &&
    findPayload(region)?.entry.contents.size === 0;
}
