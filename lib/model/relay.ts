import type { JsonObject } from "../base/json.ts";
import { redactor } from "../base/secrets.ts";
import { targetOf } from "../wire/base_url.ts";
import type { Dialect } from "../wire/dialect.ts";
import { dialectAt } from "../wire/dialects.ts";
import { networkCause } from "../wire/network_cause.ts";

const TIME_LIMIT_MS = 300_000;

/** A vendor's API. */
export interface Endpoint {
  /** The base URL, as a host would be given it. */
  url: string;
  /** Whether `url` was chosen for this run, so that a repeat of the run must name it. */
  chosen?: boolean;
  /** The credential, as request headers. */
  headers: Record<string, string>;
  /** The model to ask for, instead of the one that the host names. */
  model?: string;
}

/** Where a host would send a request for `path` if it were given the endpoint's address. */
export function urlAt({ url }: Endpoint, path: string): string {
  const base = new URL(url);
  const { pathname, search } = new URL(path.slice(Math.max(0, path.indexOf("/v1/"))), base);
  // OpenAI's clients take the version from the base URL, where a gateway may have another or none.
  const versioned = dialectAt(pathname)?.vendor === "OpenAI" && base.pathname !== "/";
  return targetOf(base, { pathname: versioned ? pathname.replace(/^\/v1/, "") : pathname, search })
    .href;
}

/**
 * Sends a host's request on to a real model. The host keeps its made-up key, so no plugin sees the
 * real one, and the model is forbidden tools, since lab would approve whatever it asked to run.
 */
export async function relay(
  endpoint: Endpoint,
  request: { path: string; apiHeaders: Record<string, string>; body: JsonObject },
  dialect: Dialect,
  signal: AbortSignal,
): Promise<Response> {
  const { path, apiHeaders, body } = request;
  const none = dialect.vendor === "Anthropic" ? { type: "none" } : "none";
  const offersTools = dialect.read(body).tools.length > 0;
  // A reply may quote the key, and the host would show it to the plugin's hooks.
  const redact = redactor(
    Object.values(endpoint.headers).map((key) => key.replace(/^Bearer /, "")),
  );
  try {
    const response = await fetch(urlAt(endpoint, path), {
      method: "POST",
      headers: { ...apiHeaders, "content-type": "application/json", ...endpoint.headers },
      body: JSON.stringify({
        ...body,
        model: endpoint.model ?? body.model,
        ...offersTools ? { tool_choice: none } : {},
      }),
      redirect: "error",
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIME_LIMIT_MS)]),
    });
    const { ok, status } = response;
    const text = redact(await response.text());
    // A refusal of a key tends to quote a piece of it, which no redaction would recognise.
    if (status === 401 || status === 403) return dialect.error(status, "The API refused the key");
    if (!ok) return dialect.error(status, text.slice(0, 500));
    const headers = { "content-type": response.headers.get("content-type") ?? "text/plain" };
    return new Response(text, { headers });
  } catch (error) {
    return dialect.error(
      502,
      `Cannot reach ${URL.parse(endpoint.url)?.host}: ${networkCause(error)}`,
    );
  }
}
