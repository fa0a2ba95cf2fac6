// The host has no list of the keys that only managed settings can set. Its descriptions say so.

/** A sentence that names where a key is read from. The group holds those places. */
const READ_FROM = [
  /^only (?:honored|read|enforced|respected)(?: when set)? (?:from|in) (.*)/i,
  /^(?:honored|read|enforced) only from (.*)/i,
  /^(?:honored|read|enforced) from (.*) only\b/i,
];
const MANAGED_SOURCE = /managed|policy|admin|MDM/;
const OTHER_SOURCE = /\b(user|project|local|flag|CLI)\b|--settings/;

/** "Typically set in managed settings" is advice, and none of these. */
const RESTRICTIONS = [
  /^managed settings only\b|\(managed settings only\)/i,
  /^when (set|true)( to true)? \(?(and )?(set )?in (\w+ )?(managed settings|admin-only)/i,
  /^managed-org /i,
  /^set it in managed settings\b/i,
  /^controls .*(managed settings sources|this admin tier)/i,
];

/** Its description reads like a restriction, but a user's own value counts too. */
const EXCEPTIONS = ["forceLoginOrgUUID"];

export function isManagedOnly(key: string, description: string): boolean {
  if (EXCEPTIONS.includes(key) || !/managed|policy|admin/i.test(description)) return false;
  return description.replace(/^@internal\s*/, "").split(/[.;] /).some((sentence) => {
    const sources = READ_FROM.map((form) => form.exec(sentence)?.[1]).find(Boolean);
    if (sources) return MANAGED_SOURCE.test(sources) && !OTHER_SOURCE.test(sources);
    return RESTRICTIONS.some((form) => form.test(sentence));
  });
}
