import type { HookPart } from "../part.ts";
import { ruleOf } from "./events.ts";

/** Former tool names that matchers may still use. */
const ALIASES: Record<string, string> = { Agent: "Task", TaskStop: "KillShell" };

export function matchesAll(matcher: string): boolean {
  return matcher === "" || matcher === "*";
}

/** The names in a matcher that is a plain list. Any other matcher is a regular expression. */
export function listedNames(matcher: string): string[] | undefined {
  if (!/^[\w\s,|-]+$/.test(matcher)) return undefined;
  return matcher.split(/[|,]/).map((name) => name.trim()).filter(Boolean);
}

/** Why a matcher is not a usable regular expression, if it is meant as one and is not. */
export function patternError(matcher: string): string | undefined {
  try {
    if (!matchesAll(matcher)) new RegExp(matcher);
    return undefined;
  } catch (error) {
    return (error as Error).message.split(": ").at(-1);
  }
}

export function fits({ event, matcher }: HookPart, subject: string): boolean {
  if (!ruleOf(event)?.subject || matchesAll(matcher)) return true;
  if (patternError(matcher)) return false;
  const names = listedNames(matcher);
  return [subject, ALIASES[subject] ?? subject]
    .some((name) => names ? names.includes(name) : new RegExp(matcher).test(name));
}

/** A subject that a matcher takes, made by filling in its wildcards. */
export function inventSubject(hook: HookPart): string | undefined {
  const plain = hook.matcher
    .replace(/\((?:\?:)?([^()|]*)(\|[^()]*)?\)\??/g, "$1")
    .replace(/(\.|\\w|\[[^\]]*\])[*+]\??/g, "example")
    .replace(/[\^$\\]/g, "");
  return (listedNames(hook.matcher) ?? plain.split("|")).find((name) => name && fits(hook, name));
}

/** Splits a permission rule such as `Bash(git *)`. */
export function readCondition(rule: string): { tool: string; pattern?: string } {
  const [, tool = rule.trim(), pattern] = /^\s*([^(]+)\((.*)\)\s*$/s.exec(rule) ?? [];
  return { tool, pattern };
}
