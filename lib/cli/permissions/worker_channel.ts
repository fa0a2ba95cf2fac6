// What passes between a command's worker and the main thread.
import { LabError } from "../../base/lab_error.ts";
import { type Question, setAsker } from "../../base/unconfined.ts";

export type WorkerMessage =
  | { code: number }
  | { question: Question; input: string[]; buffer: SharedArrayBuffer };

export interface Answer {
  value?: unknown;
  error?: { message: string; next?: string };
}

/** A buffer holds an answer's length, then its JSON if that fits. */
const HEAD = Int32Array.BYTES_PER_ELEMENT;

let buffer: SharedArrayBuffer | undefined;

/** In the worker: runs the command and posts its code, since `Deno.exit` would end only the thread. */
export async function serveInWorker(run: () => Promise<number>): Promise<void> {
  setAsker(ask);
  post({ code: await run() });
}

export function reply(buffer: SharedArrayBuffer, answer: Answer): void {
  const bytes = new TextEncoder().encode(JSON.stringify(answer));
  if (HEAD + bytes.length <= buffer.byteLength) new Uint8Array(buffer, HEAD).set(bytes);
  const head = new Int32Array(buffer, 0, 1);
  Atomics.store(head, 0, bytes.length);
  Atomics.notify(head, 0);
}

/** Blocks, as the reads that it stands for do. */
function ask(question: Question, input: string[]): unknown {
  buffer ??= new SharedArrayBuffer(65_536);
  const head = new Int32Array(buffer, 0, 1);
  Atomics.store(head, 0, 0);
  post({ question, input, buffer });
  // The wake-up for the answer before may come late.
  while (Atomics.load(head, 0) === 0) Atomics.wait(head, 0, 0);
  const length = Atomics.load(head, 0);
  if (HEAD + length > buffer.byteLength) {
    buffer = new SharedArrayBuffer(HEAD + 2 * length);
    return ask(question, input);
  }
  const text = new TextDecoder().decode(new Uint8Array(buffer, HEAD, length).slice());
  const { value, error }: Answer = JSON.parse(text);
  if (!error) return value;
  throw error.next ? new LabError(error.message, error.next) : new Error(error.message);
}

function post(message: WorkerMessage): void {
  (globalThis as unknown as Pick<Worker, "postMessage">).postMessage(message);
}
