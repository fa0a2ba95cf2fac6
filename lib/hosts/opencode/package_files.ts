// What a plugin's files say before it runs: its package.json, its entry, and whether it is one.
import { basename, join, relative, resolve, sep } from "../../deps/path.ts";
import { filesBelow, isFile, isInside, statOf, textOf } from "../../base/files.ts";
import {
  asObject,
  asString,
  asStrings,
  isObject,
  type JsonObject,
  tryParseJson,
} from "../../base/json.ts";

export const MANIFEST = "package.json";
export const SDK = "@opencode/plugin";
export const OLD_SDK = "@opencode-ai/plugin";

/** In the order in which the host's runtime, Bun, tries them. */
const ENDINGS = [".tsx", ".jsx", ".mts", ".ts", ".mjs", ".js", ".cts", ".cjs"];
const CONDITIONS = ["bun", "node", "import", "default"];
const MAX_SOURCE_BYTES = 8 * 1024 * 1024;

export interface Package {
  fields: JsonObject;
  state: "read" | "missing" | "malformed";
}

export function readPackage(dir: string): Package {
  const text = textOf(join(dir, MANIFEST));
  const value = tryParseJson(text?.replace(/^\uFEFF/, "") ?? "");
  if (isObject(value)) return { fields: value, state: "read" };
  return { fields: {}, state: text === undefined ? "missing" : "malformed" };
}

export function nameOf(dir: string): string {
  return asString(readPackage(dir).fields.name) || basename(resolve(dir));
}

export function dependenciesOf({ fields }: Package): JsonObject {
  const lists = [fields.devDependencies, fields.peerDependencies, fields.dependencies];
  return Object.assign({}, ...lists.map(asObject));
}

/** The files that `exports` offers the host, whether or not they exist. */
export function exportedEntries({ fields: { exports } }: Package): string[] {
  const hasPaths = Object.keys(asObject(exports)).some((key) => key.startsWith("."));
  const paths = hasPaths ? asObject(exports) : { ".": exports };
  return [paths["./server"], paths["."]].flatMap((target) => chooseTarget(target) ?? []);
}

function chooseTarget(target: unknown): string | undefined {
  if (typeof target === "string") return target;
  const choices = Array.isArray(target)
    ? target
    : Object.entries(asObject(target)).flatMap(([key, to]) => CONDITIONS.includes(key) ? [to] : []);
  return choices.map(chooseTarget).find(Boolean);
}

export function usesExports({ fields }: Package): boolean {
  return typeof fields.name === "string" && fields.exports !== undefined;
}

/** The file that OpenCode 2.2.5 imports, relative to `dir`. It never reads `main`. */
export function findEntry(dir: string): string | undefined {
  const manifest = readPackage(dir);
  const candidates = usesExports(manifest)
    ? exportedEntries(manifest)
    : ["server", "server/index", "index", "index/index"]
      .flatMap((stem) => ENDINGS.map((ending) => stem + ending));
  const found = candidates.map((file) => resolve(dir, file))
    .find((path) => isInside(resolve(dir), path) && isFile(path));
  return found && relative(dir, found).split(sep).join("/");
}

/** The plugin's code as one text, for telling what it may use. The entry comes first. */
export function sourceOf(dir: string): string {
  const below = filesBelow(dir, 4).filter((file) =>
    ENDINGS.some((ending) => file.endsWith(ending)) &&
    !/(^|\/)(\.|(tests?|examples?|fixtures?)\/)|[._](test|spec)\./.test(file)
  );
  return [findEntry(dir) ?? [], below.slice(0, 300)].flat().map((file) => code(dir, file))
    .join("\n");
}

function code(dir: string, file: string): string {
  const path = join(dir, file);
  return (statOf(path)?.size ?? 0) < MAX_SOURCE_BYTES ? textOf(path) ?? "" : "";
}

/** Hooks of OpenCode 1.x. */
const OLD_HOOKS =
  /["'](tool\.execute\.(before|after)|(experimental\.)?chat\.(message|params|headers|(system|messages)\.transform))["']/;
const SIGNS_IN_CODE = [
  /(from|import|require)\s*\(?["']@opencode(-ai)?\/plugin["'/]/,
  /\.(tool|session|shell|permission)\.hook\(\s*["']|\.tool\.transform\(/,
  OLD_HOOKS,
];

/** Whether a file has the signs of OpenCode 1.x, and no default export that OpenCode 2 could take. */
export function isOldShape(dir: string, file: string): boolean {
  const text = code(dir, file);
  return (OLD_HOOKS.test(text) || text.includes(OLD_SDK)) && !/\b(setup|effect)\s*[(:,]/.test(text);
}

/** Whether a folder holds an OpenCode plugin, of any version and whether or not it would load. */
export function looksLikePlugin(dir: string): boolean {
  const manifest = readPackage(dir);
  const { name, keywords, main, engines } = manifest.fields;
  const dependencies = dependenciesOf(manifest);
  if (SDK in dependencies || OLD_SDK in dependencies) return true;
  const named = [findEntry(dir) ?? [], asString(main) || [], "src/index.ts", "src/index.js"].flat();
  const text = named.map((file) => code(dir, file)).join("\n");
  if (SIGNS_IN_CODE.some((sign) => sign.test(text))) return true;
  const definition = /export\s+default\b|\bas default\b/.test(text) && /\bid\s*:/.test(text) &&
    /\bsetup\s*[(:,]/.test(text);
  // A plugin for another host may name OpenCode among the hosts that its authors like.
  if ([".claude-plugin", ".codex-plugin"].some((folder) => statOf(join(dir, folder)))) {
    return definition;
  }
  return definition || "opencode" in asObject(engines) ||
    asStrings(keywords).includes("opencode-plugin") ||
    /(^|\/)opencode-plugin|opencode-plugin$/.test(asString(name));
}
