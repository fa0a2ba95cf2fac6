import { join } from "../deps/path.ts";
import { isFile, writeWhole } from "./files.ts";
import { LabError, messageOf } from "./lab_error.ts";

const MARKER = ".lab-output";

/** Makes a private folder and marks it as lab's output, which is never staged with a plugin. */
export async function makeOutputFolder(dir: string): Promise<void> {
  try {
    await Deno.mkdir(dir, { recursive: true, mode: 0o700 });
    await writeWhole(join(dir, MARKER), "lab wrote this folder.\n");
  } catch (cause) {
    throw new LabError(`Cannot write to "${dir}": ${messageOf(cause)}`, "Choose another --out", {
      cause,
    });
  }
}

export function isOutputFolder(dir: string): boolean {
  return isFile(join(dir, MARKER));
}
