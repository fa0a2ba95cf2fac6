// No word boundary comes first: in JSON, a key at the start of a line follows the "n" of "\n".
const ACCESS_KEY_ID = /(?:AKIA|ASIA)[A-Z0-9]{16}/g;

export function redact(text) {
  const found = text.match(ACCESS_KEY_ID) ?? [];
  return { text: text.replace(ACCESS_KEY_ID, "[REDACTED]"), found };
}
