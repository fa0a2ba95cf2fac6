import { LabError } from "../base/lab_error.ts";
import { didYouMean } from "../base/suggest.ts";
import { VERSION } from "../base/version.ts";
import { COMMANDS } from "./commands.ts";
import { commandHelp, mainHelp } from "./help.ts";
import { Interruption } from "./interruption.ts";
import { parseArguments } from "./parse_arguments.ts";
import { printError } from "./print_error.ts";
import { note, print } from "./terminal.ts";

/** Runs a command line and gives its exit code. */
export async function main(argv: readonly string[]): Promise<number> {
  using interruption = new Interruption();
  try {
    return await dispatch(argv, interruption);
  } catch (error) {
    if (interruption.exitCode) return interruption.exitCode;
    printError(error, argv.includes("--json"));
    return 2;
  }
}

async function dispatch(
  [name, ...rest]: readonly string[],
  interruption: Interruption,
): Promise<number> {
  if (name === undefined) {
    note(mainHelp());
    return 2;
  }
  if (name === "help" && rest[0]) return dispatch([rest[0], "--help"], interruption);
  if (["--help", "-h", "help"].includes(name)) {
    print(mainHelp());
    return 0;
  }
  if (["--version", "-V"].includes(name)) {
    print(`lab ${VERSION}`);
    return 0;
  }
  const entry = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!entry) {
    throw new LabError(
      `Unknown ${name.startsWith("-") ? "flag" : "command"} "${name.split("=")[0]}"`,
      didYouMean(name, [...Object.keys(COMMANDS), "--help", "--version"], "Run: lab --help"),
    );
  }
  const { command } = await entry.load();
  try {
    const args = parseArguments(name, command, rest);
    if (!args.has("help")) return await command.run(args, interruption.signal, interruption);
  } catch (error) {
    if (command.refusalCode === undefined || interruption.exitCode) throw error;
    printError(error, "json" in command.flags && rest.includes("--json"));
    return command.refusalCode;
  }
  print(commandHelp(command));
  return 0;
}
