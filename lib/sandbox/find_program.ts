import { delimiter, resolve } from "../deps/path.ts";
import { isExecutable } from "../base/files.ts";

/** The full path of a program on PATH. */
export function findProgram(name: string, path = Deno.env.get("PATH") ?? ""): string | undefined {
  const endings = Deno.build.os === "windows"
    ? (Deno.env.get("PATHEXT") ?? ".EXE;.CMD").split(";")
    : [""];
  return path.split(delimiter).filter(Boolean)
    .flatMap((dir) => endings.map((ending) => resolve(dir, name + ending)))
    .find(isExecutable);
}
