// One listing serves both the cache key and the copy, so the two cannot disagree.
import { createHash } from "../deps/crypto.ts";
import { basename, dirname, join, relative } from "../deps/path.ts";
import { cacheFolder } from "../base/cache_folder.ts";
import { isInside, statOf } from "../base/files.ts";
import { isOutputFolder } from "../base/output_folder.ts";
import { checkDepth, isLeftOut, linkStyle } from "../sandbox/copy_plugin.ts";

export interface TreeEntry {
  /** Relative to the tree's root. */
  path: string;
  kind: "folder" | "file" | "executable" | "link";
  /** For a link, what it holds. Otherwise the real path. */
  from: string;
}

/**
 * What a build starts from: the folder less `.git`, `.env` files, lab's own output and cache, and
 * the `skipped` paths. A link that leaves the folder stands for its target's content, so that no
 * build can write to the source through it.
 */
export function listTree(source: string, skipped: readonly string[] = []): TreeEntry[] {
  const root = Deno.realPathSync(source);
  const cache = statOf(cacheFolder()) && Deno.realPathSync(cacheFolder());
  const walk = (dir: string, prefix: string, route: readonly string[]): TreeEntry[] =>
    [...Deno.readDirSync(dir)].sort((a, b) => a.name < b.name ? -1 : 1)
      .flatMap(({ name, isSymlink }): TreeEntry[] => {
        const path = join(prefix, name);
        const info = statOf(join(dir, name));
        if (!info || isLeftOut(name) || skipped.includes(path)) return [];
        const from = isSymlink ? Deno.realPathSync(join(dir, name)) : join(dir, name);
        if (isLeftOut(basename(from))) return [];
        const style = linkStyle({ toFolder: info.isDirectory, willMove: true });
        if (isSymlink && isInside(root, from) && style === "symlink") {
          return [{ path, kind: "link", from: relative(dirname(join(root, path)), from) || "." }];
        }
        if (info.isFile) {
          return [{ path, kind: (info.mode ?? 0) & 0o100 ? "executable" : "file", from }];
        }
        const loops = route.some((folder) => isInside(from, folder));
        if (!info.isDirectory || loops || from === cache || isOutputFolder(from)) return [];
        checkDepth([...route, from]);
        return [{ path, kind: "folder", from }, ...walk(from, path, [...route, from])];
      });
  return walk(root, "", [root]);
}

export async function hashTree(tree: readonly TreeEntry[], signal?: AbortSignal): Promise<string> {
  const hash = createHash("sha256");
  for (const { path, kind, from } of tree) {
    signal?.throwIfAborted();
    const content = kind === "folder" ? "" : kind === "link" ? from : await hashFile(from);
    hash.update(JSON.stringify([path, kind, content]));
  }
  return hash.digest("hex");
}

export async function hashFile(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of (await Deno.open(path)).readable) hash.update(chunk);
  return hash.digest("hex");
}

/** Gives the entries as they stand in the copy. */
export async function copyTree(
  tree: readonly TreeEntry[],
  target: string,
  signal?: AbortSignal,
): Promise<TreeEntry[]> {
  await Deno.mkdir(target, { recursive: true });
  for (const { path, kind, from } of tree) {
    signal?.throwIfAborted();
    const copy = join(target, path);
    if (kind === "folder") Deno.mkdirSync(copy);
    else if (kind === "link") Deno.symlinkSync(from, copy);
    else {
      await Deno.copyFile(from, copy);
      // A read-only source must still build.
      Deno.chmodSync(copy, kind === "executable" ? 0o755 : 0o644);
    }
  }
  return tree.map((entry) =>
    entry.kind === "link" ? entry : { ...entry, from: join(target, entry.path) }
  );
}
