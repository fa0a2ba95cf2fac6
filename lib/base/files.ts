import { basename, dirname, isAbsolute, join, relative, sep } from "../deps/path.ts";
import { whileBusy } from "./while_busy.ts";

/** Follows links. Gives `undefined` for anything that cannot be reached. */
export function statOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch {
    return undefined;
  }
}

export function isFile(path: string): boolean {
  return statOf(path)?.isFile === true;
}

export function isDirectory(path: string): boolean {
  return statOf(path)?.isDirectory === true;
}

/** Windows has no execute bit, so there every file counts. */
export function isExecutable(path: string): boolean {
  const info = statOf(path);
  if (!info?.isFile) return false;
  return Deno.build.os === "windows" || ((info.mode ?? 0) & 0o111) !== 0;
}

/** The sorted names in a folder; none if it cannot be read. */
export function namesIn(dir: string): string[] {
  try {
    return [...Deno.readDirSync(dir)].map((entry) => entry.name).sort();
  } catch {
    return [];
  }
}

/** Files below `dir`, relative to it and with forward slashes. The depth also ends link loops. */
export function filesBelow(dir: string, depth = 8): string[] {
  return namesIn(dir).flatMap((name) => {
    const path = join(dir, name);
    if (!isDirectory(path)) return isFile(path) ? [name] : [];
    if (depth === 0 || name === ".git" || name === "node_modules") return [];
    return filesBelow(path, depth - 1).map((file) => `${name}/${file}`);
  });
}

/** Whether `path` is `dir` or lies below it, going by the names alone. */
export function isInside(dir: string, path: string): boolean {
  const route = relative(dir, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** A file's text as it is, a byte order mark included; `undefined` if it cannot be read. */
export function textOf(path: string): string | undefined {
  try {
    return Deno.readTextFileSync(path);
  } catch {
    return undefined;
  }
}

/** Writes a file, and its folders, so that a reader sees all of it or none. */
export async function writeWhole(path: string, content: string, mode = 0o600): Promise<void> {
  await Deno.mkdir(dirname(path), { recursive: true });
  const draft = join(dirname(path), `.${basename(path)}.${crypto.randomUUID()}.part`);
  try {
    await Deno.writeTextFile(draft, content, { mode, createNew: true });
    await move(draft, path);
  } catch (error) {
    await Deno.remove(draft).catch(() => {});
    throw error;
  }
}

/** Renames a file or folder, over a file if one is there. */
export function move(from: string, to: string): Promise<void> {
  return whileBusy(() => Deno.rename(from, to));
}

/** Removes a tree without following links, even where a program made its folders read-only. */
export async function removeTree(path: string): Promise<void> {
  try {
    await Deno.remove(path, { recursive: true });
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return;
    await whileBusy(async () => {
      await unlock(path);
      await Deno.remove(path, { recursive: true });
    });
  }
}

async function unlock(dir: string): Promise<void> {
  if (!(await Deno.lstat(dir)).isDirectory) return;
  await Deno.chmod(dir, 0o700);
  for await (const entry of Deno.readDir(dir)) {
    if (entry.isDirectory) await unlock(join(dir, entry.name));
  }
}
