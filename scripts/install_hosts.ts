// Fetches the hosts that the tests run, into the checkout's own cache.
import { installHost } from "../lib/hosts/install.ts";
import { HOSTS } from "../lib/hosts/table.ts";
import { join } from "../lib/deps/path.ts";

Deno.env.set("LAB_CACHE_DIR", join(import.meta.dirname!, "..", ".cache"));
for (const host of HOSTS) await installHost({ host }, { onProgress: console.error });
