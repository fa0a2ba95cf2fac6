import { asObject, asString } from "../../base/json.ts";
import { messageOf } from "../../base/lab_error.ts";
import { appendRecord } from "../log.ts";
import { mcpRecord, type ProbeRecord } from "../record.ts";
import type { Envelope } from "./envelope.ts";
import type { ServerName } from "./tools.ts";

/** Whether the host gets a task's handle or the result itself. */
export type CallPath = "task" | "plain";

export interface Recording {
  /** The host that the server was installed for. */
  host: string;
  log: string;
  onError(error: unknown): void;
}

export interface RecordedCall {
  record: ProbeRecord;
  /** Why the record is not in the log, if it is not. */
  warning?: string;
}

/** Appends a call's record. A log that cannot be written is reported, and fails no call. */
export function recordCall(
  call: { server: ServerName; envelope: Envelope; path: CallPath },
  recording: Recording,
): RecordedCall {
  const { params, clientInfo, ...connection } = call.envelope;
  const { name, arguments: input, _meta: meta, ...otherParams } = params;
  const client = asObject(clientInfo);
  const record = mcpRecord({
    host: recording.host,
    server: call.server,
    name: asString(name),
    arguments: input,
    meta,
    envelope: { ...connection, otherParams, path: call.path },
    client: { ...client, version: asString(client.version) || undefined },
  });
  return append(record, recording);
}

export function append(record: ProbeRecord, { log, onError }: Recording): RecordedCall {
  try {
    appendRecord(log, record);
    return { record };
  } catch (error) {
    onError(error);
    return { record, warning: `This call is not recorded. ${messageOf(error)}` };
  }
}
