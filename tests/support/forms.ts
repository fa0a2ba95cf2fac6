// The forms in which users get lab, made from the working tree.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { finish, REPO, writeFiles } from "./lab.ts";

/** What a clone needs to run and build lab. */
const SOURCES = ["main.ts", "mod.ts", "deno.json", "deno.lock", "lib", "probes", "scripts"];

export function copySources(dir) {
  for (const name of SOURCES) cpSync(join(REPO, name), join(dir, name), { recursive: true });
  return dir;
}

/** Serves a folder as a code host's raw files are served: all as plain text. */
export function serveFolder(dir) {
  const asked = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname } = new URL(request.url);
    asked.push(pathname);
    const bytes = await Deno.readFile(join(dir, pathname)).catch(() => undefined);
    const headers = { "content-type": "text/plain; charset=utf-8" };
    return new Response(bytes, { status: bytes ? 200 : 404, headers });
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    asked,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}

/** A cache of Deno's with the npm packages only, so that no remote module outlives the test. */
export function cacheWithPackages(box) {
  const dir = join(box.dir, "deno");
  Deno.mkdirSync(dir);
  Deno.symlinkSync(join(box.env.DENO_DIR, "npm"), join(dir, "npm"));
  return dir;
}

export async function bundleInto(dir) {
  // The bundler keeps the test's environment, since its first use downloads esbuild.
  const args = ["run", "-A", join(REPO, "scripts", "bundle.ts"), "--out", dir];
  const { code, stderr } = await finish(new Deno.Command(Deno.execPath(), { args }));
  assert.equal(code, 0, stderr);
  return join(dir, "lab.js");
}

/**
 * Stands in for a binary, whose runtime is a download: a program that runs the bundle with the
 * binary's flags, and tells it that it is compiled and is that program. Deno's loader is the usual one.
 */
export function standInBinary(bundle, dir) {
  const program = join(dir, "lab");
  const flags = "-A --no-config --no-remote --no-npm --unstable-worker-options";
  writeFiles(dir, {
    // Only the deno program offers itself as `node` where that is missing.
    "lab":
      `#!/bin/sh\nDENO_DISABLE_NODE_SHIM=1 exec '${Deno.execPath()}' run ${flags} '${dir}/main.js' "$@"\n`,
    "main.js": Deno.readTextFileSync(bundle).replace(
      /^#!.*/,
      `Deno.build = { ...Deno.build, standalone: true }; Deno.execPath = () => "${program}";`,
    ),
  });
  return program;
}
