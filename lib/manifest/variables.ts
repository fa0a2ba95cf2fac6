import { resolve } from "../deps/path.ts";
import { LabError } from "../base/lab_error.ts";
import { MAX_VARIABLE_DEPTH } from "../base/limits.ts";

/**
 * Fills in `$HOME`, `${VAR}` and `${VAR:-default}`, whose default may hold more of them. An empty
 * variable counts as unset, what a variable holds is never expanded again, and `$${` gives `${`.
 */
export function expandVariables(text: string, { tilde = false } = {}): string {
  let result = "";
  let at = 0;
  if (tilde && /^~($|[\\/])/.test(text)) [result, at] = [valueOf("HOME"), 1];
  while (at < text.length) {
    const rest = text.slice(at);
    if (rest.startsWith("$${")) {
      result += "${";
      at += 3;
    } else if (/^\$HOME\b/.test(rest)) {
      result += valueOf("HOME");
      at += "$HOME".length;
    } else if (rest.startsWith("${")) {
      const end = closingBrace(rest);
      const [, name, fallback] = /^([A-Za-z_]\w*)(?::-(.*))?$/s.exec(rest.slice(2, end)) ?? [];
      if (name === undefined || end === -1) {
        throw new LabError(
          end === -1 ? `a "\${" is never closed` : `a "\${...}" has a form that lab does not know`,
          "Write ${VAR} or ${VAR:-default}",
        );
      }
      result += fallback === undefined
        ? valueOf(name)
        : lookUp(name) ?? expandVariables(fallback, { tilde: tilde && result === "" });
      at += end + 1;
    } else {
      const next = text.indexOf("$", at + 1);
      result += next === -1 ? rest : text.slice(at, next);
      at = next === -1 ? text.length : next;
    }
  }
  return result;
}

/** A path of the manifest in `dir`, made absolute. */
export function expandPath(text: string, dir: string): string {
  // A manifest is shared between systems, so a backslash that was typed is a separator on all.
  const path = expandVariables(text.replaceAll("\\", "/"), { tilde: true });
  if (path === "") throw new LabError("the path is empty", "Set its variable, or give a default");
  return resolve(dir, path);
}

function closingBrace(text: string): number {
  let depth = 0;
  for (const { 0: mark, index } of text.matchAll(/\$\{|\}/g)) {
    depth += mark === "}" ? -1 : 1;
    if (depth === 0) return index;
    if (depth > MAX_VARIABLE_DEPTH) {
      throw new LabError(
        `variables are nested more than ${MAX_VARIABLE_DEPTH} levels deep`,
        "Use fewer defaults inside one another",
      );
    }
  }
  return -1;
}

function lookUp(name: string): string | undefined {
  return Deno.env.get(name) || (name === "HOME" && Deno.env.get("USERPROFILE")) || undefined;
}

function valueOf(name: string): string {
  const value = lookUp(name);
  if (value !== undefined) return value;
  throw new LabError(
    `the variable ${name} is not set`,
    `Set it, or give a default: \${${name}:-DEFAULT}`,
  );
}
