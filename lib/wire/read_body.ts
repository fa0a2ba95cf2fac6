import { MAX_BODY_BYTES } from "../base/limits.ts";

/** A request's body: its bytes, or, past the limit, a stream of them that is never held whole. */
export async function readBody(
  request: Request,
): Promise<Uint8Array<ArrayBuffer> | ReadableStream<Uint8Array>> {
  const stated = request.headers.get("content-length");
  if (stated !== null && Number(stated) <= MAX_BODY_BYTES) return await request.bytes();
  if (!request.body) return new Uint8Array();
  if (stated !== null) return request.body;

  const reader = request.body.getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  for (let length = 0; length <= MAX_BODY_BYTES;) {
    const { value } = await reader.read();
    if (!value) return await new Blob(chunks).bytes();
    chunks.push(value);
    length += value.length;
  }
  chunks.reverse();
  return new ReadableStream({
    async pull(controller): Promise<void> {
      const chunk = chunks.pop() ?? (await reader.read()).value;
      if (chunk) controller.enqueue(chunk);
      else controller.close();
    },
    cancel: (reason) => reader.cancel(reason),
  });
}
