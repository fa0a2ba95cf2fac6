import { mapStrings } from "../../base/json.ts";
import { unique } from "../../base/text.ts";
import { isolatedEnvironment } from "../../sandbox/environment.ts";
import type { Bench, Launch, StagedPlugin, Supplies } from "../host.ts";
import {
  fail,
  type Finding,
  type Part,
  type PluginOption,
  type ServerPart,
  skip,
} from "../part.ts";
import { configsOf, type Source } from "../plugin_files.ts";
import { readServerFiles } from "../server_files.ts";
import {
  optionValues,
  OWN_VARIABLES,
  PLACEHOLDER,
  pluginEnvironment,
  substitute,
} from "./variables.ts";

/** MCP servers from `.mcp.json` and the manifest. */
export function readServers(source: Source, options: PluginOption[], supplies: Supplies): Part[] {
  return readServerFiles(configsOf(source, "mcpServers", ".mcp.json"), (name, entry) => ({
    hostName: `plugin:${source.name}:${name}`,
    findings: !entry.command && entry.url && !entry.type
      ? [fail(`"${name}" has a "url" but no "type"`, `Add "type": "http"`)]
      : [],
    lacks: lacksOf(JSON.stringify(entry), options, supplies),
  }));
}

function lacksOf(config: string, options: PluginOption[], supplies: Supplies): Finding[] {
  const values = optionValues(options, supplies.options);
  const env = { ...isolatedEnvironment("", ""), ...supplies.env };
  const names = [...config.matchAll(PLACEHOLDER)].filter((match) => match[2] === undefined);
  return unique(names.map((match) => match[1] ?? "")).flatMap((name) => {
    const key = /^user_config\.(.*)/.exec(name)?.[1];
    if (key !== undefined) {
      const unset = options.some((option) => option.key === key) && !(key in values);
      return unset ? [skip(`It needs the option "${key}"`, `Pass --option ${key}=VALUE`)] : [];
    }
    if (name in env || OWN_VARIABLES.test(name)) return [];
    return [skip(`It needs the variable ${name}`, `Pass --env ${name}`)];
  });
}

export function serverLaunch(
  { launch }: ServerPart,
  plugin: StagedPlugin,
  bench: Bench,
): Launch | undefined {
  if (!launch) return undefined;
  const own = pluginEnvironment(plugin, bench);
  const env = { ...bench.sandbox.env, ...own };
  const expanded = mapStrings(launch, (text) => substitute(text, env, plugin));
  return { ...expanded, env: { ...own, ...expanded.env } };
}
