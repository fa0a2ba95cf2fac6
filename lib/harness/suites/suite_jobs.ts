import { mapStrings } from "../../base/json.ts";
import { redactData, redactor, secretValues } from "../../base/secrets.ts";
import { fillReports } from "../../manifest/configs.ts";
import type { Endpoint } from "../../model/relay.ts";
import { DEFAULT_TIMEOUT_MS } from "../../run/setup.ts";
import { claimsOf, type Job } from "../job.ts";
import { groupsOf, type Lineup, pairsOf, widestGroups } from "../lineup.ts";
import type { SuiteName } from "../tiers.ts";
import {
  configValidationJobs,
  failureIsolationJobs,
  manifestErrorsJob,
} from "./faulty_neighbour.ts";
import { artifactJob } from "./install_artifact.ts";
import { loadOrderJobs } from "./load_order.ts";
import { onlineJob } from "./online_model.ts";
import { packageJob } from "./package_inspection.ts";
import { sessionJobs } from "./session_job.ts";

/** An extension may play several sessions, so it gets this many time-outs. */
const EXTENSION_PATIENCE = 10;

/** The jobs of every suite but the fast tier's, in an order that is the same on every machine. */
export function suiteJobs(
  lineup: Lineup,
  suites: readonly SuiteName[],
  tier: string,
  online?: (host: string) => Endpoint,
): Job[] {
  const when = (suite: SuiteName, make: () => Job[]): Job[] => suites.includes(suite) ? make() : [];
  const [pairs, groups, widest] = [pairsOf(lineup), groupsOf(lineup), widestGroups(lineup)];
  return [
    ...when("package-inspection", () => pairs.map((pair) => packageJob(lineup, pair))),
    ...groups.flatMap((group) => sessionJobs(lineup, group, suites)),
    ...when("load-order", () => widest.flatMap((group) => loadOrderJobs(lineup, group))),
    ...when(
      "failure-isolation",
      () => widest.flatMap((group) => failureIsolationJobs(lineup, group)),
    ),
    ...when("install-artifact", () => pairs.map((pair) => artifactJob(lineup, pair))),
    ...when("config-validation", () => [
      ...widest.flatMap((group) => configValidationJobs(lineup, group)),
      manifestErrorsJob(lineup),
    ]),
    ...when("extension", () => extensionJobs(lineup, tier)),
    ...online ? groups.map((group) => onlineJob(lineup, group, online(group.program.host.id))) : [],
  ];
}

function extensionJobs(lineup: Lineup, tier: string): Job[] {
  const {
    manifest,
    plugins,
    conditions: { env = {}, secrets = [], timeoutMs = DEFAULT_TIMEOUT_MS, allowNetwork, signal },
  } = lineup;
  if (!manifest) return [];
  const modules = [
    ...plugins.flatMap(({ spec }) =>
      spec.tests.map((module, index) => ({
        module,
        name: index === 0 ? spec.name : `${spec.name}-${index + 1}`,
        plugin: spec.name,
        env: spec.env,
      }))
    ),
    ...manifest.globalSuites.map((suite) => ({ ...suite, plugin: undefined, env: {} })),
  ];
  return modules.map((each) => ({
    title: `extension ${each.name}`,
    host: "",
    plugin: each.plugin,
    claims: claimsOf({ extension: "extension:" }),
    async run(): ReturnType<Job["run"]> {
      const { runExtension } = await import("../extensions/run_extension.ts");
      const checks = await runExtension({
        ...each,
        tier,
        manifest,
        plugins,
        reportsDir: lineup.reportsDir,
        env: { ...fillReports(each.env, lineup.reportsDir), ...env },
        timeoutMs: timeoutMs * EXTENSION_PATIENCE,
        allowNetwork,
        signal,
      });
      // An extension sees the whole manifest, also the plugins and configs that this run leaves out.
      const redact = redactor([...secrets, ...secretValues({ env, manifest })]);
      return {
        checks: checks.map((check) => ({
          ...mapStrings(check, redact),
          detail: redactData(check.detail, redact),
        })),
      };
    },
  }));
}
