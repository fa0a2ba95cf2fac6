import { join } from "../deps/path.ts";
import { isDirectory, isFile, namesIn, statOf } from "../base/files.ts";
import { LabError } from "../base/lab_error.ts";
import { didYouMean } from "../base/suggest.ts";
import { unique } from "../base/text.ts";
import { claude } from "./claude/mod.ts";
import { codex } from "./codex/mod.ts";
import { cursor } from "./cursor/mod.ts";
import { opencode } from "./opencode/mod.ts";
import type { Host, PluginHost, ReplayedHost } from "./host.ts";

/** The hosts that lab installs and runs. */
export const HOSTS: readonly Host[] = [claude, codex, opencode];
export const REPLAYED_HOSTS: readonly ReplayedHost[] = [cursor];
/** Those that run come first, so that they are the default where one host is wanted. */
export const ALL_HOSTS: readonly PluginHost[] = [...HOSTS, ...REPLAYED_HOSTS];

/** A host, and the exact version if one was asked for. */
export interface HostChoice {
  host: Host;
  version?: string;
}

/** The host in `HOST` or `HOST@VERSION`, whether lab can run it or not. */
export function hostNamed(text: string): PluginHost {
  const [id = "", version] = text.split("@");
  const ids = ALL_HOSTS.map((host) => host.id);
  const host = ALL_HOSTS[ids.indexOf(id)];
  if (!host) {
    throw new LabError(`Unknown host "${id}"`, didYouMean(id, ids, `Use ${ids.join(" or ")}`));
  }
  if (version === undefined || !isReplayed(host)) return host;
  throw new LabError(`Cannot choose a version of ${host.title}: ${host.whyNotLive}`, `Write ${id}`);
}

export function isReplayed(host: PluginHost): host is ReplayedHost {
  return REPLAYED_HOSTS.some((replayed) => replayed === host);
}

/** Reads `HOST` or `HOST@VERSION`, for work that needs the live host. */
export function parseHost(text: string): HostChoice {
  const [id = "", ...rest] = text.split("@");
  const named = hostNamed(id);
  if (isReplayed(named)) {
    throw new LabError(
      `Cannot use "${id}" here: ${named.whyNotLive}`,
      `lab test --host ${id} and lab fire replay a plugin for it, with nothing to install`,
    );
  }
  const host = HOSTS.find((host) => host === named)!;
  if (rest.length === 0) return { host };
  const version = rest.join("@");
  if (/^\d+\.\d+\.\d+(-[\w.-]+)?$/.test(version)) return { host, version };
  throw new LabError(
    `Cannot use "${version}" as a version of ${host.title}`,
    `Give an exact version, such as ${id}@${host.testedVersion}`,
  );
}

/** The hosts whose own manifest a plugin has; failing that, the first that would load it anyway. */
export function hostsOfPlugin(dir: string): PluginHost[] {
  if (!isDirectory(dir)) {
    throw new LabError(
      `Cannot use "${dir}" as a plugin: ${statOf(dir) ? "it is not a folder" : "no such folder"}`,
      "Give the path of the plugin's folder, unpacked",
    );
  }
  const own = ownHostsOf(dir);
  if (own.length > 0) return own;
  const willing = HOSTS.find((host) => host.pluginSigns.some((sign) => statOf(join(dir, sign))));
  if (willing) return [willing];

  const signs = unique([
    ...HOSTS.flatMap((host) => [host.manifest, ...host.pluginSigns]),
    ...REPLAYED_HOSTS.map((host) => host.manifest),
  ]);
  const below = [dir, join(dir, "plugins")]
    .flatMap((folder) => namesIn(folder).map((name) => join(folder, name)))
    .find((folder) => ownHostsOf(folder).length > 0);
  throw new LabError(
    `Cannot use "${dir}" as a plugin: looked for ${signs.join(", ")} and found none`,
    below ? `Give the plugin's own folder, such as "${below}"` : "Give the plugin's own folder",
  );
}

/** The hosts whose own manifest a folder has. */
export function ownHostsOf(dir: string): PluginHost[] {
  return ALL_HOSTS.filter((host) => host.owns?.(dir) ?? isFile(join(dir, host.manifest)));
}
