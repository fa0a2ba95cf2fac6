import type { Os } from "./system.ts";
import { sleep } from "./wait.ts";

const PAUSES_MS = [10, 50, 200, 500, 1000];

/**
 * Windows will not replace, move or remove what a program has open, and a virus scanner opens every
 * new file for a moment.
 */
export function isBusy(error: unknown, os: Os = Deno.build.os): boolean {
  if (os !== "windows" || !(error instanceof Error)) return false;
  // Access denied, sharing violation, lock violation, folder not empty.
  return /\(os error (5|32|33|145)\)/.test(error.message);
}

/** Does `work`, and tries it again for about two seconds while its files are busy. */
export async function whileBusy<T>(work: () => Promise<T>, os: Os = Deno.build.os): Promise<T> {
  for (const pause of PAUSES_MS) {
    try {
      return await work();
    } catch (error) {
      if (!isBusy(error, os)) throw error;
      await sleep(pause);
    }
  }
  return await work();
}
