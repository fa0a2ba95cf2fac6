import { isAbsolute, join, resolve } from "../deps/path.ts";
import { LabError } from "./lab_error.ts";

/** The folder where lab keeps hosts and the evidence of failed runs. */
export function cacheFolder(
  env: (name: string) => string | undefined = Deno.env.get,
  os: string = Deno.build.os,
): string {
  const chosen = env("LAB_CACHE_DIR");
  if (chosen) return resolve(chosen);
  const shared = env(os === "windows" ? "LOCALAPPDATA" : "XDG_CACHE_HOME");
  if (shared && (os === "windows" || isAbsolute(shared))) return join(shared, "lab");
  const home = env("HOME");
  if (home) return join(home, os === "darwin" ? "Library/Caches" : ".cache", "lab");
  throw new LabError("Cannot choose a cache folder: HOME is not set", "Set HOME or LAB_CACHE_DIR");
}
