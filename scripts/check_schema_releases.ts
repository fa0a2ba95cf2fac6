// Scans real releases of Claude Code, and measures the scan against streaming the file once.
// It downloads about 300 MB with your own npm, so it is not part of `deno task test`.
// Arguments name other releases, such as claude-code-linux-arm64@2.1.200.
import { statOf } from "../lib/base/files.ts";
import { asObject } from "../lib/base/json.ts";
import { join } from "../lib/deps/path.ts";
import { extract } from "../lib/deps/tar.ts";
import { scanBundle } from "../lib/schema/scan/scan_bundle.ts";

/** Each release with its number of keys, less the one that needs an environment variable. */
const RELEASES = new Map([
  ["claude-code@2.0.77", 43],
  ["claude-code-linux-x64@2.1.150", 122],
  ["claude-code-darwin-arm64@2.1.270", 184],
  ["claude-code-win32-x64@2.1.330", 205],
]);
const FOLDER = join(import.meta.dirname!, "..", ".cache", "releases");
const RUNS = 9;
const MEMORY_LIMIT_MB = 200;
const TIME_LIMIT = 4;
/** Below this, streaming takes next to no time, and the ratio measures Deno's start. */
const LARGE_MB = 100;

const SCANNER = import.meta.resolve("../lib/schema/scan/scan_bundle.ts");
const STREAM = "for await (const _ of (await Deno.open(Deno.args[0])).readable);";
const SCAN = `import { scanBundle } from ${
  JSON.stringify(SCANNER)
}; await scanBundle(Deno.args[0]);`;
const PRINT_PEAK = "console.log(String(process.resourceUsage().maxRSS));";

async function run(command: string, args: string[], cwd?: string): Promise<string> {
  const { success, stdout } = await new Deno.Command(command, { args, cwd, stderr: "inherit" })
    .output();
  if (!success) throw new Error(`Cannot run ${command} ${args[0]}`);
  return new TextDecoder().decode(stdout).trim();
}

async function fetchRelease(release: string): Promise<string> {
  const folder = join(FOLDER, release.replace("@", "-"));
  if (!statOf(folder)) {
    await Deno.mkdir(FOLDER, { recursive: true });
    const draft = await Deno.makeTempDir({ dir: FOLDER });
    try {
      const file = join(
        draft,
        await run("npm", ["pack", "--silent", `@anthropic-ai/${release}`], draft),
      );
      await extract({ file, cwd: draft });
      await Deno.remove(file);
      await Deno.rename(draft, folder);
    } finally {
      if (statOf(draft)) await Deno.remove(draft, { recursive: true });
    }
  }
  const path = ["cli.js", "claude", "claude.exe"].map((name) => join(folder, "package", name)).find(
    (path) => statOf(path),
  );
  if (!path) throw new Error(`${release} holds no build: name the package of a platform`);
  return path;
}

async function measure(code: string, path: string): Promise<{ ms: number; mb: number }> {
  const start = performance.now();
  const peak = await run(Deno.execPath(), ["eval", "--no-config", code + PRINT_PEAK, path]);
  return { ms: performance.now() - start, mb: Number(peak) / 1024 };
}

function median(samples: { ms: number }[]): number {
  return Math.round(samples.map(({ ms }) => ms).sort((a, b) => a - b)[samples.length >> 1]!);
}

async function check(release: string): Promise<string[]> {
  const path = await fetchRelease(release);
  const scanned = await scanBundle(path);
  if (!scanned) return ["it holds no source"];
  const streams = [], scans = [];
  for (let count = 0; count < RUNS; count++) {
    streams.push(await measure(STREAM, path));
    scans.push(await measure(SCAN, path));
  }
  const size = Math.round(Deno.statSync(path).size / 1e6);
  const keys = Object.keys(asObject(scanned.schema.properties)).length;
  const peak = Math.round(Math.max(...scans.map(({ mb }) => mb)));
  const ratio = median(scans) / median(streams);
  console.log(
    `${release}: ${size} MB, ${keys} keys, ${scanned.untranslated.length} open, ` +
      `${scanned.unchecked.length} custom checks; scan ${median(scans)} ms, ` +
      `stream ${median(streams)} ms, ratio ${ratio.toFixed(1)}; peak ${peak} MB`,
  );
  const again = JSON.stringify(await scanBundle(path));
  return [
    keys !== (RELEASES.get(release) ?? keys) && `expected ${RELEASES.get(release)} keys`,
    !release.endsWith(`@${scanned.version}`) && `it reads as version ${scanned.version}`,
    scanned.untranslated.length > 0 && `left open: ${scanned.untranslated.join(", ")}`,
    again !== JSON.stringify(scanned) && "a second scan differs",
    !(peak < MEMORY_LIMIT_MB) && `over ${MEMORY_LIMIT_MB} MB`,
    size >= LARGE_MB && ratio > TIME_LIMIT && `over ${TIME_LIMIT} times the time of streaming`,
  ].filter((problem) => problem !== false);
}

for (const release of Deno.args.length > 0 ? Deno.args : RELEASES.keys()) {
  for (const problem of await check(release).catch((error: Error) => [error.message])) {
    console.error(`FAIL ${release}: ${problem}`);
    Deno.exitCode = 1;
  }
}
