import type { Dialect } from "./dialect.ts";
import { messages } from "./messages.ts";

const DIALECTS: readonly Dialect[] = [messages];

/** The API that a URL path belongs to. Any prefix before the API's own path is allowed. */
export function dialectAt(path: string): Dialect | undefined {
  return DIALECTS.find((dialect) => dialect.route(path) !== undefined);
}
