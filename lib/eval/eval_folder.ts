import { createHash } from "../deps/crypto.ts";
import { join, relative, sep } from "../deps/path.ts";
import { filesBelow, textOf } from "../base/files.ts";
import { asObject, asString, tryParseJson } from "../base/json.ts";
import { LabError, messageOf } from "../base/lab_error.ts";
import { unique } from "../base/text.ts";
import { hostsOfPlugin } from "../hosts/table.ts";

const MANIFEST = ".claude-plugin/plugin.json";
const CASE_FILE = /(^|\/)(prompt\.md|case\.yaml)$/;
/** The host's earlier results, and what systems and interpreters leave about. */
const NOT_OF_A_CASE = /^results\/|(^|\/)(\.DS_Store$|Thumbs\.db$|__pycache__\/)/;

/** Digests of files, by path with forward slashes. */
export type Digests = ReadonlyMap<string, string>;

/** A plugin folder and its eval suite, as they were before anything ran. */
export interface EvalFolder {
  /** The real path. */
  dir: string;
  evalDir: string;
  /** Every file of the suite, from `evalDir`. */
  files: Digests;
}

/** Refuses a folder that the host would refuse, before the other one has cost anything. */
export function readEvalFolder(given: string, evalDirOption?: string): EvalFolder {
  if (!hostsOfPlugin(given).some((host) => host.id === "claude")) {
    throw new LabError(
      `Cannot evaluate "${given}": it is not a Claude Code plugin`,
      `Give a folder that has ${MANIFEST}`,
    );
  }
  const dir = Deno.realPathSync(given);
  const text = textOf(join(dir, MANIFEST));
  const manifest = tryParseJson(text?.replace(/^\uFEFF/, "") ?? "{}");
  if (manifest === undefined) {
    throw new LabError(
      `Cannot evaluate "${given}": ${MANIFEST} is not valid JSON`,
      "Run lab test on the folder to see where",
    );
  }
  const named = asString(asObject(asObject(manifest).experimental).evals);
  const name = evalDirOption ?? (named || "evals");
  const evalDir = join(dir, name);
  const paths = filesBelow(evalDir, 16).filter((path) => !NOT_OF_A_CASE.test(path));
  if (!paths.some((path) => CASE_FILE.test(path))) {
    throw new LabError(
      `Cannot evaluate "${given}": there is no prompt.md or case.yaml below "${name}"`,
      "Add a case with: claude plugin eval init --bare NAME; or pass --eval-dir",
    );
  }
  return { dir, evalDir, files: new Map(paths.map((path) => [path, digest(join(evalDir, path))])) };
}

/** How many cases the suite has, before any filter. */
export function countCases({ files }: EvalFolder): number {
  const cases = [...files.keys()].filter((path) => CASE_FILE.test(path));
  return unique(cases.map((path) => path.replace(CASE_FILE, ""))).length;
}

/** The files below `path`, which is given from the plugin's folder as the host gives a case's. */
export function filesOf({ dir, evalDir, files }: EvalFolder, path: string): Digests {
  const route = relative(evalDir, join(dir, path)).replaceAll(sep, "/");
  const prefix = route && `${route}/`;
  return new Map(
    [...files].filter(([name]) => name.startsWith(prefix))
      .map(([name, sum]) => [name.slice(prefix.length), sum]),
  );
}

/** The files that only one side has, or whose content differs. */
export function differingFiles(a: Digests, b: Digests): string[] {
  return unique([...a.keys(), ...b.keys()]).filter((name) => a.get(name) !== b.get(name)).sort();
}

function digest(path: string): string {
  let bytes: Uint8Array;
  try {
    bytes = Deno.readFileSync(path);
  } catch (cause) {
    throw new LabError(`Cannot read "${path}": ${messageOf(cause)}`, "Make it readable", { cause });
  }
  return createHash("sha256").update(asEvenText(bytes) ?? bytes).digest("hex");
}

/** Two checkouts of one text may differ in line ends, a byte order mark or the last newline. */
function asEvenText(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replaceAll("\r\n", "\n")
      .trimEnd();
  } catch {
    return undefined;
  }
}
