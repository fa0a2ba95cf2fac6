import { LabError } from "../base/lab_error.ts";

export const DEFAULT_UPSTREAM = "https://api.anthropic.com";

const LOOPBACK = /^(127(\.\d+){3}|0\.0\.0\.0|(.+\.)?localhost\.?|\[::(1|ffff:7f00:1)?\])$/;

/** Reads a base URL. `source` names it in errors, which never quote it: it may hold a key. */
export function parseUpstream(text: string, source: string, ownPort: number): URL {
  const url = URL.parse(text);
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    throw new LabError(
      `Cannot use ${source}: it is not an http or https URL`,
      `Give a base URL, such as --upstream ${DEFAULT_UPSTREAM}`,
    );
  }
  if (url.username || url.password) {
    throw new LabError(
      `Cannot use ${source}: it holds a user name or password`,
      "Take it out, and let the host send its credential in a header",
    );
  }
  const port = Number(url.port || (url.protocol === "https:" ? 443 : 80));
  if (LOOPBACK.test(url.hostname) && port === ownPort) {
    throw new LabError(
      `Cannot use ${source}: ${url.origin} is the proxy's own address, so requests would loop`,
      "Give the real API with --upstream, or choose another --port",
    );
  }
  return url;
}

/** Where a request goes: the upstream's path, then its own; likewise the query. */
export function targetOf(upstream: URL, { pathname, search }: URL): URL {
  let prefix = upstream.pathname.replace(/\/+$/, "");
  // Some clients keep the version in the base URL and some in the path; it is wanted once.
  if (prefix.endsWith("/v1") && pathname.startsWith("/v1/")) prefix = prefix.slice(0, -3);
  const query = upstream.search && search
    ? `${upstream.search}&${search.slice(1)}`
    : upstream.search || search;
  return new URL(upstream.origin + prefix + pathname + query);
}

/** A URL as it may be printed. */
export function withoutQuery({ origin, pathname }: URL): string {
  return origin + pathname.replace(/^\/$/, "");
}
