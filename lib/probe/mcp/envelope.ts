import type { JsonObject } from "../../base/json.ts";
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type JSONRPCRequest,
  type Server,
  type ServerContext,
} from "../../deps/mcp_server.ts";

/** A `tools/call` as the host sent it, with what the connection had settled before. */
export interface Envelope {
  id: string | number;
  method: string;
  params: JsonObject;
  /** The transport's. Stdio has none; a host's own session id is in `params._meta`, if anywhere. */
  sessionId: string | null;
  protocolVersion: string | null;
  clientInfo: unknown;
  clientCapabilities: unknown;
}

/**
 * `request` and `handshake` (the parameters of `initialize`) are as they crossed the wire, since
 * the SDK moves some fields and drops those it does not know.
 */
export function envelopeOf(
  request: JSONRPCRequest,
  options: { handshake: JsonObject; server: Server; context: ServerContext },
): Envelope {
  const { handshake, server, context } = options;
  const params = request.params ?? {};
  // Revision 2026-07-28 has no handshake: the client names itself in every request.
  const meta: JsonObject = params._meta ?? {};
  return {
    id: request.id,
    method: request.method,
    params,
    sessionId: context.sessionId ?? null,
    protocolVersion: server.getNegotiatedProtocolVersion() ?? null,
    clientInfo: meta[CLIENT_INFO_META_KEY] ?? handshake.clientInfo ?? null,
    clientCapabilities: meta[CLIENT_CAPABILITIES_META_KEY] ?? handshake.capabilities ?? null,
  };
}
