import { asObject, type JsonObject } from "../../base/json.ts";
import type { JSONRPCRequest, RequestId, Transport } from "../../deps/mcp_server.ts";

/** Passes messages on, and keeps those that the probe records as they were before the SDK. */
export class WatchedTransport implements Transport {
  onmessage: Transport["onmessage"];
  onerror: Transport["onerror"];
  onclose: Transport["onclose"];
  /** The parameters of `initialize`. */
  handshake: JsonObject = {};
  readonly closed: Promise<void>;
  readonly #unanswered = new Map<RequestId, JSONRPCRequest>();
  readonly #inner: Transport;

  constructor(inner: Transport) {
    const closed = Promise.withResolvers<void>();
    this.closed = closed.promise;
    this.#inner = inner;
    inner.onerror = (error) => this.onerror?.(error);
    inner.onclose = () => {
      this.onclose?.();
      closed.resolve();
    };
    inner.onmessage = (message, extra) => {
      if ("method" in message && "id" in message) {
        if (message.method === "initialize") this.handshake = asObject(message.params);
        if (message.method === "tools/call") this.#unanswered.set(message.id, message);
      }
      this.onmessage?.(structuredClone(message), extra);
    };
  }

  /** Hands over the `tools/call` with this id, once. */
  take(id: RequestId): JSONRPCRequest | undefined {
    const request = this.#unanswered.get(id);
    this.#unanswered.delete(id);
    return request;
  }

  start(): Promise<void> {
    return this.#inner.start();
  }

  send(...[message, options]: Parameters<Transport["send"]>): Promise<void> {
    if ("error" in message && message.id !== undefined) this.#unanswered.delete(message.id);
    return this.#inner.send(message, options);
  }

  close(): Promise<void> {
    return this.#inner.close();
  }
}
