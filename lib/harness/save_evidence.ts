import { join } from "../deps/path.ts";
import { cacheFolder } from "../base/cache_folder.ts";
import { namesIn, removeTree, writeWhole } from "../base/files.ts";
import { isOutputFolder, makeOutputFolder } from "../base/output_folder.ts";
import { slug } from "../base/text.ts";
import type { Evidence } from "../hosts/evidence.ts";
import type { Observations } from "./observations.ts";
import type { TestReport } from "./result.ts";

/** How many failed runs lab's cache keeps. */
const KEPT_RUNS = 20;

/** Makes the folder for one run: in `out`, or else in lab's cache, where old ones give way. */
export async function makeRunFolder(out?: string): Promise<string> {
  const parent = out ?? join(cacheFolder(), "runs");
  const stamp = new Date().toISOString().replace(/[-:]|\.\d+Z/g, "").replace("T", "-");
  const dir = join(parent, `${stamp}-${crypto.randomUUID().slice(0, 4)}`);
  const old = out ? [] : namesIn(parent).map((name) => join(parent, name)).filter(isOutputFolder);
  await Promise.allSettled(old.slice(0, -(KEPT_RUNS - 1)).map(removeTree));
  await makeOutputFolder(dir);
  return dir;
}

export async function saveEvidence(
  dir: string,
  report: TestReport,
  observations: readonly Observations[],
): Promise<void> {
  for (const [index, observed] of observations.entries()) {
    const { host, plugin, rounds, scenarios, replays, starts } = observed;
    const base = join(dir, `${index + 1}-${slug(plugin.name)}-${host.id}`);
    for (const [n, run] of rounds.entries()) await saveRun(join(base, `session-${n + 1}`), run);
    for (const { id, evidence } of scenarios) await saveRun(join(base, slug(id)), evidence);
    if (replays.length > 0) await writeJson(join(base, "replays.json"), replays);
    if (starts.size > 0) await writeJson(join(base, "servers.json"), Object.fromEntries(starts));
  }
  await writeJson(join(dir, "report.json"), report);
}

async function saveRun(dir: string, { requests, events, log, ...rest }: Evidence): Promise<void> {
  const line = (value: unknown): string => `${JSON.stringify(value)}\n`;
  const index = [];
  for (const [n, { body, text: _text, ...request }] of requests.entries()) {
    const file = `request-${n + 1}.jsonl`;
    await writeWhole(join(dir, file), line(body));
    index.push({ ...request, file });
  }
  await writeWhole(join(dir, "events.jsonl"), events.map(line).join(""));
  await writeWhole(join(dir, "host.log"), log);
  await writeJson(join(dir, "evidence.json"), { ...rest, requests: index });
}

function writeJson(path: string, value: unknown): Promise<void> {
  return writeWhole(path, `${JSON.stringify(value, null, 2)}\n`);
}
