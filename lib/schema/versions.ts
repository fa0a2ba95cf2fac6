export const VERSION_FORM = /^\d+\.\d+\.\d+(-[\w.-]+)?$/;

/** The newest release known to lack the newer spellings and rules. Later ones get them. */
const OLD = "2.1.150";

/** Compares the three numbers. `localeCompare` would first load the collation tables. */
export function compareVersions(a: string, b: string): number {
  const [left = [], right = []] = [a, b].map((version) => version.split(/[.-]/, 3).map(Number));
  return left.map((part, index) => part - (right[index] ?? 0)).find(Boolean) ?? 0;
}

/** Without a version, the release is taken to be a recent one. */
export function isNewer(version: string | undefined): boolean {
  return !version || compareVersions(version, OLD) > 0;
}
