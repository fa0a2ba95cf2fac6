// Tells one run's records from the rest of a log, which a `reset` may empty at any time.
import { readLog } from "../log.ts";
import type { ProbeRecord } from "../record.ts";
import { resolveLog } from "../resolve_log.ts";

/** Notes what the log holds now. The result gives what a host has added since, with its lineage. */
export async function watchLog(log: string, host: string): Promise<() => Promise<ProbeRecord[]>> {
  const earlier = new Set<string>();
  for await (const { record } of readLog(log)) earlier.add(record.request.invocation.id);
  return async () => {
    const added: ProbeRecord[] = [];
    for await (const { record } of resolveLog(log)) {
      const { invocation, host: { name } } = record.request;
      if (name === host && !earlier.has(invocation.id)) added.push(record);
    }
    return added;
  };
}
