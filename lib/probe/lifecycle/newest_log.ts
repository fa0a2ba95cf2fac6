import { join } from "../../deps/path.ts";
import { statOf } from "../../base/files.ts";
import { PROBE_HOSTS } from "../../hosts/event_families.ts";
import { LOG_NAME } from "../log.ts";
import { findFolders } from "./folders.ts";
import { readInstallation } from "./installation.ts";

/** Of the logs that `lab probe install` has set up, the one written last: for a bare `dump`. */
export function newestInstalledLog(): string | undefined {
  const changed = (log: string): number => statOf(log)?.mtime?.getTime() ?? 0;
  return PROBE_HOSTS.map(findFolders)
    .map((folders) => readInstallation(folders)?.log ?? join(folders.captures, LOG_NAME))
    .filter((log) => statOf(log)?.size)
    .sort((a, b) => changed(b) - changed(a))[0];
}
