import { brotliDecompress, unzip, zstdDecompress } from "../deps/zlib.ts";

const MAX_BYTES = 128 * 1024 * 1024;

const DECODERS = new Map([
  ["gzip", unzip],
  ["x-gzip", unzip],
  ["deflate", unzip],
  ["br", brotliDecompress],
  ["zstd", zstdDecompress],
]);

/** Undoes a `content-encoding`. Rejects what is unknown, damaged or huge. */
export async function decompress(bytes: Uint8Array, encoding: string | null): Promise<Uint8Array> {
  for (
    const name of encoding?.toLowerCase().split(",").map((name) => name.trim()).reverse() ?? []
  ) {
    if (name === "identity" || name === "") continue;
    const decode = DECODERS.get(name);
    if (!decode) throw new Error("its encoding is unknown");
    bytes = await new Promise<Uint8Array>((resolve, reject) =>
      decode(
        bytes,
        { maxOutputLength: MAX_BYTES },
        (error, plain) => error ? reject(error) : resolve(plain),
      )
    );
  }
  return bytes;
}
