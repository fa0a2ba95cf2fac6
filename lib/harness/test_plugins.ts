import { resolve } from "../deps/path.ts";
import { filesBelow } from "../base/files.ts";
import { mapStrings } from "../base/json.ts";
import { LabError, messageOf } from "../base/lab_error.ts";
import { didYouMean } from "../base/suggest.ts";
import { slug, unique } from "../base/text.ts";
import { VERSION } from "../base/version.ts";

import { type Inventory, numberRepeats } from "../hosts/part.ts";

import type { Scenario } from "../run/scenario.ts";
import type { Conditions, Setup } from "../run/setup.ts";
import { costTable } from "../sizing/cost_table.ts";
import { attributePlugin } from "./attribute_plugin.ts";
import { checkPlugin, PLUGIN_CHECKS } from "./check_plugin.ts";
import { gather, type Work } from "./gather.ts";
import type { Observations } from "./observations.ts";
import { prepareAll } from "./prepare_all.ts";
import { type CheckResult, countResults, type TestReport, toResult } from "./result.ts";
import { makeRunFolder, saveEvidence } from "./save_evidence.ts";
import { matches, selected, suiteOf, waive } from "./selection.ts";

/** Options of {@linkcode testPlugins}. */
export interface TestOptions extends Conditions {
  /** Each `HOST` or `HOST@VERSION`. By default, the hosts whose manifest a plugin has. */
  hosts?: readonly string[];
  /** Scenarios to play after the derived one. */
  scenarios?: readonly Scenario[];
  /** Runs only the checks with these ids or suites. `*` stands for any text. */
  only?: readonly string[];
  /** Turns failures with these ids or suites into warnings. */
  waive?: readonly string[];
  /** Keeps the evidence in a new folder here. By default only a failed run's is kept, in the cache. */
  out?: string;
  onProgress?: (activity: string) => void;
  onWarning?: (message: string) => void;
}

/**
 * Does what `lab test` does: checks every part of each plugin in the real host.
 *
 * @throws {LabError} If the input is wrong or a host cannot be started. A failed check is no error.
 */
export async function testPlugins(
  dirs: readonly string[],
  options: TestOptions = {},
): Promise<TestReport> {
  const started = performance.now();
  const { only = [], waive: waivers = [], out, onWarning } = options;
  const setups = await prepareAll(unique(dirs), options);
  const jobs = setups.map((setup) => ({ setup, work: workFor(setup, options) }));
  checkOnly(only, jobs.map(({ setup }) => setup.plugins[0]!), options.scenarios);
  // An --out that cannot be written should stop the run before it starts.
  let folder = out === undefined ? undefined : await makeRunFolder(resolve(out));

  const observations: Observations[] = [];
  const results: CheckResult[] = [];
  const costs: TestReport["costs"] = [];
  for (const { setup, work } of jobs) {
    const observed = await gather(setup, work);
    observations.push(observed);
    const attribution = only.length === 0 ? await attributePlugin(observed) : undefined;
    if (attribution) {
      const { total } = await costTable({ ...attribution, onUse: [] });
      costs.push({ plugin: work.plugin.name, host: observed.host.id, ...total });
    }
    results.push(
      ...checkPlugin(observed, work.parts).filter((check) => selected(only, check))
        .map((check) => toResult(check, observed.host.id, work.plugin.name))
        .map((result) => waive(mapStrings(result, (t) => setup.redact(hideSandbox(t))), waivers)),
    );
  }
  for (const pattern of waivers) {
    if (results.some((result) => result.waived && matches(pattern, result))) continue;
    onWarning?.(`The waiver "${pattern}" matches no failure`);
  }

  const counts = countResults(results);
  const report: TestReport = {
    version: 1,
    ok: counts.fail === 0,
    counts,
    results,
    costs,
    tier: "fast",
    plugins: [],
    reproduce: "",
    lab: VERSION,
    startedAt: new Date().toISOString(),
    hosts: Object.fromEntries(setups.map(({ program }) => [program.host.id, program.version])),
    durationMs: Math.round(performance.now() - started),
  };
  if (report.ok && !folder) return report;
  try {
    folder ??= await makeRunFolder();
    await saveEvidence(folder, { ...report, evidence: folder }, observations);
    return { ...report, evidence: folder };
  } catch (error) {
    onWarning?.(`Cannot keep the evidence: ${messageOf(error)}`);
    return report;
  }
}

function nameScenarios(scenarios: readonly Scenario[] = []): Work["scenarios"] {
  return numberRepeats(
    scenarios.map((scenario) => ({ id: `scenario:${slug(scenario.name ?? "unnamed")}`, scenario })),
  );
}

function workFor({ plugins, program }: Setup, options: TestOptions): Work {
  const { only = [] } = options;
  const plugin = plugins[0]!;
  return {
    plugin,
    parts: plugin.parts.filter((part) => selected(only, { suite: suiteOf(part), id: part.id })),
    scenarios: nameScenarios(options.scenarios)
      .filter(({ id }) => selected(only, { suite: "scenario", id })),
    session: Object.values(PLUGIN_CHECKS).some((check) => selected(only, check)),
    selfChecks: only.some((pattern) => pattern.startsWith("validate")) ||
      selected(only, { suite: "validate", id: "validate" }),
    onProgress: (activity) =>
      options.onProgress?.(`${plugin.name} on ${program.host.id}: ${activity}`),
  };
}

/** A pattern that selects nothing would make a run that cannot fail. */
function checkOnly(
  only: readonly string[],
  plugins: readonly Inventory[],
  scenarios?: readonly Scenario[],
): void {
  const checks = [
    ...plugins.flatMap(({ parts }) => parts).map((part) => ({ suite: suiteOf(part), id: part.id })),
    ...nameScenarios(scenarios).map(({ id }) => ({ suite: "scenario", id })),
    ...Object.values(PLUGIN_CHECKS),
    ...["validate", "validate:tests"].map((id) => ({ suite: "validate", id })),
  ];
  const isFileCheck = (pattern: string): boolean =>
    plugins.some(({ dir }) =>
      filesBelow(dir).some((file) => matches(pattern, { suite: "", id: `validate:${file}` }))
    );
  const idle = only.find((p) => !checks.some((c) => matches(p, c)) && !isFileCheck(p));
  if (idle === undefined) return;
  const names = unique(checks.flatMap(({ suite, id }) => [suite, id]));
  throw new LabError(
    `Cannot run only "${idle}": no check has that id or suite`,
    didYouMean(idle, names, `Use one of: ${names.join(", ")}`),
  );
}

/** The sandbox's path differs in every run, and is gone by the time anyone reads it. */
function hideSandbox(text: string): string {
  return text.replace(/(?:\/[^\s/"'`:]+)*\/lab-[0-9a-f]{8}(?![\w-])/g, () => "$WORK");
}
