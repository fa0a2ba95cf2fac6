import { LabError } from "./lab_error.ts";
import { type Os, pathsOf, type Variables } from "./system.ts";

/** The folder where lab keeps hosts and the evidence of failed runs. */
export function cacheFolder(env: Variables = Deno.env.get, os: Os = Deno.build.os): string {
  const { isAbsolute, join, resolve } = pathsOf(os);
  const chosen = env("LAB_CACHE_DIR");
  if (chosen) return resolve(chosen);
  const [sharedName, homeName, below] = os === "windows"
    ? ["LOCALAPPDATA", "USERPROFILE", "AppData/Local"]
    : ["XDG_CACHE_HOME", "HOME", os === "darwin" ? "Library/Caches" : ".cache"];
  const shared = env(sharedName);
  if (shared && isAbsolute(shared)) return join(shared, "lab");
  const home = env(homeName);
  if (home) return join(home, below, "lab");
  throw new LabError(
    `Cannot choose a cache folder: ${homeName} is not set`,
    `Set ${homeName} or LAB_CACHE_DIR`,
  );
}
