import { isExecutable } from "../base/files.ts";
import { type Os, pathsOf } from "../base/system.ts";

/** What Windows can start. PATHEXT also lists scripts that only a shell knows how to open. */
const STARTABLE = [".com", ".exe", ".bat", ".cmd"];

/** The full path of a program on PATH. */
export function findProgram(name: string, path = Deno.env.get("PATH") ?? ""): string | undefined {
  const { os } = Deno.build;
  return placesOf(name, path, os, os === "windows" ? Deno.env.get("PATHEXT") : undefined)
    .find(isExecutable);
}

/** Where a program may be, in the order to look. */
export function placesOf(name: string, path: string, os: Os, pathExt?: string): string[] {
  const { delimiter, extname, resolve } = pathsOf(os);
  const folders = path.split(delimiter).filter(Boolean);
  if (os !== "windows") return folders.map((dir) => resolve(dir, name));
  // The bare name is never tried: beside npm.cmd lies "npm", a script for Git Bash.
  const endings = STARTABLE.includes(extname(name).toLowerCase())
    ? [""]
    : (pathExt ? pathExt.toLowerCase().split(";") : STARTABLE).filter((e) => STARTABLE.includes(e));
  return folders.flatMap((dir) =>
    endings.map((ending) => resolve(dir.replaceAll('"', ""), name + ending))
  );
}
