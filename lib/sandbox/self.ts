// How lab starts a second process of itself: from a checkout, a URL, a bundle or a binary.
import { inherit, networkEnvironment } from "./environment.ts";

/** What tells Deno where it has cached lab's own modules. */
const CACHE_VARIABLES = [
  "DENO_DIR",
  "HOME",
  "XDG_CACHE_HOME",
  "USERPROFILE",
  "LOCALAPPDATA",
  "NPM_CONFIG_REGISTRY",
];

export interface SelfCommand {
  command: string;
  args: string[];
  /** What loading lab takes. The process should drop these before it runs anyone else's code. */
  env: Record<string, string>;
}

/** The command that runs lab's `main.ts` with `args`. It needs no `deno` on PATH. */
export function selfCommand(args: readonly string[]): SelfCommand {
  const command = Deno.execPath();
  if (Deno.build.standalone) return { command, args: [...args], env: {} };
  // In a bundle every module has the bundle's URL.
  const main = import.meta.url.replace(/\/lib\/sandbox\/self\.ts$/, "/main.ts");
  // For a remote program Deno would take the configuration of whatever folder it starts in.
  const config = main.startsWith("file:") ? [] : ["--no-config"];
  return {
    command,
    args: ["run", "--allow-all", "--quiet", ...config, main, ...args],
    env: { ...inherit(CACHE_VARIABLES), ...networkEnvironment(undefined) },
  };
}
