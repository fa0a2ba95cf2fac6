/** A connection that something in the sandbox tried to make. */
export interface OutboundAttempt {
  /** `host:port`. Paths and queries can hold credentials and are not kept. */
  target: string;
  /** Milliseconds since the epoch. */
  at: number;
}

const REFUSAL = "HTTP/1.1 403 Refused by lab\r\ncontent-length: 0\r\nconnection: close\r\n\r\n";

/** A loopback HTTP proxy that forwards nothing and notes where each client wanted to go. */
export class RefusingProxy {
  readonly attempts: OutboundAttempt[] = [];
  readonly #listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  readonly #open = new Map<Deno.Conn, Promise<void>>();
  readonly #accepting = this.#accept();

  get url(): string {
    return `http://127.0.0.1:${this.#listener.addr.port}`;
  }

  async close(): Promise<void> {
    this.#listener.close();
    await this.#accepting;
    for (const connection of this.#open.keys()) connection[Symbol.dispose]();
    await Promise.all(this.#open.values());
  }

  async #accept(): Promise<void> {
    for await (const connection of this.#listener) {
      const handled = this.#refuse(connection).catch(() => {}).finally(() => {
        connection[Symbol.dispose]();
        this.#open.delete(connection);
      });
      this.#open.set(connection, handled);
    }
  }

  async #refuse(connection: Deno.Conn): Promise<void> {
    const buffer = new Uint8Array(16 * 1024);
    const length = await connection.read(buffer);
    const [method, address = ""] = new TextDecoder().decode(buffer.subarray(0, length ?? 0))
      .split(" ", 2);
    const url = URL.parse(method === "CONNECT" ? `tcp://${address}` : address);
    if (url) {
      const port = url.port || (url.protocol === "https:" ? "443" : "80");
      this.attempts.push({ target: `${url.hostname}:${port}`, at: Date.now() });
    }
    await connection.write(new TextEncoder().encode(REFUSAL));
  }
}
