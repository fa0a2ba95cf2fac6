import type { JsonObject } from "../../base/json.ts";
import { LabError } from "../../base/lab_error.ts";

export interface Scanned {
  /** The draft 2020-12 schema of the settings object, as the source defines it. */
  schema: JsonObject;
  /** The paths of what was left open. */
  untranslated: string[];
  version?: string;
}

/** Gives `undefined` for an intact build of Claude Code that holds no source. */
export function scanBundle(path: string, _signal?: AbortSignal): Promise<Scanned | undefined> {
  return Promise.reject(new LabError(`Cannot scan "${path}": not built yet`, "Use --method ask"));
}
