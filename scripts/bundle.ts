// Writes all of lab, with its packages and assets, to one file: deno task bundle [--out DIR]
import { join, resolve } from "../lib/deps/path.ts";
import { parseArgs } from "../lib/deps/util.ts";
import { writeWhole } from "../lib/base/files.ts";
import { LabError } from "../lib/base/lab_error.ts";
import { deno, DIST, runScript, writeChecksums } from "./release_files.ts";

/** Without --no-config, the project in which the file happens to lie would configure lab. */
const SHEBANG =
  "#!/usr/bin/env -S LAB_WORKER_OPTIONS=1 deno run -A --no-prompt --no-config --unstable-worker-options\n";

await runScript(async () => {
  const { values } = parseArgs({ args: Deno.args, options: { out: { type: "string" } } });
  const folder = resolve(values.out ?? DIST);
  const { ok, stdout, stderr } = await deno(["bundle", "--quiet", "main.ts"]);
  if (!ok) throw new LabError(`Cannot bundle lab:\n${stderr}`, "Run: deno task check");
  const code = stdout.replace(/^#!.*\n/, "");
  const file = join(folder, "lab.js");
  await Deno.mkdir(folder, { recursive: true });
  await writeWhole(file, SHEBANG + code);
  if (Deno.build.os !== "windows") await Deno.chmod(file, 0o755);
  await writeChecksums(folder);
  console.log(file);
});
