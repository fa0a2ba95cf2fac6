import { squash } from "../base/text.ts";
import type { Comparison, FolderResult, Problem } from "../eval/comparison.ts";
import { alignColumns, paint, print, printable } from "./terminal.ts";

const FIXES: Record<Problem["kind"], string> = {
  cost: "Raise --max-cost-usd, or run less with --case, --runs or --ablation none",
  login: "Log in with claude, or set ANTHROPIC_API_KEY",
  errors:
    "See A/host.log or B/host.log beside the saved comparison, mend the cause, and run it again",
  interrupted: "Run it again",
};

export function printComparison(comparison: Comparison): void {
  const { a, b, cases, difference, verdict, reason, problems, belowThreshold } = comparison;
  print(`A  ${printable(a.dir)}\nB  ${printable(b.dir)}\n`);
  const head = ["case", "A", "B", "baseline A", "baseline B", "A - B"];
  const rows = cases.map((one) => [
    printable(squash(one.name)),
    ...[one.a?.score, one.b?.score, one.a?.baseline, one.b?.baseline].map(score),
    one.difference === null
      ? paint("yellow", `left out: ${printable(squash(one.leftOut ?? ""))}`)
      : signed(one.difference),
  ]);
  if (difference) {
    const mean = ["mean", score(a.score), score(b.score), "", "", signed(difference.mean)];
    rows.push(mean.map((cell) => paint("bold", cell)));
  }
  if (rows.length > 0) {
    print(`${alignColumns([head.map((title) => paint("dim", title)), ...rows]).join("\n")}\n`);
  }

  print(`Cost: A ${cost(a)}, B ${cost(b)}, ${dollars(comparison.costUsd)} in all`);
  if (difference) {
    const { low, high, level } = difference.interval;
    const interval = `${level * 100}% interval ${signed(low)} to ${signed(high)}`;
    print(`Difference, A - B: ${signed(difference.mean)} (${interval})`);
  }
  const style = verdict === "incomplete" ? "red" : verdict === "undecided" ? "yellow" : "green";
  print(`Verdict: ${paint(style, verdict)}. ${reason}`);
  for (const { side, kind, message } of problems) {
    print(`  ${side}: ${printable(message).replaceAll("\n", "\n     ")}\n  Fix: ${FIXES[kind]}`);
  }
  if (belowThreshold.length > 0) {
    const names = belowThreshold.map(({ side, name }) => `"${squash(name)}" in ${side}`);
    print(`${paint("red", "Below --threshold:")} ${printable(names.join(", "))}`);
  }
}

/** Cents, or as many digits as a smaller amount needs. */
export function dollars(amount: number): string {
  return `$${amount > 0 && amount < 0.01 ? Number(amount.toPrecision(2)) : amount.toFixed(2)}`;
}

function cost({ ran, costUsd }: FolderResult): string {
  return !ran ? "not run" : costUsd === null ? "unknown" : dollars(costUsd);
}

function score(value: number | null | undefined): string {
  return value?.toFixed(2) ?? "-";
}

/** A value next to zero keeps a digit, so that the interval visibly agrees with the verdict. */
function signed(value: number): string {
  const size = Math.abs(value);
  const digits = size > 0 && size < 0.005 ? size.toPrecision(1) : size.toFixed(2);
  return `${value < 0 ? "-" : value > 0 ? "+" : ""}${digits}`;
}
