// The proxies that are compared, each in a process of its own.
import { join } from "../../lib/deps/path.ts";
import { namesIn, removeTree } from "../../lib/base/files.ts";
import { poll } from "../../lib/base/wait.ts";
import type { Child } from "../../lib/sandbox/child.ts";
import { findProgram } from "../../lib/sandbox/find_program.ts";
import { freePort } from "../free_port.ts";
import { expect, type Rig } from "./rig.ts";
import type { Upstream } from "./traffic.ts";

const PASS_THROUGH = `const [port, upstream] = Deno.args;
Deno.serve({ hostname: "127.0.0.1", port: Number(port) }, async (request) => {
  const { method, headers, url } = request;
  return fetch(upstream + new URL(url).pathname, { method, headers, body: await request.bytes() });
});`;

export interface Proxy extends AsyncDisposable {
  url: string;
  child: Child;
}

export interface Capture extends Proxy {
  /** Ends it as Ctrl-C does, and counts the saved requests that have the size of `body`. */
  saved(body: Uint8Array): Promise<number>;
}

async function listening(rig: Rig, start: (port: string) => Child): Promise<Proxy> {
  const port = freePort();
  const child = start(String(port));
  const accepts = (): Promise<boolean> =>
    Deno.connect({ hostname: "127.0.0.1", port }).then((open) => (open.close(), true), () => false);
  await poll(async () => child.status !== undefined || await accepts(), 60_000, rig.signal);
  expect(await accepts(), `the proxy to listen\n${child.stderr}`);
  return { url: `http://127.0.0.1:${port}`, child, [Symbol.asyncDispose]: () => child.stop() };
}

export function startPassThrough(rig: Rig, { url }: Upstream): Promise<Proxy> {
  const script = rig.write("pass_through.js", PASS_THROUGH);
  return listening(rig, (port) => rig.start(Deno.execPath(), ["run", "-A", script, port, url]));
}

export async function startCapture(rig: Rig, { url }: Upstream): Promise<Capture> {
  const out = rig.path(crypto.randomUUID());
  const flags = ["--upstream", url, "--out", out, "--no-count"];
  const proxy = await listening(rig, (port) => rig.startLab(["capture", "--port", port, ...flags]));
  return {
    ...proxy,
    async saved(body: Uint8Array): Promise<number> {
      Deno.kill(proxy.child.pid, "SIGINT");
      await proxy.child.finish(60_000, rig.signal);
      const whole = namesIn(out).filter((name) =>
        name.startsWith("request-") && Deno.statSync(join(out, name)).size === body.length + 1
      );
      await removeTree(out);
      return whole.length;
    },
  };
}

/** It saves each flow to a file, as lab does. Gives nothing if it is not installed. */
export async function startMitmproxy(rig: Rig, { url }: Upstream): Promise<Proxy | undefined> {
  const program = Deno.env.get("LAB_MITMDUMP") || findProgram("mitmdump");
  if (!program) return undefined;
  const flags = ["--quiet", "--mode", `reverse:${url}`, "--listen-host", "127.0.0.1"];
  return await listening(
    rig,
    (port) => rig.start(program, [...flags, "--listen-port", port, "-w", rig.path("flows")]),
  );
}
