import { asString, tryParseJson } from "../../base/json.ts";

export interface LogLine {
  level: string;
  fields: Record<string, string>;
  /** The line without its time and the ids of the run. */
  text: string;
}

/** Reads the host's log, whose lines are `key=value` pairs with JSON strings for quoted values. */
export function logLines(log: string): LogLine[] {
  return log.split("\n").filter(Boolean).map((line) => {
    const pairs = [...line.matchAll(/([\w.]+)=("(?:[^"\\]|\\.)*"|\S*)/g)];
    const fields = Object.fromEntries(pairs.map(([, key = "", value = ""]) => [
      key,
      value.startsWith('"') ? asString(tryParseJson(value)) || value : value,
    ]));
    const text = line.replace(/\b(timestamp|level|run|role|http\.span)=\S+ ?/g, "").trim();
    return { level: fields.level ?? "", fields, text };
  });
}
