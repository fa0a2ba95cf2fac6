import { dirname } from "../../deps/path.ts";
import { findLog } from "../../probe/log.ts";
import { type Grants, type Line, NOTHING, READS } from "./grants.ts";
import { paths } from "./paths.ts";

/** A record lists the names of all variables. */
export function mcpGrants(line: Line): Grants {
  const folder = paths(dirname(findLog(line.value("log"))));
  return { ...NOTHING, read: folder, write: folder, env: true };
}

/** Without --log, the installs' own files say where the logs are. */
export function dumpGrants(line: Line): Grants {
  return line.has("log") ? { ...READS, read: paths(line.value("log")) } : READS;
}

/** The file is written beside its place first. */
export function matrixGrants(line: Line): Grants {
  const out = line.value("out");
  return { ...READS, write: paths(out && dirname(out)) };
}
