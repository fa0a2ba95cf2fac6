// The little that lab reads of the arguments that a user gives to Claude Code.
import { isAbsolute, resolve } from "../../deps/path.ts";
import { statOf } from "../../base/files.ts";

const PATH_FLAGS = [
  "--plugin-dir",
  "--settings",
  "--agents",
  "--debug-file",
  "--system-prompt-file",
  "--append-system-prompt-file",
];
/** These take every argument up to the next flag. */
const PATH_LIST_FLAGS = ["--add-dir", "--mcp-config"];

/** Every value given for a flag, as `--flag VALUE` or `--flag=VALUE`. */
export function valuesOf(args: readonly string[], flag: string): string[] {
  const end = args.indexOf("--");
  return args.slice(0, end === -1 ? undefined : end).flatMap((arg, index) => {
    if (arg.startsWith(`${flag}=`)) return [arg.slice(flag.length + 1)];
    return arg === flag ? args.slice(index + 1, index + 2) : [];
  });
}

/**
 * Makes relative paths absolute. The host would look for them in the sandbox's project, and it goes
 * on without a word when it does not find a plugin there.
 */
export function anchorPaths(args: readonly string[], cwd: string): string[] {
  const anchor = (value: string): string =>
    value === "" || isAbsolute(value) || /^\s*\{/.test(value) ? value : resolve(cwd, value);
  const managesPlugins = /^plugins?$/.test(args[0] ?? "");
  let takesPath: string | undefined;
  let ended = false;
  return args.map((arg) => {
    ended ||= arg === "--";
    if (ended) return arg;
    if (arg.startsWith("-")) {
      const [flag = "", ...value] = arg.split("=");
      const known = PATH_FLAGS.includes(flag) || PATH_LIST_FLAGS.includes(flag);
      takesPath = known && value.length === 0 ? flag : undefined;
      return known && value.length > 0 ? `${flag}=${anchor(value.join("="))}` : arg;
    }
    if (takesPath) {
      if (!PATH_LIST_FLAGS.includes(takesPath)) takesPath = undefined;
      return anchor(arg);
    }
    return managesPlugins && /^\.\.?([/\\]|$)/.test(arg) ? anchor(arg) : arg;
  });
}

/** The values of `--plugin-dir` that name nothing. */
export function missingPlugins(args: readonly string[]): string[] {
  return valuesOf(args, "--plugin-dir").filter((path) => !statOf(path));
}
