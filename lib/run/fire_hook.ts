import type { JsonObject } from "../base/json.ts";
import { messageOf } from "../base/lab_error.ts";
import type { HookRun } from "../hosts/evidence.ts";
import type { Bench, HookRules, StagedPlugin } from "../hosts/host.ts";
import type { HookPart } from "../hosts/part.ts";

export interface Shot {
  /** What the hook's matcher is meant to see, such as a tool's name. */
  subject: string;
  /** The payload. By default, a typical one for the event. */
  input?: JsonObject;
}

/** Starts one command hook the way its host would, without the host. */
export async function fireHook(
  rules: HookRules,
  hook: HookPart,
  plugin: StagedPlugin,
  bench: Bench,
  { subject, input }: Shot,
): Promise<HookRun> {
  const payload = input ?? await rules.payload(hook, subject, bench);
  const { command, args, env, cwd } = rules.launch(hook, plugin, bench);
  const ownLimit = hook.timeoutMs !== undefined && hook.timeoutMs <= bench.timeoutMs;
  const run = {
    plugin: plugin.inventory.name,
    hooks: [hook.id],
    event: hook.event,
    subject,
    input: payload,
    replayed: true,
    at: Date.now(),
  };
  try {
    const { code, stdout, stderr, timedOut } = await bench.sandbox.exec(command, args, {
      env,
      cwd,
      input: `${JSON.stringify(payload)}\n`,
      timeoutMs: Math.min(hook.timeoutMs ?? Infinity, bench.timeoutMs),
      signal: bench.signal,
    });
    const ending = !timedOut ? "exited" : ownLimit ? "timed-out" : "unfinished";
    const exitCode = timedOut ? undefined : code;
    return { ...run, ending, exitCode, stdout, stderr, durationMs: Date.now() - run.at };
  } catch (error) {
    bench.signal?.throwIfAborted();
    return { ...run, ending: "not-started", stdout: "", stderr: messageOf(error), durationMs: 0 };
  }
}
