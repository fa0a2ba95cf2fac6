// The folder of `lab sandbox`. It outlives its sessions and the user may name it, so unlike a
// throwaway sandbox it must prove to be lab's before anything in it is changed or removed.
import { join, resolve } from "../deps/path.ts";
import { namesIn, removeTree } from "../base/files.ts";
import { LabError, messageOf } from "../base/lab_error.ts";
import { quoteAll } from "../base/text.ts";

const MARKER = ".lab-sandbox";
const PARTS = ["config", "project", "home"];
/** The macOS Finder leaves this in any folder that it has shown. */
const LITTER = ".DS_Store";

/** A sandbox folder in use. It cannot be cleaned until it is disposed of. */
export interface KeptFolder extends Disposable {
  root: string;
  config: string;
  project: string;
  home: string;
}

/** Makes the folder, or opens one that lab made earlier. Without `dir`, the default one. */
export function openKeptFolder(dir?: string): KeptFolder {
  const path = locate(dir);
  try {
    Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
    // Checked once it exists, so that nobody can put a folder there in between.
    if (dir === undefined) checkOwnFolder(path, "use");
    const root = Deno.realPathSync(path);
    const names = entriesOf(root);
    if (!isMarked(root) && names.length > 0) {
      throw new LabError(
        `Cannot use "${path}" as a sandbox: lab did not make it, and it holds ${some(names)}`,
        "Give --dir a new or empty folder",
      );
    }
    if (dir === undefined && Deno.build.os !== "windows") Deno.chmodSync(root, 0o700);
    if (!isMarked(root)) {
      Deno.writeTextFileSync(join(root, MARKER), "`lab sandbox --clean` removes this folder.\n");
    }
    const [config, project, home] = PARTS.map((name) => makePart(root, name)) as Triple;
    const lock = Deno.openSync(join(root, MARKER));
    lock.lockSync(false);
    return { root, config, project, home, [Symbol.dispose]: () => lock.close() };
  } catch (cause) {
    if (cause instanceof LabError) throw cause;
    if (dir === undefined && linkStatOf(path)) checkOwnFolder(path, "use");
    throw new LabError(
      `Cannot use "${path}" as a sandbox: ${messageOf(cause)}`,
      "Give --dir a folder that you can write to",
      { cause },
    );
  }
}

type Triple = [string, string, string];

/** Removes a sandbox folder. `removed` is false if there was none. */
export async function cleanKeptFolder(dir?: string): Promise<{ path: string; removed: boolean }> {
  const path = locate(dir);
  if (!linkStatOf(path)) return { path, removed: false };
  checkOwnFolder(path, "remove");
  const refuse = (cause: string, next: string): LabError =>
    new LabError(`Cannot remove "${path}": ${cause}`, next);
  const names = entriesOf(path);
  if (!isMarked(path)) {
    throw refuse(
      `it lacks lab's marker ${MARKER}${names.length ? `, and it holds ${some(names)}` : ""}`,
      "Check --dir. lab removes only a sandbox that it made",
    );
  }
  const foreign = names.filter((name) => name !== MARKER && !PARTS.includes(name));
  if (foreign.length > 0 && path !== locate(undefined)) {
    throw refuse(
      `it holds ${quoteAll(foreign)}, which lab did not put there`,
      "Move that out of the folder first",
    );
  }
  using lock = Deno.openSync(join(path, MARKER));
  if (!lock.tryLockSync(true)) throw refuse("a session is running in it", "End that session first");
  try {
    // The marker goes last, so that a removal that fails halfway can be tried again.
    for (const name of names) if (name !== MARKER) await removeTree(join(path, name));
    await removeTree(path);
  } catch (error) {
    throw refuse(messageOf(error), "Check who owns the files in it, then try again");
  }
  return { path, removed: true };
}

function locate(dir: string | undefined): string {
  if (dir !== undefined) return resolve(dir);
  const temp = Deno.env.get("TMPDIR") || Deno.env.get("TEMP") || "/tmp";
  const uid = Deno.uid();
  return resolve(temp, uid === null ? "lab-sandbox" : `lab-sandbox-${uid}`);
}

function checkOwnFolder(path: string, action: string): void {
  const { isSymlink, isDirectory, uid } = Deno.lstatSync(path);
  const refuse = (cause: string): LabError =>
    new LabError(`Cannot ${action} "${path}": ${cause}`, "Give --dir a real folder of your own");
  if (isSymlink) throw refuse("it is a link");
  if (!isDirectory) throw refuse("it is not a folder");
  if (Deno.uid() !== null && uid !== Deno.uid()) throw refuse("another user owns it");
}

function makePart(root: string, name: string): string {
  const path = join(root, name);
  const info = linkStatOf(path);
  if (info && !info.isDirectory) {
    throw new LabError(
      `Cannot use "${path}": it is ${info.isSymlink ? "a link" : "not a folder"}`,
      "Remove it, and lab makes the folder anew",
    );
  }
  Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

function isMarked(root: string): boolean {
  return linkStatOf(join(root, MARKER))?.isFile === true;
}

function entriesOf(root: string): string[] {
  return namesIn(root).filter((name) => name !== LITTER);
}

function some(names: readonly string[]): string {
  return quoteAll(names.slice(0, 10)) + (names.length > 10 ? ` and ${names.length - 10} more` : "");
}

function linkStatOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.lstatSync(path);
  } catch {
    return undefined;
  }
}
