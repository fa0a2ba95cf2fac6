// The address of an API, as users give it.
import { LabError } from "../base/lab_error.ts";

/** Reads a base URL. `source` names it in errors, which never quote it: it may hold a key. */
export function parseBaseUrl(text: string, source: string, example: string): URL {
  const url = URL.parse(text);
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    throw new LabError(
      `Cannot use ${source}: it is not an http or https URL`,
      `Give a base URL, such as --upstream ${example}`,
    );
  }
  if (url.username || url.password) {
    throw new LabError(
      `Cannot use ${source}: it holds a user name or password`,
      "Take it out: a credential goes in a header",
    );
  }
  return url;
}

/** Where a request goes: the base's path, then its own; likewise the query. */
export function targetOf(base: URL, { pathname, search }: Pick<URL, "pathname" | "search">): URL {
  let prefix = base.pathname.replace(/\/+$/, "");
  // Some clients keep the version in the base URL and some in the path; it is wanted once.
  if (prefix.endsWith("/v1") && pathname.startsWith("/v1/")) prefix = prefix.slice(0, -3);
  const query = base.search && search ? `${base.search}&${search.slice(1)}` : base.search || search;
  return new URL(base.origin + prefix + pathname + query);
}
