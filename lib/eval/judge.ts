import { count, unique } from "../base/text.ts";
import type { ComparedCase, Comparison, Problem } from "./comparison.ts";
import { MIN_CASES, pairedTest, winnerOf } from "./paired_interval.ts";

const CAUSES: Record<Problem["kind"], string> = {
  cost: "the cost bound",
  login: "a login failure",
  errors: "errors",
  interrupted: "a signal",
};

export function judge(
  cases: readonly ComparedCase[],
  problems: readonly Problem[],
): Pick<Comparison, "verdict" | "reason" | "difference"> {
  if (problems.length > 0) {
    // The cases that did finish are no fair sample, so they get no interval.
    const causes = unique(
      problems.map(({ side, kind }) => `${side} was cut off by ${CAUSES[kind]}`),
    );
    return { verdict: "incomplete", reason: `${causes.join("; ")}.`, difference: null };
  }
  const differences = cases.flatMap(({ difference }) => difference ?? []);
  if (differences.length === 0) {
    const reason = "No case is the same in both folders.";
    return { verdict: "undecided", reason, difference: null };
  }
  const difference = pairedTest(differences);
  const verdict = winnerOf(difference);
  const over = count(differences.length, "case");
  const reason = verdict !== "undecided"
    ? `${verdict} scores higher over ${over}, by more than noise explains.`
    : differences.length < MIN_CASES
    ? `With ${over}, any result could be chance. A winner takes at least ${MIN_CASES}.`
    : differences.every((value) => value === 0)
    ? `Both score the same on all ${over}.`
    : `The difference over ${over} could be noise. More cases or more --runs may settle it.`;
  return { verdict, reason, difference };
}
