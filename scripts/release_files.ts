// What the scripts that build and check a release share.
import { createHash } from "../lib/deps/crypto.ts";
import { join } from "../lib/deps/path.ts";
import { fileURLToPath } from "../lib/deps/url.ts";
import { namesIn, writeWhole } from "../lib/base/files.ts";
import { LabError, messageOf } from "../lib/base/lab_error.ts";

export const REPO = fileURLToPath(new URL("..", import.meta.url));
export const DIST = join(REPO, "dist");

/** Lists every built file of a folder in its SHA256SUMS, as `sha256sum --check` reads it. */
export async function writeChecksums(folder: string): Promise<void> {
  const lines: string[] = [];
  for (const name of namesIn(folder).filter((name) => /^lab($|[.-])/.test(name)).sort()) {
    const hash = createHash("sha256");
    for await (const chunk of (await Deno.open(join(folder, name))).readable) hash.update(chunk);
    lines.push(`${hash.digest("hex")}  ${name}\n`);
  }
  // It is served beside the builds, perhaps by another user.
  await writeWhole(join(folder, "SHA256SUMS"), lines.join(""), 0o644);
}

/** Runs Deno in the checkout. */
export async function deno(
  args: string[],
  env?: Record<string, string>,
): Promise<{ ok: boolean; stdout: string; stderr: string }> {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args,
    cwd: REPO,
    env: { NO_COLOR: "1", ...env },
  }).output();
  const decoder = new TextDecoder();
  return { ok: success, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr).trim() };
}

/** Runs a script's work, and reports a failure as lab does. */
export async function runScript(work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    console.error(`error: ${messageOf(error)}`);
    if (error instanceof LabError) console.error(error.next);
    Deno.exitCode = 1;
  }
}
