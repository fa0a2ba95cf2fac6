// What passes through a proxy: made-up requests, and an upstream on loopback.
import { MADE_UP_KEY } from "../../lib/model/scripted_model.ts";
import { messages } from "../../lib/wire/messages.ts";
import { expect } from "./rig.ts";

const SENTENCE = 'Read the "file" first — then change only what the task needs, and say why. ';
const REPLY = await messages.reply(
  { text: "OK", calls: [], usage: { input: 25_000, output: 1 } },
  messages.read({ model: "model", stream: true }),
).bytes();

/** A request of about `kb` kilobytes: 20 tools and a system prompt in 70 kB, then tool calls. */
export function requestOf(kb: number): Uint8Array<ArrayBuffer> {
  const text = (sentences: number): string => `${SENTENCE.repeat(sentences)}\n\n`;
  const field = { type: "string", description: text(2) };
  const tools = Array.from({ length: 20 }, (_, n) => ({
    name: `Tool${n}`,
    description: text(5).repeat(5),
    input_schema: { type: "object", properties: { a: field, b: field, c: field, d: field } },
  }));
  const sections = Array.from({ length: 12 }, (_, n) => `# Rule ${n}\n${text(6).repeat(2)}`);
  const head = { model: "model", stream: true, tools, system: sections.join("") };
  const exchange = (id: string): unknown[] => [
    { role: "assistant", content: [{ type: "tool_use", id, name: "Tool0", input: { a: id } }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: text(20) }] },
  ];
  const encode = (value: unknown): Uint8Array<ArrayBuffer> =>
    new TextEncoder().encode(JSON.stringify(value));
  const length = Math.ceil((kb * 1000 - encode(head).length) / encode(exchange("call_0")).length);
  const history = Array.from({ length }, (_, n) => exchange(`call_${n}`)).flat();
  return encode({ ...head, messages: [{ role: "user", content: "Begin" }, ...history] });
}

/** Sends a request, and reads the whole reply. `onReply` is called when that begins. */
export async function send(
  url: string,
  body: Uint8Array<ArrayBuffer>,
  { session = 0, onReply }: { session?: number; onReply?: () => void } = {},
): Promise<void> {
  const reply = await fetch(`${url}/v1/messages`, {
    method: "POST",
    body,
    signal: AbortSignal.timeout(60_000),
    headers: {
      "content-type": "application/json",
      "accept-encoding": "identity",
      "anthropic-version": "2023-06-01",
      "x-api-key": MADE_UP_KEY,
      "x-claude-code-session-id": String(session),
    },
  });
  onReply?.();
  expect((await reply.bytes()).length === REPLY.length && reply.ok, "the whole reply");
}

/** Reads each request to its end and answers at once, with a stream as a model API does. */
export class Upstream implements AsyncDisposable {
  /** While this is set, a reply stops after its first bytes until it resolves. */
  gate: Promise<void> | undefined;
  readonly #server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen(): void {} },
    async (request) => {
      await request.bytes();
      const { gate } = this;
      const body = ReadableStream.from(async function* () {
        yield REPLY.slice(0, 100);
        if (gate) await gate;
        yield REPLY.slice(100);
      }());
      return new Response(body, { headers: { "content-type": "text/event-stream" } });
    },
  );

  get url(): string {
    return `http://127.0.0.1:${this.#server.addr.port}`;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#server.shutdown();
  }
}
