// What the probe's servers offer. It imports nothing, so that a listing need not load the SDK.

export type ServerName = "host-test" | "host-test-raw";
export type ToolName = "dump" | "reset" | "slow" | "probe";

export interface ProbeTool {
  name: ToolName;
  description: string;
  /** Adding its own record to the log does not count as a change. */
  readOnly: boolean;
  /** Whether a host may run it as a task. */
  task?: boolean;
}

export interface ProbeServer {
  description: string;
  tools: readonly ProbeTool[];
}

export const DEFAULT_SERVER: ServerName = "host-test";

export const PROBE_SERVERS: Readonly<Record<ServerName, ProbeServer>> = {
  "host-test": {
    description: "Reads and clears the probe's log, and holds a call open.",
    tools: [
      {
        name: "dump",
        description: "Lists the newest records of what this host sent to the probe's hooks and " +
          "MCP servers, each with its place in the tree of conversations.",
        readOnly: true,
      },
      { name: "reset", description: "Deletes every record in the probe's log.", readOnly: false },
      {
        name: "slow",
        description: "Waits for a given time and reports progress meanwhile. May run as a task.",
        readOnly: true,
        task: true,
      },
    ],
  },
  "host-test-raw": {
    description: "Shows an MCP call as it crossed the wire.",
    tools: [{
      name: "probe",
      description: "Records and returns this call's envelope: JSON-RPC id, _meta, protocol " +
        "version, and the client's name and capabilities.",
      readOnly: true,
    }],
  },
};

export function isServerName(name: string): name is ServerName {
  return Object.hasOwn(PROBE_SERVERS, name);
}
