// Chooses, for each hook, a harmless way to make Claude Code fire it.
import { closest, didYouMean } from "../../base/suggest.ts";
import { quoteAll, unique, wildcard } from "../../base/text.ts";
import type { ToolStep } from "../../model/script.ts";
import type { Loaded } from "../evidence.ts";
import type { HookPlan } from "../host.ts";
import { fail, type Finding, type HookPart, type Inventory, type Trigger, warn } from "../part.ts";
import { isToolEvent, ruleOf } from "./events.ts";
import {
  fits,
  inventSubject,
  listedNames,
  matchesAll,
  patternError,
  readCondition,
} from "./matcher.ts";
import { BUILT_IN_AGENTS, BUILT_IN_TOOLS, exampleOf, isFileTool, mcpToolName } from "./tools.ts";
import { eventTrigger, toolTrigger } from "./triggers.ts";

const CANNOT = "a scripted session cannot cause this event";

export function planHook(hook: HookPart, plugin: Inventory, loaded: Loaded): HookPlan {
  const { event, matcher, condition } = hook;
  const rule = ruleOf(event) ?? {};
  const error = rule.subject ? patternError(matcher) : undefined;
  if (error) {
    return never(`The matcher "${matcher}" is not a regular expression: ${error}`, "Use .* for *");
  }
  if (isToolEvent(event)) return planToolHook(hook, plugin, loaded);
  if (condition) {
    return never(`A hook with "if" never runs on ${event}, only on tool events`, `Remove "if"`);
  }

  const subjects = rule.values ?? openSubjects(event, plugin);
  const fitting = subjects.filter((subject) => fits(hook, subject));
  if (fitting.length === 0 && rule.values) return cannotFit(hook, rule.values, `${rule.subject}`);
  const bare = subjects.find((name) =>
    name.startsWith(`${plugin.name}:`) &&
    fits(hook, name.slice(plugin.name.length + 1))
  );
  if (fitting.length === 0 && bare && event.startsWith("Subagent")) {
    return never(
      `The matcher "${matcher}" does not fit the plugin's agent, which the host calls "${bare}"`,
      `Write "^${bare}$"`,
    );
  }
  const findings = misspelt(hook, subjects);
  if (!rule.subject && !matchesAll(matcher) && matcher !== ".*") {
    findings.push(warn(
      `${event} has no matchers, so "${matcher}" is ignored and the hook always runs`,
      "Remove the matcher, and filter in the hook",
    ));
  }
  const triggers = fitting.flatMap((subject) => eventTrigger(event, subject, plugin) ?? []);
  const trigger = choose(hook, triggers);
  const subject = fitting[0] ?? inventSubject(hook) ?? "example";
  const finding = event !== "CwdChanged" && event !== "FileChanged" ? undefined : warn(
    `Claude Code fires a plugin's ${event} hook only if the user's settings hook that event too`,
    "Do not depend on it, or tell users to add such a hook",
  );
  return { findings, trigger, replay: { reason: CANNOT, subject, finding } };
}

function openSubjects(event: string, { parts }: Inventory): string[] {
  const own = (...kinds: string[]): string[] =>
    parts.flatMap((part) => "hostName" in part && kinds.includes(part.kind) ? [part.hostName] : []);
  if (event.startsWith("Subagent")) return [...BUILT_IN_AGENTS, ...own("agent")];
  if (event.endsWith("ModelSwitch")) return ["claude-sonnet-5-6"];
  if (event === "UserPromptExpansion") return own("command", "skill");
  if (event === "Notification") {
    return ["permission_prompt", "idle_prompt", "auth_success", "elicitation_dialog"];
  }
  return ruleOf(event)?.subject ? [] : [""];
}

function planToolHook(hook: HookPart, plugin: Inventory, loaded: Loaded): HookPlan {
  const ownTools = (loaded.servers ?? []).flatMap((server) => server.tools);
  const tools = unique([
    ...BUILT_IN_TOOLS,
    ...(loaded.tools ?? []).filter((name) => name !== "Task"),
    ...ownTools.map((tool) => tool.hostName),
  ]);
  const condition = hook.condition ? readCondition(hook.condition) : undefined;
  if (/\)\s*[|&,]+\s*\w+\(|^\w+\(\^/.test(hook.condition ?? "")) {
    return never(
      `"if": "${hook.condition}" can never fit: it is not one permission rule`,
      "Use * as the only wildcard, and one hook for each rule",
    );
  }
  const matching = tools.filter((tool) => fits(hook, tool));
  const foreign = matching.length === 0 ? foreignTool(hook) : undefined;
  if (matching.length === 0) {
    const mistake = mcpMistake(hook, plugin, loaded);
    if (mistake) return mistake;
    if (!foreign) return cannotFit(hook, tools, "tool");
  }
  const fitting = (foreign ? [foreign] : matching)
    .filter((tool) => !condition || conditionCovers(condition.tool, tool));
  const elsewhere = condition?.tool.startsWith("mcp__") ? condition.tool : undefined;
  const subject = fitting[0] ?? elsewhere?.replaceAll("*", "example");
  if (!subject) {
    return never(
      `"if": "${hook.condition}" names no tool that the matcher takes`,
      didYouMean(condition?.tool ?? "", matching, "Make the two name the same tool"),
    );
  }

  const { pattern } = condition ?? {};
  const triggers = fitting.flatMap((tool) => {
    // A pattern for files outside the project has no harmless example.
    const local = pattern && isFileTool(tool) && !/^(~|\/\/|\.\.)/.test(pattern);
    const example = local ? exampleOf(tool, pattern) : undefined;
    const trigger = toolTrigger(hook.event, tool, { plugin, ownTools, file: example });
    if (!pattern || example || !trigger) return trigger ?? [];
    const taken = wildcard(pattern.replace(/:\*$/, "*"));
    const harmless = (step: ToolStep): boolean => "shell" in step && taken.test(step.shell);
    return trigger.steps?.every(harmless) ? trigger : [];
  });
  return {
    findings: misspelt(hook, tools),
    trigger: choose(hook, triggers),
    replay: { reason: whyReplay(hook, subject, ownTools.map((tool) => tool.hostName)), subject },
  };
}

function conditionCovers(named: string, tool: string): boolean {
  if (named === "Task") return tool === "Agent";
  return wildcard(named).test(tool) || tool.startsWith(`${named}__`) ||
    (named === "Edit" && tool !== "Read" && isFileTool(tool));
}

function whyReplay({ event, condition }: HookPart, tool: string, own: readonly string[]): string {
  if (event === "PermissionDenied") return CANNOT;
  if (condition) return `a call that fits ${condition} would do something real`;
  if (own.includes(tool)) return `${tool} is not marked read-only`;
  if (tool.startsWith("mcp__")) return "its tool belongs to a server that is not in this run";
  return `lab has no harmless way to cause this event with ${tool}`;
}

/** A tool of someone else's MCP server that the matcher takes. */
function foreignTool(hook: HookPart): string | undefined {
  // An unanchored "bash.*" would fit some MCP tool too, but nobody means that.
  if (!/mcp|__|^\^?\.[*+]/.test(hook.matcher)) return undefined;
  const invented = inventSubject(hook) ?? "";
  return [invented, `${invented}example`, `${invented}__example`, `mcp__example__${invented}`]
    .find((name) => /^mcp__.+__.+/.test(name) && fits(hook, name)) ??
    // A pattern that lab cannot fill in may still fit something.
    (/mcp__.*__.*[\\[{]/.test(hook.matcher) ? "mcp__example__example" : undefined);
}

/** A matcher that is meant for the plugin's own server, and misses it. */
function mcpMistake(hook: HookPart, plugin: Inventory, loaded: Loaded): HookPlan | undefined {
  for (const part of plugin.parts) {
    if (part.kind !== "mcp") continue;
    const prefix = mcpToolName(part.hostName, "");
    if (hook.matcher.includes(mcpToolName(part.name, ""))) {
      return never(
        `The matcher "${hook.matcher}" does not fit the plugin's own tools`,
        `Claude Code names them ${prefix}TOOL: write "${prefix}.*"`,
      );
    }
    const server = loaded.servers?.find(({ hostName }) => hostName === part.hostName);
    if (server?.status === "connected" && hook.matcher.includes(prefix)) {
      return cannotFit(hook, server.tools.map((tool) => tool.hostName), "tool");
    }
  }
  return undefined;
}

function cannotFit({ matcher }: HookPart, values: readonly string[], noun: string): HookPlan {
  const cause = `The matcher "${matcher}" can never fit: no ${noun} has that name`;
  const words = matcher.match(/[\w-]+/g) ?? [];
  const [near] = words.flatMap((word) => closest(word, values) ?? []);
  if (/^\w+\(.*\)$/.test(matcher) && values.includes(words[0] ?? "")) {
    return never(
      cause,
      `A matcher sees only the name: write "${words[0]}", and "if": "${matcher}"`,
    );
  }
  if (/^mcp__[\w-]+$/.test(matcher) && !near) return never(cause, `Write "${matcher}__.*"`);
  if (near) return never(cause, `Did you mean "${near}"? Matchers are case-sensitive`);
  return never(cause, `Use one of ${quoteAll(values.slice(0, 8))}`);
}

/** Slips in a list whose other names do fit. Other hosts' names in a list are left alone. */
function misspelt({ matcher }: HookPart, values: readonly string[]): Finding[] {
  const names = listedNames(matcher) ?? [];
  return names.filter((name) => !values.includes(name) && name !== "Task").flatMap((name) => {
    const near = closest(name, values);
    if (!near || names.includes(near)) return [];
    return [
      warn(`"${name}" in the matcher is no name that the host has`, `Did you mean "${near}"?`),
    ];
  });
}

function never(cause: string, fix: string): HookPlan {
  return { findings: [fail(cause, fix)], replay: { reason: "", subject: "" } };
}

/** Each subject that the author named is tried. Of those that a wildcard takes, one is enough. */
function choose({ matcher }: HookPart, all: readonly Trigger[]): Trigger | undefined {
  if (all.length === 0) return undefined;
  const triggers = matchesAll(matcher) || /^\^?\.[*+]\$?$/.test(matcher)
    ? all.slice(0, 1)
    : all.slice(0, 8);
  return {
    steps: triggers.flatMap((trigger) => trigger.steps ?? []),
    turns: triggers.flatMap((trigger) => trigger.turns ?? []),
    files: Object.assign({}, ...triggers.map((trigger) => trigger.files)),
  };
}
