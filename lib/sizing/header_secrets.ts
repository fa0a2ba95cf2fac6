import { secretValues } from "../base/secrets.ts";

/** The credentials that a request carries, in each form that a server might repeat them in. */
export function headerSecrets(headers: Headers, url: URL): string[] {
  const values = secretValues({
    ...Object.fromEntries(url.searchParams),
    ...Object.fromEntries(headers),
  });
  return values.flatMap((value) => [value, value.replace(/^\w+ +/, "")]);
}
