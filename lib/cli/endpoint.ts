import { LabError } from "../base/lab_error.ts";
import { parseHost } from "../hosts/table.ts";
import type { Endpoint } from "../model/relay.ts";

/** The key goes to the endpoint alone. The host and the plugin never see it. */
export function endpointFor(name: string, flag: string, upstream: string | undefined): Endpoint {
  const { host } = parseHost(name);
  const { urlVariable, defaultUrl, keys } = host.cost.counting;
  const url = upstream ?? (Deno.env.get(urlVariable) || defaultUrl);
  const parsed = URL.parse(url);
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.search) {
    throw new LabError(
      `Cannot use the address in ${upstream ? "--upstream" : urlVariable}`,
      "Give an http or https URL with no login and no query",
    );
  }
  for (const { variable, header, prefix = "" } of keys) {
    const key = Deno.env.get(variable)?.trim();
    if (key && /^[\x21-\x7e]+$/.test(key)) return { url, headers: { [header]: prefix + key } };
  }
  throw new LabError(
    `Cannot use ${flag}: ${keys[0]?.variable} holds no key`,
    `Export it, or leave out ${flag}`,
  );
}
