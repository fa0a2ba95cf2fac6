// Prints how often `lab eval-compare` names a winner on simulated scores.
//   deno run scripts/simulate_verdicts.ts [TRIALS]
import { pairedTest, winnerOf } from "../lib/eval/paired_interval.ts";

/** Draws one case's difference. */
type Draw = (random: () => number) => number;

/** Each side passes each of its runs at its own rate. */
export function passRates(a: number, b: number, runs: number): Draw {
  return (random) => {
    const passes = (rate: number): number =>
      Array.from({ length: runs }, random).filter((value) => value < rate).length;
    return (passes(a) - passes(b)) / runs;
  };
}

/** Ways for two plugins to be equally good. */
export const NOISE: Record<string, Draw> = {
  "Both pass 50%, 1 run": passRates(0.5, 0.5, 1),
  "Both pass 50%, 3 runs": passRates(0.5, 0.5, 3),
  "Both pass 90%, 3 runs": passRates(0.9, 0.9, 3),
  "Scores drawn evenly": (random) => random() - random(),
  "A coin gives each case to one side": (random) => random() < 0.5 ? 1 : -1,
};

const GAPS: Record<string, Draw> = {
  "90% against 40%, 3 runs": passRates(0.9, 0.4, 3),
  "80% against 60%, 3 runs": passRates(0.8, 0.6, 3),
};

/** The share of trials with a winner. The seed is fixed. */
export function winRate(draw: Draw, cases: number, trials: number): number {
  let state = 1;
  const random = (): number => (state = state * 48271 % 2147483647) / 2147483647;
  // Most scores take few values, so the same differences come up again and again.
  const known = new Map<string, boolean>();
  let winners = 0;
  for (let trial = 0; trial < trials; trial++) {
    const differences = Array.from({ length: cases }, () => draw(random));
    const key = differences.toSorted().join();
    if (!known.has(key)) known.set(key, winnerOf(pairedTest(differences)) !== "undecided");
    if (known.get(key)) winners++;
  }
  return winners / trials;
}

if (import.meta.main) {
  const trials = Number(Deno.args[0] ?? 2000);
  const sizes = [3, 5, 6, 10, 20];
  console.log(["Cases", ...sizes].join(" | "));
  for (const [name, draw] of Object.entries({ ...NOISE, ...GAPS })) {
    const rates = sizes.map((cases) => `${(winRate(draw, cases, trials) * 100).toFixed(1)}%`);
    console.log([name, ...rates].join(" | "));
  }
}
