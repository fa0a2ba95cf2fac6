// A whole log at a glance, from one pass over the file: what a viewer pages through.
import { asString, type JsonObject } from "../base/json.ts";
import { isProbeHost, type ProbeHost } from "../hosts/event_families.ts";
import type { Lineage, LineageTracker, Observation } from "../hosts/lineage.ts";
import { LINEAGE_RULES } from "../hosts/lineage_table.ts";
import { type Extent, logLines, readLog, SkippedLines } from "./log.ts";
import { type ProbeRecord, unknownHost } from "./record.ts";
import { observer } from "./resolve_log.ts";

/** A text that is longer than this is content, unless it is an id. */
const MAX_LABEL_CHARS = 200;

export interface IndexEntry<T> extends Extent {
  line: number;
  host: string;
  agentType: string;
  /** By the whole log. */
  lineage: Lineage;
  picked: T;
}

export interface LogIndex<T> {
  entries: IndexEntry<T>[];
  skipped: SkippedLines;
}

/**
 * Places every record, and keeps what `pick` takes from it. Unlike `resolveLog` it parses each line
 * once, and pays with a few hundred bytes of memory a record.
 */
export async function indexLog<T>(
  path: string,
  pick: (record: ProbeRecord) => T,
): Promise<LogIndex<T>> {
  const skipped = new SkippedLines();
  const trackers = new Map<string, LineageTracker>();
  const track = (host: ProbeHost): LineageTracker =>
    trackers.get(host) ?? trackers.set(host, LINEAGE_RULES[host].track()).get(host)!;
  const observe = observer();
  const entries: IndexEntry<T>[] = [];
  const observations: Observation[] = [];
  const lines = readLog(path, { onSkipped: (line) => skipped.add(line) });
  for await (const { line, offset, length, record } of lines) {
    const { host } = record.event.canonical.provenance;
    const { actor, lineage } = record.request;
    const seen = observe(record);
    if (isProbeHost(host)) track(host).add(seen);
    if (seen.kind === "hook") seen.payload = labelsOf(seen.payload, record.ids);
    observations.push(seen);
    const agentType = asString(actor?.type);
    entries.push({ line, offset, length, host, agentType, lineage, picked: pick(record) });
  }
  entries.forEach((entry, i) => {
    entry.lineage = trackers.get(entry.host)?.resolve(observations[i]!) ?? unknownHost(entry.host);
  });
  return { entries, skipped };
}

/** A hook is placed by the names in its payload, so its input and output need not be kept. */
function labelsOf(payload: JsonObject, ids: ProbeRecord["ids"]): JsonObject {
  const labels = { ...payload };
  for (const key in labels) {
    const value = labels[key];
    const isLabel = typeof value === "string" && (value.length <= MAX_LABEL_CHARS || key in ids);
    if (!isLabel) labels[key] = undefined;
  }
  return labels;
}

/** The numbers of the lines that hold every word, in any case. */
export async function searchLog(path: string, words: readonly string[]): Promise<number[]> {
  const patterns = words.map((word) =>
    new RegExp(RegExp.escape(JSON.stringify(word).slice(1, -1)), "i")
  );
  const found: number[] = [];
  let line = 0;
  for await (const { text } of logLines(path)) {
    line++;
    if (patterns.every((pattern) => pattern.test(text))) found.push(line);
  }
  return found;
}
