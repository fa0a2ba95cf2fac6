import type { Os } from "../base/system.ts";

const POSIX = /(?:\/[^\s/"'`:]+)*\/lab-[0-9a-f]{8}(?![\w-])/g;
/** From the drive on, with either slash or JSON's two. A user's name may hold spaces. */
const WINDOWS = /\b[A-Za-z]:(?:[\\/]+[^\r\n\\/"`:*?<>|]+)*?[\\/]+lab-[0-9a-f]{8}(?![\w-])/g;

/** The sandbox's path differs in every run, and is gone by the time anyone reads it. */
export function hideSandbox(text: string, os: Os = Deno.build.os): string {
  // Git Bash writes C:\ as /c/.
  return (os === "windows" ? [WINDOWS, POSIX] : [POSIX])
    .reduce((rest, path) => rest.replace(path, () => "$WORK"), text);
}
