// A whole log at a glance, from one pass over the file: what a viewer pages through.
import { asString } from "../base/json.ts";
import { isProbeHost } from "../hosts/event_families.ts";
import type { Lineage, LineageTracker, Observation } from "../hosts/lineage.ts";
import { LINEAGE_RULES } from "../hosts/lineage_table.ts";
import { type Extent, logLines, readLog, SkippedLines } from "./log.ts";
import { type ProbeRecord, unknownHost } from "./record.ts";
import { observer } from "./resolve_log.ts";

/** Where records are, by the whole log. Many share one. */
export interface Place {
  host: string;
  agentType: string;
  lineage: Lineage;
}

export interface IndexEntry<T> extends Extent {
  line: number;
  place: Place;
  picked: T;
}

export interface LogIndex<T> {
  entries: IndexEntry<T>[];
  skipped: SkippedLines;
}

/**
 * Places every record, and keeps what `pick` takes from it. Unlike `resolveLog` it parses each line
 * once, and pays with some memory for each record.
 */
export async function indexLog<T>(
  path: string,
  pick: (record: ProbeRecord) => T,
): Promise<LogIndex<T>> {
  const skipped = new SkippedLines();
  const trackers = new Map<string, LineageTracker>();
  const observe = observer();
  const entries: IndexEntry<T>[] = [];
  const places = new Map<string | number, { place: Place; seen: Observation }>();
  const lines = readLog(path, { onSkipped: (line) => skipped.add(line) });
  for await (const { line, offset, length, record } of lines) {
    const { host } = record.event.canonical.provenance;
    const rules = isProbeHost(host) ? LINEAGE_RULES[host] : undefined;
    if (rules && !trackers.has(host)) trackers.set(host, rules.track());
    const seen = observe(record);
    trackers.get(host)?.add(seen);
    const fields = rules?.placedBy ?? [];
    const texts = fields.map((name) => seen.payload[name]).map((v) => typeof v === "string" && v);
    const key = seen.kind === "hook" ? JSON.stringify([host, seen.name, texts]) : line;
    let known = places.get(key);
    if (!known) {
      // Whole payloads would keep the file in memory.
      if (seen.kind === "hook") {
        seen.payload = Object.fromEntries(fields.map((f, i) => [f, texts[i]]));
      }
      const agentType = asString(record.request.actor?.type);
      places.set(key, known = { place: { host, agentType, lineage: unknownHost(host) }, seen });
    }
    entries.push({ line, offset, length, place: known.place, picked: pick(record) });
  }
  for (const { place, seen } of places.values()) {
    place.lineage = trackers.get(place.host)?.resolve(seen) ?? place.lineage;
  }
  return { entries, skipped };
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
