// deno-lint-ignore no-import-prefix
import library from "npm:jstat@1.9.6";

/** The part of jStat that lab uses. The package ships no types. */
interface Statistics {
  mean(values: readonly number[]): number;
  /** Student's t interval for the mean, at the level `1 - alpha`. */
  tci(mean: number, alpha: number, values: readonly number[]): [number, number];
}

export const jStat: Statistics = library;
