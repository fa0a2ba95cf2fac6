// Where scripts/soak.ts runs lab: a scratch home, temp folder and cache, and what is left in them.
import { dirname, join } from "../../lib/deps/path.ts";
import { filesBelow, namesIn, removeTree, textOf } from "../../lib/base/files.ts";
import { tryParseJson } from "../../lib/base/json.ts";
import { poll } from "../../lib/base/wait.ts";
import { Child } from "../../lib/sandbox/child.ts";
import { isolatedEnvironment, networkEnvironment } from "../../lib/sandbox/environment.ts";
import { type ProcessInfo, readPs } from "../../lib/sandbox/process_tree.ts";
import { RefusingProxy } from "../../lib/sandbox/refusing_proxy.ts";
import { REPO } from "../release_files.ts";

/** Drafts, and what a host keeps in its own home. */
const NOT_RESULTS = /\.part$|\.building-|-home\//;

const info = await new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).output();
const DENO_DIR: string = JSON.parse(new TextDecoder().decode(info.stdout)).denoDir;

export type Folder = "out" | "tmp" | "cache" | "probe";

export interface SmallDisk extends AsyncDisposable {
  fill(freeKib: number): void;
  free(): void;
}

export class Bench implements AsyncDisposable {
  /** A word in each folder's name, so that it is in the environment of every descendant. */
  readonly #mark = crypto.randomUUID().slice(0, 8);
  readonly root: string = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "lab-soak-" }));
  readonly work: string = this.#folder("work");
  readonly tmp: string = this.#folder("tmp");
  readonly cache: string = this.#folder("cache");
  readonly out: string = this.#folder("out");
  readonly probe: string = this.#folder("probe");
  readonly #home = this.#folder("home");
  /** Whatever a host or lab would send elsewhere ends here. */
  readonly #proxy = new RefusingProxy();
  readonly #children: Child[] = [];
  readonly #config: string[];

  /** Without its deno.json, as from a URL, lab starts a second Deno to confine a command. */
  constructor(files: Record<string, string> = {}, { noConfig = false } = {}) {
    this.#config = noConfig ? ["--no-config"] : ["--config", join(REPO, "deno.json")];
    this.#linkHosts();
    for (const [name, text] of Object.entries(files)) {
      Deno.mkdirSync(dirname(join(this.work, name)), { recursive: true });
      Deno.writeTextFileSync(join(this.work, name), text);
    }
  }

  start(args: readonly string[], env: Record<string, string> = {}): Child {
    const lab = ["run", "-A", ...this.#config, join(REPO, "main.ts")];
    const child = new Child(Deno.execPath(), [...lab, ...args], {
      cwd: this.work,
      env: {
        ...isolatedEnvironment(this.#home, this.tmp),
        ...networkEnvironment(this.#proxy.url),
        ...env,
        LAB_CACHE_DIR: this.cache,
        HOST_TEST_ROOT: this.probe,
        DENO_DIR,
        DENO_NO_UPDATE_CHECK: "1",
        NO_COLOR: "1",
      },
    });
    this.#children.push(child);
    return child;
  }

  /** What this bench has started, directly or not, and is still running. */
  async processes(): Promise<ProcessInfo[]> {
    return (await readPs([this.#mark])).filter((row) => row.marked);
  }

  /** Gives processes a moment to end. Kills those that do not, and gives their names. */
  async strays(graceMs: number): Promise<string[]> {
    let left: ProcessInfo[] = [];
    await poll(async () => (left = await this.processes()).length === 0, graceMs);
    for (const { pid } of left) kill(pid, "SIGKILL");
    return left.map(({ name }) => name);
  }

  /** Files under their final names that end too early. */
  tornFiles(): string[] {
    const places = [
      this.out,
      this.probe,
      ...namesIn(this.cache)
        .filter((name) => name !== "hosts").map((name) => join(this.cache, name)),
    ];
    return places.flatMap((dir) =>
      filesBelow(dir).filter((file) => !NOT_RESULTS.test(file))
        .map((file) => join(dir, file)).filter((path) => !isWhole(path, textOf(path) ?? ""))
    );
  }

  /** Removes the sandboxes that are left in the temp folder, and gives their number. */
  async sandboxes(): Promise<number> {
    const names = namesIn(this.tmp).filter((name) => /^lab-[\da-f]{8}$/.test(name));
    for (const name of names) await removeTree(join(this.tmp, name));
    return names.length;
  }

  async emptyCache(): Promise<void> {
    for (const name of namesIn(this.cache)) await removeTree(join(this.cache, name));
    this.#linkHosts();
  }

  /** Puts a small, empty disk in place of a folder. Gives nothing if this user may not. */
  async mount(name: Folder): Promise<SmallDisk | undefined> {
    const dir = this[name];
    if (!await succeeds("mount", ["-t", "tmpfs", "-o", "size=64m,mode=700", "tmpfs", dir])) return;
    if (name === "cache") this.#linkHosts();
    const filler = join(dir, ".filler");
    return {
      fill(freeKib: number): void {
        using file = Deno.createSync(filler);
        try {
          for (const block = new Uint8Array(1024 * 1024);;) file.writeSync(block);
        } catch {
          file.truncateSync(file.statSync().size - freeKib * 1024);
        }
      },
      free: () => Deno.removeSync(filler),
      [Symbol.asyncDispose]: async () => void await succeeds("umount", ["--lazy", dir]),
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#children.map((child) => child.stop()));
    await this.strays(0);
    await this.#proxy.close();
    await removeTree(this.root);
  }

  #linkHosts(): void {
    Deno.symlinkSync(join(REPO, ".cache", "hosts"), join(this.cache, "hosts"));
  }

  #folder(name: string): string {
    const path = join(this.root, `${name} ${this.#mark} é`);
    Deno.mkdirSync(path);
    return path;
  }
}

async function succeeds(command: string, args: string[]): Promise<boolean> {
  return (await new Deno.Command(command, { args }).output()).success;
}

function isWhole(path: string, text: string): boolean {
  if (path.endsWith(".json")) return tryParseJson(text) !== undefined;
  if (path.endsWith(".html")) return /<\/html>\s*$/.test(text);
  if (path.endsWith(".xml")) return /<\/testsuites>\s*$/.test(text);
  if (!/\.(jsonl|ndjson)$/.test(path)) return true;
  return text.split("\n").every((line) => !line || tryParseJson(line) !== undefined);
}

export function kill(pid: number, signal: Deno.Signal): void {
  try {
    Deno.kill(pid, signal);
  } catch {
    // It ended just now.
  }
}
