import { dirname, join } from "../deps/path.ts";
import { extract, list, type ReadEntry } from "../deps/tar.ts";
import { isInside, move, statOf } from "../base/files.ts";
import { LabError, messageOf } from "../base/lab_error.ts";

const MAX_BYTES = 2 * 1024 ** 3;
const MAX_ENTRIES = 200_000;
const KINDS = ["File", "OldFile", "ContiguousFile", "Directory", "SymbolicLink", "Link"];

type Member = Pick<ReadEntry, "path" | "type" | "linkpath" | "size">;

/**
 * Unpacks a tarball into the new folder `target`, without the one folder that wraps its content, if
 * there is one. A tarball with an entry or a link that leads outside is refused whole.
 */
export async function unpack(file: string, target: string, shownAs = file): Promise<void> {
  const scratch = `${target}.unpacking`;
  try {
    const members: Member[] = [];
    const onReadEntry = ({ path, type, linkpath, size }: ReadEntry): void =>
      void members.push({ path, type, linkpath, size });
    await list({ file, strict: true, onReadEntry });
    checkMembers(members);
    await Deno.mkdir(scratch, { recursive: true });
    await extract({ file, cwd: scratch, strict: true, preserveOwner: false });
    await move(contentOf(scratch), target);
    checkLinks(Deno.realPathSync(target));
  } catch (cause) {
    throw new LabError(
      `Cannot unpack "${shownAs}": ${messageOf(cause).replace(/^TAR_\w+: /, "")}`,
      "Give a whole .tgz that keeps to its own folder, such as npm pack makes",
      { cause },
    );
  }
}

function checkMembers(members: readonly Member[]): void {
  if (members.length === 0) throw new Error("it is empty");
  if (members.length > MAX_ENTRIES) throw new Error(`it has over ${MAX_ENTRIES} entries`);
  if (members.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES) {
    throw new Error("it unpacks to more than 2 GiB");
  }
  for (const { path, type, linkpath = "" } of members) {
    if (!KINDS.includes(type)) throw new Error(`"${path}" is not a file, a folder or a link`);
    const reached = type === "SymbolicLink" ? join(dirname(path), linkpath) : linkpath;
    if ([path, reached].some(leadsOut) || isRooted(linkpath)) {
      throw new Error(`"${path}" leads outside its folder`);
    }
  }
}

function isRooted(path: string): boolean {
  return /^([\\/]|[A-Za-z]:)/.test(path);
}

function leadsOut(path: string): boolean {
  return isRooted(path) || path.split(/[\\/]/).includes("..");
}

function contentOf(dir: string): string {
  // The tar of macOS adds a "._" file for each entry that has attributes.
  const [only, second] = [...Deno.readDirSync(dir)].filter(({ name }) => !name.startsWith("._"));
  const wraps = only?.isDirectory && !second && !only.name.startsWith(".");
  return wraps ? join(dir, only.name) : dir;
}

/** Names alone do not show where a chain of links ends, and the build would write through it. */
function checkLinks(root: string, folder = ""): void {
  for (const { name, isDirectory, isSymlink } of [...Deno.readDirSync(join(root, folder))]) {
    const path = join(root, folder, name);
    if (isDirectory) checkLinks(root, join(folder, name));
    if (!isSymlink) continue;
    if (!statOf(path)) Deno.removeSync(path);
    else if (!isInside(root, Deno.realPathSync(path))) {
      throw new Error(`"${join(folder, name)}" leads outside its folder`);
    }
  }
}
