import { isObject } from "./json.ts";

const SECRET_NAME = /key|token|secret|pass(word|wd|phrase)?\b|pass_|credential|auth|cookie|dsn/i;
/** A URL with a user, a proxy's `user:password@host`, a bearer token, or a secret in a query. */
const LOGIN =
  /\w:\/\/[^/\s]*@|^[^/\s:@]+:[^/\s]+@[\w.-]+:\d+\/?$|\bBearer\s+\S{6}|[?&][\w-]*(token|key|secret|password)=[^&]/i;
/** A shorter value, such as "1" or "true", would blot out unrelated text. */
const MIN_LENGTH = 6;

export const REDACTED = "[redacted]";

export function carriesLogin(value: string): boolean {
  return LOGIN.test(value);
}

/** The values among named settings that look like credentials. */
export function secretValues(settings: Record<string, unknown>): string[] {
  return Object.entries(settings).flatMap(([name, value]) =>
    isObject(value)
      ? secretValues(value)
      : typeof value === "string" && (SECRET_NAME.test(name) || carriesLogin(value))
      ? [value]
      : []
  );
}

/** Makes a function that hides known secrets, also where they are JSON- or URL-encoded. */
export function redactor(secrets: readonly string[]): (text: string) => string {
  const forms = secrets.filter((secret) => secret.length >= MIN_LENGTH)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])
    .sort((a, b) => b.length - a.length);
  if (forms.length === 0) return (text) => text;
  const pattern = new RegExp(forms.map(RegExp.escape).join("|"), "g");
  return (text) => text.replace(pattern, REDACTED);
}
