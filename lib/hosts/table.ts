import { join } from "../deps/path.ts";
import { isDirectory, isFile, namesIn, statOf } from "../base/files.ts";
import { LabError } from "../base/lab_error.ts";
import { didYouMean } from "../base/suggest.ts";
import { unique } from "../base/text.ts";
import { claude } from "./claude/mod.ts";
import { codex } from "./codex/mod.ts";
import { opencode } from "./opencode/mod.ts";
import type { Host } from "./host.ts";

export const HOSTS: readonly Host[] = [claude, codex, opencode];

/** A host, and the exact version if one was asked for. */
export interface HostChoice {
  host: Host;
  version?: string;
}

/** Reads `HOST` or `HOST@VERSION`. */
export function parseHost(text: string): HostChoice {
  const [id = "", ...rest] = text.split("@");
  const ids = HOSTS.map((host) => host.id);
  const host = HOSTS[ids.indexOf(id)];
  if (!host) {
    throw new LabError(`Unknown host "${id}"`, didYouMean(id, ids, `Use ${ids.join(" or ")}`));
  }
  if (rest.length === 0) return { host };
  const version = rest.join("@");
  if (/^\d+\.\d+\.\d+(-[\w.-]+)?$/.test(version)) return { host, version };
  throw new LabError(
    `Cannot use "${version}" as a version of ${host.title}`,
    `Give an exact version, such as ${id}@${host.testedVersion}`,
  );
}

/** The hosts whose own manifest a plugin has; failing that, the first that would load it anyway. */
export function hostsOfPlugin(dir: string): Host[] {
  if (!isDirectory(dir)) {
    throw new LabError(
      `Cannot use "${dir}" as a plugin: ${statOf(dir) ? "it is not a folder" : "no such folder"}`,
      "Give the path of the plugin's folder, unpacked",
    );
  }
  const own = HOSTS.filter((host) => owns(host, dir));
  if (own.length > 0) return own;
  const willing = HOSTS.find((host) => host.pluginSigns.some((sign) => statOf(join(dir, sign))));
  if (willing) return [willing];

  const signs = unique(HOSTS.flatMap((host) => [host.manifest, ...host.pluginSigns]));
  const below = [dir, join(dir, "plugins")]
    .flatMap((folder) => namesIn(folder).map((name) => join(folder, name)))
    .find((folder) => HOSTS.some((host) => owns(host, folder)));
  throw new LabError(
    `Cannot use "${dir}" as a plugin: looked for ${signs.join(", ")} and found none`,
    below ? `Give the plugin's own folder, such as "${below}"` : "Give the plugin's own folder",
  );
}

function owns(host: Host, dir: string): boolean {
  return host.owns?.(dir) ?? isFile(join(dir, host.manifest));
}
