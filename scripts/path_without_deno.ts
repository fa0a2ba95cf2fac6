import { join } from "../lib/deps/path.ts";
import { isFile } from "../lib/base/files.ts";

const SEPARATOR = Deno.build.os === "windows" ? ";" : ":";

/** PATH less the folders that hold `deno`. One that also holds the shell or Node has to stay. */
export function pathWithoutDeno(): string {
  const holds = (folder: string, name: string): boolean =>
    isFile(join(folder, name)) || isFile(join(folder, `${name}.exe`));
  return (Deno.env.get("PATH") ?? "").split(SEPARATOR)
    .filter((folder) => !holds(folder, "deno") || holds(folder, "sh") || holds(folder, "node"))
    .join(SEPARATOR);
}
