import { asObject, asString, asStrings, isObject, mapStrings } from "../../base/json.ts";
import { slug, unique } from "../../base/text.ts";
import { isolatedEnvironment } from "../../sandbox/environment.ts";
import type { Launch, Stage, StagedPlugin, Supplies } from "../host.ts";
import {
  fail,
  type Finding,
  type Part,
  type PluginOption,
  type ServerPart,
  skip,
} from "../part.ts";
import { configsOf, type Source, stray } from "./plugin_files.ts";
import {
  optionValues,
  OWN_VARIABLES,
  PLACEHOLDER,
  pluginEnvironment,
  substitute,
} from "./variables.ts";

/** MCP servers from `.mcp.json` and the manifest. Of two with one name, the later wins. */
export function readServers(source: Source, options: PluginOption[], supplies: Supplies): Part[] {
  const parts = new Map<string, Part>();
  for (const { file, value, broken } of configsOf(source, "mcpServers", ".mcp.json")) {
    const servers = Object.entries(asObject(value.mcpServers ?? value))
      .filter(([, entry]) => isObject(entry));
    if (broken && servers.length === 0) parts.set(file, stray("mcp", file, broken));
    for (const [name, entry] of servers) {
      const { command, args, env, cwd, url, type } = asObject(entry);
      const variables = Object.entries(asObject(env)).map(([key, text]) => [key, String(text)]);
      const findings = broken ? [broken] : [];
      if (!command && !url) {
        findings.push(fail(
          `"${name}" has neither "command" nor "url"`,
          `Write {"mcpServers": {"NAME": {"command": "...", "args": [...]}}}`,
        ));
      } else if (!command && !type) {
        findings.push(fail(`"${name}" has a "url" but no "type"`, `Add "type": "http"`));
      }
      parts.set(name, {
        kind: "mcp",
        id: `mcp:${slug(name)}`,
        label: `mcp ${name}`,
        file,
        findings,
        name,
        hostName: `plugin:${source.name}:${name}`,
        launch: typeof command !== "string" ? undefined : {
          command,
          args: asStrings(args),
          env: Object.fromEntries(variables),
          cwd: asString(cwd) || undefined,
        },
        url: asString(url) || undefined,
        lacks: lacksOf(JSON.stringify(entry), options, supplies),
      });
    }
  }
  return [...parts.values()];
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
  stage: Stage,
): Launch | undefined {
  if (!launch) return undefined;
  const own = pluginEnvironment(plugin, stage);
  const env = { ...stage.sandbox.env, ...own };
  const expanded = mapStrings(launch, (text) => substitute(text, env, plugin));
  return { ...expanded, env: { ...own, ...expanded.env } };
}
