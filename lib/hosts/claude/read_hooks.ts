import {
  asArray,
  asList,
  asNumber,
  asObject,
  asString,
  asStrings,
  isObject,
  type JsonObject,
  type JsonPath,
} from "../../base/json.ts";
import { closest, didYouMean } from "../../base/suggest.ts";
import { slug } from "../../base/text.ts";
import { fail, type Finding, type HookPart, type OtherPart, type Part, warn } from "../part.ts";
import { EVENTS, ruleOf } from "./events.ts";
import { matchesAll } from "./matcher.ts";
import { type Config, configsOf, MANIFEST, type Source, stray } from "./plugin_files.ts";

const HANDLER_FIELDS: Record<string, string> = {
  command: "command",
  http: "url",
  mcp_tool: "tool",
  prompt: "prompt",
  agent: "prompt",
};
const HANDLER_KEYS = ["timeout", "async", "asyncRewake", "statusMessage", "args", "shell", "once"];

/** Hooks and hook modules from `hooks/hooks.json` and from the manifest. */
export function readHooks(source: Source): Part[] {
  return configsOf(source, "hooks", "hooks/hooks.json").flatMap((config): Part[] => {
    const { file, path, value, broken } = config;
    const wrapped = "hooks" in value || "modules" in value;
    const hooks = wrapped
      ? readEvents(asObject(value.hooks), file, [...path, "hooks"])
      : readEvents(value, file, path).filter((hook) => file === MANIFEST || ruleOf(hook.event));
    const shared = broken ?? (wrapped || file === MANIFEST ? undefined : fail(
      `${file} has no "hooks" key, so the host reads nothing from it`,
      `Put the events inside it: {"hooks": {"EVENT": [...]}}`,
    ));
    const parts = [...hooks, ...readModules(config)];
    if (!shared) return parts;
    if (parts.length === 0) return [stray("hook", file, shared)];
    return parts.map((part) => ({ ...part, findings: [shared, ...part.findings] }));
  });
}

/** The hooks of an object that maps events to matcher groups. */
export function readEvents(events: JsonObject, file: string, at: JsonPath): HookPart[] {
  return Object.entries(events).flatMap(([event, groups]) => {
    const ofEvent: Finding[] = [];
    if (!ruleOf(event)) {
      const fix = didYouMean(event, Object.keys(EVENTS), "Use an event that Claude Code has");
      ofEvent.push(fail(`Claude Code has no hook event "${event}"`, fix));
    }
    if (!Array.isArray(groups)) {
      ofEvent.push(fail(`"${event}" is not a list`, `Write "${event}": [{"hooks": [...]}]`));
    }
    return asList(groups).flatMap((group, index) => {
      const path = [...at, event, index];
      const { matcher, hooks } = asObject(group);
      const findings = [...ofEvent];
      if (matcher !== undefined && typeof matcher !== "string") {
        findings.push(fail("The matcher is not a string", `Write names as one string: "A|B"`));
      }
      const base = { event, matcher: asString(matcher), file, findings };
      if (Array.isArray(hooks)) {
        return hooks.map((entry, place) => readHandler(entry, base, [...path, "hooks", place]));
      }
      const flat = fail(
        `The entry is flat: it has no "hooks" list, so the host drops it`,
        `Nest it: "${event}": [{"hooks": [{"type": "command", "command": "..."}]}]`,
      );
      const hook = readHandler(isObject(hooks) ? hooks : group, base, path);
      return [{ ...hook, findings: [...findings, flat] }];
    });
  });
}

function readHandler(
  entry: unknown,
  base: Pick<HookPart, "event" | "matcher" | "file" | "findings">,
  path: JsonPath,
): HookPart {
  const handler = asObject(entry);
  const { event, matcher } = base;
  const type = asString(handler.type);
  const text = asString(handler[HANDLER_FIELDS[type] ?? "command"]);
  const timeout = asNumber(handler.timeout);
  const narrowed = matchesAll(matcher) ? [] : [matcher];
  return {
    ...base,
    kind: "hook",
    id: ["hook", slug(event), ...narrowed.map(slug).filter(Boolean)].join(":"),
    label: ["hook", event, ...narrowed].join(" "),
    findings: [...base.findings, ...checkHandler(handler)],
    condition: asString(handler.if) || undefined,
    type,
    command: type === "mcp_tool" ? `${asString(handler.server)}/${text}` : text,
    args: Array.isArray(handler.args) ? asArray(handler.args).map(String) : undefined,
    timeoutMs: timeout === undefined ? undefined : timeout * 1000,
    background: handler.async === true || handler.asyncRewake === true,
    path,
  };
}

function checkHandler(handler: JsonObject): Finding[] {
  const type = asString(handler.type);
  const field = Object.hasOwn(HANDLER_FIELDS, type) ? HANDLER_FIELDS[type] : undefined;
  if (!field) {
    return [fail(
      type ? `Claude Code has no hook type "${type}"` : `The hook has no "type"`,
      didYouMean(type, Object.keys(HANDLER_FIELDS), `Write "type": "command"`),
    )];
  }
  const findings: Finding[] = [];
  if (!asString(handler[field])) {
    findings.push(fail(`The hook has no "${field}"`, `Give "${field}" as a string`));
  }
  if (handler.timeout !== undefined && !((asNumber(handler.timeout) ?? 0) > 0)) {
    findings.push(fail(`"timeout" is not a positive number`, "Give it in seconds, without quotes"));
  }
  if ("matcher" in handler) {
    findings.push(warn(`"matcher" is ignored inside a hook`, `Put it beside the "hooks" list`));
  }
  for (const key of Object.keys(handler).filter((key) => !HANDLER_KEYS.includes(key))) {
    const near = closest(key, HANDLER_KEYS);
    if (near) findings.push(warn(`The key "${key}" is ignored`, `Did you mean "${near}"?`));
  }
  return findings;
}

function readModules({ file, value }: Config): OtherPart[] {
  return asStrings(value.modules).map((name) => ({
    kind: "other",
    type: "module",
    name,
    id: `module:${slug(name)}`,
    label: `module ${name}`,
    file,
    findings: [],
    trigger: { steps: [{ shell: "echo hello" }] },
  }));
}
