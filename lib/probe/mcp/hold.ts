import { sleep } from "../../base/wait.ts";

export interface Progress {
  progress: number;
  total: number;
  message: string;
}

export interface HoldOptions {
  holdMs: number;
  tickMs: number;
  signal: AbortSignal;
  onProgress(progress: Progress): Promise<void>;
}

/** Waits for `holdMs`, reporting after every `tickMs` and at the end. Rejects on abort. */
export async function hold(options: HoldOptions): Promise<{ heldMs: number; ticks: number }> {
  const { holdMs, tickMs, signal, onProgress } = options;
  const start = performance.now();
  const total = Math.ceil(holdMs / tickMs);
  for (let tick = 1; tick <= total; tick++) {
    // Ticks are timed from the start, so that late timers do not add up.
    const due = Math.min(tick * tickMs, holdMs);
    do await sleep(Math.max(0, start + due - performance.now()), signal); while (
      performance.now() < start + due
    );
    await onProgress({ progress: tick, total, message: `Held ${due} of ${holdMs} ms` });
  }
  return { heldMs: Math.round(performance.now() - start), ticks: total };
}
