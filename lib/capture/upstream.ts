import { LabError } from "../base/lab_error.ts";
import { parseBaseUrl } from "../wire/base_url.ts";

export const DEFAULT_PORT = 8787;
export const DEFAULT_UPSTREAM = "https://api.anthropic.com";

const LOOPBACK = /^(127(\.\d+){3}|0\.0\.0\.0|(.+\.)?localhost\.?|\[::(1|ffff:7f00:1)?\])$/;

/** Reads the base URL that `source` gives, and refuses the proxy's own. */
export function parseUpstream(text: string, source: string, ownPort: number): URL {
  const url = parseBaseUrl(text, source, DEFAULT_UPSTREAM);
  const port = Number(url.port || (url.protocol === "https:" ? 443 : 80));
  if (LOOPBACK.test(url.hostname) && port === ownPort) {
    throw new LabError(
      `Cannot use ${source}: ${url.origin} is the proxy's own address, so requests would loop`,
      "Give the real API with --upstream, or choose another --port",
    );
  }
  return url;
}

/** A URL as it may be printed. */
export function withoutQuery({ origin, pathname }: URL): string {
  return origin + pathname.replace(/^\/$/, "");
}
