#!/usr/bin/env -S deno run -A
import { main } from "./lib/cli/main.ts";
import { EXTENSION_ENTRY } from "./lib/harness/extensions/entry.ts";

if (import.meta.main) {
  const [first, job] = Deno.args;
  if (first === EXTENSION_ENTRY && job) {
    const { serveExtension } = await import("./lib/harness/extensions/extension_process.ts");
    // Not awaited: Deno would take an extension that waits in vain for an error in this module.
    serveExtension(job).then(() => Deno.exit(0));
  } else {
    Deno.exit(await main(Deno.args));
  }
}
