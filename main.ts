#!/usr/bin/env -S deno run -A --unstable-lazy-dynamic-imports
import { EXTENSION_ENTRY } from "./lib/harness/extensions/entry.ts";

if (import.meta.main) {
  const [first, second, ...rest] = Deno.args;
  if (first === "probe" && second === "hook" && !rest.includes("--help") && !rest.includes("-h")) {
    // A host waits for this at every event, and takes any exit code but 0 for an answer.
    const { recordHook } = await import("./lib/cli/probe/hook.ts");
    recordHook(rest);
    Deno.exit(0);
  } else if (first === EXTENSION_ENTRY && second) {
    const { serveExtension } = await import("./lib/harness/extensions/extension_process.ts");
    // Not awaited: Deno would take an extension that waits in vain for an error in this module.
    serveExtension(second).then(() => Deno.exit(0));
  } else {
    const { main } = await import("./lib/cli/main.ts");
    Deno.exit(await main(Deno.args));
  }
}
