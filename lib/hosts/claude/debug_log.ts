import { asString, tryParseJson } from "../../base/json.ts";

export interface LogEntry {
  /** Milliseconds since the epoch. */
  at: number;
  level: string;
  text: string;
}

/** Parses a `--debug-file` log. The host writes a message of several lines as a JSON string. */
export function readLog(log: string): LogEntry[] {
  return [...log.matchAll(/^(\d{4}-\S+Z) \[(\w+)\] (.*)$/gm)].map((match) => {
    const [, time = "", level = "", text = ""] = match;
    const quoted = text.startsWith('"') ? asString(tryParseJson(text)) : "";
    return { at: Date.parse(time), level, text: quoted || text };
  });
}
