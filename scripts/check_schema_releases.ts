// Scans real releases of Claude Code, and measures the scan against streaming the file once.
// It downloads hundreds of MB with your own npm, so it is not part of `deno task test`.
// Arguments name other releases, such as claude-code-linux-arm64@2.1.200.
import { statOf } from "../lib/base/files.ts";
import { asObject } from "../lib/base/json.ts";
import { join } from "../lib/deps/path.ts";
import { extract } from "../lib/deps/tar.ts";
import type { Scanned } from "../lib/schema/scan/scan_bundle.ts";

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
const STREAM = `const file = Deno.openSync(Deno.args[0]), buffer = new Uint8Array(2 ** 20);
  while (file.readSync(buffer) !== null); const scanned = undefined;`;
const SCAN = `import { scanBundle } from ${JSON.stringify(SCANNER)};
  const scanned = await scanBundle(Deno.args[0]);`;
const REPORT = "console.log(JSON.stringify({ usage: process.resourceUsage(), scanned }));";

interface Sample {
  wall: number;
  cpu: number;
  mb: number;
  scanned?: Scanned;
}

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

/** On Linux a child's peak is never below its parent's, so this process scans nothing itself. */
async function measure(code: string, path: string): Promise<Sample> {
  const start = performance.now();
  const output = await run(Deno.execPath(), ["eval", "--no-config", code + REPORT, path]);
  const wall = performance.now() - start;
  const { usage, scanned } = JSON.parse(output);
  const cpu = (usage.userCPUTime + usage.systemCPUTime) / 1000;
  return { wall, cpu, mb: usage.maxRSS / 1024, scanned };
}

function median(samples: Sample[], clock: "wall" | "cpu"): number {
  const sorted = samples.map((sample) => sample[clock]).sort((a, b) => a - b);
  return Math.round(sorted[sorted.length >> 1]!);
}

async function check(release: string): Promise<string[]> {
  const path = await fetchRelease(release);
  const streams: Sample[] = [], scans: Sample[] = [];
  for (let count = 0; count < RUNS; count++) {
    streams.push(await measure(STREAM, path));
    scans.push(await measure(SCAN, path));
  }
  const scanned = scans[0]?.scanned;
  if (!scanned) return ["it holds no source"];
  const size = Math.round(Deno.statSync(path).size / 1e6);
  const keys = Object.keys(asObject(scanned.schema.properties)).length;
  const peak = Math.round(Math.max(...scans.map(({ mb }) => mb)));
  const ratio = median(scans, "wall") / median(streams, "wall");
  const times = (samples: Sample[]): string =>
    `${median(samples, "wall")} ms (CPU ${median(samples, "cpu")})`;
  console.log(
    `${release}: ${size} MB, ${keys} keys, ${scanned.untranslated.length} open, ` +
      `${scanned.unchecked.length} custom checks; scan ${times(scans)}, ` +
      `stream ${times(streams)}, ratio ${ratio.toFixed(1)}; peak ${peak} MB`,
  );
  return [
    keys !== (RELEASES.get(release) ?? keys) && `expected ${RELEASES.get(release)} keys`,
    !release.endsWith(`@${scanned.version}`) && `it reads as version ${scanned.version}`,
    scanned.untranslated.length > 0 && `left open: ${scanned.untranslated.join(", ")}`,
    new Set(scans.map((scan) => JSON.stringify(scan.scanned))).size > 1 && "the scans differ",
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
