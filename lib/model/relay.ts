import type { JsonObject } from "../base/json.ts";
import { messageOf } from "../base/lab_error.ts";
import type { Dialect } from "../wire/dialect.ts";

const TIME_LIMIT_MS = 300_000;

/** A vendor's API. */
export interface Endpoint {
  /** The base URL, as a host would be given it. */
  url: string;
  /** The credential, as request headers. */
  headers: Record<string, string>;
  /** The model to ask for, instead of the one that the host names. */
  model?: string;
}

/** The full URL of an API path, whether or not the endpoint's address already ends in /v1. */
export function urlAt({ url }: Endpoint, path: string): string {
  return url.replace(/(\/v1)?\/*$/, "") + path.slice(Math.max(0, path.indexOf("/v1/")));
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
    if (!response.ok) {
      // An error may quote the key, and the host would show it to the plugin's hooks.
      const secrets = Object.values(endpoint.headers).map((value) => value.replace(/^Bearer /, ""));
      const text = secrets.reduce((rest, key) => rest.replaceAll(key, "…"), await response.text());
      return dialect.error(response.status, text.slice(0, 500));
    }
    const headers = { "content-type": response.headers.get("content-type") ?? "text/plain" };
    return new Response(await response.bytes(), { headers });
  } catch (error) {
    return dialect.error(502, `Cannot reach ${URL.parse(endpoint.url)?.host}: ${messageOf(error)}`);
  }
}
