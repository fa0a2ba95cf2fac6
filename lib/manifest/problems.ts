import { isObject, type JsonPath, valueAt } from "../base/json.ts";
import { formatPosition, type JsoncFault, type JsoncFile } from "../base/jsonc_file.ts";
import { MAX_MISTAKES } from "../base/limits.ts";
import { formatPath, type SchemaIssue } from "../base/schema_issues.ts";
import { excerpt } from "../base/text.ts";
import { HOST_IDS } from "./manifest_schema.ts";

/** One mistake in a manifest, or in a file that it names. */
export interface Problem extends JsoncFault {
  /** Such as `plugins[0].source`. Empty for the file as a whole. */
  path: string;
}

export function formatProblem(problem: Problem): string {
  const { path, message, fix } = problem;
  return `${[formatPosition(problem), path, message].filter(Boolean).join(": ")}. ${fix}`;
}

const TYPES: Record<string, string> = {
  string: "text in double quotes",
  boolean: "true or false, without quotes",
  number: "a number, without quotes",
  array: "a list: [...]",
  object: "an object: {...}",
  record: "an object: {...}",
};

const SOURCE = `{"type": "directory", "path": "."}`;

/** What to add for a missing key. */
const EXAMPLES: Record<string, string> = {
  version: "1",
  source: SOURCE,
  type: `"directory", or "package", "tarball" or "npm"`,
  plugins: "[...]",
  ref: `"NAME@VERSION"`,
};

/** Collects what is wrong with one manifest. */
export class Problems {
  readonly errors: Problem[] = [];
  readonly warnings: Problem[] = [];
  readonly #file: JsoncFile;

  constructor(file: JsoncFile) {
    this.#file = file;
  }

  /** Whether more errors would go unlisted. */
  get isFull(): boolean {
    return this.errors.length >= MAX_MISTAKES;
  }

  error(path: JsonPath, message: string, fix: string): void {
    if (this.isFull) return;
    this.errors.push({ ...this.#file.position(path), path: formatPath(path), message, fix });
  }

  warn(path: JsonPath, message: string, fix: string): void {
    if (this.warnings.length >= MAX_MISTAKES) return;
    this.warnings.push({ ...this.#file.position(path), path: formatPath(path), message, fix });
  }

  addFaults(faults: readonly JsoncFault[]): void {
    this.errors.push(...faults.map((fault) => ({ ...fault, path: "" })));
  }

  /** Splits what the schema says into a cause and a fix. */
  addIssue({ path, message, fix }: SchemaIssue): void {
    const key = String(path.at(-1));
    const value = valueAt(this.#file.value, path);
    if (fix) return this.error(path, `unknown key "${key}"`, fix);
    if (value === undefined) {
      return this.error(path, `"${key}" is missing`, `Add "${key}": ${EXAMPLES[key] ?? `"..."`}`);
    }
    const [, wanted] = /^expected (.*?)(, received \w+)?$/.exec(message) ?? [];
    if (!wanted) return this.error(path, message, "Move or remove it");
    this.error(path, `cannot use ${describe(value, path)}`, `Write ${formOf(path, wanted)}`);
  }
}

function formOf(path: JsonPath, wanted: string): string {
  const [first, second] = path;
  if (second === undefined && first === "version") return "1, without quotes";
  if (second === undefined && HOST_IDS.includes(`${first}`)) return `{"version": "1.2.3"}`;
  if (path.at(-1) === "source" && wanted === "object") return SOURCE;
  return TYPES[wanted] ?? (/^"[^"]*", /.test(wanted) ? `one of ${wanted}` : wanted);
}

function describe(value: unknown, path: JsonPath): string {
  if (Array.isArray(value)) return value.length > 0 ? "a list" : "an empty list";
  if (isObject(value)) return "an object";
  const mayBeSecret = path.some((key) => ["env", "options", "settings", "ref"].includes(`${key}`));
  return mayBeSecret ? "this" : excerpt(JSON.stringify(value), 60);
}
