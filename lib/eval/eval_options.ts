import { extname } from "../deps/path.ts";
import { LabError } from "../base/lab_error.ts";
import type { Side } from "./comparison.ts";

export const DEFAULT_MAX_COST_USD = 5;

/** The user's options for `claude plugin eval`, with those that lab acts on taken out. */
export interface EvalOptions {
  maxCostUsd: number;
  threshold: number;
  report: string | undefined;
  outputDir: string | undefined;
  evalDir: string | undefined;
  publish: boolean;
  /** The rest, as typed. */
  passed: string[];
}

const TAKEN = ["--max-cost-usd", "--threshold", "--report", "--output-dir", "--eval-dir"];

/** Reads `--flag VALUE` and `--flag=VALUE`. As with the host, the last of several wins. */
export function readEvalOptions(args: readonly string[]): EvalOptions {
  const taken = new Map<string, string>();
  const passed: string[] = [];
  const left = args.filter((arg) => arg !== "--");
  if (left[0] !== undefined && !left[0].startsWith("-")) {
    throw new LabError(
      `Cannot use "${left[0]}": two folders are already given`,
      "Give two folders, then options. --json takes no file: redirect it, or use --out",
    );
  }
  for (let arg = left.shift(); arg !== undefined; arg = left.shift()) {
    const [flag = "", ...inline] = arg.split("=");
    if (flag === "--json" || flag === "-h") {
      throw new LabError(`Cannot pass ${flag} on to the host`, "Run: lab eval-compare --help");
    }
    if (!TAKEN.includes(flag)) {
      passed.push(arg);
      continue;
    }
    const value = inline.length > 0 ? inline.join("=") : left.shift();
    if (!value || value.startsWith("--")) {
      throw new LabError(`${flag} needs a value`, `Write ${flag} VALUE`);
    }
    taken.set(flag, value);
  }
  const number = (flag: string, fallback: number, max: number, advice: string): number => {
    const text = taken.get(flag);
    if (text === undefined) return fallback;
    if (/^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= max) return Number(text);
    throw new LabError(`Cannot use "${text}" for ${flag}`, advice);
  };
  return {
    maxCostUsd: number("--max-cost-usd", DEFAULT_MAX_COST_USD, 1e9, "Give dollars, such as 2.50"),
    // The host's default of 1 would call any imperfect score a failure.
    threshold: number("--threshold", 0, 1, "Give a score from 0 to 1"),
    report: taken.get("--report"),
    outputDir: taken.get("--output-dir"),
    evalDir: taken.get("--eval-dir"),
    publish: passed.includes("--publish-report"),
    passed,
  };
}

/** `--report r.html` gives `r-A.html` and `r-B.html`, so that one does not replace the other. */
export function reportPath(report: string, side: Side): string {
  const extension = extname(report);
  return `${report.slice(0, report.length - extension.length)}-${side}${extension}`;
}

/** The host's arguments for one folder. The user's go last, where a list cannot swallow lab's. */
export function evalArguments(
  side: Side,
  dir: string,
  out: string,
  options: EvalOptions,
): string[] {
  const { maxCostUsd, threshold, report, evalDir, publish, passed } = options;
  return [
    ...["plugin", "eval", dir],
    // The host has no terminal to ask on. The user chose the folder, and is told that it will run.
    "--trust-plugin",
    ...publish || passed.includes("--no-publish") ? [] : ["--no-publish"],
    ...["--output-dir", out, "--max-cost-usd", `${maxCostUsd}`, "--threshold", `${threshold}`],
    ...report ? ["--report", reportPath(report, side)] : [],
    ...evalDir ? ["--eval-dir", evalDir] : [],
    ...passed,
  ];
}
