import { LabError } from "../base/lab_error.ts";
import type { TestReport } from "../harness/result.ts";
import { testPlugins } from "../harness/test_plugins.ts";
import { hostsOfPlugin } from "../hosts/table.ts";
import type { Scenario } from "../run/scenario.ts";
import type { Arguments, Command } from "./command.ts";
import { CONDITION_FLAGS, readConditions } from "./conditions.ts";
import { printError } from "./print_error.ts";
import { printReport } from "./print_report.ts";
import { Progress } from "./progress.ts";
import { printJson, printWarning } from "./terminal.ts";
import { watch } from "./watch.ts";

export const command: Command = {
  usage: ["lab test [PLUGIN...] [flags]"],
  description:
    "Runs each plugin in the real host, offline and with no key, and says of each part\n" +
    "whether it loaded, ran, and reached the model. PLUGIN is a folder: by default, this one.\n" +
    "The plugin's code runs with your rights.",
  flags: {
    host: {
      value: "HOST[@VERSION]",
      multiple: true,
      help: "Default: those the plugin is made for",
    },
    scenario: { value: "FILE", multiple: true, help: "Also play a scenario of your own" },
    only: { value: "ID", multiple: true, help: "Run only this check or suite; * is any text" },
    waive: { value: "ID", multiple: true, help: "Turn this known failure into a warning" },
    ...CONDITION_FLAGS,
    out: { value: "DIR", help: "Keep the evidence here, even of a run that passes" },
    watch: { help: "Run again whenever the plugin or a scenario changes" },
    json: { help: "Print one JSON document" },
  },
  examples: [
    ["lab test ./my-plugin", "Check every part"],
    ["lab test . --only hooks --watch", "Work on the hooks"],
    ["lab test . --scenario tests/guard.jsonc", "Add expectations of your own"],
    ["lab test . --env GITHUB_TOKEN --allow-network", "Give the plugin what it needs"],
    ["lab test . --host claude@2.1.358 --json", "Pin the host, as CI should"],
  ],
  async run(args: Arguments, signal: AbortSignal): Promise<number> {
    const given = [...args.positionals, ...args.rest];
    const dirs = given.length > 0 ? given : ["."];
    const once = async (): Promise<number> => {
      const report = await test(dirs, args, signal);
      (args.has("json") ? printJson : printReport)(report);
      return report.ok ? 0 : 1;
    };
    if (!args.has("watch")) return await once();
    if (args.has("json")) {
      throw new LabError("Cannot use --watch with --json, which prints one document", "Drop one");
    }
    // What is wrong from the start ends the command; what an edit breaks later does not.
    dirs.forEach(hostsOfPlugin);
    await readScenarios(args);
    let first = true;
    return await watch([...dirs, ...args.values("scenario")], async () => {
      await once().catch((error) => {
        if (first || !(error instanceof LabError)) throw error;
        printError(error, false);
      });
      first = false;
    }, signal);
  },
};

async function readScenarios(args: Arguments): Promise<Scenario[]> {
  if (!args.has("scenario")) return [];
  const { readScenario } = await import("../run/scenario.ts");
  return args.values("scenario").map(readScenario);
}

async function test(dirs: string[], args: Arguments, signal: AbortSignal): Promise<TestReport> {
  const warnings: string[] = [];
  try {
    using progress = new Progress();
    return await testPlugins(dirs, {
      ...readConditions(args),
      hosts: args.values("host"),
      scenarios: await readScenarios(args),
      only: args.values("only"),
      waive: args.values("waive"),
      out: args.value("out"),
      signal,
      onProgress: progress.update,
      onWarning: (message) => warnings.push(message),
    });
  } finally {
    warnings.forEach(printWarning);
  }
}
