import { resolve } from "../../deps/path.ts";
import { attempt, type Grant } from "./grants.ts";

/** Deno compares paths as they are written, so a link is granted together with its target. */
export function paths(...given: (string | undefined)[]): Grant {
  const all = given.filter((path): path is string => Boolean(path))
    .flatMap((path) => [resolve(path), attempt(() => Deno.realPathSync(path)) ?? resolve(path)]);
  return all.length > 0 && [...new Set(all)];
}
